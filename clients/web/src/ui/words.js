// Turns the protocol's names and numbers into words for people.

/** "STYLE_RAPID" with the prefix "STYLE_", "no_food" and "noFood" become "Rapid" and "No food". @param {string} name */
export function titleOf(name, prefix = "") {
  const words = name
    .replace(prefix, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {Duel} duel */
export const phaseOf = (duel) => duel.phase.replace("DUEL_PHASE_", "").toLowerCase();

/** @param {number} ms */
export function clockOf(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Rounds down, so that a stack never looks larger than it is. @param {number} count */
export function shortCount(count) {
  if (count >= 1e7) return `${Math.floor(count / 1e6)}M`;
  return count >= 1e4 ? `${Math.floor(count / 1e3)}K` : String(count);
}

/** @type {Record<string, string>} */
const REASONS = {
  kill: "by knockout",
  forfeit: "by forfeit",
  disconnect: "by disconnection",
  time_limit: "at the time limit",
  double_kill: "as both fell",
  cancelled: "No contest",
};

/** @param {{winner: string, reason: string}} result */
export const verdictOf = ({ winner, reason }) => ({
  headline: winner ? `${winner} wins` : reason === "cancelled" ? "Cancelled" : "A draw",
  how: REASONS[reason] ?? reason,
});

/** @type {(stacks: Stack[], content: import("../net/content.js").Content) => string} */
export const listOf = (stacks, content) =>
  stacks
    .map(({ item, quantity }) => `${quantity.toLocaleString("en")} × ${content.item(item).name}`)
    .join(", ");
