// The screens of a challenge: rules, stakes and confirmation.
import { button, el } from "../ui/dom.js";
import { listOf, phaseOf, titleOf } from "../ui/words.js";
import { amounts, nextOffer, shelf } from "./slots.js";

const RULES = ["noMelee", "noRanged", "noMagic", "noPrayer", "noFood", "noMovement", "noForfeit"];
const SLOTS = [
  "WEAPON",
  "SHIELD",
  "HELMET",
  "BODY",
  "LEGS",
  "BOOTS",
  "GLOVES",
  "CAPE",
  "AMULET",
  "RING",
  "ARROWS",
].map((name) => `WORN_SLOT_${name}`);

/** @param {string} slot */
const banOf = (slot) => `No ${titleOf(slot, "WORN_SLOT_").toLowerCase()}`;

/** @param {Game} game */
export const isStaking = ({ duel }) => duel?.phase === "DUEL_PHASE_STAKES";

/** @type {(game: Game, self: Self, item: string, change: number) => void} */
export function changeStake(game, self, item, change) {
  const stake = game.duel?.fighters.find(({ id }) => id === self.id)?.stake ?? [];
  game.send({ setStake: { items: nextOffer(game, self, stake, { item, quantity: change }) } });
}

/** @type {(game: Game, rules: DuelRules) => HTMLElement[]} */
function rulesScreen(game, rules) {
  const banned = rules.bannedSlots ?? [];
  const boxes = new Map(
    [...RULES, ...SLOTS].map((name) => [
      name,
      el("input", { type: "checkbox", checked: rules[name] === true || banned.includes(name), change: send }),
    ]),
  );
  function send() {
    const isOn = (/** @type {string} */ name) => boxes.get(name)?.checked;
    game.send({
      setDuelRules: {
        rules: {
          ...Object.fromEntries(RULES.map((name) => [name, isOn(name)])),
          bannedSlots: SLOTS.filter(isOn),
        },
      },
    });
  }
  /** @type {(names: string[], words: (name: string) => string) => HTMLElement} */
  const group = (names, words) =>
    el(
      "div",
      { class: "options" },
      names.map((name) => el("label", { class: "check" }, boxes.get(name), words(name))),
    );
  return [
    el("h3", {}, "In the fight"),
    group(RULES, titleOf),
    el("h3", {}, "Equipment"),
    group(SLOTS, banOf),
  ];
}

/** @type {(game: Game, self: Self, fighters: Fighter[]) => HTMLElement} */
function stakes(game, self, fighters) {
  const columns = fighters.map(({ id, name, stake }) => {
    const own = id === self.id;
    const takeBack = (/** @type {Stack} */ { item }) =>
      own && isStaking(game)
        ? { name: "Take back", run: () => changeStake(game, self, item, -game.amount) }
        : undefined;
    return el(
      "div",
      { class: own ? "stake own" : "stake other" },
      el("h3", {}, own ? "Your stake" : `${name}'s stake`),
      shelf(game, stake, takeBack, "Nothing"),
      el("small", {}, listOf(stake, game.content)),
    );
  });
  return el("div", { class: "pairs" }, columns);
}

/** @type {(game: Game, self: Self, duel: Duel) => import("./windows.js").Screen | undefined} */
export function challengeScreen(game, self, duel) {
  const phase = phaseOf(duel);
  const [own, other] = duel.fighters[0].id === self.id ? duel.fighters : duel.fighters.toReversed();
  const rules = duel.rules ?? {};
  const terms = [
    ...RULES.filter((name) => rules[name]).map((name) => titleOf(name)),
    ...(rules.bannedSlots ?? []).map(banOf),
  ];
  const summary = () => [
    el("p", {}, "Rules: ", el("b", {}, terms.join(", ") || "anything goes")),
    stakes(game, self, [own, other]),
  ];
  /** @type {Record<string, () => HTMLElement[]>} */
  const bodies = {
    rules: () => rulesScreen(game, rules),
    stakes: () => [
      ...summary(),
      el("small", {}, "Choose items in your inventory to stake them."),
      amounts(game),
    ],
    confirm: () => [
      ...summary(),
      el("p", {}, "The winner takes both stakes. Once both accept, there is no going back."),
    ],
    waiting: summary,
  };
  if (!bodies[phase]) return undefined;
  const waiting = own.accepted
    ? `Waiting for ${other.name}…`
    : other.accepted
      ? `${other.name} has accepted.`
      : "";
  const footer = () =>
    phase === "waiting"
      ? el("p", {}, "Waiting for a free arena…")
      : el(
          "div",
          { class: "row" },
          button("Accept", () => game.send({ acceptDuel: { revision: duel.revision } }), {
            class: "primary",
            "aria-pressed": own.accepted,
            "data-key": "accept",
          }),
          button("Decline", () => game.send({ declineDuel: {} })),
          el("span", { class: "good", role: "status" }, waiting),
        );
  return {
    title: `${titleOf(phase)}: duel with ${other.name}`,
    state: [duel.revision, own.accepted, other.accepted, self.inventory],
    build: () => [...bodies[phase](), footer()],
  };
}
