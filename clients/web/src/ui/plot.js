// A line plot that fills its canvas.
import { penOf, trace } from "../art/paint.js";

/**
 * @typedef {object} Plot
 * @property {{values: number[], colour: string}[]} lines
 * @property {number} top The value at the top edge.
 * @property {string} unit
 * @property {boolean} [stepped] Each value holds until the next.
 * @property {number} [cursor] A position to mark, counted in values.
 */

/** @type {(canvas: HTMLCanvasElement, plot: Plot) => void} */
export function drawPlot(canvas, { lines, top, unit, stepped, cursor }) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = penOf(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  const xOf = (/** @type {number} */ i) => 8 + (i / Math.max(1, lines[0].values.length - 1)) * (width - 16);
  const yOf = (/** @type {number} */ value) => height - 4 - (value / top) * (height - 20);
  for (const [order, { values, colour }] of lines.entries()) {
    // Lines that agree lie side by side instead of hiding each other.
    const at = (/** @type {number} */ i, /** @type {number} */ value) => ({
      x: xOf(i),
      y: yOf(value) + order * 2,
    });
    pen.beginPath();
    trace(
      pen,
      values.flatMap((value, i) => (stepped && i ? [at(i, values[i - 1]), at(i, value)] : [at(i, value)])),
    );
    Object.assign(pen, { strokeStyle: colour, fillStyle: `${colour}20`, lineWidth: 2, lineJoin: "round" });
    pen.stroke();
    pen.lineTo(xOf(values.length - 1), yOf(0));
    pen.lineTo(xOf(0), yOf(0));
    pen.fill();
  }
  pen.font = "11px system-ui, sans-serif";
  for (const value of [top, top / 2, 0]) {
    pen.fillStyle = "#ffffff1c";
    pen.fillRect(8, yOf(value), width - 16, 1);
    pen.fillStyle = "#b3a58c";
    if (value) pen.fillText(`${Number(value.toPrecision(3))} ${unit}`, 12, yOf(value) - 4);
  }
  if (cursor === undefined) return;
  pen.fillStyle = "#f3d488";
  pen.fillRect(xOf(cursor) - 1, 0, 2, height);
}
