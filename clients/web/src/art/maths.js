// Vectors, easing, and noise that is the same on every visit.

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const between = (a, b, share) => add(a, subtract(b, a), share);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @param {Vector} a */
export const unit = (a) => add([0, 0, 0], a, 1 / (Math.sqrt(dot(a, a)) || 1));

/** @type {(value: number, least?: number, most?: number) => number} */
export const clamp = (value, least = 0, most = 1) => Math.min(most, Math.max(least, value));

/** @type {(a: number, b: number, share: number) => number} */
export const mix = (a, b, share) => a + (b - a) * share;

/** @param {number} share */
export const ease = (share) => clamp(share) ** 2 * (3 - 2 * clamp(share));

export const TURN = Math.PI * 2;

/**
 * From 0 up to 1, for whole numbers.
 * @type {(a: number, b?: number, c?: number) => number}
 */
export function noise(a, b = 0, c = 0) {
  let hash = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b, 0x165667b1) ^ Math.imul(c + 1, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

/** @type {(x: number, z: number) => number} */
export function smoothNoise(x, z) {
  const [west, south] = [Math.floor(x), Math.floor(z)];
  const row = (/** @type {number} */ at) => mix(noise(west, at), noise(west + 1, at), ease(x - west));
  return mix(row(south), row(south + 1), ease(z - south));
}

/**
 * One of `choices`, always the same for one text and salt.
 * @type {<T>(choices: T[], text: string, salt?: number) => T}
 */
export function pick(choices, text, salt = 0) {
  const seed = [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 7);
  return choices[Math.floor(noise(seed, salt) * choices.length)];
}

/**
 * The value of the first row whose pattern is found in `text`.
 * @type {<T>(rows: [RegExp, T][], text: string) => T | undefined}
 */
export const match = (rows, text) => rows.find(([pattern]) => pattern.test(text))?.[1];
