// Chooses which labels to show, so that those of a crowd do not cover each other.

/**
 * A rectangle of the screen, by its top left corner.
 * @typedef {Point & {width: number, height: number}} Box
 */
/**
 * A label that asks for room over an entity. An essential one is shown whatever it overlaps.
 * @typedef {{id: number, box: Box, essential: boolean}} Candidate
 */

/**
 * A hidden label needs this much room around it to appear, so that one which barely fits does not flicker.
 */
const MARGIN_PIXELS = 6;

/** @type {(a: Box, b: Box, margin: number) => boolean} */
const overlap = (a, b, margin) =>
  a.x < b.x + b.width + margin &&
  b.x < a.x + a.width + margin &&
  a.y < b.y + b.height + margin &&
  b.y < a.y + a.height + margin;

export class Declutterer {
  /** The entities whose labels the last frame showed. @type {Set<number>} */
  #shown = new Set();

  /**
   * The candidates to show in this frame, with the essential ones last, so that they are drawn on top.
   * A label keeps its room for as long as it fits. Free room goes to the candidates in their order.
   * @template {Candidate} T
   * @param {T[]} candidates
   */
  choose(candidates) {
    const rank = (/** @type {T} */ { id, essential }) => (essential ? 0 : this.#shown.has(id) ? 1 : 2);
    /** @type {T[]} */
    const chosen = [];
    for (const candidate of candidates.toSorted((a, b) => rank(a) - rank(b))) {
      const margin = this.#shown.has(candidate.id) ? 0 : MARGIN_PIXELS;
      if (candidate.essential || !chosen.some(({ box }) => overlap(box, candidate.box, margin)))
        chosen.push(candidate);
    }
    this.#shown = new Set(chosen.map(({ id }) => id));
    return chosen.reverse();
  }
}
