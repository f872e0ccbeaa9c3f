// A low-polygon model: a heap of convex parts, which both the canvas painter and the 3D renderer draw.
import { add, between, cross, dot, subtract, TURN, unit } from "./maths.js";
import { isShadeOf, shifted } from "./palette.js";

/**
 * @typedef {object} Part
 * @property {"solid" | "plate" | "cord" | "glow" | "grip"} kind
 * @property {Vector[]} points
 * @property {number[][]} faces Indices into `points`.
 * @property {string} colour
 * @property {number} size The width of a cord, or the radius of a glow.
 * @property {number} lift How much nearer the eye it counts as, when parts are sorted.
 * @property {boolean} [outlined]
 * @property {string} [name] Of a grip.
 *
 * @typedef {object} Shape
 * @property {number} [sides]
 * @property {number} [flat] Its thickness as a share of its width.
 * @property {Vector} [across] The direction of its width.
 * @property {boolean} [edged] Has a corner, not a face, at each end of its width.
 * @property {number} [lift]
 */

/** @type {[number, number][]} */
const ROUND = [
  [0, 0.42],
  [0.2, 0.88],
  [0.5, 1],
  [0.8, 0.86],
  [1, 0.4],
];

export class Model {
  /** @type {Part[]} */
  parts = [];

  /**
   * Turns a profile of [share of the way, radius] about an axis.
   * @param {Vector} from @param {Vector} to @param {number[][]} profile @param {string} colour
   * @param {Shape} [shape]
   */
  lathe(from, to, profile, colour, { sides = 6, flat = 1, across = [1, 0, 0.001], edged, lift = 0 } = {}) {
    const axis = unit(subtract(to, from));
    const wide = unit(add(across, axis, -dot(across, axis)));
    const thick = cross(axis, wide);
    const points = [];
    const faces = [];
    for (const [ring, [share, radius]] of profile.entries()) {
      const centre = between(from, to, share);
      for (let i = 0; i < sides; i++) {
        const angle = ((edged ? i : i + 0.5) / sides) * TURN;
        points.push(add(add(centre, wide, Math.cos(angle) * radius), thick, Math.sin(angle) * radius * flat));
        const [here, next] = [ring * sides + i, ring * sides + ((i + 1) % sides)];
        if (ring > 0) faces.push([here - sides, next - sides, next, here]);
      }
    }
    const cap = Array.from({ length: sides }, (_, i) => i);
    faces.push(
      cap,
      cap.map((i) => i + points.length - sides),
    );
    this.parts.push({ kind: "solid", points, faces, colour, size: 0, lift });
  }

  /**
   * @param {Vector} from @param {Vector} to @param {number} fromRadius @param {number} toRadius
   * @param {string} colour @param {Shape} [shape]
   */
  limb(from, to, fromRadius, toRadius, colour, shape) {
    this.lathe(
      from,
      to,
      [
        [0, fromRadius],
        [1, toRadius],
      ],
      colour,
      shape,
    );
  }

  /** @param {Vector} centre @param {number | Vector} radii @param {string} colour @param {Shape} [shape] */
  ball(centre, radii, colour, shape) {
    const [x, y, z] = typeof radii === "number" ? [radii, radii, radii] : radii;
    const profile = ROUND.map(([share, radius]) => [share, radius * x]);
    this.lathe(add(centre, [0, -y, 0]), add(centre, [0, y, 0]), profile, colour, { flat: z / x, ...shape });
  }

  /** @param {Vector} foot The middle of its underside. @param {Vector} size @param {string} colour */
  box(foot, [width, height, depth], colour, lift = 0) {
    const radius = width * Math.SQRT1_2;
    this.limb(foot, add(foot, [0, height, 0]), radius, radius, colour, {
      sides: 4,
      flat: depth / width,
      lift,
    });
  }

  /** A flat polygon, seen from both sides. @param {Vector[]} points @param {string} colour */
  plate(points, colour, lift = 0) {
    this.parts.push({ kind: "plate", points, faces: [points.map((_, i) => i)], colour, size: 0.02, lift });
  }

  /** @param {Vector[]} points @param {number} width @param {string} colour */
  cord(points, width, colour, lift = 0) {
    this.parts.push({ kind: "cord", points, faces: [], colour, size: width, lift });
  }

  /** @param {Vector} centre @param {number} radius @param {string} colour */
  glow(centre, radius, colour) {
    this.parts.push({ kind: "glow", points: [centre], faces: [], colour, size: radius, lift: 0.05 });
  }

  /**
   * Marks where something is held: the point, the way that it aims, and the way of its edge. It is not drawn.
   * @param {string} name
   * @param {Vector} at
   * @param {Vector} aim
   * @param {Vector} edge
   */
  grip(name, at, aim, edge) {
    const points = [at, add(at, aim, 0.01), add(at, edge, 0.01)];
    this.parts.push({ kind: "grip", name, points, faces: [], colour: "", size: 0, lift: 0 });
  }

  /** Changes the colour that covers the most, and its shades with it. @param {string | undefined} colour */
  dye(colour) {
    if (!colour) return;
    const sizeOf = (/** @type {Part} */ { points }) =>
      [0, 1, 2].reduce(
        (size, i) =>
          size * (Math.max(...points.map((p) => p[i])) - Math.min(...points.map((p) => p[i])) + 0.05),
        1,
      );
    const coverOf = (/** @type {Part} */ own) =>
      this.parts.reduce((sum, part) => sum + (isShadeOf(part.colour, own.colour) ? sizeOf(part) : 0), 0);
    const main = this.parts.toSorted((a, b) => coverOf(b) - coverOf(a))[0].colour;
    for (const part of this.parts)
      if (isShadeOf(part.colour, main)) part.colour = shifted(part.colour, main, colour);
  }

  /**
   * Moves every point of the parts that `build` adds.
   * @param {(point: Vector) => Vector} move
   * @param {() => void} build
   */
  warped(move, build) {
    const first = this.parts.length;
    build();
    for (const part of this.parts.slice(first)) part.points = part.points.map(move);
  }

  /**
   * Gives a dark edge to the parts that `build` adds, so that bronze still shows against sandstone.
   * @param {() => void} build
   */
  outlined(build) {
    const first = this.parts.length;
    build();
    for (const part of this.parts.slice(first)) part.outlined = true;
  }
}
