// Turns the built-in models into triangles, and gathers many of them into one mesh.
import { add, subtract, unit } from "../art/maths.js";
import { Model } from "../art/model.js";
import { SHINY } from "../art/palette.js";
import { Buffers } from "./buffers.js";
import { gripFrame, linear, THREE, vectorOf } from "./three.js";

/**
 * @typedef {object} Shape
 * @property {number[]} positions
 * @property {number[]} colours
 * @property {number[]} shines 1 at each vertex of a metal, and otherwise 0.
 * @property {number[]} triangles
 * @property {{at: Three.Vector3, size: number, colour: string}[]} glows
 * @property {Record<string, Three.Matrix4>} grips
 * @typedef {import("../art/model.js").Part} Part
 */

/** A cord is a line to the painter, and a thin bar here. @param {Part} cord */
function barsOf({ points, size, colour }) {
  const model = new Model();
  for (let i = 1; i < points.length; i++) {
    const along = unit(subtract(points[i], points[i - 1]));
    const [from, to] = [add(points[i - 1], along, -size / 2), add(points[i], along, size / 2)];
    model.limb(from, to, size * 0.65, size * 0.65, colour, { sides: 4 });
  }
  return model.parts;
}

/**
 * Whether a face of a convex part runs anticlockwise when seen from outside, once z is reversed.
 * @type {(points: Vector[], face: number[], inside: number[]) => boolean}
 */
function facesOut(points, face, inside) {
  const [a, b, c, d] = [points[face[0]], points[face[1]], points[face[2]], points[face[face.length - 1]]];
  const [ux, uy, uz, vx, vy, vz] = [
    c[0] - a[0],
    c[1] - a[1],
    c[2] - a[2],
    d[0] - b[0],
    d[1] - b[1],
    d[2] - b[2],
  ];
  return (
    (uy * vz - uz * vy) * (a[0] - inside[0]) +
      (uz * vx - ux * vz) * (a[1] - inside[1]) +
      (ux * vy - uy * vx) * (a[2] - inside[2]) <
    0
  );
}

/** A plate is flat, but need not be convex. @param {Vector[]} points */
function trianglesOfPlate(points) {
  const corners = points.map(vectorOf);
  const normal = new THREE.Vector3();
  for (const [i, corner] of corners.entries())
    normal.add(corner.clone().cross(corners[(i + 1) % corners.length]));
  const across = corners[1].clone().sub(corners[0]).normalize();
  const up = normal.normalize().cross(across);
  const flat = corners.map((corner) => new THREE.Vector2(corner.dot(across), corner.dot(up)));
  const front = THREE.ShapeUtils.triangulateShape(flat, []).flat();
  return [...front, ...front.toReversed()];
}

/** @type {(shape: Shape, part: Part, grounded: boolean) => void} */
function addPart({ positions, colours, shines, triangles }, { kind, points, faces, colour }, grounded) {
  const [first, [red, green, blue], shine] = [shines.length, linear(colour), Number(SHINY.has(colour))];
  const inside = [0, 0, 0];
  for (const point of points) {
    // Less of the sky reaches what is near the ground.
    const light = grounded ? Math.min(1, 0.55 + point[1] * 0.7) : 1;
    positions.push(point[0], point[1], -point[2]);
    colours.push(red * light, green * light, blue * light);
    shines.push(shine);
    for (let i = 0; i < 3; i++) inside[i] += point[i] / points.length;
  }
  if (kind === "plate") triangles.push(...trianglesOfPlate(points).map((corner) => first + corner));
  else
    for (const face of faces) {
      const turn = Number(facesOut(points, face, inside));
      for (let i = 2; i < face.length; i++)
        triangles.push(first + face[0], first + face[i - turn], first + face[i - 1 + turn]);
    }
}

/**
 * @param {Model} model
 * @param {boolean} grounded Whether it stands on the ground at its origin.
 * @returns {Shape}
 */
export function shapeOf(model, grounded = false) {
  /** @type {Shape} */
  const shape = { positions: [], colours: [], shines: [], triangles: [], glows: [], grips: {} };
  for (const part of model.parts) {
    const { kind, name = "", points, size, colour } = part;
    if (kind === "glow") shape.glows.push({ at: vectorOf(points[0]), size, colour });
    else if (kind === "grip") {
      const [at, aim, edge] = points.map(vectorOf);
      shape.grips[name] = gripFrame(at, aim.sub(at), edge.sub(at));
    } else for (const each of kind === "cord" ? barsOf(part) : [part]) addPart(shape, each, grounded);
  }
  return shape;
}

export class Batch extends Buffers {
  /** The glows of its shapes, in the world. @type {Shape["glows"]} */
  glows = [];

  /** @param {Three.Material} material */
  constructor(material) {
    super({ position: 3, color: 3, shine: 1 }, material);
    Object.assign(this.mesh, { castShadow: true, receiveShadow: true });
  }

  clear() {
    super.clear();
    this.glows = [];
  }

  /** @param {Shape} shape @param {Three.Matrix4} matrix */
  put({ positions, colours, shines, triangles, glows }, matrix) {
    const first = this.add(shines.length, triangles);
    const [{ position, color, shine }, m] = [this.arrays, matrix.elements];
    for (let i = 0, out = first * 3; i < positions.length; i += 3) {
      const x = positions[i];
      const y = positions[i + 1];
      const z = positions[i + 2];
      position[out++] = m[0] * x + m[4] * y + m[8] * z + m[12];
      position[out++] = m[1] * x + m[5] * y + m[9] * z + m[13];
      position[out++] = m[2] * x + m[6] * y + m[10] * z + m[14];
    }
    color.set(colours, first * 3);
    shine.set(shines, first);
    for (const glow of glows) this.glows.push({ ...glow, at: glow.at.clone().applyMatrix4(matrix) });
  }
}
