// Builds four-legged beasts, birds and spiders.
import { add } from "./maths.js";
import { BONE, blend, SHADE } from "./palette.js";

/** @typedef {import("./model.js").Model} Model */

/** @param {Motion} motion */
const biteOf = ({ attack }) => (attack > 0 && attack < 0.7 ? Math.sin((attack / 0.7) * Math.PI) : 0);

/** @type {(model: Model, look: Look, motion: Motion) => void} */
export function addBeast(model, { skin, eyes, bulk = 1, features = [] }, motion) {
  const [pale, dark] = [blend(skin, "#f0e2d0", 0.45), blend(skin, SHADE, 0.4)];
  const bite = biteOf(motion);
  const rat = features.includes("whiskers");
  const back = rat ? 0.34 : 0.58;
  for (const side of [-1, 1])
    for (const end of [-1, 1]) {
      const step = Math.sin(motion.stride) * side * end * motion.pace * 0.22;
      model.limb(
        [side * 0.13 * bulk, back, end * 0.3],
        [side * 0.14 * bulk, 0, end * 0.33 + step],
        0.085,
        0.045,
        dark,
        { sides: 5, lift: -0.1 },
      );
    }
  const trunk = [
    [0, 0.1],
    [0.18, 0.19],
    [0.72, 0.24],
    [1, 0.15],
  ].map(([share, radius]) => [share, radius * bulk]);
  model.lathe([0, back, -0.5], [0, back + 0.05, 0.45], trunk, skin, { sides: 7 });
  /** @type {Vector} */
  const head = [0, back + 0.2 - bite * 0.1 + Math.sin(motion.seconds * 2) * 0.015, 0.55 + bite * 0.25];
  model.ball(head, [0.16, 0.15, 0.18], skin);
  model.limb(add(head, [0, -0.02, 0.1]), add(head, [0, -0.06, 0.34]), 0.1, 0.05 * bulk ** 2, pale, {
    sides: 5,
  });
  model.ball(add(head, [0, -0.04, 0.35]), 0.035, SHADE, { sides: 4 });
  if (features.includes("mane")) model.ball([0, back + 0.13, 0.3], [0.27, 0.27, 0.22], dark, { sides: 7 });
  for (const side of [-1, 1]) {
    const horned = features.includes("horns");
    model.limb(
      add(head, [side * 0.09, 0.1, -0.03]),
      add(head, [side * (horned ? 0.25 : 0.13), 0.29, -0.04]),
      0.06,
      rat ? 0.06 : 0.005,
      horned ? BONE : dark,
      { sides: 4 },
    );
    model.ball(add(head, [side * 0.1, 0.05, 0.13]), 0.026, eyes ?? SHADE, { sides: 4 });
    if (eyes) model.glow(add(head, [side * 0.1, 0.05, 0.14]), 0.08, eyes);
    if (horned) model.ball([side * 0.22, back + 0.14, side * 0.17], [0.1, 0.15, 0.17], "#4a3428");
  }
  const wag = Math.sin(motion.seconds * 3) * 0.12;
  const tail = [
    [0, 0.035],
    [0.5, features.includes("mane") ? 0.09 : 0.03],
    [1, 0.01],
  ];
  model.lathe([0, back + 0.05, -0.48], [wag, back - 0.24, rat ? -1.1 : -0.85], tail, rat ? "#d09a90" : dark, {
    sides: 5,
  });
}

/** @type {(model: Model, look: Look, motion: Motion) => void} */
export function addBird(model, { skin }, motion) {
  const peck = Math.max(biteOf(motion), Math.sin(motion.seconds * 1.3) ** 9);
  /** @type {Vector} */
  const head = [0, 0.58 - peck * 0.28, 0.18 + peck * 0.14];
  for (const side of [-1, 1])
    model.cord(
      [
        [side * 0.06, 0.2, 0],
        [side * 0.06, 0, Math.sin(motion.stride) * side * motion.pace * 0.1],
      ],
      0.03,
      "#e0a030",
    );
  model.ball([0, 0.32, 0], [0.17, 0.17, 0.23], skin);
  model.limb([0, 0.36, -0.12], [0, 0.58, -0.32], 0.11, 0.03, "#a8672f", { sides: 4 });
  model.limb([0, 0.36, 0.1], head, 0.1, 0.06, skin);
  model.ball(head, 0.08, skin, { sides: 5 });
  model.ball(add(head, [0, 0.1, 0]), [0.025, 0.05, 0.07], "#d2352b", { sides: 4 });
  model.limb(add(head, [0, 0, 0.06]), add(head, [0, -0.02, 0.17]), 0.035, 0.002, "#e0a030", { sides: 4 });
}

/** @type {(model: Model, look: Look, motion: Motion) => void} */
export function addSpider(model, { skin, hair = "#c2352b", eyes = "#ff4a3a" }, motion) {
  const [bite, dark] = [biteOf(motion), blend(skin, SHADE, 0.35)];
  /** @type {Vector} */
  const head = [0, 0.36 + bite * 0.16 + Math.sin(motion.seconds * 2) * 0.01, 0.16 + bite * 0.2];
  model.ball([0, 0.5, -0.3], [0.3, 0.26, 0.36], skin, { sides: 8 });
  model.ball([0, 0.72, -0.3], [0.09, 0.06, 0.2], hair, { sides: 4, edged: true, lift: 0.1 });
  model.ball(head, [0.18, 0.14, 0.22], dark, { sides: 7 });
  for (const side of [-1, 1]) {
    for (let leg = 0; leg < 4; leg++) {
      const phase = motion.stride * 1.5 + (leg + (side + 1) / 2) * Math.PI;
      const angle = 0.5 + leg * 0.68 + Math.sin(phase) * motion.pace * 0.2;
      const raised = Math.max(0, -Math.cos(phase)) * motion.pace * 0.1 + (leg ? 0 : bite * 0.55);
      /** @type {(reach: number, y: number) => Vector} */
      const out = (reach, y) => [side * Math.sin(angle) * reach, y, 0.08 + Math.cos(angle) * reach];
      model.limb(out(0.12, 0.36), out(0.48, 0.68 + raised / 2), 0.04, 0.036, dark, { sides: 4 });
      model.limb(out(0.48, 0.68 + raised / 2), out(0.8, raised), 0.04, 0.008, skin, { sides: 4 });
    }
    model.limb(
      add(head, [side * 0.06, -0.03, 0.18]),
      add(head, [side * 0.03, -0.2, 0.27]),
      0.035,
      0.004,
      BONE,
      { sides: 4 },
    );
    model.ball(add(head, [side * 0.07, 0.06, 0.18]), 0.035, eyes, { sides: 4 });
    model.glow(add(head, [side * 0.07, 0.06, 0.2]), 0.1, eyes);
  }
}
