// A map seen from straight above, with north up: the ground of the minimap and of the console's map.
import { newPen, penOf } from "../art/paint.js";
import { Cache } from "./cache.js";
import { eachTile, FLAGS } from "./land.js";
import { colourAt, surfaceOf } from "./surfaces.js";

/** @typedef {import("./land.js").Land} Land */

const SHEET_TILES = 16;
const TILE_PIXELS = 8;

/** @type {Record<string, string>} */
export const DOT_COLOURS = {
  KIND_PLAYER: "#ffffff",
  KIND_NPC: "#ffd83a",
  KIND_ITEM: "#ff5a45",
  KIND_GRAVE: "#8fd0ff",
  KIND_OBJECT: "#1d3a1a",
};

/**
 * Fills the sides of a tile that have walls.
 * @type {(pen: Pen, x: number, z: number, flags: number) => void}
 */
export function paintWalls(pen, x, z, flags) {
  if (flags & FLAGS.north) pen.fillRect(x - 0.5, z + 0.35, 1, 0.15);
  if (flags & FLAGS.south) pen.fillRect(x - 0.5, z - 0.5, 1, 0.15);
  if (flags & FLAGS.east) pen.fillRect(x + 0.35, z - 0.5, 0.15, 1);
  if (flags & FLAGS.west) pen.fillRect(x - 0.5, z - 0.5, 0.15, 1);
}

/** @type {(land: Land, minX: number, minZ: number) => HTMLCanvasElement} */
function paintSheet(land, minX, minZ) {
  const pen = newPen(SHEET_TILES * TILE_PIXELS, SHEET_TILES * TILE_PIXELS);
  pen.scale(TILE_PIXELS, TILE_PIXELS);
  pen.translate(0.5 - minX, 0.5 - minZ);
  eachTile({ minX, minZ, maxX: minX + SHEET_TILES - 1, maxZ: minZ + SHEET_TILES - 1 }, (x, z) => {
    pen.fillStyle = colourAt(surfaceOf(land.surfaceAt(x, z)), x, z);
    pen.fillRect(x - 0.5, z - 0.5, 1, 1);
    pen.fillStyle = "#efe6d2";
    paintWalls(pen, x, z, land.flagsAt(x, z));
  });
  return pen.canvas;
}

/** @type {WeakMap<Land, Cache<HTMLCanvasElement>>} */
const sheets = new WeakMap();

/**
 * Draws the land about `centre`, and leaves the pen drawing in tiles. Returns the tiles that show.
 * @type {(pen: Pen, land: Land, centre: Tile, scale: number) => Bounds}
 */
export function drawChart(pen, land, centre, scale) {
  const { width, height } = pen.canvas;
  const [across, along] = [width / scale / 2 + 1, height / scale / 2 + 1];
  const view = {
    minX: Math.floor(centre.x - across),
    minZ: Math.floor(centre.z - along),
    maxX: Math.ceil(centre.x + across),
    maxZ: Math.ceil(centre.z + along),
  };
  const cache = sheets.get(land) ?? new Cache(256);
  sheets.set(land, cache);
  pen.setTransform(
    scale,
    0,
    0,
    -scale,
    Math.round(width / 2 - centre.x * scale),
    Math.round(height / 2 + centre.z * scale),
  );
  for (let z = Math.floor(view.minZ / SHEET_TILES) * SHEET_TILES; z <= view.maxZ; z += SHEET_TILES)
    for (let x = Math.floor(view.minX / SHEET_TILES) * SHEET_TILES; x <= view.maxX; x += SHEET_TILES)
      pen.drawImage(
        cache.get(`${x} ${z} ${land.version}`, () => paintSheet(land, x, z)),
        x - 0.5,
        z - 0.5,
        SHEET_TILES,
        SHEET_TILES,
      );
  return view;
}

/**
 * The place under the pointer, on a chart that `drawChart` drew.
 * @type {(canvas: HTMLCanvasElement, event: MouseEvent) => Tile}
 */
export function placeOnChart(canvas, { offsetX, offsetY }) {
  const density = canvas.width / canvas.clientWidth;
  const { x, y } = penOf(canvas)
    .getTransform()
    .inverse()
    .transformPoint({ x: offsetX * density, y: offsetY * density });
  return { x, z: y };
}
