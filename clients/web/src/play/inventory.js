// The inventory and the worn equipment.
import { button, el, table } from "../ui/dom.js";
import { listOf, titleOf } from "../ui/words.js";
import { changeStake, isStaking } from "./challenge.js";
import { countOf, slot } from "./slots.js";
import { changeOffer } from "./trade.js";

const MODES = ["Use", "Drop", "Move", "Look"];
/** Laid out like a body, three to a row. */
const WORN = [
  "",
  "HELMET",
  "",
  "CAPE",
  "AMULET",
  "ARROWS",
  "WEAPON",
  "BODY",
  "SHIELD",
  "",
  "LEGS",
  "",
  "GLOVES",
  "BOOTS",
  "RING",
];

/** @type {(game: Game, item: string) => Action} */
function looking(game, item) {
  const { name, examine } = game.content.item(item);
  return { name: "Examine", run: () => game.tell(examine ? `${name}: ${examine}` : name) };
}

/** @type {(game: Game, self: Self, item: string) => Action} */
function using(game, self, item) {
  /** @type {(name: string, command: Command) => Action} */
  const sending = (name, command) => ({ name, run: () => game.send(command) });
  /** @type {(name: string, command: string) => Action} */
  const trading = (name, command) => ({
    name,
    run: () =>
      game.send({ [command]: { item, quantity: Math.min(game.amount, countOf(self.inventory, item)) } }),
  });
  const { healAmount, equipSlot, prayerXp, effects } = game.content.item(item);
  if (isStaking(game)) return { name: "Stake", run: () => changeStake(game, self, item, game.amount) };
  if (game.trade) return { name: "Offer", run: () => changeOffer(game, self, item, game.amount) };
  if (self.session?.bank) return trading("Deposit", "deposit");
  if (self.session?.store) return trading("Sell", "sell");
  if (healAmount) return sending("Eat", { eat: { item } });
  if (equipSlot) return sending("Equip", { equip: { item } });
  if (effects?.length) return sending("Drink", { drink: { item } });
  return prayerXp ? sending("Bury", { bury: { item } }) : looking(game, item);
}

export class Inventory {
  mode = MODES[0];
  /** The slot that is being moved. @type {number | undefined} */
  lifted;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /** @param {Self} self */
  build(self) {
    const { game } = this;
    const slots = Array.from({ length: game.content.bundle.rules.items.inventorySlots }, (_, index) => {
      const stack = self.inventory.find((each) => each.slot === index);
      if (!stack && this.lifted !== undefined)
        return button("", () => this.#move(index), {
          class: "slot",
          "aria-label": `Move to slot ${index + 1}`,
          "data-key": index,
        });
      if (!stack) return el("div", { class: "slot" });
      const element = slot(game, stack, this.#actionOn(self, stack), index);
      element.classList.toggle("lifted", this.lifted === index);
      return element;
    });
    const modes = MODES.map((mode) =>
      button(mode, () => this.#setMode(mode), { "aria-pressed": mode === this.mode, "data-key": mode }),
    );
    return [
      el("div", { class: "pack" }, slots),
      el("div", { class: "segments", role: "group", "aria-label": "What a click does" }, modes),
      self.claims.length > 0 &&
        button(`Claim ${listOf(self.claims, game.content)}`, () => game.send({ claim: {} }), {
          class: "primary",
        }),
    ];
  }

  /** @param {Self} self @param {SlotStack} stack @returns {Action} */
  #actionOn(self, { item, slot: index }) {
    if (this.mode === "Drop") return { name: "Drop", run: () => this.game.send({ drop: { item } }) };
    if (this.mode === "Move") return { name: "Move", run: () => this.#move(index) };
    return this.mode === "Look" ? looking(this.game, item) : using(this.game, self, item);
  }

  /** @param {string} mode */
  #setMode(mode) {
    this.mode = mode;
    this.lifted = undefined;
    this.game.refresh();
  }

  /** @param {number} index */
  #move(index) {
    if (this.lifted !== undefined && this.lifted !== index)
      this.game.send({ swapSlots: { first: this.lifted, second: index } });
    this.lifted = this.lifted === undefined ? index : undefined;
    this.game.refresh();
  }
}

/** @type {(game: Game, self: Self) => HTMLElement[]} */
export function equipmentPanel(game, { equipment }) {
  const slots = WORN.map((name) => {
    const worn = equipment.find((each) => each.slot === `WORN_SLOT_${name}`);
    if (worn)
      return slot(game, worn, { name: "Remove", run: () => game.send({ unequip: { slot: worn.slot } }) });
    return el("div", { class: name && "slot" }, titleOf(name));
  });
  const rows = equipment
    .map(({ item }) => game.content.item(item))
    .map(({ name, bonuses = {} }) => {
      const [best] = Object.entries(bonuses).sort((a, b) => b[1] - a[1]);
      return [name, best?.[1] > 0 && `+${best[1]} ${titleOf(best[0]).toLowerCase()}`];
    });
  return [
    el("div", { class: "worn" }, slots),
    table(["Worn", "Best bonus"], rows, "You wear nothing of note."),
  ];
}
