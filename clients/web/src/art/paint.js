// Paints models on a canvas: flat-shaded, far parts first, with a shadow cast on the ground.
import { add, cross, dot, subtract, unit } from "./maths.js";
import { lit } from "./palette.js";

/** @typedef {import("./model.js").Model} Model */
/**
 * Where a model's origin goes, how many pixels a tile takes, and how the model is turned and seen.
 * @typedef {{x: number, y: number, scale: number, turn: number, pitch: number}} Placing
 */

const LIGHT = unit([-0.55, 0.62, 0.56]);
const SEAM_PIXELS = 0.45;

/** @type {(width: number, height: number) => Pen} */
export function newPen(width, height) {
  return penOf(Object.assign(document.createElement("canvas"), { width, height }));
}

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) => /** @type {Pen} */ (canvas.getContext("2d"));

/** @type {Map<string, HTMLCanvasElement>} */
const glows = new Map();

/** @type {(pen: Pen, at: Point, radius: number, colour: string, strength?: number, squash?: number) => void} */
export function paintGlow(pen, { x, y }, radius, colour, strength = 1, squash = 1) {
  let image = glows.get(colour);
  if (!image) {
    const own = newPen(128, 128);
    const fade = own.createRadialGradient(64, 64, 0, 64, 64, 64);
    for (const [i, alpha] of ["ff", "90", "40", "12", "00"].entries())
      fade.addColorStop(i / 4, colour + alpha);
    own.fillStyle = fade;
    own.fillRect(0, 0, 128, 128);
    image = own.canvas;
    glows.set(colour, image);
  }
  pen.save();
  pen.globalCompositeOperation = "lighter";
  pen.globalAlpha *= Math.max(0, strength);
  pen.drawImage(image, x - radius, y - radius * squash, radius * 2, radius * 2 * squash);
  pen.restore();
}

/** Adds a line through the points to the path. @param {Pen} pen @param {Point[]} points */
export function trace(pen, points) {
  for (const [i, { x, y }] of points.entries()) i ? pen.lineTo(x, y) : pen.moveTo(x, y);
}

/**
 * From a model's own space to right, up and towards the eye.
 * @param {{turn: number, pitch: number}} placing @returns {(point: Vector) => Vector}
 */
export function viewOf({ turn, pitch }) {
  const [cosine, sine, upright, tilt] = [Math.cos(turn), Math.sin(turn), Math.cos(pitch), Math.sin(pitch)];
  return ([x, y, z]) => {
    const away = z * cosine - x * sine;
    return [x * cosine + z * sine, y * upright + away * tilt, y * tilt - away * upright];
  };
}

/** @param {Vector[]} points */
function middleOf(points) {
  /** @type {Vector} */
  const sum = [0, 0, 0];
  for (const point of points) for (let i = 0; i < 3; i++) sum[i] += point[i] / points.length;
  return sum;
}

/** @type {(pen: Pen, corners: Vector[], inside: Vector | undefined, colour: string, at: Placing) => void} */
function paintFace(pen, corners, inside, colour, { x, y, scale }) {
  const normal = unit(
    cross(subtract(corners[2], corners[0]), subtract(corners[corners.length - 1], corners[1])),
  );
  const middle = middleOf(corners);
  const outwards = Math.sign(inside ? dot(normal, subtract(middle, inside)) : normal[2]);
  if (normal[2] * outwards <= 0) return;
  pen.fillStyle = lit(colour, 0.42 + 0.58 * dot(normal, LIGHT) * outwards);
  pen.beginPath();
  for (const corner of corners) {
    // Each face is a hair too large, or the background would show where two meet.
    const [right, up] = add(corner, unit(subtract(corner, middle)), SEAM_PIXELS / scale);
    pen.lineTo(x + right * scale, y - up * scale);
  }
  pen.fill();
}

/** @type {(pen: Pen, model: Model, at: Placing) => void} */
export function paintModel(pen, model, at) {
  const view = viewOf(at);
  const seen = model.parts.map((part) => {
    const points = part.points.map(view);
    return { part, points, middle: middleOf(points) };
  });
  seen.sort((a, b) => a.middle[2] + a.part.lift - b.middle[2] - b.part.lift);
  const onScreen = (/** @type {Vector} */ [x, y]) => ({ x: at.x + x * at.scale, y: at.y - y * at.scale });
  pen.lineCap = pen.lineJoin = "round";
  for (const { part, points, middle } of seen) {
    if (part.kind === "glow") paintGlow(pen, onScreen(middle), part.size * at.scale, part.colour);
    if (part.outlined && part.faces.length) {
      Object.assign(pen, { strokeStyle: lit(part.colour, 0), lineWidth: Math.min(0.045 * at.scale, 4) });
      pen.beginPath();
      for (const face of part.faces)
        trace(
          pen,
          [...face, face[0]].map((i) => onScreen(points[i])),
        );
      pen.stroke();
    } else if (part.kind === "cord" || part.kind === "plate") {
      pen.strokeStyle = lit(part.colour, part.kind === "cord" ? 0.7 : 0.4);
      pen.lineWidth = part.size * at.scale;
      pen.beginPath();
      trace(pen, points.map(onScreen));
      if (part.kind === "plate") pen.closePath();
      pen.stroke();
    }
    const inside = part.kind === "solid" ? middle : undefined;
    for (const face of part.faces)
      paintFace(
        pen,
        face.map((i) => points[i]),
        inside,
        part.colour,
        at,
      );
  }
}

/** @type {(pen: Pen, model: Model, at: Placing) => void} */
export function paintShadow(pen, model, at) {
  const view = viewOf(at);
  const tilt = Math.sin(at.pitch);
  pen.beginPath();
  for (const part of model.parts) {
    const cast = part.points.map(([x, y, z]) => {
      const [right, up] = view([x, 0, z]);
      return { x: at.x + (right + y * 0.62) * at.scale, y: at.y - (up + y * 0.3 * tilt) * at.scale };
    });
    for (const face of part.faces) {
      const corners = face.map((i) => cast[i]);
      const [a, b, c] = corners;
      // One path, all wound one way, so that overlaps are no darker.
      const clockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
      if (clockwise) trace(pen, corners);
      else if (face.length > 4 || part.kind === "plate") trace(pen, corners.reverse());
    }
  }
  pen.fillStyle = "#140c1c52";
  pen.fill();
}

/** Fills a canvas with a model. @type {(pen: Pen, model: Model, turn: number, pitch: number) => void} */
export function paintToFit(pen, model, turn, pitch) {
  const points = model.parts.flatMap((part) => part.points.map(viewOf({ turn, pitch })));
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
  const { width, height } = pen.canvas;
  const scale = 0.86 * Math.min(width / (right - left), height / (top - bottom));
  const [x, y] = [(width - (left + right) * scale) / 2, (height + (top + bottom) * scale) / 2];
  paintModel(pen, model, { x, y, scale, turn, pitch });
}
