// The row of buttons over the world for what a fight leaves no time to look for, each with its key.
import { button, byId, el, show } from "../ui/dom.js";
import { glyph, itemIcon } from "../ui/icons.js";
import { ATTACK_SIGNS, protectionOf } from "../ui/status.js";
import { gearFor, levelOf, offered, switchTo, weaponFor } from "./switches.js";

/**
 * `key` is a KeyboardEvent's code.
 * @typedef {{key: string, name: string, item?: string, sign?: string, on?: boolean, commands: Command[]}} Shortcut
 */

const TYPES = Object.keys(ATTACK_SIGNS);

/** @type {(game: Game, self: Self) => Shortcut[]} */
function switches(game, self) {
  const found = TYPES.flatMap((type, i) => {
    const weapon = weaponFor(game, self, type);
    if (!weapon) return [];
    const on = self.stance.attackType === `ATTACK_TYPE_${type.toUpperCase()}`;
    return {
      key: `Digit${i + 1}`,
      name: `Switch to ${type}`,
      item: weapon.id,
      on,
      commands: switchTo(game, self, weapon),
    };
  });
  return found.length > 1 ? found : [];
}

/**
 * A weapon that no switch takes up is carried for its special attack, so those come first.
 * @type {(game: Game, self: Self) => Shortcut[]}
 */
function specials(game, self) {
  const main = new Set(TYPES.map((type) => weaponFor(game, self, type)));
  const weapons = [...new Set(gearFor(game, self, "weapon"))]
    .filter((each) => each.special)
    .sort((a, b) => Number(main.has(a)) - Number(main.has(b)) || a.id.localeCompare(b.id));
  return weapons.slice(0, 2).map((weapon, i) => {
    const on = self.stance.specialArmed && self.equipment.some(({ item }) => item === weapon.id);
    const commands = [...(on ? [] : switchTo(game, self, weapon)), { setSpecial: { on: !on } }];
    return { key: `Digit${i + 4}`, name: `Special attack of ${weapon.name}`, item: weapon.id, on, commands };
  });
}

/** @type {(game: Game, self: Self) => Shortcut[]} */
function foods(game, self) {
  const carried = self.inventory
    .map(({ item }) => game.content.item(item))
    .filter(({ healAmount }) => healAmount);
  return [false, true].flatMap((combo, i) => {
    const food = carried.find(({ comboFood = false }) => comboFood === combo);
    return food
      ? {
          key: `Digit${i + 6}`,
          name: `Eat ${food.name}`,
          item: food.id,
          commands: [{ eat: { item: food.id } }],
        }
      : [];
  });
}

/** @type {(game: Game, self: Self) => Shortcut[]} */
function protections(game, self) {
  const known = offered(game, "prayers").filter(({ level }) => level <= levelOf(self, "SKILL_PRAYER"));
  return TYPES.flatMap((type, i) => {
    const prayer = known.find((each) => protectionOf(each) === type);
    if (!prayer) return [];
    const on = self.stance.prayers.includes(prayer.id);
    const commands = [{ setPrayer: { prayer: prayer.id, on: !on } }];
    return { key: `Key${"ZXC"[i]}`, name: prayer.name, sign: ATTACK_SIGNS[type], on, commands };
  });
}

/** @type {(game: Game, self: Self) => Shortcut[]} */
const selfSpells = (game, self) =>
  offered(game, "spells")
    .filter(({ onSelf, level }) => onSelf && level <= levelOf(self, "SKILL_MAGIC"))
    .slice(-1)
    .map(({ id, name }) => ({
      key: "KeyV",
      name: `Cast ${name}`,
      sign: "reflect",
      commands: [{ cast: { spell: id } }],
    }));

export class Quickbar {
  /** @type {Shortcut[]} */
  #shortcuts = [];

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    // Not on the canvas alone, since a click in a panel takes the focus from it.
    addEventListener("keydown", ({ target, code, repeat, ctrlKey, metaKey, altKey }) => {
      if (!(repeat || ctrlKey || metaKey || altKey || target instanceof HTMLInputElement)) this.#run(code);
    });
  }

  /** @param {Self} self */
  update(self) {
    const { game } = this;
    this.#shortcuts = [switches, specials, foods, protections, selfSpells].flatMap((group) =>
      group(game, self),
    );
    const faces = this.#shortcuts.map(({ commands, ...face }) => face);
    show(byId("quickbar"), faces, () =>
      faces.map(({ key, name, item, sign = "", on }) =>
        button(
          [item ? itemIcon(game.content.item(item), game.content) : glyph(sign), el("kbd", {}, key.at(-1))],
          () => this.#run(key),
          {
            class: "slot",
            title: name,
            "aria-label": name,
            "aria-pressed": on,
            "aria-keyshortcuts": key.at(-1),
            "data-key": key,
          },
        ),
      ),
    );
  }

  /** @param {string} key */
  #run(key) {
    this.#shortcuts.find((each) => each.key === key)?.commands.every((command) => this.game.send(command));
  }
}
