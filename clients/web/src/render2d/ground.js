// Draws the ground from square patches, each painted once for each level of detail.
import { newPen } from "../art/paint.js";
import { Cache } from "../scene/cache.js";
import { boundsAround } from "../scene/camera.js";
import { paintGround } from "../scene/surfaces.js";
import { layFlat, unflatten } from "./plane.js";

/** @typedef {import("../scene/land.js").Land} Land */

const PATCH_PIXELS = 512;

/** @type {(land: Land, column: number, row: number, detail: number) => HTMLCanvasElement} */
function paintPatch(land, column, row, detail) {
  const pen = newPen(PATCH_PIXELS, PATCH_PIXELS);
  const span = PATCH_PIXELS / detail;
  pen.scale(detail, detail);
  pen.translate(-column * span, -row * span);
  layFlat(pen);
  const corners = [column, column + 1].flatMap((x) =>
    [row, row + 1].map((y) => unflatten({ x: x * span, y: y * span })),
  );
  paintGround(pen, land, boundsAround(corners, 1));
  return pen.canvas;
}

export class Ground {
  /** @type {Cache<HTMLCanvasElement>} */
  #patches = new Cache(128);

  /** @param {Land} land */
  constructor(land) {
    this.land = land;
  }

  /**
   * @param {Pen} pen
   * @param {import("../scene/camera.js").Camera} camera
   * @param {number} detail Pixels to a tile.
   */
  draw(pen, camera, detail) {
    const origin = camera.project({ x: 0, z: 0 });
    const size = (PATCH_PIXELS / detail) * camera.scale;
    for (let row = Math.floor(-origin.y / size); origin.y + row * size < camera.height; row++)
      for (let column = Math.floor(-origin.x / size); origin.x + column * size < camera.width; column++) {
        const key = `${column} ${row} ${detail} ${this.land.version}`;
        const patch = this.#patches.get(key, () => paintPatch(this.land, column, row, detail));
        // The overlap hides the seams.
        pen.drawImage(patch, origin.x + column * size, origin.y + row * size, size + 0.8, size + 0.8);
      }
  }
}
