// Draws every copy of one model, each in its own pose, with one draw call for each of its materials. three.js
// skins one mesh at a time, so the joints of all the copies go into one texture, a row to a copy.
import { borrow } from "./asset.js";
import { RIM_LIGHT } from "./materials.js";
import { extended, THREE } from "./three.js";

/** Every WebGL 2 device has textures this tall. Further copies are not drawn. */
const MOST_COPIES = 2048;

// A row starts with the copy's place in the world. A matrix takes its three top rows.
const DECLARATIONS = `
  attribute vec4 skinIndex, skinWeight;
  uniform highp sampler2D poses;
  mat4 matrixAt(float index) {
    ivec2 at = ivec2(int(index) * 3, gl_InstanceID);
    return transpose(mat4(texelFetch(poses, at, 0), texelFetch(poses, at + ivec2(1, 0), 0), texelFetch(poses, at + ivec2(2, 0), 0), 0.0, 0.0, 0.0, 1.0));
  }`;

const SKINNING = {
  common: DECLARATIONS,
  skinbase_vertex: `
    mat4 posed = mat4(0.0);
    for (int i = 0; i < 4; i++) if (skinWeight[i] > 0.0) posed += matrixAt(skinIndex[i] + 1.0) * skinWeight[i];
    posed = matrixAt(0.0) * posed;`,
  skinnormal_vertex: "objectNormal = mat3(posed) * objectNormal;",
  skinning_vertex: "transformed = (posed * vec4(transformed, 1.0)).xyz / posed[3][3];",
};

/**
 * All models take the light as the built-in ones do. There is no sky for a metal to mirror, and exporters often
 * make a whole figure glow with its own colours.
 * @param {Three.Material} source
 */
function materialLike({
  map,
  color,
  normalMap,
  normalScale,
  emissive,
  emissiveMap,
  opacity,
  transparent,
  alphaTest,
  side,
  flatShading,
}) {
  const material = new THREE.MeshPhongMaterial({
    map,
    color,
    opacity,
    transparent,
    alphaTest,
    side,
    flatShading,
    vertexColors: true,
    specular: 0x080808,
  });
  if (normalMap) Object.assign(material, { normalMap, normalScale });
  if (emissive)
    Object.assign(material, { emissive, emissiveMap, emissiveIntensity: emissiveMap && map ? 0.2 : 1 });
  return material;
}

export class Troupe {
  /** Absent while it loads, and if it cannot be used. @type {import("./asset.js").Asset | undefined} */
  asset;
  copies = 0;
  group = new THREE.Group();
  /** @type {Three.Uniform<Three.DataTexture | undefined>} */
  #poses = { value: undefined };
  /** @type {Three.Mesh[]} */
  #meshes = [];
  #loan;
  #disposed = false;

  /** @param {string} url @param {Three.Object3D} parent */
  constructor(url, parent) {
    parent.add(this.group);
    this.#loan = borrow(url);
    this.loaded = this.#loan.loaded.then((asset) => {
      if (this.#disposed) return;
      this.asset = asset;
      for (const surface of asset?.surfaces ?? []) this.#addMesh(surface);
    });
  }

  /** Its model, if that has anything to draw. */
  get drawable() {
    return this.asset?.points.length ? this.asset : undefined;
  }

  /** @param {import("./asset.js").Surface} surface */
  #addMesh({ material, attributes, index }) {
    const geometry = new THREE.InstancedBufferGeometry();
    for (const [name, attribute] of Object.entries(attributes)) geometry.setAttribute(name, attribute);
    geometry.setIndex(index);
    const mesh = new THREE.Mesh(geometry, materialLike(material));
    const cutOut = material.alphaTest ? { map: material.map, alphaTest: material.alphaTest } : {};
    mesh.customDepthMaterial = new THREE.MeshDepthMaterial({
      depthPacking: THREE.RGBADepthPacking,
      ...cutOut,
    });
    mesh.material.shadowSide = THREE.BackSide;
    for (const each of [mesh.material, mesh.customDepthMaterial])
      each.onBeforeCompile = (shader) => {
        shader.uniforms.poses = this.#poses;
        shader.vertexShader = extended(shader.vertexShader, SKINNING);
        shader.fragmentShader = extended(shader.fragmentShader, { aomap_fragment: RIM_LIGHT });
      };
    this.#meshes.push(Object.assign(mesh, { frustumCulled: false, castShadow: true }));
    this.group.add(mesh);
  }

  /**
   * Adds a copy to this frame.
   * @param {Three.Matrix4} place
   * @param {Float32Array} pose The matrix of each joint.
   */
  put(place, pose) {
    if (this.copies === MOST_COPIES) return;
    const width = (pose.length / 16 + 1) * 3;
    const { data } = this.#roomFor(width, this.copies + 1).image;
    let out = this.copies++ * width * 4;
    for (const matrices of [place.elements, pose])
      for (let at = 0; at < matrices.length; at += 16)
        for (let row = 0; row < 3; row++)
          for (let column = 0; column < 16; column += 4) data[out++] = matrices[at + column + row];
  }

  /** @param {number} width @param {number} rows */
  #roomFor(width, rows) {
    const old = this.#poses.value;
    if (old && old.image.height >= rows) return old;
    const height = (old?.image.height ?? 2) * 2;
    const data = new Float32Array(width * height * 4);
    data.set(old?.image.data ?? []);
    old?.dispose();
    this.#poses.value = new THREE.DataTexture(data, width, height, THREE.RGBAFormat, THREE.FloatType);
    return this.#poses.value;
  }

  /** Sends the copies of this frame, and starts the next with none. */
  upload() {
    this.group.visible = this.copies > 0;
    if (this.#poses.value && this.copies) this.#poses.value.needsUpdate = true;
    // Later releases of three.js use the second name.
    for (const { geometry } of this.#meshes)
      Object.assign(geometry, { maxInstancedCount: this.copies, instanceCount: this.copies });
    this.copies = 0;
  }

  dispose() {
    this.#disposed = true;
    this.group.parent?.remove(this.group);
    for (const mesh of this.#meshes)
      for (const each of [mesh.geometry, mesh.material, mesh.customDepthMaterial]) each?.dispose();
    this.#poses.value?.dispose();
    this.#loan.giveBack();
  }
}
