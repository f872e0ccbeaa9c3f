// Weapons, shields and arrows, as they are held and as icons.
import { add, cross, unit } from "./maths.js";
import { BONE, LEATHER, METALS, WOOD } from "./palette.js";

/** @typedef {import("./model.js").Model} Model */
/**
 * `at` gives the point so far along the weapon from the grip, and so far out towards its edge.
 * @typedef {object} Smithy
 * @property {Model} model
 * @property {(along: number, out?: number) => Vector} at
 * @property {Vector} edge
 * @property {string} colour
 * @property {Vector} [nock] Where a bow's string is drawn to.
 */

/** @type {(smithy: Smithy, from: number, to: number, width: number) => void} */
function blade({ model, at, edge, colour }, from, to, width) {
  const profile = [
    [0, width],
    [0.8, width * 0.9],
    [1, 0.002],
  ];
  model.lathe(at(from), at(to), profile, colour, { sides: 4, flat: 0.35, across: edge, edged: true });
}

/** @type {(smithy: Smithy, guard: number, length?: number) => void} */
function hilt({ model, at }, guard, length = 0.12) {
  model.limb(at(-length), at(0.08), 0.026, 0.026, LEATHER, { sides: 4 });
  model.limb(at(0.1, -guard), at(0.1, guard), 0.03, 0.03, METALS.gold, { sides: 4, lift: 0.1 });
  model.ball(at(-length), 0.04, METALS.gold, { sides: 4 });
}

/** @type {(smithy: Smithy, from: number, to: number) => void} */
const shaft = ({ model, at }, from, to) => model.limb(at(from), at(to), 0.028, 0.028, WOOD, { sides: 5 });

/** Takes pairs of along and out. @type {(smithy: Smithy, outline: number[]) => void} */
function cutOut({ model, at, colour }, outline) {
  model.plate(
    outline.flatMap((along, i) => (i % 2 ? [] : [at(along, outline[i + 1])])),
    colour,
  );
}

/** @type {(length: number, width: number, grip?: number) => (smithy: Smithy) => void} */
const sword = (length, width, grip) => (smithy) => {
  hilt(smithy, width * 2.3, grip);
  blade(smithy, 0.11, length, width);
};

/** @type {(reach: number) => (smithy: Smithy) => void} */
const bow =
  (reach) =>
  ({ model, at, colour, nock }) => {
    const stave = [-1, -0.8, -0.45, 0, 0.45, 0.8, 1].map((share) => at(share * reach, -0.24 * share ** 2));
    model.cord([stave[0], nock ?? at(0, -0.24), stave[6]], 0.012, BONE);
    for (let i = 0; i < 6; i++) {
      const radius = (/** @type {number} */ joint) => 0.04 - Math.abs(joint - 3) * 0.008;
      model.limb(stave[i], stave[i + 1], radius(i), radius(i + 1), colour, { sides: 4 });
    }
    if (nock) model.cord([nock, at(0, 0.22)], 0.022, BONE, 0.2);
  };

/** @type {(from: number, to: number, gem: number) => (smithy: Smithy) => void} */
const staff = (from, to, gem) => (smithy) => {
  const { model, at, colour } = smithy;
  shaft(smithy, from, to);
  model.limb(at(to - 0.1), at(to), 0.03, gem * 0.8, METALS.gold);
  model.ball(at(to + gem), gem, colour, { sides: 5 });
  model.glow(at(to + gem), gem * 3, colour);
};

/** @type {Record<string, (smithy: Smithy) => void>} */
const WEAPONS = {
  dagger: sword(0.48, 0.045),
  sword: sword(0.78, 0.058),
  longsword: sword(1, 0.06),
  two_hand_sword: sword(1.3, 0.085, 0.26),
  scimitar(smithy) {
    hilt(smithy, 0.1);
    cutOut(smithy, [0.11, -0.03, 0.45, -0.01, 0.7, -0.06, 0.95, -0.2, 0.76, 0.07, 0.48, 0.11, 0.11, 0.04]);
  },
  axe(smithy) {
    shaft(smithy, -0.15, 0.85);
    cutOut(smithy, [0.6, 0, 0.44, 0.24, 0.68, 0.32, 0.92, 0.24, 0.76, 0]);
    cutOut(smithy, [0.62, 0, 0.54, -0.18, 0.68, -0.22, 0.82, -0.18, 0.74, 0]);
  },
  mace(smithy) {
    shaft(smithy, -0.12, 0.6);
    cutOut(smithy, [0.46, 0, 0.64, 0.19, 0.86, 0, 0.64, -0.19]);
    smithy.model.ball(smithy.at(0.64), 0.115, smithy.colour, { lift: 0.05 });
  },
  hammer(smithy) {
    shaft(smithy, -0.2, 0.7);
    smithy.model.limb(smithy.at(0.74, -0.2), smithy.at(0.74, 0.2), 0.13, 0.13, smithy.colour, { sides: 4 });
  },
  whip({ model, at, colour }) {
    model.limb(at(-0.1), at(0.16), 0.035, 0.035, BONE, { sides: 4 });
    const lash = [at(0.16), at(0.42, -0.06), at(0.66, 0.04), at(0.76, 0.24), at(0.62, 0.42), at(0.36, 0.46)];
    for (let i = 0; i < 5; i++)
      model.limb(lash[i], lash[i + 1], 0.04 - i * 0.006, 0.034 - i * 0.006, colour, { sides: 4 });
  },
  claws(smithy) {
    smithy.model.limb(smithy.at(0, -0.12), smithy.at(0, 0.12), 0.05, 0.05, LEATHER, { sides: 4 });
    for (const out of [-0.1, 0, 0.1])
      cutOut(smithy, [0, out - 0.035, 0.32, out - 0.03, 0.5, out + 0.06, 0.3, out + 0.03, 0, out + 0.035]);
  },
  club: ({ model, at, colour }) =>
    model.lathe(
      at(-0.1),
      at(0.8),
      [
        [0, 0.035],
        [0.85, 0.12],
        [1, 0.06],
      ],
      colour,
    ),
  spear(smithy) {
    shaft(smithy, -0.6, 0.9);
    blade(smithy, 0.9, 1.25, 0.065);
  },
  halberd(smithy) {
    WEAPONS.spear(smithy);
    cutOut(smithy, [0.72, -0.14, 0.58, 0.24, 0.8, 0.3, 1.02, 0.24, 0.86, -0.02]);
  },
  bow: bow(0.52),
  longbow: bow(0.72),
  crossbow(smithy) {
    shaft(smithy, -0.15, 0.55);
    cutOut(smithy, [0.36, -0.32, 0.54, 0, 0.36, 0.32, 0.47, 0]);
  },
  staff: staff(-0.75, 0.7, 0.085),
  wand: staff(-0.08, 0.4, 0.05),
  arrow(smithy) {
    smithy.model.cord([smithy.at(-0.35), smithy.at(0.2)], 0.03, "#8b4513");
    cutOut(smithy, [0.16, -0.065, 0.36, 0, 0.16, 0.065, 0.19, 0]);
    cutOut(
      { ...smithy, colour: "#ffffff" },
      [-0.4, -0.06, -0.27, -0.05, -0.2, 0, -0.27, 0.05, -0.4, 0.06, -0.35, 0],
    );
  },
};

/**
 * The way of the edge of a weapon that points along `aim`. `roll` turns the flat of a blade to the front.
 * @type {(aim: Vector, roll?: number) => Vector}
 */
export const edgeOf = (aim, roll = 0) => unit(cross([1, 0, -roll * unit(aim)[1]], aim));

/** @param {string | undefined} style */
export const isWeaponStyle = (style) => Object.hasOwn(WEAPONS, style ?? "");

/** @type {(model: Model, weapon: Piece, grip: Vector, aim: Vector, hold?: {nock?: Vector, roll?: number}) => void} */
export function addWeapon(model, { style, colour }, grip, aim, { nock, roll = 0 } = {}) {
  const [forward, edge] = [unit(aim), edgeOf(aim, roll)];
  const build = isWeaponStyle(style) ? WEAPONS[style] : WEAPONS.sword;
  model.outlined(() =>
    build({ model, edge, colour, nock, at: (along, out = 0) => add(add(grip, forward, along), edge, out) }),
  );
}

const KITE = [
  [-0.23, 0.26],
  [0, 0.33],
  [0.23, 0.26],
  [0.21, -0.1],
  [0, -0.44],
  [-0.21, -0.1],
];

/** The way across a shield, as it is held. */
export const SHIELD_EDGE = unit([0.75, 0, 0.66]);

/** @type {(model: Model, shield: Piece, hand: Vector) => void} */
export function addShield(model, { colour }, hand) {
  const [across, out] = [SHIELD_EDGE, unit([-0.66, 0, 0.75])];
  /** @type {(x: number, y: number, proud: number) => Vector} */
  const at = (x, y, proud) => add(add(add(hand, across, x), out, proud), [0, y, 0]);
  model.plate(
    KITE.map(([x, y]) => at(x, y, 0.06)),
    METALS.gold,
    0.02,
  );
  model.plate(
    KITE.map(([x, y]) => at(x * 0.84, y * 0.86, 0.09)),
    colour,
    0.02,
  );
  model.plate(
    [at(-0.07, 0.03, 0.13), at(0, 0.16, 0.13), at(0.07, 0.03, 0.13), at(0, -0.14, 0.13)],
    BONE,
    0.02,
  );
}
