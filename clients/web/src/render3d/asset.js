// A model from content, made ready to draw many times. Its meshes are merged by material, and every vertex
// follows a few joints, whether or not the file has a skin.
import { findBones } from "./bones.js";
import { loadGltf } from "./gltf.js";
import { THREE } from "./three.js";

/** three.js's draw modes, besides a list of triangles. */
const [STRIP, FAN] = [1, 2];

/**
 * Places in a mesh's indices, three for each triangle.
 * @param {number | undefined} mode
 * @param {number} count
 */
export function* cornersOf(mode, count) {
  if (mode === STRIP) for (let i = 2; i < count; i++) yield* i % 2 ? [i - 1, i - 2, i] : [i - 2, i - 1, i];
  else if (mode === FAN) for (let i = 2; i < count; i++) yield* [0, i - 1, i];
  else for (let i = 0; i < count; i++) yield i;
}

/**
 * A node that moves vertices. `hand` is set on a weapon or shield that came with the figure.
 * @typedef {{node: Three.Object3D, inverseBind?: Three.Matrix4, hand?: string}} Joint
 */
/** @typedef {{material: Three.Material, index: Three.BufferAttribute, attributes: Record<string, Three.BufferAttribute>}} Surface */
/** @typedef {{vrmBoneName?: string, version?: number, relativeMatrix?: number[]}} Attachment */

/**
 * Each attribute, with its size and the value that it has in a mesh without it.
 * @type {Record<string, number[]>}
 */
const ATTRIBUTES = {
  position: [0, 0, 0],
  normal: [0, 1, 0],
  uv: [0, 0],
  color: [1, 1, 1],
  skinIndex: [0, 0, 0, 0],
  skinWeight: [1, 0, 0, 0],
};
const ARMS = /sword|shield|axe|bow|staff|wand|dagger|knife|spear|hammer|mace|book|mug/i;
const MOST_JOINTS = 1024;

/**
 * The numbers of an attribute, however they are packed.
 * @type {(attribute: Three.BufferAttribute | undefined, vertex: number, fallback: number[]) => number[]}
 */
function read(attribute, vertex, fallback) {
  if (!attribute) return fallback;
  const { array, itemSize, normalized, offset = 0, data } = attribute;
  const signed = array instanceof Int8Array || array instanceof Int16Array;
  const unit = normalized ? 2 ** (array.BYTES_PER_ELEMENT * 8 - Number(signed)) - 1 : 1;
  return fallback.map((_, i) => array[vertex * (data?.stride ?? itemSize) + offset + i] / unit);
}

/**
 * A figure may come with a choice of arms. One stays in each hand: for the left, a shield if it has one.
 * @type {(meshes: Three.Mesh[], bones: Record<string, Three.Object3D>) => Map<Three.Mesh, string>}
 */
function sortArms(meshes, bones) {
  /** The hand of each, or "" for a spare. @type {Map<Three.Mesh, string>} */
  const hands = new Map();
  for (const hand of ["leftHand", "rightHand"]) {
    const arms = meshes.filter(
      (mesh) => !mesh.skeleton && ARMS.test(mesh.name) && bones[hand]?.getObjectById(mesh.id),
    );
    const kept = (hand === "leftHand" && arms.find(({ name }) => /shield/i.test(name))) || arms[0];
    // The loader makes a mesh of each material of one thing, and numbers them.
    const stem = (/** @type {Three.Mesh} */ { name }) => name.replace(/_\d+$/, "");
    for (const mesh of arms) hands.set(mesh, stem(mesh) === stem(kept) ? hand : "");
  }
  return hands;
}

export class Asset {
  /** @type {Joint[]} */
  joints = [];
  /** @type {Surface[]} */
  surfaces = [];
  /** Its vertices at rest, without what it holds. @type {Three.Vector3[]} */
  points = [];

  /** @param {Three.Gltf} gltf @param {Three.Object3D[]} nodes In the file's order. */
  constructor({ scene, animations, parser: { json } }, nodes) {
    this.scene = scene;
    this.clips = animations;
    this.bones = findBones(scene, json, nodes);
    /** Only VRM 0 faces along -z. */
    this.facesBack = Boolean(json.extensions?.VRM) && !json.extensions?.VRMC_vrm;
    /** @type {Attachment | undefined} */
    this.attachment = [scene, scene.children[0], nodes[0]]
      .map((node) => node?.userData.hyperscape ?? node?.userData.hyperia)
      .find(Boolean);
    scene.updateMatrixWorld(true);

    /** @type {Three.Mesh[]} */
    const meshes = [];
    scene.traverse(
      (node) => node instanceof THREE.Mesh && node.geometry.attributes.position && meshes.push(node),
    );
    const hands = sortArms(meshes, this.bones);
    const kept = meshes.filter((mesh) => hands.get(mesh) !== "");
    // The loader copies a material for skinned meshes, so copies are told by their content.
    const keyOf = (/** @type {Three.Mesh} */ { material: m }) =>
      [m.name, m.map?.uuid, m.color?.toArray(), m.emissive?.toArray(), m.opacity, m.side].join();
    for (const key of new Set(kept.map(keyOf)))
      this.surfaces.push(
        this.#merge(
          kept.filter((mesh) => keyOf(mesh) === key),
          hands,
        ),
      );
    if (this.joints.length > MOST_JOINTS) throw new Error(`it has over ${MOST_JOINTS} joints`);
    /** The matrices of its joints as the file has them. */
    this.restPose = this.readPose();
    this.#measure();
    this.box = new THREE.Box3().setFromPoints(this.points);
    if (this.points.length && !(this.box.getSize(new THREE.Vector3()).length() < 1e6))
      throw new Error("its size cannot be");
  }

  /** @param {Joint} joint */
  #indexOf(joint) {
    const { node, inverseBind } = joint;
    const same = (/** @type {Joint} */ other) =>
      other.node === node &&
      (inverseBind && other.inverseBind
        ? inverseBind.equals(other.inverseBind)
        : inverseBind === other.inverseBind);
    const found = this.joints.findIndex(same);
    return found < 0 ? this.joints.push(joint) - 1 : found;
  }

  /** @param {Three.Mesh[]} meshes @param {Map<Three.Mesh, string>} hands @returns {Surface} */
  #merge(meshes, hands) {
    const total = meshes.reduce((sum, { geometry }) => sum + geometry.attributes.position.count, 0);
    const attributes = Object.fromEntries(
      Object.entries(ATTRIBUTES).map(([name, { length }]) => [
        name,
        new THREE.BufferAttribute(new Float32Array(total * length), length),
      ]),
    );
    /** @type {number[]} */
    const index = [];
    let first = 0;
    for (const mesh of meshes) {
      const { geometry, skeleton } = mesh;
      const { count } = geometry.attributes.position;
      const joints = (
        skeleton?.bones.map((node, i) => ({ node, inverseBind: skeleton.boneInverses[i] })) ?? [
          { node: mesh, hand: hands.get(mesh) },
        ]
      ).map((joint) => this.#indexOf(joint));
      for (const [name, fallback] of Object.entries(ATTRIBUTES)) {
        const own = skeleton || !name.startsWith("skin") ? geometry.attributes[name] : undefined;
        for (let vertex = 0; vertex < count; vertex++) {
          const values = read(own, vertex, fallback);
          attributes[name].array.set(
            name === "skinIndex" ? values.map((joint) => joints[joint] ?? 0) : values,
            (first + vertex) * fallback.length,
          );
        }
      }
      for (const i of cornersOf(mesh.drawMode, geometry.index?.count ?? count))
        index.push(first + (geometry.index?.array[i] ?? i));
      first += count;
    }
    const material = meshes[0].material;
    material.flatShading = meshes.some(({ geometry }) => !geometry.attributes.normal);
    return { material, attributes, index: new THREE.BufferAttribute(new Uint32Array(index), 1) };
  }

  #measure() {
    const matrices = this.joints.map((_, i) => new THREE.Matrix4().fromArray(this.restPose, i * 16));
    for (const { attributes } of this.surfaces)
      for (let vertex = 0; vertex < attributes.position.count; vertex++) {
        const [joints, weights] = ["skinIndex", "skinWeight"].map((name) =>
          read(attributes[name], vertex, ATTRIBUTES[name]),
        );
        const joint = joints[weights.indexOf(Math.max(...weights))];
        if (!this.joints[joint].hand)
          this.points.push(
            new THREE.Vector3()
              .fromArray(attributes.position.array, vertex * 3)
              .applyMatrix4(matrices[joint]),
          );
      }
  }

  /**
   * The matrix of each joint as its nodes now stand.
   * @param {string[]} fullHands What came in these shrinks to nothing.
   */
  readPose(fullHands = []) {
    const [pose, matrix] = [new Float32Array(this.joints.length * 16), new THREE.Matrix4()];
    for (const [i, { node, inverseBind, hand }] of this.joints.entries())
      if (!hand || !fullHands.includes(hand))
        (inverseBind ? matrix.multiplyMatrices(node.matrixWorld, inverseBind) : node.matrixWorld).toArray(
          pose,
          i * 16,
        );
    return pose;
  }

  dispose() {
    for (const { material } of this.surfaces)
      for (const texture of [material.map, material.normalMap, material.emissiveMap]) texture?.dispose();
  }
}

/** @param {string} url */
async function loadAsset(url) {
  try {
    const gltf = await loadGltf(url);
    return new Asset(gltf, await gltf.parser.getDependencies("node"));
  } catch (error) {
    console.warn(
      `The model ${url} gets a built-in look: ${error instanceof Error ? error.message : "an image in it is damaged"}`,
    );
    return undefined;
  }
}

/** @type {Map<string, {users: number, loaded: Promise<Asset | undefined>}>} */
const library = new Map();

/**
 * A model is fetched once however many borrow it, and freed when the last gives it back. One that cannot be
 * used is `undefined`.
 * @param {string} url
 */
export function borrow(url) {
  const entry = library.get(url) ?? { users: 0, loaded: loadAsset(url) };
  library.set(url, entry);
  entry.users++;
  function giveBack() {
    if (--entry.users) return;
    library.delete(url);
    entry.loaded.then((asset) => asset?.dispose());
  }
  return { loaded: entry.loaded, giveBack };
}
