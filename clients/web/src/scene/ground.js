// Draws the ground from square patches, each painted once for each level of detail.
import { noise } from "../art/maths.js";
import { newPen } from "../art/paint.js";
import { Cache } from "./cache.js";
import { layFlat, tilesUnder } from "./camera.js";
import { eachTile } from "./land.js";
import { BUILT, colourAt, dab, paintInlay, surfaceOf } from "./surfaces.js";

/** @typedef {import("./land.js").Land} Land */

const PATCH_PIXELS = 512;

/** @type {(land: Land, column: number, row: number, detail: number) => HTMLCanvasElement} */
function paintPatch(land, column, row, detail) {
  const pen = newPen(PATCH_PIXELS, PATCH_PIXELS);
  const span = PATCH_PIXELS / detail;
  pen.scale(detail, detail);
  pen.translate(-column * span, -row * span);
  layFlat(pen);
  /** @type {{x: number, z: number, colour: string, surface: import("./surfaces.js").Surface}[]} */
  const tiles = [];
  eachTile(
    tilesUnder({ x: column * span, y: row * span }, { x: (column + 1) * span, y: (row + 1) * span }, 1),
    (x, z) => {
      const surface = surfaceOf(land.surfaceAt(x, z));
      tiles.push({ x, z, surface, colour: colourAt(surface, x, z) });
    },
  );
  for (let layer = 0; layer <= BUILT; layer++) {
    const own = tiles.filter(({ surface }) => surface.layer === layer);
    if (layer < BUILT) {
      if (layer > 1) for (const { x, z } of own) dab(pen, x, z, 0.84, "#2a24142c");
      for (const { x, z, colour } of own) dab(pen, x, z, 0.72 + noise(x, z) ** 2 * 0.2, colour);
    }
    for (const { x, z, surface, colour } of own) surface.detail?.(pen, x, z, colour);
  }
  for (const arena of land.arenas) paintInlay(pen, arena);
  return pen.canvas;
}

export class Ground {
  /** @type {Cache<HTMLCanvasElement>} */
  #patches = new Cache(128);

  /** @param {Land} land */
  constructor(land) {
    this.land = land;
  }

  /** @param {Pen} pen @param {import("./camera.js").Camera} camera @param {number} detail Pixels to a tile. */
  draw(pen, camera, detail) {
    const origin = camera.origin;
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
