// Works out the commands that switch a player to its best gear, prayer and spell for one attack type.
import { countOf } from "./slots.js";

/**
 * For each attack type: its attack bonuses, its strength bonus and that one's weight, and its prayers' boost.
 * @type {Record<string, {accuracy: string[], power: string, weight: number, boost: string}>}
 */
const TYPES = {
  melee: {
    accuracy: ["attackStab", "attackSlash", "attackCrush"],
    power: "strength",
    weight: 2,
    boost: "strengthMultiplier",
  },
  ranged: { accuracy: ["attackRanged"], power: "rangedStrength", weight: 2, boost: "rangedAttackMultiplier" },
  magic: { accuracy: ["attackMagic"], power: "magicDamagePct", weight: 4, boost: "magicAttackMultiplier" },
};
/** About what a fighter's levels are worth in bonuses, so that a quick weapon can beat a heavy one. */
const LEVELS_AS_BONUS = 192;
const SHIELD_AS_BONUS = 40;

/**
 * The first of those that score highest.
 * @type {<T>(list: T[], score: (each: T) => number) => T | undefined}
 */
const bestOf = (list, score) => list.toSorted((a, b) => score(b) - score(a))[0];

/** @type {(item: Item, type: string) => number} */
function worthOf({ bonuses = {}, attackSpeed, twoHanded }, type) {
  const { accuracy, power, weight } = TYPES[type];
  const sum = Math.max(...accuracy.map((key) => bonuses[key] ?? 0)) + (bonuses[power] ?? 0) * weight;
  return attackSpeed && type !== "magic"
    ? (sum + LEVELS_AS_BONUS + (twoHanded ? 0 : SHIELD_AS_BONUS)) / attackSpeed
    : sum;
}

/** @param {Item} weapon */
export const typeOf = ({ attackType, weaponType }) =>
  weaponType === "staff" || weaponType === "wand" ? "magic" : (attackType ?? "melee");

/** @type {(self: Self, item: Item) => boolean} */
const canWear = (self, { requirements }) =>
  Object.entries(requirements?.skills ?? {}).every(
    ([skill, level]) => level <= levelOf(self, `SKILL_${skill.toUpperCase()}`),
  );

/**
 * What is worn, and then what is carried, if its levels allow it.
 * @type {(game: Game, self: Self, slot: string) => Item[]}
 */
export const gearFor = ({ content }, self, slot) =>
  [...self.equipment, ...self.inventory]
    .map(({ item }) => content.item(item))
    .filter((item) => item.equipSlot === slot && canWear(self, item));

/** @type {(game: Game, self: Self, type: string) => Item | undefined} */
export const weaponFor = (game, self, type) =>
  bestOf(
    gearFor(game, self, "weapon").filter((weapon) => typeOf(weapon) === type),
    (weapon) => worthOf(weapon, type),
  );

/**
 * Its base level, or with `current` the one that spells use.
 * @type {(self: Self, skill: string, current?: boolean) => number}
 */
export function levelOf({ skills }, skill, current) {
  const { level = 0, boost = 0 } = skills.find((each) => each.skill === skill) ?? {};
  return current ? level + boost : level;
}

/**
 * The prayers or spells of the duel's kit set, or all of them, by level.
 * @type {<K extends "prayers" | "spells">(game: Game, kind: K) => Bundle[K][number][]}
 */
export function offered({ content, duel }, kind) {
  const set = content.bundle.kitSets.find(({ id }) => id === duel?.kitSet);
  return [...content.bundle[kind]]
    .filter(({ id, optIn }) => !set || (set[kind]?.includes(id) ?? !optIn))
    .sort((a, b) => a.level - b.level);
}

/** @type {(game: Game, self: Self, weapon: Item) => Item[]} */
function outfitFor(game, self, weapon) {
  const type = typeOf(weapon);
  const slots = new Set(self.inventory.map(({ item }) => game.content.item(item).equipSlot ?? "weapon"));
  for (const slot of ["weapon", weapon.twoHanded && "shield", type !== "ranged" && "arrows"])
    slots.delete(slot || "");
  const fits = (/** @type {Item} */ item) => item.equipSlot !== "arrows" || item.ammoType === weapon.ammoType;
  const armour = [...slots].flatMap(
    (slot) => bestOf(gearFor(game, self, slot).filter(fits), (item) => worthOf(item, type)) ?? [],
  );
  return [weapon, ...armour];
}

/**
 * The chosen one if it can be cast, and otherwise the highest that can.
 * @type {(game: Game, self: Self, weapon: Item) => Spell | undefined}
 */
function spellFor(game, self, weapon) {
  const castable = offered(game, "spells").filter(
    ({ onSelf, level, runes = [] }) =>
      !onSelf &&
      level <= levelOf(self, "SKILL_MAGIC", true) &&
      runes.every(
        ({ item, quantity }) =>
          weapon.providesInfinite?.includes(item) || countOf(self.inventory, item) >= quantity,
      ),
  );
  return castable.find(({ id }) => id === game.chosenSpell) ?? castable.at(-1);
}

/** @type {(game: Game, self: Self, weapon: Item) => Command[]} */
export function switchTo(game, self, weapon) {
  const type = typeOf(weapon);
  /** @type {Command[]} */
  const commands = outfitFor(game, self, weapon)
    .filter(({ id }) => !self.equipment.some(({ item }) => item === id))
    .map(({ id }) => ({ equip: { item: id } }));
  const spell = (type === "magic" && spellFor(game, self, weapon)?.id) || "";
  // Taking up a weapon clears the autocast.
  const holds = self.equipment.some(({ item }) => item === weapon.id);
  if (spell !== (holds ? self.stance.autocast : "")) commands.push({ setAutocast: { spell } });

  // One who prays for no offence does not want a switch to start draining its points.
  const boostOf = (/** @type {Prayer | undefined} */ prayer, /** @type {string} */ of) =>
    prayer?.bonuses?.[TYPES[of].boost] ?? 1;
  const praying = self.stance.prayers.some((id) =>
    Object.keys(TYPES).some((of) => boostOf(game.content.prayers.get(id), of) > 1),
  );
  const known = offered(game, "prayers").filter(
    (each) => each.level <= levelOf(self, "SKILL_PRAYER") && boostOf(each, type) > 1,
  );
  const prayer = praying && bestOf(known.reverse(), (each) => boostOf(each, type));
  if (prayer && !self.stance.prayers.includes(prayer.id))
    commands.push({ setPrayer: { prayer: prayer.id, on: true } });
  return commands;
}
