// The panels of attack styles, spells, prayers and skills.
import { elementColour } from "../art/palette.js";
import { button, el } from "../ui/dom.js";
import { figure } from "../ui/gauges.js";
import { glyph } from "../ui/icons.js";
import { signedCount, signOf } from "../ui/status.js";
import { listOf, titleOf } from "../ui/words.js";
import { levelOf, offered } from "./switches.js";

/** What a click on an attack spell does. */
const SPELL_MODES = ["Autocast", "Defensive", "Once"];

/** @type {(entry: Spell | Prayer, sign: string, locked: boolean, on: boolean, click: () => void) => HTMLElement} */
const power = ({ id, name, level }, sign, locked, on, click) =>
  button([glyph(sign), el("span", {}, name), el("small", {}, `Level ${level}`)], click, {
    class: locked ? "power locked" : "power",
    "aria-pressed": on,
    "data-key": id,
  });

/** @type {(game: Game, self: Self) => HTMLElement} */
const specialButton = (game, { stance: { specialCost, specialArmed }, specialEnergy }) =>
  button(
    `Special attack: ${specialCost} of your ${specialEnergy} energy`,
    () => game.send({ setSpecial: { on: !specialArmed } }),
    {
      "aria-pressed": specialArmed,
    },
  );

/** @type {(game: Game, self: Self, openSpells: (mode: string) => void) => HTMLElement[]} */
export function combatPanel(game, self, openSpells) {
  const { style, styles, autocast, defensiveAutocast, autoRetaliate, maxHit, speedTicks, reach } =
    self.stance;
  const weapon = self.equipment.find(({ slot }) => slot === "WORN_SLOT_WEAPON");
  const plain = styles
    .filter((each) => each !== "STYLE_AUTOCAST")
    .map((each) =>
      button(
        titleOf(each, "STYLE_"),
        () => {
          if (autocast) game.send({ setAutocast: { spell: "" } });
          game.send({ setStyle: { style: each } });
        },
        { "aria-pressed": !autocast && each === style },
      ),
    );
  const casting = [false, true].map((defensive) =>
    button(defensive ? "Defensive autocast" : "Autocast", () => openSpells(SPELL_MODES[Number(defensive)]), {
      "aria-pressed": Boolean(autocast) && defensive === defensiveAutocast,
    }),
  );
  const spell = game.content.spells.get(autocast);
  return [
    el("h3", {}, spell?.name ?? (weapon ? game.content.item(weapon.item).name : "Unarmed")),
    el(
      "div",
      { class: "figures" },
      figure("Max hit", maxHit),
      figure("Ticks", speedTicks),
      figure("Reach", reach),
    ),
    el("div", { class: "pairs" }, plain),
    el("div", { class: "pairs" }, casting),
    ...(self.stance.specialCost ? [specialButton(game, self)] : []),
    button("Auto retaliate", () => game.send({ setAutoRetaliate: { on: !autoRetaliate } }), {
      "aria-pressed": autoRetaliate,
    }),
    el("h3", {}, "Arena"),
    button(self.queued ? "Leave the duel queue" : "Queue for a duel with a loaned kit", () =>
      game.send(self.queued ? { leaveQueue: {} } : { joinQueue: {} }),
    ),
    // The schedule gives a set of no weight only to those who ask for it.
    ...game.content.bundle.kitSets
      .filter(({ weight }) => !weight && !self.queued)
      .map(({ id, name }) => button(`Queue for ${name}`, () => game.send({ joinQueue: { kitSet: id } }))),
  ];
}

/** @type {(game: Game, self: Self, spell: Spell, mode: string) => {on: boolean, run: () => void}} */
function castingOf(game, { stance }, { id, onSelf }, mode) {
  if (onSelf) return { on: false, run: () => game.send({ cast: { spell: id } }) };
  if (mode === "Once") {
    const run = () =>
      game.foe()
        ? game.send({ cast: { spell: id, target: game.foe() } })
        : game.tell("Choose a target first.", "error");
    return { on: stance.casting === id, run };
  }
  const defensive = mode === "Defensive";
  const on = stance.autocast === id && stance.defensiveAutocast === defensive;
  const run = () => {
    game.chosenSpell = id;
    game.send({ setAutocast: { spell: on ? "" : id, defensive } });
  };
  return { on, run };
}

/** @type {(game: Game, self: Self, mode: string, openSpells: (mode: string) => void) => HTMLElement[]} */
export function spellPanel(game, self, mode, openSpells) {
  const spells = offered(game, "spells").map((spell) => {
    const { on, run } = castingOf(game, self, spell, mode);
    const locked = spell.level > levelOf(self, "SKILL_MAGIC", true);
    const element = power(spell, spell.onSelf ? "reflect" : (spell.element ?? ""), locked, on, run);
    element.style.setProperty("--tint", elementColour(spell.element));
    element.title = listOf(spell.runes ?? [], game.content);
    return element;
  });
  const modes = SPELL_MODES.map((each) =>
    button(each, () => openSpells(each), { "aria-pressed": each === mode, "data-key": each }),
  );
  return [
    el("div", { class: "segments", role: "group", "aria-label": "How to cast" }, modes),
    el("div", { class: "pairs" }, spells),
  ];
}

/** @type {(game: Game, self: Self) => HTMLElement} */
export function prayerPanel(game, self) {
  const prayers = offered(game, "prayers").map((prayer) => {
    const on = self.stance.prayers.includes(prayer.id);
    const toggle = () => game.send({ setPrayer: { prayer: prayer.id, on: !on } });
    return power(prayer, signOf(prayer), prayer.level > levelOf(self, "SKILL_PRAYER"), on, toggle);
  });
  return el("div", { class: "pairs" }, prayers);
}

/** @type {(game: Game, self: Self) => HTMLElement[]} */
export function skillPanel(game, { skills }) {
  const thresholds = game.content.bundle.rules.skills.levelXp;
  return skills.map(({ skill, level, xp, boost }) => {
    const [name, from, to] = [titleOf(skill, "SKILL_"), thresholds[level - 1], thresholds[level]];
    return el(
      "div",
      { class: "skill", "--share": to ? (xp - from) / (to - from) : 1 },
      glyph(name.toLowerCase()),
      el(
        "span",
        {},
        name,
        el(
          "small",
          {},
          `${xp.toLocaleString("en")} XP`,
          to > xp && ` · ${(to - xp).toLocaleString("en")} to go`,
        ),
      ),
      el(
        "strong",
        {},
        level,
        boost !== 0 && el("small", { class: boost < 0 ? "error" : "good" }, signedCount(boost)),
      ),
    );
  });
}
