// The nodes of a model, and the ways to pose them. All copies of a model share one rig: each is posed in turn,
// and its matrices are read off. In a rig's space a figure stands on the origin and faces along -z.
import { gripFrame, partsOf, reversed, THREE, unscaled } from "./three.js";

/** @typedef {import("./asset.js").Asset} Asset */

const FORWARD = new THREE.Vector3(0, 0, -1);
const NODE_NUMBERS = 10;
/** From a wrist to the middle of the fist, as a share of the forearm. */
const PALM = 0.3;

/** @type {WeakMap<Asset, Rig>} */
const rigs = new WeakMap();

/** @param {Asset} asset */
export function rigOf(asset) {
  const rig = rigs.get(asset) ?? new Rig(asset);
  rigs.set(asset, rig);
  return rig;
}

export class Rig {
  /** Moves the whole figure. */
  root = new THREE.Group();
  /** @type {Three.Object3D[]} */
  #nodes = [];
  /** @type {WeakMap<Three.Clip, ((seconds: number, inPlace: boolean) => void)[]>} */
  #players = new WeakMap();
  /** Where each hand holds a thing, in the frame of its bone. @type {Record<string, Three.Matrix4>} */
  fists = {};
  /** Each bone at rest. @type {Record<string, ReturnType<typeof partsOf>>} */
  rest = {};

  /** @param {Asset} asset */
  constructor({ scene, bones, box, facesBack }) {
    this.bones = bones;
    // A model that was made about its middle would stand half in the ground.
    const lift = box.min.y < -box.max.y / 4 ? -box.min.y : 0;
    const stand = new THREE.Group().add(scene);
    stand.rotation.y = facesBack ? 0 : Math.PI;
    stand.position.y = lift;
    this.root.add(stand).traverse((node) => this.#nodes.push(node));
    this.height = box.max.y + lift;
    this.restPose = this.save();
    for (const name of Object.keys(bones)) this.rest[name] = partsOf(this.frameOf(name));
    for (const side of ["left", "right"])
      if (bones[`${side}Hand`]) this.fists[`${side}Hand`] = this.#fistOf(side);
  }

  /** At rest a thumb points forward, and the knuckles along the arm. @param {string} side */
  #fistOf(side) {
    const [hand, { position }] = [`${side}Hand`, this.rest[`${side}Hand`]];
    const elbow = this.rest[`${side}LowerArm`]?.position;
    const along = elbow ? position.clone().sub(elbow) : new THREE.Vector3(0, -1e-3, 0);
    const slot = this.bones[hand].children.find(({ name }) => /slot|socket/i.test(name));
    const at = slot
      ? partsOf(slot.matrixWorld.multiplyMatrices(this.bones[hand].matrixWorld, slot.matrix)).position
      : position.clone().addScaledVector(along, PALM);
    return reversed(this.frameOf(hand)).multiply(gripFrame(at, FORWARD, along));
  }

  /** The frame of a bone, in metres whatever the file's units. @param {string} name */
  frameOf(name) {
    this.bones[name].updateWorldMatrix(true, true);
    return unscaled(this.bones[name].matrixWorld);
  }

  /** @param {Three.Object3D} node */
  #partsOf(node) {
    node.updateWorldMatrix(true, false);
    return partsOf(node.matrixWorld);
  }

  save() {
    const pose = new Float32Array(this.#nodes.length * NODE_NUMBERS);
    for (const [i, { position, quaternion, scale }] of this.#nodes.entries()) {
      position.toArray(pose, i * NODE_NUMBERS);
      quaternion.toArray(pose, i * NODE_NUMBERS + 3);
      scale.toArray(pose, i * NODE_NUMBERS + 7);
    }
    return pose;
  }

  /** Goes a share of the way to a saved pose. @param {Float32Array} pose */
  restore(pose, share = 1) {
    const [vector, rotation] = [new THREE.Vector3(), new THREE.Quaternion()];
    for (const [i, { position, quaternion, scale }] of this.#nodes.entries()) {
      position.lerp(vector.fromArray(pose, i * NODE_NUMBERS), share);
      quaternion.slerp(rotation.fromArray(pose, i * NODE_NUMBERS + 3), share);
      scale.lerp(vector.fromArray(pose, i * NODE_NUMBERS + 7), share);
    }
  }

  /**
   * `inPlace` takes out the travel of a clip that walks away from its origin.
   * @param {Three.Clip} clip
   * @param {number} seconds
   * @param {boolean} inPlace
   */
  play(clip, seconds, inPlace) {
    const players =
      this.#players.get(clip) ?? clip.tracks.flatMap((track) => this.#playerOf(track, clip.duration));
    this.#players.set(clip, players);
    for (const play of players) play(seconds, inPlace);
  }

  /**
   * @param {Three.Track} track
   * @param {number} duration
   * @returns {((seconds: number, inPlace: boolean) => void)[]}
   */
  #playerOf(track, duration) {
    const [, target, property] = track.name.match(/^(.*)\.(position|quaternion|scale)$/) ?? [];
    const node = this.#nodes.find(({ name, uuid }) => name === target || uuid === target);
    if (!node) return [];
    const curve = track.createInterpolant();
    if (property === "quaternion")
      return [(seconds) => void node.quaternion.fromArray(curve.evaluate(seconds)).normalize()];
    const [first, last] = [0, duration].map((seconds) =>
      new THREE.Vector3().fromArray(curve.evaluate(seconds)),
    );
    const [travel, vector] = [last.sub(first), property === "scale" ? node.scale : node.position];
    return [
      (seconds, inPlace) =>
        void vector
          .fromArray(curve.evaluate(seconds))
          .addScaledVector(travel, inPlace && duration ? -seconds / duration : 0),
    ];
  }

  /** @param {string} name */
  positionOf(name) {
    return this.#partsOf(this.bones[name]).position;
  }

  /** How a bone has turned since it was at rest. @param {string} name */
  turnOf(name) {
    return this.#partsOf(this.bones[name]).rotation.multiply(this.rest[name].rotation.clone().conjugate());
  }

  /**
   * The reverse of `turnOf`. A bone that the figure lacks is passed over.
   * @param {string} name
   * @param {Three.Quaternion} turn
   */
  setTurn(name, turn) {
    const bone = this.bones[name];
    if (!bone?.parent) return;
    const parent = this.#partsOf(bone.parent).rotation;
    bone.quaternion.copy(parent.conjugate().multiply(turn).multiply(this.rest[name].rotation)).normalize();
  }

  /**
   * Turns a bone so that the next one lies in this direction from it.
   * @param {string} name
   * @param {string} next
   * @param {Three.Vector3} direction
   */
  point(name, next, direction) {
    if (!this.bones[name] || !this.bones[next]) return;
    const now = this.positionOf(next).sub(this.positionOf(name)).normalize();
    const swing = new THREE.Quaternion().setFromUnitVectors(now, direction.clone().normalize());
    this.setTurn(name, swing.multiply(this.turnOf(name)));
  }

  /** Turns a hand so that what it holds takes this frame. @param {string} hand @param {Three.Matrix4} grip */
  aimFist(hand, grip) {
    if (!this.fists[hand]) return;
    const { rotation } = partsOf(grip.clone().multiply(reversed(this.fists[hand])));
    this.setTurn(hand, rotation.multiply(this.rest[hand].rotation.clone().conjugate()));
  }
}
