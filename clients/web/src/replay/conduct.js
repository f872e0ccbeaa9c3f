// Who decided a finished duel, and what it did to the ratings.
import { el, fill, table } from "../ui/dom.js";
import { CLOCKS, titleOf } from "../ui/words.js";

/** @type {Record<string, string>} */
const UNRATED = {
  challenge: "the fighters chose each other",
  seed: "the seed was chosen by a player",
  many_at_once: "an account had many matches running",
  cancelled: "it was cancelled",
  unmeasured_bot: "the bot has no rating",
};

/** @type {Record<string, string>} */
const HELD = {
  no_blow: "struck no blow, and gains nothing",
  opponent_without_record: "met an account without a record, so the rating stays",
  opponent_too_weak: "is too far above this opponent to gain",
  at_proven_rank: "gains no more than either has proven against the house",
  house: "belongs to the house, so players cannot change its rating",
};

/** @type {[string, (conduct: Conduct) => string | number][]} */
const ROWS = [
  ["Own ticks", ({ ownTicks }) => ownTicks],
  ["Ticks by plan", ({ planTicks }) => planTicks],
  ["Left to the house", ({ houseTicks }) => houseTicks],
  ["Own decisions", ({ decisions }) => decisions],
  ["Plans", ({ planCount }) => planCount],
  ["Thinking", ({ thinkingMs }) => `${(thinkingMs / 1000).toFixed(1)} s`],
];

/** "Match · Novice · Lockstep · run-1" @param {Duel} duel */
export const termsOf = ({ kind, kitSet, clock, label }) =>
  [titleOf(kind), titleOf(kitSet), CLOCKS[clock], label].filter(Boolean).join(" · ");

/** @param {UsedPlan} used */
function planLine({ tick, plan: { approach, style, prayer, eatBelowPercent } }) {
  const parts = [
    approach !== "APPROACH_UNSPECIFIED" && titleOf(approach, "APPROACH_"),
    style !== "STYLE_UNSPECIFIED" && `${titleOf(style, "STYLE_")} style`,
    prayer && `Prayer: ${titleOf(prayer)}`,
    eatBelowPercent && `Eats below ${eatBelowPercent}%`,
  ];
  return el("p", {}, el("small", {}, `Tick ${tick}: `), parts.filter(Boolean).join(" · "));
}

/** @param {Fighter} fighter */
function notesOn({ name, model, verified, ratingHeld, conduct }) {
  return [
    model && el("p", {}, `${name} ${verified ? "ran" : "claims to have run"} `, el("code", {}, model), "."),
    HELD[ratingHeld] && el("small", {}, `${name} ${HELD[ratingHeld]}.`),
    Boolean(conduct?.plans.length) &&
      el("details", {}, el("summary", {}, `${name}'s plans`), conduct?.plans.map(planLine)),
  ];
}

/** @type {(element: HTMLElement, duel: Duel) => void} */
export function showConduct(element, duel) {
  const conducts = duel.fighters.flatMap(({ conduct }) => conduct ?? []);
  const rows = conducts.length ? ROWS.map(([title, of]) => [title, ...conducts.map(of)]) : [];
  fill(
    element,
    el("small", {}, termsOf(duel), duel.contentVersion > 0 && ` · Content version ${duel.contentVersion}`),
    table(["", ...duel.fighters.map(({ name }) => name)], rows, "This record does not say."),
    duel.fighters.flatMap(notesOn),
    !duel.rated && el("small", {}, `Not rated: ${UNRATED[duel.unratedReason] ?? duel.unratedReason}.`),
  );
}
