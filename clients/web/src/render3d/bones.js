// Finds the bones of a humanoid, under the names that VRM gives them.

/** @typedef {Record<string, Three.Object3D>} Bones */

const SIDES = { left: /left|(^|[^a-z])l([^a-z]|$)/i, right: /right|(^|[^a-z])r([^a-z]|$)/i };
/** Helpers of the animator's, which no vertex follows. */
const HELPERS = /(^|[^a-z])ik|IK|control|pole|target|roll|slot|thumb|index|middle|ring|pinky|little/;
/** Bones within a limb, which are passed over on the way up it. */
const BETWEEN = /wrist|twist/i;

/** @param {Three.Object3D} node @returns {string} */
const nameOf = (node) => node.userData.name ?? node.name;

/** @param {Three.Object3D | null} node @returns {Three.Object3D[]} */
export const ancestorsOf = (node) => (node?.parent ? [node.parent, ...ancestorsOf(node.parent)] : []);

/** @type {(a?: Three.Object3D, b?: Three.Object3D) => Three.Object3D | undefined} */
const forkOf = (a, b) => a && b && ancestorsOf(a).find((node) => ancestorsOf(b).includes(node));

/**
 * Hands and feet are told by their names, and the rest by the way up from them.
 * @param {Three.Object3D} scene
 */
function guessBones(scene) {
  /** @type {Three.Object3D[]} */
  const nodes = [];
  scene.traverse((node) => !HELPERS.test(nameOf(node)) && nodes.push(node));
  // A mesh may be named after the bone that it covers.
  nodes.sort((a, b) => Number(Boolean(a.geometry)) - Number(Boolean(b.geometry)));
  const named = (/** @type {RegExp[]} */ ...patterns) =>
    nodes.find((node) => patterns.every((pattern) => pattern.test(nameOf(node))));
  /** @type {Record<string, Three.Object3D | undefined>} */
  const bones = { head: named(/head/i) };
  for (const [side, pattern] of Object.entries(SIDES))
    for (const [end, limb, found] of /** @type {const} */ ([
      ["Hand", "Arm", named(pattern, /hand(?!le)/i) ?? named(pattern, /wrist/i)],
      ["Foot", "Leg", named(pattern, /foot|ankle/i)],
    ])) {
      const [lower, upper, trunk] = ancestorsOf(found ?? null).filter((node) => !BETWEEN.test(nameOf(node)));
      bones[side + end] = found;
      if (trunk) Object.assign(bones, { [`${side}Lower${limb}`]: lower, [`${side}Upper${limb}`]: upper });
    }
  bones.hips = forkOf(bones.leftUpperLeg, bones.rightUpperLeg);
  bones.chest = forkOf(bones.leftUpperArm, bones.rightUpperArm);
  bones.spine =
    bones.chest && [bones.chest, ...ancestorsOf(bones.chest)].find(({ parent }) => parent === bones.hips);
  return Object.entries(bones);
}

/** @type {(scene: Three.Object3D, json: Three.GltfJson, nodes: Three.Object3D[]) => Bones} */
export function findBones(scene, { extensions }, nodes) {
  const declared = [
    ...(extensions?.VRM?.humanoid?.humanBones ?? []).map(({ bone, node }) => [bone, nodes[node]]),
    ...Object.entries(extensions?.VRMC_vrm?.humanoid?.humanBones ?? {}).map(([bone, { node }]) => [
      bone,
      nodes[node],
    ]),
  ];
  const found = (declared.length ? declared : guessBones(scene)).filter(([, node]) => node);
  // Attachment data names a bone, and no name may find a member that every object has.
  return Object.assign(Object.create(null), Object.fromEntries(found));
}
