// The tabs beside the world, and which panel they show.
import { button, byId, el, show } from "../ui/dom.js";
import { glyph } from "../ui/icons.js";
import { Tabs } from "../ui/tabs.js";
import { combatPanel, prayerPanel, skillPanel, spellPanel } from "./abilities.js";
import { actionsOn, actorsAround, nameOf } from "./actions.js";
import { isStaking } from "./challenge.js";
import { equipmentPanel, Inventory } from "./inventory.js";

/** @typedef {import("../ui/dom.js").Child} Child */

/** @type {Record<string, string>} */
const SIGNS = {
  Inventory: "inventory",
  Equipment: "equipment",
  Combat: "combat",
  Prayers: "prayer",
  Spells: "magic",
  Skills: "skills",
  Nearby: "nearby",
};
const MOST_NEARBY = 14;

export class Dock {
  #spellMode = "Autocast";
  #trading = false;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.inventory = new Inventory(game);
    this.tabs = new Tabs(
      byId("tabs"),
      Object.keys(SIGNS),
      () => game.refresh(),
      (name) => glyph(SIGNS[name]),
    );
  }

  /** @param {Self} self */
  update(self) {
    const trading =
      Boolean(self.session?.bank || self.session?.store || this.game.trade) || isStaking(this.game);
    const began = trading && !this.#trading;
    this.#trading = trading;
    if (began) {
      this.inventory.mode = "Use";
      this.tabs.choose("Inventory");
    }
    const [state, build] = this.#panels(self)[this.tabs.current]();
    byId("panel").ariaLabel = this.tabs.current;
    show(byId("panel"), [this.tabs.current, this.game.content.version, state], build);
  }

  /**
   * For each tab: what its panel depends on, and how to build it.
   * @param {Self} self
   * @returns {Record<string, () => [unknown, () => Child | Child[]]>}
   */
  #panels(self) {
    const { game, inventory } = this;
    const levels = [game.duel?.kitSet, self.skills.map(({ level, boost }) => [level, boost])];
    const openSpells = (/** @type {string} */ mode) => {
      this.#spellMode = mode;
      this.tabs.choose("Spells");
    };
    return {
      Inventory: () => [
        [
          self.inventory,
          self.claims,
          Object.keys(self.session ?? {}),
          isStaking(game),
          Boolean(game.trade),
          inventory.mode,
          inventory.lifted,
        ],
        () => inventory.build(self),
      ],
      Equipment: () => [self.equipment, () => equipmentPanel(game, self)],
      Combat: () => [
        [self.stance, self.specialEnergy, self.queued, self.equipment.map(({ item }) => item)],
        () => combatPanel(game, self, openSpells),
      ],
      Prayers: () => [[self.stance.prayers, levels], () => prayerPanel(game, self)],
      Spells: () => [
        [self.stance, levels, this.#spellMode],
        () => spellPanel(game, self, this.#spellMode, openSpells),
      ],
      Skills: () => [self.skills, () => skillPanel(game, self)],
      Nearby: () => this.#nearby(self),
    };
  }

  /**
   * Everything that a click on the world could do, for the keyboard.
   * @param {Self} self
   * @returns {[unknown, () => Child | Child[]]}
   */
  #nearby(self) {
    const rows = actorsAround(this.game, self)
      .map(({ entity }) => ({
        id: entity.id,
        name: nameOf(this.game, entity),
        actions: actionsOn(this.game, self, entity),
      }))
      .filter(({ actions }) => actions.length)
      .slice(0, MOST_NEARBY)
      .sort((a, b) => a.name.localeCompare(b.name) || a.id - b.id);
    const build = () =>
      rows.map(({ id, name, actions }) =>
        el(
          "div",
          { class: "neighbour" },
          el("span", {}, name),
          actions.map((action) =>
            button(action.name, action.run, {
              "aria-label": `${action.name} ${name}`,
              "data-key": `${action.name} ${id}`,
            }),
          ),
        ),
      );
    return [rows, () => (rows.length ? build() : el("p", { class: "empty" }, "There is nothing near."))];
  }
}
