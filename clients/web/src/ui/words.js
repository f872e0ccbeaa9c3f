// Turns the protocol's names and numbers into words for people.

/** @type {Record<string, string>} */
const ABBREVIATIONS = { hp: "HP", npc: "NPC", npcs: "NPCs", pvp: "PvP", xp: "XP" };
const ABBREVIATED = new RegExp(`\\b(${Object.keys(ABBREVIATIONS).join("|")})\\b`, "g");

/**
 * "STYLE_RAPID" with the prefix "STYLE_", "no_food" and "noFood" become "Rapid" and "No food".
 * @param {string} name
 */
export function titleOf(name, prefix = "") {
  const words = name
    .replace(prefix, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase()
    .replace(ABBREVIATED, (word) => ABBREVIATIONS[word]);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** The server's messages begin in lower case, and have no full stop. @param {string} message */
export const sentenceOf = (message) =>
  message.charAt(0).toUpperCase() + message.slice(1) + (/[.?!…]$/.test(message) ? "" : ".");

/** @param {Duel} duel */
export const phaseOf = (duel) => duel.phase.replace("DUEL_PHASE_", "").toLowerCase();

/** @type {Record<string, string>} */
export const CLOCKS = { realtime: "Real time", lockstep: "Lockstep" };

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
  timeout: "on time",
  time_limit: "at the time limit",
  double_kill: "as both fell",
  cancelled: "with no contest",
};

/** @param {{winner: string, reason: string}} result */
export function verdictOf({ winner, reason }) {
  const headline = winner ? `${winner} wins` : reason === "cancelled" ? "Cancelled" : "A draw";
  const how = REASONS[reason] ?? reason;
  return { headline, how, whole: `${headline} ${how}` };
}

/** @type {(stacks: Stack[], content: import("../net/content.js").Content) => string} */
export const listOf = (stacks, content) =>
  stacks
    .map(({ item, quantity }) => `${quantity.toLocaleString("en")} × ${content.item(item).name}`)
    .join(", ");

/** A file's name as one word of a command, which is safe to paste into a shell. @param {string} name */
export const shellWord = (name) => (/^\w[\w.-]*$/.test(name) ? name : `'./${name.replaceAll("'", "'\\''")}'`);
