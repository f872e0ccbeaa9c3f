// Fetches a glTF or VRM file and reads it, within limits. The file can make the page ask for nothing else.
import { fetchAsset } from "../net/assets.js";
import { GLTFLoader, THREE } from "./three.js";

const LIMITS = { bytes: 32 * 2 ** 20, nodes: 2048, vertices: 500_000, values: 32 * 2 ** 20 };
const EXTENSIONS = /^(KHR_(materials_\w+|mesh_quantization|texture_transform|lights_punctual)|VRM\w*)$/;
const [GLB_HEADER_BYTES, CHUNK_HEADER_BYTES, SPACE] = [12, 8, 32];

/**
 * The JSON of a binary file, or of one that is all JSON.
 * @param {ArrayBuffer} bytes
 * @returns {Three.GltfJson}
 */
function jsonOf(bytes) {
  const [all, words] = [new Uint8Array(bytes), new DataView(bytes)];
  const text = (/** @type {number} */ from, /** @type {number} */ to) =>
    new TextDecoder().decode(all.subarray(from, to));
  if (text(0, 4) !== "glTF") return JSON.parse(text(0, all.length));
  let json = "";
  for (let at = GLB_HEADER_BYTES; at < all.length; ) {
    const [from, to] = [at + CHUNK_HEADER_BYTES, at + CHUNK_HEADER_BYTES + words.getUint32(at, true)];
    if (to > all.length) throw new Error("it is cut short");
    // The loader takes the last such chunk, and not the zeros that some exporters pad it with.
    if (text(at + 4, from) === "JSON") {
      for (let last = to - 1; last > from && !all[last]; last--) all[last] = SPACE;
      json = text(from, to);
    }
    at = to;
  }
  return JSON.parse(json);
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
  const bytes = await fetchAsset(url);
  const fault = bytes.byteLength > LIMITS.bytes ? `it is over ${LIMITS.bytes} bytes` : faultOf(jsonOf(bytes));
  if (fault) throw new Error(fault);
  // Whatever else may name a file, in this release of the loader or a later one.
  const manager = new THREE.LoadingManager().setURLModifier((inner) => {
    if (!/^(blob|data):/.test(inner)) throw new Error(`it refers to another file, ${inner}`);
    return inner;
  });
  return new Promise((resolve, reject) => new GLTFLoader(manager).parse(bytes, "", resolve, reject));
}
