// Decides how a player, an NPC or a worn item looks. Ids that are not known here still get a fitting look.
import { match, pick } from "./maths.js";
import { BONE, colourOf, LEATHER, METALS, materialOf, WOOD } from "./palette.js";
import { isWeaponStyle } from "./weapons.js";

/** @typedef {import("../net/content.js").Content} Content */

const SKINS = ["#e8b98f", "#d9a273", "#b97d52", "#8a5a3a", "#f0cba8"];
const HAIRS = ["#2a1d16", "#5a3418", "#a2451e", "#d2a548", "#c9c5bd", "#1d1d26"];
const CLOTHS = ["#a8322e", "#2f5f9e", "#2f7a52", "#7a3d8c", "#c07a22", "#23787f", "#a33a62", "#3f4a5c"];
const TROUSERS = ["#4a3b2c", "#33384a", "#3c4432", "#523030"];
const SLOTS = /** @type {const} */ ([
  "weapon",
  "shield",
  "helmet",
  "body",
  "legs",
  "boots",
  "gloves",
  "cape",
  "amulet",
  "arrows",
]);

/** @type {[RegExp, string][]} */
const MAKES = [
  [/robe|hat/, "robe"],
  [/chain/, "chain"],
  [/leather|hide|studded|coif|cowl|chaps/, "leather"],
];

/** @type {(style: string, colour: string, motion?: string) => Piece} */
const piece = (style, colour, motion = "slash") => ({ style, colour, motion });

/** @type {(style: string, colour?: string, stabs?: boolean) => Piece} */
function weaponOf(style, colour, stabs = /dagger|spear/.test(style)) {
  if (/^(long)?bow/.test(style)) return piece(style, colour ?? WOOD, "shoot");
  const natural = /staff|wand/.test(style) ? "#c58cff" : style === "club" ? WOOD : METALS.steel;
  return piece(style, colour ?? natural, stabs || style === "crossbow" ? "stab" : "slash");
}

/** @param {Item} item @returns {Piece} */
export function pieceOf({ id, tier, weaponType, attackStyle, equipSlot, look, color }) {
  const colour = colourOf(color) ?? materialOf(`${tier}_${id}`);
  const style = isWeaponStyle(look)
    ? look
    : weaponType === "bow" && id.includes("long")
      ? "longbow"
      : weaponType;
  if (style) return weaponOf(style, colour, attackStyle === "stab");
  const dyed = equipSlot === "cape" || equipSlot === "amulet" || equipSlot === "ring";
  return piece(match(MAKES, look ?? id) ?? "plate", colour ?? (dyed ? pick(CLOTHS, id) : METALS.steel));
}

/** @param {string} name @returns {Look} */
function townsfolk(name) {
  const hair = pick(HAIRS, name, 1);
  const [beard, mane] = pick(
    [
      [true, false],
      [false, true],
      [false, false],
    ],
    name,
    2,
  );
  return {
    skin: pick(SKINS, name),
    hair,
    beard: beard ? hair : undefined,
    features: mane ? ["mane"] : [],
    shirt: pick(CLOTHS, name, 3),
    trousers: pick(TROUSERS, name, 4),
  };
}

/** @type {(style: string, colour: string) => Partial<Look>} */
const suit = (style, colour) => ({
  helmet: piece(style, colour),
  body: piece(style, colour),
  legs: piece(style, colour),
});

/** @type {Look} */
const GOBLIN = {
  skin: "#7fa23e",
  scale: 0.7,
  headSize: 1.55,
  hunch: 0.25,
  eyes: "#ffd23e",
  trousers: LEATHER,
  features: ["ears"],
  weapon: piece("club", WOOD),
};
/** @type {Look} */
const GIANT = {
  skin: "#c99468",
  scale: 0.95,
  bulk: 1.4,
  headSize: 0.95,
  hunch: 0.15,
  beard: "#4a2f1c",
  trousers: LEATHER,
  weapon: piece("club", WOOD),
};
/** @type {Look} */
const DEMON = {
  skin: "#b0352a",
  scale: 0.8,
  bulk: 1.25,
  hunch: 0.15,
  eyes: "#ffd23e",
  trousers: "#2c1a1a",
  features: ["horns", "wings"],
};

/**
 * The first row that matches the look that content names, or else an NPC's id.
 * @type {[RegExp, Look | ((base: Look) => Look)][]}
 */
const CREATURES = [
  [
    /hobgoblin/,
    {
      ...GOBLIN,
      skin: "#a08c3c",
      scale: 1,
      headSize: 1.25,
      bulk: 1.2,
      weapon: piece("spear", METALS.iron, "stab"),
    },
  ],
  [
    /goblin_raider/,
    { ...GOBLIN, scale: 0.8, body: piece("leather", "#8c2f26"), weapon: piece("axe", METALS.iron) },
  ],
  [/goblin/, GOBLIN],
  [/moss/, { ...GIANT, skin: "#6f8f58", beard: "#33512c", hair: "#33512c" }],
  [
    /colossus|golem/,
    {
      ...GIANT,
      skin: "#463a3a",
      scale: 0.7,
      bulk: 1.6,
      beard: "#ff6a1f",
      eyes: "#ff8a2a",
      trousers: "#a8361a",
      features: ["horns"],
      weapon: undefined,
    },
  ],
  [/giant(?!_)|ogre|troll/, GIANT],
  [/demon|imp\b|dragon/, DEMON],
  [/skeleton/, { skin: BONE, weapon: piece("sword", METALS.iron) }],
  [/zombie|ghoul/, { skin: "#8aa083", hunch: 0.35, eyes: "#d6ff7a", shirt: "#55503f", trousers: "#3a3630" }],
  [/stalker|shadow/, { build: "beast", skin: "#352c4c", scale: 1.2, eyes: "#c58cff", features: ["mane"] }],
  [/wolf|dog|bear/, { build: "beast", skin: "#85858c", eyes: "#ffc63e", features: ["mane"] }],
  [/cow|bull/, { build: "beast", skin: "#e6ddcf", scale: 0.75, bulk: 1.4, features: ["horns"] }],
  [
    /(^|_)rat/,
    { build: "beast", skin: "#6e5a48", scale: 0.6, bulk: 1.15, eyes: "#ff4a3a", features: ["whiskers"] },
  ],
  [/spider|scorpion/, { build: "spider", skin: "#4a3a44" }],
  [/chicken|bird/, { build: "bird", skin: "#f1e9d8" }],
  [/wizard|mage/, (base) => ({ ...base, ...suit("robe", "#332b4a"), beard: "#c9c5bd" })],
  [
    /knight/,
    (base) => ({
      ...base,
      ...suit("plate", METALS.black),
      weapon: piece("longsword", METALS.steel),
      shield: piece("plate", METALS.black),
      cape: piece("", "#7c1f22"),
    }),
  ],
  [
    /guard/,
    (base) => ({
      ...base,
      helmet: piece("plate", METALS.steel),
      body: piece("chain", METALS.iron),
      weapon: piece("spear", METALS.steel, "stab"),
      cape: piece("", "#2f5f9e"),
    }),
  ],
  [/bandit|archer/, (base) => ({ ...base, ...suit("leather", "#4a4636") })],
];

/** The words in the name of a model that tell how it is held. */
const HELD_WORDS = /crossbow|longbow|bow|staff|wand|dagger|scimitar|axe|mace|club|spear|halberd/;

/** @type {Record<string, string>} */
const WEAPONS_BY_ATTACK = { ranged: "bow", magic: "staff" };

/** @type {(look: Look, colours: Record<string, string>) => Look} */
function dyed(look, colours) {
  /** @type {(worn: Piece | undefined, part: string) => Piece | undefined} */
  const dye = (worn, part) => worn && { ...worn, colour: colourOf(colours[part]) ?? worn.colour };
  return {
    ...look,
    skin: colourOf(colours.skin) ?? look.skin,
    hair: colourOf(colours.hair) ?? look.hair,
    beard: look.beard && (colourOf(colours.hair) ?? look.beard),
    eyes: colourOf(colours.eyes) ?? look.eyes,
    shirt: colourOf(colours.shirt) ?? look.shirt,
    trousers: colourOf(colours.trousers) ?? look.trousers,
    helmet: dye(look.helmet, "shirt"),
    body: dye(look.body, "shirt"),
    legs: dye(look.legs, colours.trousers ? "trousers" : "shirt"),
    weapon: dye(look.weapon, "weapon"),
  };
}

/**
 * `words` choose the figure, and `name` its face and clothes.
 * @type {(words: string, name: string) => Look}
 */
function creature(words, name) {
  const found = match(CREATURES, words) ?? ((/** @type {Look} */ base) => base);
  const look = typeof found === "function" ? found(townsfolk(name)) : found;
  return { ...look, weapon: look.weapon && { ...look.weapon, innate: true } };
}

/**
 * Lays what content says over a built-in figure.
 * @type {(look: Look, appearance: Appearance, size: number, content: Content) => Look}
 */
function styled(look, { scale, modelPath, iconPath, colors = {}, clips = {} }, size, content) {
  const url = content.assetUrl(modelPath);
  const sources = Object.entries(clips).map(([action, name]) => [
    action,
    { name, url: content.assetUrl(name) },
  ]);
  return {
    ...dyed(look, colors),
    // The scale of a model says nothing of the figure that stands in for it.
    scale: (look.scale ?? 1) * ((!modelPath && Number(scale)) || size),
    model: url ? { url, scale: scale || 1, clips: Object.fromEntries(sources) } : undefined,
    icon: content.assetUrl(iconPath),
  };
}

/** @param {Npc} npc @param {Content} content @returns {Look} */
export function lookOfNpc({ id, size = 1, combat, appearance = {} }, content) {
  const look = creature(appearance.look ?? id, id);
  const { weapon, heldWeaponModel } = appearance;
  // A demon casts with its bare hands.
  const byAttack =
    look.features?.includes("horns") && combat?.attackType === "magic"
      ? undefined
      : WEAPONS_BY_ATTACK[combat?.attackType ?? ""];
  const style =
    weapon ??
    heldWeaponModel?.toLowerCase().match(HELD_WORDS)?.[0] ??
    byAttack ??
    (heldWeaponModel && "sword");
  if (style)
    look.weapon =
      style === "none" ? undefined : { ...weaponOf(style), model: content.assetUrl(heldWeaponModel) };
  return styled(look, appearance, size, content);
}

/**
 * @param {Pick<Entity, "kind" | "name" | "contentId" | "gear">} entity
 * @param {Content} content
 * @returns {Look}
 */
export function lookOf({ kind, name, contentId, gear }, content) {
  if (kind === "KIND_NPC") return lookOfNpc(content.npc(contentId), content);
  const { agents, starter } = content.bundle;
  const appearance = agents.find((agent) => agent.name === name)?.appearance ?? starter.appearance ?? {};
  const look = styled(
    { ...creature(appearance.look ?? "", name), weapon: undefined },
    appearance,
    1,
    content,
  );
  for (const item of gear.map((id) => content.item(id))) {
    const slot = SLOTS.find((each) => each === item.equipSlot);
    if (slot)
      look[slot] = { ...pieceOf(item), model: content.assetUrl(item.equippedModelPath ?? item.modelPath) };
  }
  return look;
}
