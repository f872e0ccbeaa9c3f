// Models of items, for icons and for the ground. Each is built to be seen from the front.
import { addHelmet, addSkirt, addTrunk } from "./armour.js";
import { STILL } from "./figure.js";
import { addArm, addLegs } from "./humanoid.js";
import { pieceOf } from "./looks.js";
import { match, pick } from "./maths.js";
import { Model } from "./model.js";
import {
  BONE,
  blend,
  colourOf,
  elementColour,
  LEATHER,
  METALS,
  materialOf,
  SHADE,
  STONE,
  WOOD,
} from "./palette.js";
import { addShield, addWeapon, isWeaponStyle } from "./weapons.js";

/** @typedef {(model: Model, piece: Piece, id: string) => void} Maker */

/** @type {(model: Model, build: () => void) => void} */
const sideOn = (model, build) => model.warped(([x, y, z]) => [-z, y, x], build);

/** @type {(radius: number) => Vector[]} */
const hoop = (radius) =>
  Array.from({ length: 13 }, (_, i) => [Math.sin(i * 0.5236) * radius, Math.cos(i * 0.5236) * radius, 0]);

/** By the slot that it is worn in. @type {Record<string, Maker>} */
const WORN = {
  weapon(model, piece) {
    // Stouter than in the hand, or a shaft would be a hair at this size.
    const stout = /staff|spear|halberd/.test(piece.style) ? 2.2 : 1.4;
    model.warped(
      ([x, y, z]) => [-y - z * stout, y - z * stout, x],
      () => addWeapon(model, piece, [0, 0, 0], [0, 1, 0]),
    );
  },
  arrows(model, { colour }) {
    for (const shift of [-0.13, 0, 0.13])
      sideOn(model, () => addWeapon(model, { style: "arrow", colour }, [0, -shift, shift * 0.7], [0, 1, 1]));
  },
  shield: (model, piece) =>
    model.warped(
      ([x, y, z]) => [x * 0.75 + z * 0.66, y, z * 0.75 - x * 0.66],
      () => addShield(model, piece, [0, 0, 0]),
    ),
  helmet(model, helmet) {
    addHelmet(model, helmet);
    if (helmet.style === "leather") model.ball([0, -0.01, 0.12], [0.12, 0.13, 0.04], SHADE);
  },
  body(model, body) {
    const look = { skin: body.colour, body };
    addTrunk(model, look);
    for (const side of [-1, 1]) addArm(model, look, side, [side * 0.4, 0.88, 0.05]);
  },
  legs(model, legs) {
    const look = { skin: legs.colour, legs };
    addSkirt(model, look);
    if (legs.style !== "robe") addLegs(model, look, STILL, 0);
  },
  boots(model, { colour }) {
    for (const x of [-0.14, 0.14]) {
      model.limb([x, 0.36, 0], [x, 0.05, 0], 0.11, 0.085, colour);
      model.limb([x + 0.07, 0.05, 0], [x - 0.2, 0.03, 0.14], 0.09, 0.06, colour);
    }
  },
  gloves(model, { colour }) {
    for (const x of [-0.14, 0.14]) {
      model.lathe(
        [x, 0, 0],
        [x, 0.46, 0],
        [
          [0, 0.12],
          [0.4, 0.08],
          [0.7, 0.11],
          [1, 0.07],
        ],
        colour,
        { flat: 0.5 },
      );
      model.limb([x, 0.22, 0], [x * 2.1, 0.34, 0], 0.04, 0.03, colour);
    }
  },
  cape(model, { colour }) {
    model.limb([0, 0, 0], [0, 0.8, 0], 0.38, 0.14, colour, { sides: 8, flat: 0.4 });
    model.ball([0, 0.74, 0.2], 0.06, METALS.gold);
  },
  amulet(model, { colour }) {
    model.cord(hoop(0.25), 0.04, METALS.gold);
    model.ball([0, -0.3, 0.1], 0.14, colour);
  },
  ring(model, { colour }) {
    model.cord(hoop(0.2), 0.08, METALS.gold);
    model.ball([0, 0.24, 0.1], 0.11, colour);
  },
};

/** @type {[RegExp, string][]} */
const FLESH = [
  [/shrimp|salmon/, "#ee9478"],
  [/lobster/, "#cf4526"],
  [/shark/, "#7f93a4"],
  [/sword/, "#9c86c4"],
  [/tuna/, "#a9805c"],
];

const JEWELS = ["#d23a4a", "#3d7be0", "#3fb464", "#e0b23a", "#a45ad2", "#3cc4c4"];

/** By the look that content names, or else its type or id. @type {[RegExp, Maker][]} */
const CARRIED = [
  [
    /potion|brew|vial|^consumable .*_[1-4]$/,
    (model, _, id) => {
      model.ball([0, 0, 0], 0.26, pick(JEWELS, id.replace(/_\d$/, "")), { sides: 8 });
      model.limb([0, 0.22, 0], [0, 0.44, 0], 0.1, 0.08, "#c4dde0");
      model.limb([0, 0.44, 0], [0, 0.54, 0], 0.06, 0.075, WOOD);
    },
  ],
  [
    /^currency|coins/,
    (model) => {
      for (const [x, z, count] of [
        [-0.17, 0, 5],
        [0.17, 0.02, 3],
        [0, 0.26, 2],
      ])
        for (let i = 0; i < count; i++)
          model.limb(
            [x + (i % 2) * 0.02, i * 0.075, z],
            [x + (i % 2) * 0.02, i * 0.075 + 0.05, z],
            0.16,
            0.16,
            METALS.gold,
            { sides: 8 },
          );
    },
  ],
  [
    /^rune( |$)/,
    (model, _, id) => {
      const colour = id.includes("mind") ? "#f0a23c" : elementColour(id);
      model.lathe(
        [0, 0, -0.1],
        [0, 0, 0.1],
        [
          [0, 0.3],
          [0.6, 0.32],
          [1, 0.25],
        ],
        "#66635f",
        { sides: 7 },
      );
      const strokes = pick(
        [
          [-1, -1, 0, 1, 1, -1, -1, -1],
          [-1, 0, 0, 1, 1, 0, 0, -1, -1, 0],
          [1, 1, -1, 0.2, 1, -0.2, -1, -1],
          [-1, 1, -0.5, -1, 0, 0.5, 0.5, -1, 1, 1],
        ],
        id,
      );
      model.cord(
        strokes.flatMap((x, i) => (i % 2 ? [] : [[x * 0.12, strokes[i + 1] * 0.14, 0.12]])),
        0.055,
        colour,
      );
      model.glow([0, 0, 0.12], 0.16, colour);
    },
  ],
  [
    /bones/,
    (model) => {
      for (const side of [-1, 1]) {
        model.limb([-0.26, side * -0.2, side * 0.05], [0.26, side * 0.2, side * 0.05], 0.04, 0.04, BONE);
        for (const end of [-1, 1])
          for (const lobe of [-1, 1])
            model.ball(
              [end * 0.27 - lobe * side * 0.03, end * side * 0.21 + lobe * 0.04, side * 0.05],
              0.055,
              BONE,
            );
      }
    },
  ],
  [
    /shrimp|lobster/,
    (model, _, id) => {
      const colour = match(FLESH, id) ?? STONE;
      for (let i = 0; i < 6; i++)
        model.ball(
          [Math.cos(i * 0.65) * 0.22, Math.sin(i * 0.65) * 0.22, -i * 0.02],
          0.14 - i * 0.016,
          i % 2 ? blend(colour, BONE, 0.3) : colour,
        );
      model.ball([0.26, -0.03, 0.12], 0.022, SHADE, { lift: 0.1 });
      for (const x of [0.05, 0.34])
        model.cord(
          [
            [0.22, -0.1, 0],
            [x, -0.28, 0],
          ],
          id.includes("lobster") ? 0.11 : 0.02,
          colour,
        );
    },
  ],
  [
    /^consumable|(^|_)(fish|raw)(_|$)/,
    (model, _, id) => {
      const colour = match(FLESH, id) ?? "#b3a284";
      model.lathe(
        [0.38, 0.2, 0],
        [-0.26, -0.14, 0],
        [
          [0, 0.02],
          [0.2, 0.13],
          [0.5, 0.16],
          [1, 0.04],
        ],
        colour,
        { flat: 0.5 },
      );
      model.plate(
        [
          [-0.22, -0.12, 0],
          [-0.46, -0.06, 0],
          [-0.36, -0.19, 0],
          [-0.32, -0.35, 0],
        ],
        colour,
        -0.1,
      );
      model.plate(
        [
          [0.12, 0.2, 0],
          [-0.08, 0.27, 0],
          [-0.08, 0.06, 0],
        ],
        colour,
        -0.2,
      );
      model.ball([0.27, 0.16, 0.06], 0.022, SHADE, { lift: 0.2 });
    },
  ],
  [/ashes/, (model) => model.limb([0, 0, 0], [0, 0.25, 0], 0.35, 0.05, STONE, { sides: 8 })],
  [
    /\bgem|sapphire|emerald|ruby|diamond|crystal/,
    (model, _, id) =>
      model.lathe(
        [0, -0.28, 0],
        [0, 0.2, 0],
        [
          [0, 0.01],
          [0.68, 0.32],
          [1, 0.18],
        ],
        pick(JEWELS, id),
        { sides: 7 },
      ),
  ],
  [
    /scroll|letter|\bmap/,
    (model) => {
      model.box([0, -0.26, 0], [0.44, 0.52, 0.02], BONE);
      for (const y of [-0.28, 0.28])
        model.limb([-0.28, y, 0.03], [0.28, y, 0.03], 0.06, 0.06, "#cdbb90", { lift: 0.1 });
      model.ball([0, -0.04, 0.03], [0.08, 0.08, 0.02], "#a8322e", { lift: 0.1 });
    },
  ],
  [
    /(^|[ _])key/,
    (model) => {
      model.cord(hoop(0.13), 0.06, METALS.gold);
      model.cord(
        [
          [0.09, -0.09, 0],
          [0.46, -0.46, 0],
          [0.36, -0.56, 0],
        ],
        0.06,
        METALS.gold,
      );
      model.cord(
        [
          [0.35, -0.35, 0],
          [0.27, -0.43, 0],
        ],
        0.06,
        METALS.gold,
      );
    },
  ],
  [
    /(^|[ _])logs?$/,
    (model) => {
      for (const [x, y] of [
        [-0.13, 0],
        [0.13, 0],
        [0, 0.21],
      ]) {
        model.limb([x - 0.2, y, -0.3], [x + 0.1, y, 0.3], 0.13, 0.13, WOOD);
        model.limb([x + 0.1, y, 0.3], [x + 0.105, y, 0.31], 0.1, 0.1, "#d2ae78", { lift: 0.1 });
      }
    },
  ],
  [
    /(^|[ _])(ore|coal)/,
    (model, _, id) => {
      model.ball([0, 0, 0], [0.32, 0.25, 0.28], "#6b625a", { sides: 5 });
      for (const x of [-0.14, 0.1])
        model.ball([x, x + 0.05, 0.2], 0.09, materialOf(id) ?? METALS.bronze, { sides: 4 });
    },
  ],
  [
    /(^|[ _])(bar|ingot)(_|$)/,
    (model, { colour }) =>
      model.limb([0, 0, 0], [0, 0.2, 0], 0.5, 0.42, colour, { sides: 4, flat: 0.45, across: [1, 0, 0.4] }),
  ],
];

/** @type {Maker} */
function addSack(model) {
  model.ball([0, 0, 0], [0.3, 0.27, 0.25], "#a58a5c");
  model.limb([0, 0.24, 0], [0, 0.42, 0], 0.06, 0.15, "#a58a5c");
  model.cord(
    [
      [-0.09, 0.26, 0.1],
      [0.09, 0.26, 0.1],
    ],
    0.05,
    LEATHER,
    0.2,
  );
}

/** The turn and pitch from which an item is seen. */
export const ITEM_VIEW = { turn: Math.PI - 0.25, pitch: 0.3 };

/** @param {Item} item */
export function modelOfItem(item) {
  const model = new Model();
  const { id, type, look, equipSlot = "" } = item;
  const worn = isWeaponStyle(look) ? WORN.weapon : WORN[equipSlot];
  const carried = look ? match(CARRIED, look) : undefined;
  const make = carried ?? worn ?? match(CARRIED, look ?? `${type} ${id}`) ?? addSack;
  make(model, pieceOf(item), id);
  if (make !== worn) model.dye(colourOf(item.color));
  return model;
}
