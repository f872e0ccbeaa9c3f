// Draws the marks of effects on a figure, over either renderer: ice round the frozen, and signs overhead.
import { TURN } from "../art/maths.js";
import { trace } from "../art/paint.js";
import { outlineOf } from "../ui/icons.js";
import { CONDITIONS, signOf } from "../ui/status.js";

/** The lasting effects that an opponent must be able to read at a glance. */
const SHOWN_OVERHEAD = ["reflect", "unprotect"];
/** Three shards: across and up, in shares of the figure's width and height. */
const SHARDS = [
  [-0.62, -0.7, 0.4, -0.42, 0.62, -0.05],
  [0.02, 0.3, 0.72, 0.66, 0.36, 0.64],
  [-0.36, -0.3, 0.34, 0.02, 0.52, 0.34],
];

/** @type {(pen: Pen, camera: import("./camera.js").Camera, actor: import("./actor.js").Actor) => void} */
export function drawIce(pen, camera, { entity, place, height }) {
  if (!entity.effects.some(({ type }) => type === "freeze")) return;
  const foot = camera.project(place);
  const [width, tall] = [(entity.width || 1) * foot.scale * 0.75, foot.y - camera.project(place, height).y];
  /** @type {(across: number, up: number) => Point} */
  const at = (across, up) => ({ x: foot.x + across * width, y: foot.y + width * 0.16 - up * tall });
  Object.assign(pen, { fillStyle: "#a8e6ff70", strokeStyle: "#eafaffd0", lineWidth: 1.5, lineJoin: "round" });
  for (const [left, firstX, firstY, secondX, secondY, right] of SHARDS) {
    pen.beginPath();
    trace(pen, [at(left, 0), at(firstX, firstY), at(secondX, secondY), at(right, 0)]);
    pen.closePath();
    pen.fill();
    pen.stroke();
  }
}

/** @typedef {{sign: string, colour: string}} Sign */

/** @type {(entity: Entity, content: import("../net/content.js").Content) => Sign[]} */
export const signsOf = ({ overhead, effects }, content) => [
  ...(overhead ? [{ sign: signOf(content.prayers.get(overhead)), colour: "#f7e6b0" }] : []),
  ...effects.filter(({ type }) => SHOWN_OVERHEAD.includes(type)).map(({ type }) => CONDITIONS[type]),
];

/**
 * A row of discs that stands on `at`.
 * @type {(pen: Pen, signs: Sign[], at: Point, radius: number) => void}
 */
export function drawSigns(pen, signs, at, radius) {
  for (const [i, { sign, colour }] of signs.entries()) {
    pen.save();
    pen.translate(at.x + (i - (signs.length - 1) / 2) * radius * 2.2, at.y - radius);
    // A glyph is drawn on a square of 24, which a disc of this radius holds.
    pen.scale(radius / 15, radius / 15);
    Object.assign(pen, { fillStyle: colour, strokeStyle: "#1c130b", lineWidth: 2.2, lineCap: "round" });
    pen.beginPath();
    pen.arc(0, 0, 15, 0, TURN);
    pen.fill();
    pen.stroke();
    pen.translate(-12, -12);
    pen.stroke(new Path2D(outlineOf(sign)));
    pen.restore();
  }
}
