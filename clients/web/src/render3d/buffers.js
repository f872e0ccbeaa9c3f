// A mesh whose triangles are written anew whenever they change, so that many things take one draw call.
import { THREE } from "./three.js";

export class Buffers {
  vertices = 0;
  indices = 0;
  /** The numbers of each attribute. @type {Record<string, Float32Array>} */
  arrays = {};
  index = new Uint32Array(0);
  #capacity = 0;

  /**
   * @param {Record<string, number>} sizes How many numbers a vertex has in each attribute.
   * @param {Three.Material} material
   */
  constructor(sizes, material) {
    this.sizes = sizes;
    this.mesh = Object.assign(new THREE.Mesh(new THREE.BufferGeometry(), material), { frustumCulled: false });
    this.#grow(256, 1024);
  }

  clear() {
    this.vertices = this.indices = 0;
  }

  /**
   * Takes room for more vertices, and adds triangles among them. Returns the first vertex.
   * @param {number} vertices
   * @param {ArrayLike<number>} triangles
   */
  add(vertices, triangles) {
    const first = this.vertices;
    if (first + vertices > this.#capacity || this.indices + triangles.length > this.index.length)
      this.#grow((first + vertices) * 2, (this.indices + triangles.length) * 2);
    for (let i = 0; i < triangles.length; i++) this.index[this.indices++] = first + triangles[i];
    this.vertices += vertices;
    return first;
  }

  /** @param {number} vertices @param {number} indices */
  #grow(vertices, indices) {
    this.#capacity = Math.max(this.#capacity, vertices);
    const [geometry, index] = [
      new THREE.BufferGeometry(),
      new Uint32Array(Math.max(this.index.length, indices)),
    ];
    for (const [name, size] of Object.entries(this.sizes)) {
      const array = new Float32Array(this.#capacity * size);
      array.set(this.arrays[name] ?? []);
      this.arrays[name] = array;
      geometry.setAttribute(name, new THREE.BufferAttribute(array, size));
    }
    index.set(this.index);
    this.index = index;
    geometry.setIndex(new THREE.BufferAttribute(index, 1));
    this.mesh.geometry.dispose();
    // Sorting would otherwise measure vertices that are not written yet.
    geometry.boundingSphere = new THREE.Sphere();
    this.mesh.geometry = geometry;
  }

  /** Sends what was added since `clear`. */
  upload() {
    const { geometry } = this.mesh;
    geometry.setDrawRange(0, this.indices);
    if (!this.indices) return;
    for (const attribute of [geometry.index, ...Object.values(geometry.attributes)]) {
      const count = attribute === geometry.index ? this.indices : this.vertices * attribute.itemSize;
      Object.assign(attribute, { updateRange: { offset: 0, count }, needsUpdate: true });
    }
  }

  dispose() {
    this.mesh.parent?.remove(this.mesh);
    this.mesh.geometry.dispose();
  }
}
