// The one place that names three.js, which the gateway serves. Its z runs south, where the game's runs north.
import * as THREE from "/three/build/three.module.js";
import { channels } from "../art/palette.js";

export { GLTFLoader } from "/three/examples/jsm/loaders/GLTFLoader.js";
export { THREE };

/** @type {(place: Tile, height?: number) => Three.Vector3} */
export const pointAt = ({ x, z }, height = 0) => new THREE.Vector3(x, height, -z);

/** From the space of the built-in models, in which a figure faces along z. @param {Vector} vector */
export const vectorOf = ([x, y, z]) => new THREE.Vector3(x, y, -z);

/**
 * Puts a figure or a thing on the ground.
 * @type {(place: Tile, heading?: number, size?: number, height?: number) => Three.Matrix4}
 */
export const placing = ({ x, z }, heading = 0, size = 1, height = 0) =>
  new THREE.Matrix4()
    .makeRotationY(-heading)
    .scale(new THREE.Vector3(size, size, size))
    .setPosition(x, height, -z);

/**
 * The frame of something held: its y is the way that it aims, and its edge is towards -z.
 * @type {(at: Three.Vector3, aim: Three.Vector3, edge: Three.Vector3) => Three.Matrix4}
 */
export function gripFrame(at, aim, edge) {
  const y = aim.clone().normalize();
  const x = edge.clone().cross(y).normalize();
  return new THREE.Matrix4().makeBasis(x, y, x.clone().cross(y)).setPosition(at.x, at.y, at.z);
}

/** @param {Three.Matrix4} matrix */
export function partsOf(matrix) {
  const [position, rotation, scale] = [new THREE.Vector3(), new THREE.Quaternion(), new THREE.Vector3()];
  matrix.decompose(position, rotation, scale);
  return { position, rotation, scale };
}

/** @param {Three.Matrix4} matrix */
export function unscaled(matrix) {
  const { position, rotation } = partsOf(matrix);
  return new THREE.Matrix4().compose(position, rotation.normalize(), new THREE.Vector3(1, 1, 1));
}

/** The inverse of a matrix that only turns and moves. @param {Three.Matrix4} matrix */
export function reversed(matrix) {
  const { position, rotation } = partsOf(matrix);
  rotation.conjugate();
  return new THREE.Matrix4().compose(
    position.negate().applyQuaternion(rotation),
    rotation,
    new THREE.Vector3(1, 1, 1),
  );
}

/** @type {Map<string, number[]>} */
const linearColours = new Map();

/** Red, green and blue as amounts of light. @param {string} hex */
export function linear(hex) {
  const colour = linearColours.get(hex) ?? channels(hex).map((value) => (value / 255) ** 2.2);
  linearColours.set(hex, colour);
  return colour;
}

/** @param {import("../scene/webgl.js").Surface} surface */
export function newRenderer(surface) {
  const renderer = new THREE.WebGLRenderer({
    ...surface,
    alpha: surface.context.getContextAttributes()?.alpha,
  });
  // Later releases of three.js ignore these two, and do the same unasked.
  Object.assign(renderer, { gammaOutput: true, gammaFactor: 2.2 });
  return renderer;
}

/** @param {HTMLCanvasElement} canvas */
export const textureOf = (canvas) =>
  Object.assign(new THREE.CanvasTexture(canvas), {
    encoding: THREE.sRGBEncoding,
    colorSpace: "srgb",
    anisotropy: 4,
  });

/**
 * Adds code after the chunks of a built-in shader that `additions` names.
 * @type {(source: string, additions: Record<string, string>) => string}
 */
export const extended = (source, additions) =>
  source.replace(/#include <(\w+)>/g, (line, chunk) =>
    additions[chunk] ? `${line}\n${additions[chunk]}` : line,
  );
