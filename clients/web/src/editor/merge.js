// Joins two people's edits of one JSON value.

/** @typedef {{path: string, theirs: unknown}} Clash */

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(a: object, b: object) => string[]} */
const keysOf = (a, b) => Object.keys({ ...a, ...b });

/** The order of keys does not count. @type {(a: unknown, b: unknown) => boolean} */
export function isSame(a, b) {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, i) => isSame(item, b[i]));
  return isRecord(a) && isRecord(b) ? keysOf(a, b).every((key) => isSame(a[key], b[key])) : a === b;
}

/**
 * Takes each field from the side that changed it. Where both did, ours is taken and a clash is noted. A list is
 * one field.
 * @type {(base: unknown, ours: unknown, theirs: unknown, clashes: Clash[], path?: string) => unknown}
 */
export function merge(base, ours, theirs, clashes, path = "") {
  if (isSame(ours, base)) return theirs;
  if (isSame(theirs, base) || isSame(theirs, ours)) return ours;
  if (!isRecord(ours) || !isRecord(theirs)) {
    clashes.push({ path, theirs });
    return ours;
  }
  const before = isRecord(base) ? base : {};
  const fields = keysOf(ours, theirs).map((key) => [
    key,
    merge(before[key], ours[key], theirs[key], clashes, path ? `${path}.${key}` : key),
  ]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
