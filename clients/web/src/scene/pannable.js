// A chart on a canvas that the visitor drags, zooms and chooses places on.
import { clamp } from "../art/maths.js";
import { penOf } from "../art/paint.js";
import { ARROWS } from "../ui/keys.js";
import { drawChart, placeOnChart } from "./chart.js";

export class PannableChart {
  centre = { x: 0, z: 0 };
  /** CSS pixels to a tile. */
  scale = 12;

  /** @param {HTMLCanvasElement} canvas @param {{moved: () => void, chose: (place: Tile) => void}} listener */
  constructor(canvas, listener) {
    this.canvas = canvas;
    this.listener = listener;
    let [last, dragged] = [{ x: 0, y: 0 }, 0];
    canvas.onpointerdown = ({ clientX: x, clientY: y }) => {
      [last, dragged] = [{ x, y }, 0];
    };
    canvas.onpointermove = ({ clientX: x, clientY: y, buttons }) => {
      if (!buttons) return;
      dragged += Math.hypot(x - last.x, y - last.y);
      this.moveTo({
        x: this.centre.x - (x - last.x) / this.scale,
        z: this.centre.z + (y - last.y) / this.scale,
      });
      last = { x, y };
    };
    canvas.onclick = (event) => void (dragged < 5 && listener.chose(placeOnChart(canvas, event)));
    canvas.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (step) this.moveTo({ x: this.centre.x + step[0] * 2, z: this.centre.z + step[1] * 2 });
      if (event.key === "Enter") listener.chose(this.centre);
      if (step) event.preventDefault();
    };
  }

  /** @param {Tile} place */
  moveTo({ x, z }) {
    this.centre = { x, z };
    this.listener.moved();
  }

  /** @param {number} step */
  zoom(step) {
    this.scale = clamp(this.scale + step, 4, 28);
    this.listener.moved();
  }

  /**
   * Draws the land. Returns a pen that draws in tiles, and the tiles that show.
   * @param {import("./land.js").Land} land
   */
  drawLand(land) {
    const [{ canvas }, density] = [this, Math.ceil(devicePixelRatio)];
    Object.assign(canvas, { width: canvas.clientWidth * density, height: canvas.clientHeight * density });
    const pen = penOf(canvas);
    return { pen, view: drawChart(pen, land, this.centre, this.scale * density) };
  }
}
