// Poses a figure from content. Each action is one of the figure's clips, a clip from another file, or else the
// motion of the built-in figures. A pose depends only on the instant, so a replay can jump to any.
import { armJoints, legJoints, stanceOf } from "../art/humanoid.js";
import { clamp, ease, subtract, TURN } from "../art/maths.js";
import { edgeOf } from "../art/weapons.js";
import { rigOf } from "./rig.js";
import { gripFrame, THREE, vectorOf } from "./three.js";

/** @typedef {import("./asset.js").Asset} Asset */
/** @typedef {import("./rig.js").Rig} Rig */

const ATTACK = /attack|melee|bite/i;
/** For each action, the first of these that is in the name of a clip. @type {Record<string, RegExp[]>} */
const CLIP_WORDS = {
  idle: [/(^|\|)idle$/i, /idle|breath|survey/i],
  walk: [/(^|\|)walk/i, /walk/i, /run|jog/i],
  run: [/(^|\|)run/i, /run|sprint|jog|gallop/i, /walk/i],
  swing: [/slash|swing|slice/i, ATTACK],
  combat: [/punch/i, ATTACK],
  range: [/(?<!el|cross)bow|archer/i, /2h.*shoot/i, /shoot|range/i],
  cast: [/cast.*shoot/i, /cast|spell|magic/i],
  cheer: [/cheer|victory/i],
  death: [/death|\bdie\b|dying|dead/i],
};

/** How far two steps take a figure, in its own heights. */
const STRIDES = { walk: 1.5, run: 2.4 };
/** The phase of a built-in walk that one tile takes. */
const RADIANS_PER_TILE = 3.6;
const BUILT_IN_HEIGHT = 1.85;
const SIDES = /** @type {const} */ ([
  ["left", -1],
  ["right", 1],
]);
const LIMBS = [
  ["UpperArm", "LowerArm", "Hand"],
  ["UpperLeg", "LowerLeg", "Foot"],
];

/** @type {(x: number, y: number) => Three.Quaternion} */
const turnBy = (x, y) => new THREE.Quaternion().setFromEuler(new THREE.Euler(x, y, 0));

/** @param {Piece} weapon */
export const handOf = (weapon) => (weapon.motion === "shoot" ? "leftHand" : "rightHand");

/** @type {(rig: Rig, look: Look, motion: Motion) => void} */
function aimWeapon(rig, { weapon }, motion) {
  if (!weapon) return;
  const { aim, twist } = stanceOf({ skin: "", weapon }, motion);
  const [along, edge] = [aim, edgeOf(aim)].map((each) => vectorOf(each).applyQuaternion(turnBy(0, -twist)));
  rig.aimFist(handOf(weapon), gripFrame(new THREE.Vector3(), along, edge));
}

/**
 * Its limbs point as a built-in figure's do. One without limbs hops and lunges.
 * @type {(rig: Rig, look: Look, motion: Motion) => void}
 */
function mimic(rig, look, motion) {
  const plain = { skin: "", weapon: look.weapon };
  const stance = stanceOf(plain, motion);
  const size = rig.height / BUILT_IN_HEIGHT;
  rig.root.position.set(0, stance.bob * size, -stance.lunge * size);
  if (!rig.bones.hips) {
    const sway = Math.sin(motion.stride) * motion.pace;
    rig.root.position.set(0, Math.abs(sway) * 0.1 * size, -stance.lunge * size * 2);
    rig.root.rotation.set(-stance.lunge * 0.9, 0, sway * 0.07);
    rig.root.scale.y = 1 + Math.sin(motion.seconds * 2.4) * 0.015;
  }
  const trunk = turnBy(-stance.lean * 0.7, -stance.twist);
  rig.setTurn("spine", trunk);
  rig.setTurn("head", turnBy(0, 0));
  for (const [side, sign] of SIDES) {
    const limbs = [armJoints(plain, sign, stance[side]), legJoints(sign, motion, stance.lunge)];
    for (const [limb, joints] of limbs.entries())
      for (const i of [0, 1]) {
        const direction = vectorOf(subtract(joints[i + 1], joints[i]));
        rig.point(
          side + LIMBS[limb][i],
          side + LIMBS[limb][i + 1],
          limb ? direction : direction.applyQuaternion(trunk),
        );
      }
    rig.setTurn(`${side}Foot`, turnBy(0, 0));
  }
  aimWeapon(rig, look, motion);
}

/**
 * Takes the pose of another humanoid, whatever its proportions and its pose at rest.
 * @type {(rig: Rig, other: Rig) => void}
 */
function follow(rig, other) {
  const [own, hips] = [rig.rest.hips.position, other.rest.hips.position];
  rig.root.position.copy(
    other
      .positionOf("hips")
      .sub(hips)
      .multiplyScalar(own.y / (hips.y || 1)),
  );
  for (const name of ["hips", "spine", "chest", "head", "leftFoot", "rightFoot"].filter(
    (each) => other.bones[each],
  ))
    rig.setTurn(name, other.turnOf(name));
  for (const [side] of SIDES) {
    for (const names of LIMBS.map((limb) => limb.map((name) => side + name)))
      for (const i of names.every((name) => other.bones[name]) ? [0, 1] : [])
        rig.point(names[i], names[i + 1], other.positionOf(names[i + 1]).sub(other.positionOf(names[i])));
    if (other.bones[`${side}Foot`]) rig.setTurn(`${side}Foot`, other.turnOf(`${side}Foot`));
    const hand = `${side}Hand`;
    if (other.fists[hand]) rig.aimFist(hand, other.frameOf(hand).multiply(other.fists[hand]));
  }
}

/** @type {(asset: Asset, action: string, name?: string) => Three.Clip | undefined} */
function clipOf({ clips }, action, name) {
  const named = clips.find((clip) => clip.name.toLowerCase() === name?.toLowerCase());
  return (
    named ?? CLIP_WORDS[action].map((words) => clips.find((clip) => words.test(clip.name))).find(Boolean)
  );
}

/**
 * Poses the asset's rig. `fall` runs from 0 to 1 as it dies, and `deadSeconds` goes on.
 * @param {Asset} asset @param {Look} look @param {Motion} motion @param {{fall: number, deadSeconds: number}} death
 * @param {(url: string) => Asset | undefined} assetAt Gives the other files that hold its clips, once they have come.
 */
export function animate(asset, look, motion, { fall, deadSeconds }, assetAt) {
  const rig = rigOf(asset);
  const still = { ...motion, pace: 0, attack: 0, cheering: false };
  // The server calls every blow of an NPC `combat`, which is a punch only for one that holds nothing.
  const armed = Boolean(look.weapon) || asset.joints.some(({ hand }) => hand === "rightHand");
  const blow = motion.emote === "combat" && armed && !look.model?.clips.combat ? "swing" : motion.emote;
  const gait = motion.running ? "run" : "walk";
  const cycles =
    motion.stride / RADIANS_PER_TILE / (STRIDES[gait] * clamp(rig.height * (look.model?.scale ?? 1), 0.8, 9));

  /** @type {(action: string, secondsOf: (duration: number) => number, otherwise: () => void) => () => void} */
  const act = (action, secondsOf, otherwise) => {
    const clips = look.model?.clips ?? {};
    const { name, url } =
      clips[action] ?? (action === "run" && !clipOf(asset, action) ? clips.walk : undefined) ?? {};
    const lender = url ? assetAt(url) : undefined;
    const lent =
      lender !== asset && lender?.bones.hips && asset.bones.hips
        ? (clipOf(lender, action) ?? lender.clips[0])
        : undefined;
    const clip = lent ?? clipOf(asset, action, name);
    const player = lent && lender ? rigOf(lender) : rig;
    return () => {
      if (!clip) return otherwise();
      if (lent) player.restore(player.restPose);
      player.play(clip, secondsOf(clip.duration) || 0, action === gait);
      if (lent) follow(rig, player);
      // No clip knows how long a bow or a staff is, and a level one would pass through its holder.
      if (action !== "death" && /bow|staff/.test(look.weapon?.style ?? ""))
        aimWeapon(rig, look, action === blow ? motion : still);
    };
  };
  const topple = () => {
    mimic(rig, look, still);
    const side = rig.bones.hips ? "x" : "z";
    rig.root.rotation[side] = 1.5;
    rig.root.position.y = rig.height * (rig.bones.hips ? 0.08 : 0.25);
  };
  const looped = (/** @type {number} */ duration) => motion.seconds % duration;
  /** Each is laid over those before it, by its weight. @type {[number, () => void][]} */
  const layers = [
    [1, act("idle", looped, () => mimic(rig, look, still))],
    [
      motion.pace,
      act(
        gait,
        (duration) => (cycles % 1) * duration,
        () => mimic(rig, look, { ...still, pace: 1, stride: cycles * TURN }),
      ),
    ],
    [
      ease(Math.min(motion.attack * 8, (1 - motion.attack) * 5)),
      act(
        blow,
        (duration) => motion.attack * duration,
        () => mimic(rig, look, motion),
      ),
    ],
    [Number(Boolean(motion.cheering)), act("cheer", looped, () => mimic(rig, look, motion))],
    [fall, act("death", (duration) => clamp(deadSeconds, 0, duration), topple)],
  ];
  const shown = layers
    .slice(layers.findLastIndex(([weight]) => weight > 0.98))
    .filter(([weight]) => weight > 0.02);
  for (const [i, [weight, pose]] of shown.entries()) {
    const beneath = i ? rig.save() : undefined;
    rig.restore(rig.restPose);
    pose();
    if (beneath) rig.restore(beneath, 1 - weight);
  }
  rig.root.rotation.x += motion.flinch * 0.1;
  rig.root.updateMatrixWorld(true);
  return rig;
}
