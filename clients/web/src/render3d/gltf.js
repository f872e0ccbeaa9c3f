// Fetches a glTF or VRM file and reads it, within limits. The file can make the page ask for nothing else.
import { GLTFLoader, THREE } from "./three.js";

export const LIMITS = { bytes: 32 * 2 ** 20, nodes: 2048, vertices: 500_000, values: 32 * 2 ** 20 };
const EXTENSIONS = /^(KHR_(materials_\w+|mesh_quantization|texture_transform|lights_punctual)|VRM\w*)$/;
const GLB_HEADER_BYTES = 20;

/** The JSON of a binary file, or of one that is all JSON. @param {ArrayBuffer} bytes @returns {Three.GltfJson} */
function jsonOf(bytes) {
  const text = (/** @type {number} */ from, /** @type {number} */ size) =>
    new TextDecoder().decode(new Uint8Array(bytes, from, size));
  if (text(0, 4) !== "glTF") return JSON.parse(text(0, bytes.byteLength));
  return JSON.parse(text(GLB_HEADER_BYTES, new DataView(bytes).getUint32(12, true)).replace(/\0+$/, ""));
}

/** What would make the loader fetch, loop or fill the memory, if anything. @param {Three.GltfJson} json */
function faultOf({
  nodes = [],
  scenes = [],
  meshes = [],
  accessors = [],
  buffers = [],
  images = [],
  extensionsRequired = [],
}) {
  const outside = [...buffers, ...images].find(({ uri }) => uri !== undefined && !uri.startsWith("data:"));
  if (outside) return `it refers to another file, ${outside.uri}`;
  const unknown = extensionsRequired.find((name) => !EXTENSIONS.test(name));
  if (unknown) return `it needs the extension ${unknown}`;
  if (nodes.length > LIMITS.nodes) return `it has over ${LIMITS.nodes} nodes`;
  const children = nodes.flatMap((node) => node.children ?? []);
  const placed = [...children, ...new Set(scenes.flatMap((scene) => scene.nodes ?? []))];
  if (!placed.every(Number.isInteger) || new Set(placed).size < placed.length)
    return "its nodes are not a tree";
  const sum = (/** @type {number[]} */ counts) => counts.reduce((a, b) => a + Math.abs(b), 0);
  if (!(sum(accessors.map(({ count }) => count)) <= LIMITS.values)) return "it has too much data";
  const primitives = nodes.flatMap(({ mesh }) => meshes[mesh ?? -1]?.primitives ?? []);
  const countsOf = (/** @type {(number | undefined)[]} */ indices) =>
    indices.map((index) => accessors[index ?? -1]?.count ?? 0);
  const [vertices, corners] = [
    primitives.map(({ attributes }) => attributes.POSITION),
    primitives.map(({ indices }) => indices),
  ]
    .map(countsOf)
    .map(sum);
  if (Math.max(vertices, corners / 6) > LIMITS.vertices) return `it has over ${LIMITS.vertices} vertices`;
  return undefined;
}

/** @param {string} url @returns {Promise<Three.Gltf>} */
export async function loadGltf(url) {
  const response = await fetch(url, { redirect: "error" });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bytes = await response.arrayBuffer();
  const fault = bytes.byteLength > LIMITS.bytes ? `it is over ${LIMITS.bytes} bytes` : faultOf(jsonOf(bytes));
  if (fault) throw new Error(fault);
  // The loader reads a binary file chunk by chunk, so it may find JSON that was not checked above.
  const manager = new THREE.LoadingManager().setURLModifier((inner) => {
    if (!/^(blob|data):/.test(inner)) throw new Error(`it refers to another file, ${inner}`);
    return inner;
  });
  return new Promise((resolve, reject) => new GLTFLoader(manager).parse(bytes, "", resolve, reject));
}
