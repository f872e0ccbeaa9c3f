// The panels of attack styles, spells, prayers and skills.
import { elementColour } from "../art/palette.js";
import { button, el } from "../ui/dom.js";
import { figure } from "../ui/gauges.js";
import { glyph } from "../ui/icons.js";
import { listOf, titleOf } from "../ui/words.js";

/** @type {(self: Self, skill: string) => number} */
const levelOf = (self, skill) => self.skills.find((each) => each.skill === skill)?.level ?? 0;

/** @type {(entry: Spell | Prayer, sign: string, locked: boolean, on: boolean, click: () => void) => HTMLElement} */
const power = ({ id, name, level }, sign, locked, on, click) =>
  button([glyph(sign), el("span", {}, name), el("small", {}, `Level ${level}`)], click, {
    class: locked ? "power locked" : "power",
    "aria-pressed": on,
    "data-key": id,
  });

/** @type {(game: Game, self: Self, openSpells: (defensive: boolean) => void) => HTMLElement[]} */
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
    button(defensive ? "Defensive autocast" : "Autocast", () => openSpells(defensive), {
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
    button("Auto retaliate", () => game.send({ setAutoRetaliate: { on: !autoRetaliate } }), {
      "aria-pressed": autoRetaliate,
    }),
    el("h3", {}, "Arena"),
    button(self.queued ? "Leave the duel queue" : "Queue for a duel with a loaned kit", () =>
      game.send(self.queued ? { leaveQueue: {} } : { joinQueue: {} }),
    ),
  ];
}

/** @type {(game: Game, self: Self, defensive: boolean) => HTMLElement[]} */
export function spellPanel(game, self, defensive) {
  const spells = game.content.bundle.spells
    .toSorted((a, b) => a.level - b.level)
    .map((spell) => {
      const on = self.stance.autocast === spell.id && self.stance.defensiveAutocast === defensive;
      const choose = () => game.send({ setAutocast: { spell: on ? "" : spell.id, defensive } });
      const element = power(
        spell,
        spell.element ?? "",
        spell.level > levelOf(self, "SKILL_MAGIC"),
        on,
        choose,
      );
      element.style.setProperty("--tint", elementColour(spell.element));
      element.title = listOf(spell.runes ?? [], game.content);
      return element;
    });
  return [
    el("h3", {}, defensive ? "Autocast defensively" : "Autocast"),
    el("div", { class: "pairs" }, spells),
  ];
}

/** @type {(game: Game, self: Self) => HTMLElement} */
export function prayerPanel(game, self) {
  const prayers = game.content.bundle.prayers
    .toSorted((a, b) => a.level - b.level)
    .map((prayer) => {
      const on = self.stance.prayers.includes(prayer.id);
      const boosted = Object.entries(prayer.bonuses ?? {}).find(([, times]) => times > 1)?.[0] ?? "";
      const toggle = () => game.send({ setPrayer: { prayer: prayer.id, on: !on } });
      return power(
        prayer,
        boosted.split(/[A-Z]/)[0],
        prayer.level > levelOf(self, "SKILL_PRAYER"),
        on,
        toggle,
      );
    });
  return el("div", { class: "pairs" }, prayers);
}

/** @type {(game: Game, self: Self) => HTMLElement[]} */
export function skillPanel(game, { skills }) {
  const thresholds = game.content.bundle.rules.skills.levelXp;
  return skills.map(({ skill, level, xp }) => {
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
      el("strong", {}, level),
    );
  });
}
