// Where the model of a weapon or a shield goes on the figure that holds it.
import { gripFrame, partsOf, reversed, THREE } from "./three.js";

/** @typedef {import("./asset.js").Asset} Asset */
/**
 * A model hangs on a bone as its author placed it, or else in the grip where a built-in one would be.
 * @typedef {{bone?: string, matrix: Three.Matrix4}} Hold
 */

/**
 * Of a model that is fitted: its length in tiles, and the share of that below the hand.
 * @type {Record<string, number[]>}
 */
const FITS = {
  dagger: [0.6, 0.2],
  longsword: [1.15, 0.13],
  two_hand_sword: [1.55, 0.13],
  claws: [0.5, 0.1],
  wand: [0.55, 0.15],
  staff: [1.6, 0.45],
  spear: [1.85, 0.33],
  halberd: [1.85, 0.33],
  bow: [1.15, 0.5],
  longbow: [1.45, 0.5],
  crossbow: [0.75, 0.25],
  shield: [0.75, 0.55],
};
const USUAL_FIT = [1, 0.14];
const AXES = /** @type {const} */ (["x", "y", "z"]);

/**
 * The hand bones of a VRM figure at rest, from the grips of a built-in figure, which has no bones.
 * @type {Record<string, Three.Matrix4>}
 */
export const BONES_IN_GRIP = Object.fromEntries(
  Object.entries({ leftHand: 1, rightHand: -1 }).map(([hand, out]) => {
    const along = new THREE.Vector3(out, 0, 0);
    return [
      hand,
      reversed(gripFrame(along.clone().multiplyScalar(0.075), new THREE.Vector3(0, 0, 1), along)),
    ];
  }),
);

/**
 * Sizes a model that says nothing of how it is held, and finds its handle by its shape.
 * @type {(asset: Asset, style: string) => Three.Matrix4}
 */
function fit({ box, points }, style) {
  const size = box.getSize(new THREE.Vector3());
  const [long, wide] =
    style === "shield" && size.y > size.z
      ? ["y", size.x > size.z ? "x" : "z"].map((axis) => /** @type {"x"} */ (axis))
      : AXES.toSorted((a, b) => size[b] - size[a]);
  const [length, below] = FITS[style] ?? USUAL_FIT;
  const [at, aim, edge] = [box.getCenter(new THREE.Vector3()), new THREE.Vector3(), new THREE.Vector3()];
  const furthest = (/** @type {"x" | "y" | "z"} */ axis) =>
    points.reduce((a, b) => (Math.abs(b[axis] - at[axis]) > Math.abs(a[axis] - at[axis]) ? b : a));
  [aim[long], edge[wide]] = [1, 1];
  if (/^(long)?bow/.test(style)) {
    // Its tips bend back from the hand.
    edge[wide] = furthest(long)[wide] > at[wide] ? -1 : 1;
    at[wide] += edge[wide] * size[wide] * 0.4;
  } else if (style !== "shield") {
    const offCentre = Math.abs(at[long]) > size[long] / 6;
    // An origin near one end is the handle. Otherwise a blade is widest at its guard, and the rest at the head.
    const widestEnd = Math.sign(furthest(wide)[long] - at[long]) || 1;
    aim[long] = offCentre
      ? Math.sign(at[long])
      : /sword|dagger|scimitar/.test(style)
        ? -widestEnd
        : widestEnd;
    at[long] += aim[long] * size[long] * (below - 0.5);
    const handle = points.filter((point) => Math.abs(point[long] - at[long]) < size[long] / 30);
    if (handle.length) at[wide] = handle.reduce((sum, point) => sum + point[wide], 0) / handle.length;
  }
  const scale = length / (size[long] || 1);
  return new THREE.Matrix4().makeScale(scale, scale, scale).multiply(reversed(gripFrame(at, aim, edge)));
}

/** @type {(asset: Asset, style: string) => Hold} */
function findHold(asset, style) {
  const { attachment, scene } = asset;
  const baked = Boolean(scene.getObjectByName("EquipmentWrapper"));
  const placed = scene.children.some(({ matrix }) => partsOf(matrix).position.length() > 0);
  if (!attachment && !baked && !placed) return { matrix: fit(asset, style) };
  const { vrmBoneName = "rightHand", version, relativeMatrix } = attachment ?? {};
  const numbers =
    Array.isArray(relativeMatrix) && relativeMatrix.length === 16 && relativeMatrix.every(Number.isFinite);
  const matrix = new THREE.Matrix4();
  return {
    bone: String(vrmBoneName),
    matrix: version === 2 && numbers && !baked ? matrix.fromArray(relativeMatrix) : matrix,
  };
}

/** @type {WeakMap<Asset, Map<string, Hold>>} */
const holds = new WeakMap();

/** @param {Asset} asset @param {string} style A weapon's, or "shield". */
export function holdOf(asset, style) {
  const known = holds.get(asset) ?? new Map();
  holds.set(asset, known);
  if (!known.has(style)) known.set(style, findHold(asset, style));
  return /** @type {Hold} */ (known.get(style));
}
