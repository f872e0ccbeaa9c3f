// Where a humanoid's hands are, and where its weapon points, through each kind of attack.
import { add, between, ease, mix } from "./maths.js";

/** @typedef {{right: Vector, left: Vector, aim: Vector, lunge: number, twist: number}} Pose */

/** @type {Pose} */
const GUARD = {
  right: [0.34, 0.95, 0.24],
  left: [-0.33, 0.95, 0.2],
  aim: [0.45, 0.9, 0.5],
  lunge: 0,
  twist: 0,
};
/** @type {Pose} */
const EASY = { ...GUARD, right: [0.33, 0.76, 0.06], left: [-0.33, 0.76, 0.06] };
/** @type {Pose} */
const UPRIGHT = { ...EASY, right: [0.36, 0.92, 0.22], aim: [0.04, 1, 0.08] };
/** @type {Pose} */
const BOW_LOW = { ...EASY, left: [-0.26, 0.98, 0.34], aim: [0.1, 1, 0.3] };
/** @type {Pose} */
const BOW_UP = { right: [0, 1.27, 0.34], left: [-0.04, 1.27, 0.56], aim: [0.08, 1, 0], lunge: 0, twist: 0.1 };
/** @type {Pose} */
const CHEER = { ...EASY, right: [0.36, 1.74, 0.1], left: [-0.42, 1.2, 0.2], aim: [0.1, 1, 0.1] };

/** A melee blow lands at this share of its motion. */
export const IMPACT = 0.36;

/**
 * Each motion leaves its resting pose, passes through these, and goes back.
 * @type {Record<string, [number, Partial<Pose>][]>}
 */
const MOTIONS = {
  slash: [
    [0.2, { right: [0.42, 1.6, -0.05], aim: [0.3, 0.6, -0.75], lunge: -0.06, twist: 0.5 }],
    [0.3, { right: [0.3, 1.48, 0.4], aim: [0.1, 0.8, 0.6], lunge: 0.1 }],
    [0.44, { right: [0, 0.95, 0.48], aim: [-0.15, -0.2, 0.95], lunge: 0.2, twist: -0.5 }],
    [0.6, { right: [-0.04, 0.9, 0.42], aim: [-0.2, -0.35, 0.9], lunge: 0.16, twist: -0.5 }],
  ],
  stab: [
    [0.2, { right: [0.36, 1.05, -0.2], aim: [-0.05, 0.1, 1], lunge: -0.1, twist: 0.45 }],
    [IMPACT, { right: [0.16, 1.16, 0.56], aim: [0.15, 0.02, 1], lunge: 0.2, twist: -0.35 }],
    [0.55, { right: [0.18, 1.12, 0.5], aim: [0.15, 0.02, 1], lunge: 0.16, twist: -0.3 }],
  ],
  shoot: [
    [0.2, BOW_UP],
    [0.58, { ...BOW_UP, right: [0.1, 1.32, -0.04], lunge: -0.04 }],
    [0.8, { ...BOW_UP, right: [0.24, 1.34, -0.14] }],
  ],
  cast: [
    [0.45, { right: [0.36, 1.45, 0], left: [-0.36, 1.4, 0.2], aim: [0, 1, -0.3], lunge: -0.08, twist: 0.3 }],
    [
      0.66,
      { right: [0.2, 1.2, 0.48], left: [-0.14, 1.25, 0.52], aim: [0, 0.7, 0.7], lunge: 0.14, twist: -0.2 },
    ],
    [0.82, { right: [0.2, 1.18, 0.45], left: [-0.14, 1.2, 0.5], aim: [0, 0.7, 0.7], lunge: 0.1 }],
  ],
};

/** @param {Piece | undefined} weapon */
function restingPose(weapon) {
  if (!weapon) return EASY;
  if (weapon.motion === "shoot") return BOW_LOW;
  return /staff|spear|halberd/.test(weapon.style) ? UPRIGHT : GUARD;
}

/** @type {(weapon: Piece | undefined, motion: Motion) => Pose} */
export function poseOf(weapon, { attack, emote, stride, pace, cheering }) {
  if (cheering) return CHEER;
  const rest = restingPose(weapon);
  if (attack <= 0 || attack >= 1) {
    const swing = Math.sin(stride) * pace * 0.16;
    return { ...rest, right: add(rest.right, [0, 0, -swing]), left: add(rest.left, [0, 0, swing]) };
  }
  /** @type {[number, Partial<Pose>][]} */
  const keys = [[0, rest], ...MOTIONS[emote === "cast" ? "cast" : (weapon?.motion ?? "stab")], [1, rest]];
  const next = keys.findIndex(([at]) => at >= attack);
  const [from, to] = [
    { ...rest, ...keys[next - 1][1] },
    { ...rest, ...keys[next][1] },
  ];
  const share = ease((attack - keys[next - 1][0]) / (keys[next][0] - keys[next - 1][0]));
  return {
    right: between(from.right, to.right, share),
    left: between(from.left, to.left, share),
    aim: between(from.aim, to.aim, share),
    lunge: mix(from.lunge, to.lunge, share),
    twist: mix(from.twist, to.twist, share),
  };
}
