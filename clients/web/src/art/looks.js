// Decides how a player, an NPC or a worn item looks. Ids that are not known here still get a fitting look.
import { match, pick } from "./maths.js";
import { BONE, LEATHER, METALS, materialOf, WOOD } from "./palette.js";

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

/** @param {Item} item @returns {Piece} */
export function pieceOf({ id, tier, weaponType, attackStyle, equipSlot }) {
  const material = materialOf(`${tier}_${id}`);
  if (weaponType === "bow") return piece(id.includes("long") ? "longbow" : "bow", material ?? WOOD, "shoot");
  if (weaponType)
    return piece(
      weaponType,
      material ?? METALS.steel,
      attackStyle === "stab" || weaponType === "crossbow" ? "stab" : "slash",
    );
  const dyed = equipSlot === "cape" || equipSlot === "amulet" || equipSlot === "ring";
  return piece(match(MAKES, id) ?? "plate", material ?? (dyed ? pick(CLOTHS, id) : METALS.steel));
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

/** The first row that matches an NPC's id. @type {[RegExp, Look | ((base: Look) => Look)][]} */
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

/** @param {Npc} npc @returns {Look} */
export function lookOfNpc(npc) {
  const found = match(CREATURES, npc.id) ?? ((/** @type {Look} */ base) => base);
  const look = typeof found === "function" ? found(townsfolk(npc.id)) : { ...found };
  const held = `${npc.appearance?.heldWeaponModel} ${npc.combat?.attackType}`;
  if (/bow|ranged/.test(held))
    look.weapon = piece(held.includes("longbow") ? "longbow" : "bow", WOOD, "shoot");
  else if (/staff|magic/.test(held) && !look.features?.includes("horns"))
    look.weapon = piece("staff", "#c58cff");
  return { ...look, scale: (look.scale ?? 1) * (npc.size ?? 1) };
}

/** @param {Pick<Entity, "kind" | "name" | "contentId" | "gear">} entity @param {Content} content @returns {Look} */
export function lookOf(entity, content) {
  if (entity.kind === "KIND_NPC") return lookOfNpc(content.npc(entity.contentId));
  const look = townsfolk(entity.name);
  for (const item of entity.gear.map((id) => content.item(id))) {
    const slot = SLOTS.find((each) => each === item.equipSlot);
    if (slot) look[slot] = pieceOf(item);
  }
  return look;
}
