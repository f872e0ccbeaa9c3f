// Maps of things that are costly to make, which forget those that are no longer used.

/** Forgets the least recently used. @template T */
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

/** Disposes of what no frame has asked for in a while. @template {{dispose(): void}} T */
export class FrameCache {
  /** @type {Map<string, {value: T, usedAt: number | undefined}>} */
  #kept = new Map();

  /** @param {number} keepMs */
  constructor(keepMs) {
    this.keepMs = keepMs;
  }

  /** @param {string} key @param {() => T} make */
  get(key, make) {
    const value = this.#kept.get(key)?.value ?? make();
    this.#kept.set(key, { value, usedAt: undefined });
    return value;
  }

  values() {
    return [...this.#kept.values()].map(({ value }) => value);
  }

  /** @param {number} now */
  endFrame(now) {
    for (const [key, entry] of this.#kept) {
      entry.usedAt ??= now;
      if (now - entry.usedAt <= this.keepMs) continue;
      entry.value.dispose();
      this.#kept.delete(key);
    }
  }

  clear() {
    for (const value of this.values()) value.dispose();
    this.#kept.clear();
  }
}
