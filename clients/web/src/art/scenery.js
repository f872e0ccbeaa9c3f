// Models of things that stand still: trees, rocks, stations, graves, walls and fences.
import { match, noise, TURN } from "./maths.js";
import { Model } from "./model.js";
import { BONE, blend, METALS, SHADE, STONE, WOOD } from "./palette.js";

/** @typedef {(model: Model, seed: number) => void} Maker */

const BARK = "#54391f";
const DEADWOOD = "#93846f";

/** @type {(colour: string, size: number, droop?: number) => Maker} */
const broadleaf =
  (colour, size, droop = 0.8) =>
  (model, seed) => {
    model.lathe(
      [0, 0, 0],
      [0, 1.7 * size, 0],
      [
        [0, 0.3 * size],
        [0.2, 0.19 * size],
        [1, 0.14 * size],
      ],
      BARK,
    );
    for (let i = 0; i < 8; i++) {
      const [angle, out] = [(i / 5) * TURN + seed, [0.62, 0.3][Math.floor(i / 5)] * size];
      const radius = (0.55 + noise(seed, i) * 0.2) * size;
      const y = (i < 5 ? 1.85 : 2.5 + noise(i, seed) * 0.25) * size;
      model.ball(
        [Math.cos(angle) * out, y, Math.sin(angle) * out],
        [radius, radius * droop, radius],
        blend(colour, "#b4c24e", i * 0.04),
        { sides: 7, across: [1, 0, noise(i, seed, 2)] },
      );
    }
  };

/** @type {Maker} */
function deadTree(model, seed) {
  model.limb([0, 0, 0], [0.1, 2.3, 0], 0.22, 0.04, DEADWOOD);
  for (let i = 0; i < 5; i++) {
    const [x, y, z] = [Math.cos(i * 2.4 + seed) * 0.6, 0.9 + i * 0.24, Math.sin(i * 2.4 + seed) * 0.6];
    model.limb([0.05, y, 0], [x, y + 0.35, z], 0.08, 0.045, DEADWOOD, { sides: 4 });
    model.limb([x, y + 0.33, z], [x * 1.2, y + 0.9, z * 1.2], 0.045, 0.005, DEADWOOD, { sides: 4 });
  }
}

/** @type {Maker} */
function pine(model, seed) {
  const height = 3 + noise(seed, 7) * 1.4;
  model.limb([0, 0, 0], [0, 0.9, 0], 0.2, 0.14, BARK, { sides: 5 });
  for (let i = 0; i < 4; i++) {
    const [foot, radius] = [0.6 + i * height * 0.19, 1.15 - i * 0.23];
    const colour = blend("#24482f", "#6a9448", i * 0.1 + noise(seed, 3) * 0.2);
    model.limb([0, foot, 0], [0, foot + height * 0.36, 0], radius, 0.02, colour, {
      sides: 7,
      across: [1, 0, i + seed],
      lift: i,
    });
  }
}

/** @type {Maker} */
function crate(model) {
  model.box([0, 0, 0], [0.76, 0.7, 0.76], "#96693c");
  for (const x of [-0.36, 0.36]) for (const z of [-0.36, 0.36]) model.box([x, 0, z], [0.1, 0.72, 0.1], BARK);
}

/** @type {(height: number, colour: string, vein?: string) => Maker} */
const rock = (height, colour, vein) => (model, seed) => {
  for (let i = 0; i < 3; i++) {
    const [x, z] = [(noise(seed, i, 1) - 0.5) * 0.6, (noise(seed, i, 2) - 0.5) * 0.6];
    const top = height * (0.5 + noise(seed, i) * 0.6);
    model.lathe(
      [x, 0, z],
      [x * 0.7, top, z * 0.7],
      [
        [0, 0.52],
        [0.65, 0.42],
        [1, 0.18],
      ],
      colour,
      { sides: 5, across: [1, 0, x * 9] },
    );
    if (vein) model.ball([x, top * 0.8, z - 0.25], 0.12, vein, { sides: 4, lift: 0.4 });
  }
};

/** @type {Maker} */
function headstone(model) {
  model.box([0, 0, -0.1], [0.7, 0.1, 0.8], "#5d5a55", -0.3);
  model.box([0, 0.1, 0.12], [0.54, 0.62, 0.16], STONE);
  model.limb([0, 0.7, 0.04], [0, 0.7, 0.2], 0.29, 0.29, STONE, { sides: 8, lift: -0.3 });
  model.cord(
    [
      [0, 0.35, 0],
      [0, 0.8, 0],
      [0, 0.66, 0],
      [-0.12, 0.66, 0],
      [0.12, 0.66, 0],
    ],
    0.05,
    "#45423e",
    0.3,
  );
}

/** @type {(model: Model, height: number) => void} */
function post(model, height) {
  model.box([0, 0, 0], [0.36, height, 0.36], "#a08a66");
  model.box([0, height, 0], [0.46, 0.1, 0.46], "#b8a27a");
}

const [WALL_TOP, EAVES] = [1.22, 2.45];

/** A tile's length of plaster between posts, on top of a wall. @param {Model} model */
function timberFrame(model) {
  model.box([0.5, WALL_TOP, 0], [1, EAVES - WALL_TOP, 0.16], "#e0d2b0");
  for (const x of [0, 1]) model.box([x, WALL_TOP, 0], [0.13, EAVES - WALL_TOP, 0.23], BARK);
  model.box([0.5, EAVES, 0], [1.16, 0.13, 0.3], "#8a3f2c");
}

/** How high a flame sits on the things that burn. @type {[RegExp, number][]} */
export const FLAMES = [
  [/^torch/, 1.72],
  [/campfire|^fire|furnace/, 0.12],
];

/**
 * The first row that matches a thing's id. Walls and fences run east from their origin.
 * @type {[RegExp, Maker][]}
 */
const THINGS = [
  [
    /^upper_timbers/,
    (model, seed) => {
      timberFrame(model);
      const lean = seed % 2 ? 0.4 : -0.4;
      if (seed < 2)
        model.limb([0.5 - lean, WALL_TOP, 0], [0.5 + lean, EAVES, 0], 0.145, 0.145, BARK, {
          sides: 4,
          flat: 0.4,
          across: [0, 0, 1],
        });
    },
  ],
  [
    /^upper_window/,
    (model) => {
      timberFrame(model);
      model.box([0.5, 1.42, 0], [0.62, 0.8, 0.2], BARK);
      for (const x of [0.375, 0.625])
        for (const y of [1.48, 1.84]) model.box([x, y, 0], [0.21, 0.32, 0.22], "#8fbcd4");
    },
  ],
  [
    /^upper_battlement/,
    (model, seed) => {
      for (let row = 0; row < 2 + seed; row++) {
        const [from, to] = row > seed ? [0.2, 0.8] : [0, 1];
        model.box(
          [0.5, WALL_TOP - 0.1 + row * 0.28, 0],
          [to - from - 0.015, 0.265, 0.36],
          blend("#8f887a", SHADE, noise(seed, row) * 0.3),
        );
      }
    },
  ],
  [/^stump/, (model) => model.limb([0, 0, 0], [0, 0.3, 0], 0.3, 0.22, WOOD)],
  [/tree_dead|dead_tree/, deadTree],
  [/(^|_)pine/, pine],
  [/willow/, broadleaf("#5c8a4c", 1, 1.3)],
  [/oak/, broadleaf("#3c6a2c", 1.45)],
  [/tree/, broadleaf("#3f7536", 1)],
  [/copper/, rock(0.7, "#75695c", METALS.bronze)],
  [/^ore/, rock(0.7, "#75695c", "#a0503a")],
  [/(^|_)(rock|boulder)/, rock(0.9, "#77716a")],
  [
    /barrel/,
    (model) => {
      model.lathe(
        [0, 0, 0],
        [0, 0.9, 0],
        [
          [0, 0.33],
          [0.3, 0.41],
          [0.7, 0.41],
          [1, 0.33],
        ],
        WOOD,
        { sides: 9 },
      );
      for (const y of [0.24, 0.6])
        model.limb([0, y, 0], [0, y + 0.06, 0], 0.42, 0.42, METALS.black, { sides: 9, lift: -0.1 });
    },
  ],
  [
    /chest/,
    (model) => {
      model.box([0, 0, 0], [0.86, 0.4, 0.56], WOOD);
      model.limb([-0.43, 0.4, 0], [0.43, 0.4, 0], 0.3, 0.3, WOOD, { sides: 8, across: [0, 1, 0] });
      model.box([0, 0.28, -0.29], [0.14, 0.18, 0.04], METALS.gold, 0.2);
    },
  ],
  [
    /anvil/,
    (model) => {
      model.limb([0, 0, 0], [0, 0.36, 0], 0.34, 0.3, BARK, { sides: 7 });
      model.box([0, 0.36, 0], [0.26, 0.16, 0.2], METALS.iron);
      model.box([-0.05, 0.52, 0], [0.56, 0.16, 0.28], METALS.iron);
      model.limb([0.23, 0.61, 0], [0.52, 0.65, 0], 0.09, 0.01, METALS.iron, { across: [0, 1, 0] });
    },
  ],
  [/^crag/, rock(1.5, "#77716a")],
  [/^scree/, rock(0.9, "#6b6454")],
  [
    /standing/,
    (model) =>
      model.lathe(
        [0, 0, 0],
        [0.06, 2.1, 0],
        [
          [0, 0.46],
          [0.8, 0.38],
          [1, 0.2],
        ],
        "#7b7d84",
        { sides: 5, flat: 0.7 },
      ),
  ],
  [/tombstone/, headstone],
  [
    /^grave/,
    (model, seed) => {
      headstone(model, seed);
      model.glow([0, 0.6, -0.3], 0.5, "#3a5a8a");
    },
  ],
  [
    /bank/,
    (model) => {
      model.box([0, 0, 0], [0.95, 0.75, 0.7], "#b9b3a6");
      model.box([0, 0.75, 0], [1.05, 0.08, 0.8], "#2f6a4c");
      for (const x of [-0.45, -0.22, 0.22, 0.45])
        model.cord(
          [
            [x, 0.83, 0.1],
            [x, 1.5, 0.1],
          ],
          0.045,
          METALS.gold,
        );
      model.box([0, 1.5, 0.1], [1.05, 0.14, 0.16], WOOD);
      model.limb([0.05, 0.83, -0.2], [0.05, 0.95, -0.2], 0.1, 0.1, METALS.gold);
    },
  ],
  [
    /altar/,
    (model) => {
      model.box([0, 0, 0], [1.6, 0.65, 0.65], STONE);
      model.box([0, 0.65, 0], [1.85, 0.12, 0.85], "#b9b3a6");
      model.plate(
        [
          [-0.3, 0.78, 0.42],
          [0.3, 0.78, 0.42],
          [0.3, 0.78, -0.43],
          [-0.3, 0.78, -0.43],
        ],
        "#a8322e",
        0.3,
      );
      for (const x of [-0.65, 0.65]) {
        model.limb([x, 0.77, 0], [x, 1.05, 0], 0.05, 0.05, BONE, { lift: 0.5 });
        model.glow([x, 1.14, 0], 0.22, "#ffb347");
      }
    },
  ],
  [
    /fountain/,
    (model) => {
      model.limb([0, 0, 0], [0, 0.4, 0], 1, 1, STONE, { sides: 8 });
      model.limb([0, 0.4, 0], [0, 0.41, 0], 0.82, 0.82, "#3f86ad", { sides: 8 });
      model.limb([0, 0.4, 0], [0, 1.1, 0], 0.16, 0.1, STONE);
      model.limb([0, 1.1, 0], [0, 1.3, 0], 0.12, 0.45, STONE, { sides: 8 });
      model.limb([0, 1.3, 0], [0, 1.65, 0], 0.3, 0.03, "#9fd4ee");
    },
  ],
  [
    /fire/,
    (model) => {
      for (let i = 0; i < 8; i++)
        model.ball([Math.cos(i * 0.785) * 0.4, 0.06, Math.sin(i * 0.785) * 0.4], 0.11, STONE, { sides: 5 });
      for (const z of [-0.2, 0.2]) model.limb([-0.25, 0.05, z], [0.25, 0.12, -z], 0.07, 0.07, BARK);
    },
  ],
  [
    /^torch/,
    (model) => {
      post(model, 1.2);
      model.lathe(
        [0, 1.3, 0],
        [0, 1.7, 0],
        [
          [0, 0.07],
          [0.5, 0.1],
          [1, 0.28],
        ],
        METALS.black,
      );
      model.limb([0, 1.7, 0], [0, 1.71, 0], 0.22, 0.22, "#ff8a2a");
    },
  ],
  [
    /^banner/,
    (model, seed) => {
      post(model, 0.9);
      model.limb([0, 1, 0], [0, 3, 0], 0.04, 0.03, BARK, { sides: 4 });
      model.cord(
        [
          [-0.42, 2.8, -0.06],
          [0.42, 2.8, -0.06],
        ],
        0.06,
        METALS.gold,
        0.3,
      );
      model.plate(
        [
          [-0.36, 2.78, -0.08],
          [0.36, 2.78, -0.08],
          [0.36, 1.4, -0.1],
          [0, 1.65, -0.1],
          [-0.36, 1.4, -0.1],
        ],
        seed ? "#2f5f9e" : "#a8322e",
        0.1,
      );
      model.plate(
        [
          [0, 2.55, -0.1],
          [0.18, 2.25, -0.1],
          [0, 1.95, -0.1],
          [-0.18, 2.25, -0.1],
        ],
        METALS.gold,
        0.3,
      );
    },
  ],
  [
    /^(ladder|stair|trapdoor)/,
    (model) => {
      model.box([0, 0, 0], [0.92, 0.06, 0.92], STONE);
      model.box([0, 0.06, 0], [0.7, 0.01, 0.7], "#15110d", 0.2);
      for (const x of [-0.22, 0.22])
        model.limb([x, 0.05, -0.12], [x, 1.7, 0.2], 0.045, 0.045, WOOD, { sides: 4, lift: 0.6 });
      for (let rung = 1; rung <= 5; rung++) {
        const [y, z] = [rung * 0.29, rung * 0.056 - 0.13];
        model.limb([-0.22, y, z], [0.22, y, z], 0.03, 0.03, WOOD, { sides: 4, across: [0, 1, 0], lift: 0.6 });
      }
    },
  ],
  [
    /^portal/,
    (model) => {
      for (const x of [-0.42, 0.42]) model.box([x, 0, 0], [0.18, 1.8, 0.3], STONE);
      model.box([0, 1.8, 0], [1.14, 0.22, 0.36], STONE, 0.5);
      model.ball([0, 0.92, 0], [0.34, 0.86, 0.14], "#7a5cff", { sides: 8 });
      model.glow([0, 0.95, 0], 0.55, "#b9a8ff");
    },
  ],
  [
    /^fence/,
    (model) => {
      for (const x of [0, 1])
        model.lathe(
          [x, 0, 0],
          [x, 0.95, 0],
          [
            [0, 0.085],
            [0.88, 0.08],
            [1, 0.02],
          ],
          BARK,
          { sides: 4, lift: 0.5 },
        );
      for (const y of [0.32, 0.66])
        model.limb([0, y, 0], [1, y, 0], 0.055, 0.055, WOOD, { sides: 4, across: [0, 1, 0] });
    },
  ],
  [
    /^wall/,
    (model, seed) => {
      for (let row = 0; row < 4; row++) {
        const joint = row % 2 ? 0.35 : 0.62;
        for (const [from, to] of [
          [0, joint],
          [joint, 1],
        ]) {
          const colour = blend("#8f887a", SHADE, noise(seed, row, from * 9) * 0.25);
          model.box([(from + to) / 2, row * 0.28, 0], [to - from - 0.015, 0.265, 0.26], colour, row);
        }
      }
      model.box([0.5, 1.12, 0], [1.1, 0.1, 0.34], "#6a4a2e", 5);
    },
  ],
];

/** @param {Omit<Prop, "x" | "z">} prop */
export function modelOfScenery({ id, seed, colour, size = 1 }) {
  const model = new Model();
  model.warped(
    ([x, y, z]) => [x * size, y * size, z * size],
    () => (match(THINGS, id) ?? crate)(model, seed),
  );
  for (const part of model.parts) part.size *= size;
  model.dye(colour);
  return model;
}
