// Shows what effects have done to a fighter: its overhead prayer, lasting effects, changed levels and energy.
import { el } from "./dom.js";
import { meter } from "./gauges.js";
import { glyph } from "./icons.js";
import { titleOf } from "./words.js";

/** @type {Record<string, {name: string, sign: string, colour: string}>} */
export const CONDITIONS = {
  freeze: { name: "Frozen", sign: "ice", colour: "#9fe4ff" },
  freeze_immunity: { name: "Cannot be frozen", sign: "ice", colour: "#b3a58c" },
  poison: { name: "Poisoned", sign: "poison", colour: "#4fae3a" },
  venom: { name: "Envenomed", sign: "poison", colour: "#2f8a74" },
  poison_immunity: { name: "Cannot be poisoned", sign: "poison", colour: "#b3a58c" },
  reflect: { name: "Returns damage", sign: "reflect", colour: "#e08a3c" },
  protect: { name: "Protected", sign: "defense", colour: "#6fc4ff" },
  unprotect: { name: "Protection barred", sign: "defense", colour: "#ff5a45" },
};

/** @type {Record<string, string>} */
export const ATTACK_SIGNS = { melee: "attack", ranged: "ranged", magic: "magic" };

/** The attack type that a prayer protects from. @param {Prayer | undefined} prayer */
export const protectionOf = (prayer) => prayer?.effects?.find(({ type }) => type === "protect")?.from?.[0];

/** The glyph for what a prayer does. @param {Prayer | undefined} prayer */
export function signOf(prayer) {
  const [first] = prayer?.effects ?? [];
  if (first)
    return ATTACK_SIGNS[protectionOf(prayer) ?? ""] ?? (first.type === "heal" ? "constitution" : "smite");
  const boosted = Object.entries(prayer?.bonuses ?? {}).find(([, times]) => times > 1);
  return boosted?.[0].split(/[A-Z]/)[0] ?? "";
}

/** @param {number} change */
export const signedCount = (change) => (change < 0 ? `−${-change}` : `+${change}`);

/** @type {(title: string, sign: string, colour: string, text?: string | number) => HTMLElement} */
const badge = (title, sign, colour, text) =>
  el(
    "span",
    { class: "badge", role: "img", title, "aria-label": title, "--tint": colour },
    glyph(sign),
    text,
  );

/** All that `badgesOf` and `energyOf` read. @param {Entity | undefined} entity */
export const statusOf = (entity) => [
  entity?.overhead,
  entity?.effects.map(({ type, damage }) => [type, damage]),
  entity?.boosts,
  entity?.specialEnergySpent,
];

/** @type {(entity: Entity | undefined, content: import("../net/content.js").Content) => HTMLElement[]} */
export function badgesOf(entity, content) {
  if (!entity) return [];
  const overhead = content.prayers.get(entity.overhead);
  const effects = entity.effects.map(({ type, damage }) => {
    const { name, sign, colour } = CONDITIONS[type] ?? { name: titleOf(type), sign: "", colour: "#c58cff" };
    return badge(name, sign, colour, damage || undefined);
  });
  const boosts = entity.boosts.map(({ skill, change }) => {
    const [name, count] = [titleOf(skill, "SKILL_"), signedCount(change)];
    return badge(`${name} ${count}`, name.toLowerCase(), change < 0 ? "#ff8a75" : "#8be07a", count);
  });
  return [...(overhead ? [badge(overhead.name, signOf(overhead), "#ffe9a8")] : []), ...effects, ...boosts];
}

/** @type {(content: import("../net/content.js").Content, kitSet: string | undefined) => string[]} */
const carriedIn = (content, kitSet) =>
  (content.bundle.kitSets.find(({ id }) => id === kitSet)?.roles ?? [])
    .flatMap(({ loadouts }) => loadouts)
    .flatMap(({ carried = [] }) => carried.map(({ item }) => item));

/**
 * The special bar, for one who has used a special attack or may have one at hand.
 * @type {(entity: Entity | undefined, content: import("../net/content.js").Content, kitSet?: string) => HTMLElement | undefined}
 */
export function energyOf(entity, content, kitSet) {
  if (!entity) return undefined;
  const armed = [...entity.gear, ...carriedIn(content, kitSet)].some((item) => content.item(item).special);
  const most = content.bundle.rules.effects.specialEnergy;
  return armed || entity.specialEnergySpent
    ? meter(most - entity.specialEnergySpent, most, "#3fa35a", "Special")
    : undefined;
}
