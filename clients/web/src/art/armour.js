// What covers a humanoid's head and trunk. Heads are built about the origin.
import { BONE, LEATHER, METALS, SHADE } from "./palette.js";

/** @typedef {import("./model.js").Model} Model */

/** @type {Record<string, (model: Model, colour: string) => void>} */
const HELMETS = {
  plate(model, colour) {
    model.lathe(
      [0, -0.19, 0],
      [0, 0.23, 0],
      [
        [0, 0.18],
        [0.6, 0.2],
        [0.86, 0.15],
        [1, 0.04],
      ],
      colour,
      { sides: 8 },
    );
    for (const side of [-1, 1])
      model.cord(
        [
          [side * 0.03, 0.02, 0.185],
          [side * 0.12, 0.03, 0.15],
        ],
        0.04,
        SHADE,
      );
    model.cord(
      [
        [0, 0, 0.19],
        [0, -0.12, 0.18],
      ],
      0.025,
      SHADE,
      0.05,
    );
    model.lathe(
      [0, 0.3, 0.08],
      [0, 0.17, -0.32],
      [
        [0, 0.03],
        [0.35, 0.085],
        [1, 0.02],
      ],
      "#b5302c",
      { sides: 5 },
    );
  },
  robe(model, colour) {
    model.limb([0, 0.1, -0.02], [0, 0.14, -0.03], 0.31, 0.2, colour, { sides: 8, lift: 0.1 });
    model.limb([0, 0.14, -0.03], [0, 0.19, -0.04], 0.18, 0.16, METALS.gold, { lift: 0.12 });
    model.limb([0, 0.19, -0.04], [0, 0.58, -0.16], 0.16, 0.01, colour, { lift: 0.12 });
  },
  leather(model, colour) {
    model.ball([0, 0.03, -0.06], [0.21, 0.21, 0.2], colour);
    model.limb([0, 0.1, -0.16], [0, -0.12, -0.32], 0.1, 0.01, colour);
  },
};

/** @type {(model: Model, helmet: Piece) => void} */
export const addHelmet = (model, { style, colour }) => (HELMETS[style] ?? HELMETS.leather)(model, colour);

/** @type {(model: Model, look: Look) => void} */
export function addHead(model, { skin, hair, beard, eyes, helmet, features = [] }) {
  if (helmet) addHelmet(model, helmet);
  if (helmet?.style === "plate") return;
  model.ball([0, 0, 0.01], [0.17, 0.18, 0.17], skin, { sides: 8 });
  const nose = features.includes("ears") ? 0.29 : 0.21;
  model.limb([0, -0.01, 0.15], [0, -0.06, nose], 0.035, 0.018, skin, { sides: 4 });
  if (hair && !helmet) {
    model.lathe(
      [0, 0.07, 0],
      [0, 0.22, -0.02],
      [
        [0, 0.19],
        [0.6, 0.16],
        [1, 0.07],
      ],
      hair,
      { sides: 7, lift: 0.05 },
    );
    const drop = features.includes("mane") ? 0.24 : 0.14;
    model.ball([0, 0.12 - drop, -0.09], [0.17, drop, 0.11], hair);
  }
  if (beard) model.limb([0, -0.08, 0.11], [0, -0.3, 0.17], 0.12, 0.035, beard, { flat: 0.7, lift: 0.1 });
  for (const side of [-1, 1]) {
    model.cord(
      [
        [side * 0.07, 0.02, 0.155],
        [side * 0.07, 0, 0.155],
      ],
      skin === BONE ? 0.07 : 0.036,
      eyes ?? SHADE,
    );
    if (eyes) model.glow([side * 0.07, 0.01, 0.17], 0.08, eyes);
    if (features.includes("ears"))
      model.limb([side * 0.14, 0, 0], [side * 0.4, 0.13, -0.07], 0.07, 0.005, skin, { sides: 4 });
    if (features.includes("horns")) {
      model.limb([side * 0.1, 0.1, 0], [side * 0.27, 0.22, 0], 0.06, 0.045, BONE, { sides: 5 });
      model.limb([side * 0.27, 0.2, 0], [side * 0.22, 0.45, 0.08], 0.045, 0.004, BONE, { sides: 5 });
    }
  }
}

/** @type {(model: Model, look: Look) => void} */
export function addTrunk(model, { skin, shirt, body, amulet, bulk = 1 }) {
  if (skin === BONE) {
    model.cord(
      [
        [0, 0.8, -0.03],
        [0, 1.4, -0.03],
      ],
      0.06,
      BONE,
    );
    for (const [y, radius] of [
      [0.82, 0.15],
      [1.05, 0.13],
      [1.15, 0.17],
      [1.25, 0.2],
    ])
      model.limb([0, y, 0], [0, y + 0.04, 0], radius, radius, BONE, { flat: 0.6 });
    return;
  }
  const colour = body?.colour ?? shirt ?? skin;
  const chest = [
    [0, 0.18],
    [0.62, 0.255],
    [0.88, 0.235],
    [1, 0.12],
  ].map(([share, radius]) => [share, radius * bulk]);
  model.lathe([0, 0.88, 0], [0, 1.37, 0], chest, colour, { sides: 8, flat: 0.7 });
  model.limb([0, 0.83, 0], [0, 0.91, 0], 0.2 * bulk, 0.195 * bulk, LEATHER, { sides: 8, flat: 0.74 });
  model.box([0, 0.83, 0.145 * bulk], [0.08, 0.08, 0.02], METALS.gold);
  if (amulet) model.ball([0, 1.2, 0.18 * bulk], 0.04, amulet.colour, { sides: 4 });
  if (body?.style === "leather")
    model.cord(
      [
        [-0.15, 1.3, 0.13],
        [0, 1.12, 0.17],
        [0.12, 0.95, 0.12],
      ],
      0.045,
      "#33241a",
    );
  if (body?.style === "robe")
    model.cord(
      [
        [0, 1.3, 0.16],
        [0, 0.94, 0.14],
      ],
      0.04,
      METALS.gold,
    );
  for (const side of [-1, 1])
    model.ball([side * 0.26 * bulk, 1.28, 0], body?.style === "plate" ? [0.145, 0.11, 0.14] : 0.095, colour);
}

/** What hangs from the belt. @type {(model: Model, look: Look) => void} */
export function addSkirt(model, { skin, shirt, trousers, body, legs, bulk = 1 }) {
  if (skin === BONE) return;
  const long = legs?.style === "robe";
  const colour = (long ? legs.colour : (body?.colour ?? shirt ?? trousers)) ?? skin;
  const shape = { sides: 8, flat: 0.8, lift: long ? 0.15 : 0.02 };
  model.limb(
    [0, 0.84, 0],
    [0, long ? 0.12 : 0.64, 0],
    0.19 * bulk,
    (long ? 0.31 : 0.25) * bulk,
    colour,
    shape,
  );
}

/** @type {(model: Model, look: Look, motion: Motion) => void} */
export function addBack(model, { cape, arrows, features }, { seconds, pace }) {
  const flutter = Math.sin(seconds * 2.6) * 0.04 + pace * 0.25;
  if (cape) {
    /** @type {(side: number) => Vector[]} */
    const half = (side) => [
      [0, 1.36, -0.2],
      [side * 0.2, 1.34, -0.15],
      [side * 0.32, 0.4, -0.26 - flutter],
      [0, 0.35, -0.38 - flutter],
    ];
    for (const side of [-1, 1]) model.plate(half(side), cape.colour, 0.1);
  }
  if (arrows) {
    model.limb([-0.1, 0.9, -0.22], [0.14, 1.4, -0.24], 0.06, 0.075, LEATHER, { lift: 0.05 });
    model.limb([0.14, 1.4, -0.24], [0.22, 1.58, -0.25], 0.04, 0.07, "#f2eee4", { sides: 4 });
  }
  if (!features?.includes("wings")) return;
  for (const side of [-1, 1]) {
    const outline = [
      [0.1, 1.3],
      [0.55, 1.95],
      [1.05, 1.5],
      [0.95, 0.85],
      [0.7, 1.1],
      [0.5, 0.8],
      [0.35, 1.05],
    ];
    model.plate(
      outline.map(([x, y]) => [side * x, y, -0.15 - x * (0.35 + flutter * 3)]),
      "#5a1c20",
    );
  }
}
