// Builds anything that walks on two legs and has hands.
import { addBack, addHead, addSkirt, addTrunk } from "./armour.js";
import { add, between } from "./maths.js";
import { BONE } from "./palette.js";
import { poseOf } from "./poses.js";
import { addShield, addWeapon, edgeOf, SHIELD_EDGE } from "./weapons.js";

/** @typedef {import("./model.js").Model} Model */

const BLADE_ROLL = 0.9;

/** @param {Look} look */
const girthOf = (look) => (look.skin === BONE ? 0.45 : (look.bulk ?? 1));

/**
 * Hip, knee and foot, on the left (-1) or right (1).
 * @type {(side: number, motion: Motion, lunge: number) => Vector[]}
 */
export function legJoints(side, { stride, pace }, lunge) {
  const step = Math.sin(stride) * side * pace * 0.34 - side * 0.13 * (1 - pace);
  const raised = Math.max(0, Math.cos(stride) * side) * pace * 0.16;
  /** @type {Vector[]} */
  const [hip, foot] = [
    [side * 0.1, 0.8, lunge],
    [side * 0.14, 0.06 + raised, step],
  ];
  const knee = add(between(hip, foot, 0.5), [0, 0, 0.05 + raised]);
  return [hip, knee, foot];
}

/** Shoulder, elbow and hand. @type {(look: Look, side: number, hand: Vector) => Vector[]} */
export function armJoints(look, side, hand) {
  /** @type {Vector} */
  const shoulder = [side * 0.27 * (look.bulk ?? 1), 1.27, 0];
  return [shoulder, add(between(shoulder, hand, 0.5), [side * 0.07, -0.06, -0.07]), hand];
}

/**
 * A pose, with how far the trunk is moved and leans. Figures from content that lack a clip take it too.
 * @param {Look} look
 * @param {Motion} motion
 */
export function stanceOf({ weapon, hunch = 0 }, motion) {
  const pose = poseOf(weapon, motion);
  const lunge = pose.lunge - motion.flinch * 0.08;
  return {
    ...pose,
    lunge,
    lean: hunch + lunge * 0.8 + motion.pace * (motion.running ? 0.22 : 0.1) - motion.flinch * 0.2,
    bob: Math.sin(motion.seconds * 2.4) * 0.012 - Math.abs(Math.sin(motion.stride)) * motion.pace * 0.04,
  };
}

/** @type {(model: Model, look: Look, motion: Motion, lunge: number) => void} */
export function addLegs(model, look, motion, lunge) {
  const girth = girthOf(look);
  const colour = look.legs?.colour ?? look.trousers ?? look.skin;
  const boots =
    look.boots?.colour ?? (look.legs?.style === "plate" ? colour : look.shirt ? "#3d2a1c" : look.skin);
  for (const side of [-1, 1]) {
    const [hip, knee, foot] = legJoints(side, motion, lunge);
    model.limb(hip, knee, 0.11 * girth, 0.088 * girth, colour);
    model.limb(knee, between(knee, foot, 0.4), 0.088 * girth, 0.08 * girth, colour);
    model.limb(between(knee, foot, 0.35), foot, 0.092 * girth, 0.07 * girth, boots);
    model.limb(add(foot, [0, 0, -0.07]), add(foot, [0, -0.01, 0.18]), 0.085, 0.06, boots, {
      sides: 4,
      flat: 0.8,
    });
  }
}

/** @type {(model: Model, look: Look, side: number, hand: Vector) => void} */
export function addArm(model, look, side, hand) {
  const girth = girthOf(look);
  const [shoulder, elbow] = armJoints(look, side, hand);
  const sleeve = look.body?.colour ?? look.shirt ?? look.skin;
  const covered = look.body && look.body.style !== "leather";
  model.limb(shoulder, elbow, 0.082 * girth, 0.07 * girth, sleeve);
  model.limb(
    elbow,
    hand,
    0.068 * girth,
    (look.body?.style === "robe" ? 0.09 : 0.055) * girth,
    covered ? sleeve : look.skin,
  );
  model.ball(hand, 0.065, look.gloves?.colour ?? look.skin, { sides: 5, lift: 0.04 });
}

/** @type {(model: Model, look: Look, motion: Motion) => void} */
export function addHumanoid(model, look, motion) {
  const { weapon, shield, headSize = 1.08 } = look;
  const pose = stanceOf(look, motion);
  const { lunge, lean, bob } = pose;
  const [cosine, sine] = [Math.cos(pose.twist), Math.sin(pose.twist)];
  addLegs(model, look, motion, lunge);
  model.warped(
    ([x, y, z]) => [x * cosine + z * sine, y + bob, z * cosine - x * sine + lunge + (y - 0.8) * lean],
    () => {
      addSkirt(model, look);
      addTrunk(model, look);
      addBack(model, look, motion);
      model.warped(
        (point) => add([0, 1.37 + 0.17 * headSize, 0.02], point, headSize),
        () => addHead(model, look),
      );
      addArm(model, look, 1, pose.right);
      addArm(model, look, -1, pose.left);
      model.grip("leftHand", pose.left, pose.aim, edgeOf(pose.aim));
      model.grip("rightHand", pose.right, pose.aim, edgeOf(pose.aim, BLADE_ROLL));
      model.grip("shield", pose.left, [0, 1, 0], SHIELD_EDGE);
      if (shield && !shield.replaced) addShield(model, shield, pose.left);
      if (!weapon || weapon.replaced) return;
      const drawn = motion.attack > 0.15 && motion.attack < 0.62 ? pose.right : undefined;
      if (weapon.motion === "shoot") addWeapon(model, weapon, pose.left, pose.aim, { nock: drawn });
      else addWeapon(model, weapon, pose.right, pose.aim, { roll: BLADE_ROLL });
    },
  );
}
