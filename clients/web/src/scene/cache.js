// A map of things that are costly to make, which forgets the least recently used.

/** @template T */
export class Cache {
  /** @type {Map<string, T>} */
  #kept = new Map();

  /** @param {number} limit */
  constructor(limit) {
    this.limit = limit;
  }

  /** @param {string} key @param {() => T} make */
  get(key, make) {
    const value = this.#kept.get(key) ?? make();
    this.#kept.delete(key);
    this.#kept.set(key, value);
    if (this.#kept.size > this.limit) this.#kept.delete(this.#kept.keys().next().value ?? key);
    return value;
  }
}
