// Finds the walls, fences, rocks and torches in view, and draws still things from cached pictures.
import { ITEM_VIEW, modelOfItem } from "../art/items.js";
import { noise } from "../art/maths.js";
import { newPen, paintModel, paintShadow, paintToFit, viewOf } from "../art/paint.js";
import { modelOfScenery } from "../art/scenery.js";
import { Cache } from "./cache.js";
import { PITCH, tilesUnder, YAW } from "./camera.js";
import { eachTile, FLAGS, holds } from "./land.js";

/** @typedef {import("./camera.js").Camera} Camera */
/** `north` turns a wall to run north from its place. @typedef {Tile & {id: string, seed: number, north?: boolean}} Prop */

/** @type {(arena: Bounds) => Prop[]} */
function furnish({ minX, minZ, maxX, maxZ }) {
  const [west, south, width, depth] = [minX - 0.5, minZ - 0.5, maxX - minX + 1, maxZ - minZ + 1];
  /** @type {Prop[]} */
  const props = [];
  eachTile({ minX: 0, minZ: 0, maxX: 4, maxZ: 4 }, (column, row) => {
    if (column % 4 && row % 4) return;
    const id = (column + row) % 2 ? "banner" : "torch";
    props.push({
      id,
      seed: Number(column > 2),
      x: west + (width * column) / 4,
      z: south + (depth * row) / 4,
    });
  });
  return props;
}

/** @type {(land: import("./land.js").Land, camera: Camera) => Prop[]} */
export function propsInView(land, camera) {
  const props = land.arenas.flatMap(furnish);
  const view = tilesUnder(
    camera.unscale({ x: 0, y: 0 }),
    camera.unscale({ x: camera.width, y: camera.height }),
    3,
  );
  eachTile(view, (x, z) => {
    const flags = land.flagsAt(x, z);
    if (!flags) return;
    const seed = Math.floor(noise(x, z) * 4);
    if (flags & (FLAGS.south | FLAGS.west)) {
      const walled = land.buildings.some(
        ({ bounds, fenced }) =>
          !fenced && (holds(bounds, x, z) || holds(bounds, x - 1, z) || holds(bounds, x, z - 1)),
      );
      const edge = { id: walled ? "wall" : "fence", seed: walled ? seed : 0, x: x - 0.5, z: z - 0.5 };
      if (flags & FLAGS.south) props.push(edge);
      if (flags & FLAGS.west) props.push({ ...edge, north: true });
    }
    if (flags & FLAGS.slope) props.push({ id: "scree", seed, x, z });
    else if (flags & FLAGS.blocked && land.surfaceAt(x, z) === "rock") props.push({ id: "crag", seed, x, z });
  });
  return props;
}

/** @type {Cache<{image: HTMLCanvasElement, x: number, y: number}>} */
const pictures = new Cache(400);

/** @type {(prop: Prop, detail: number) => {image: HTMLCanvasElement, x: number, y: number}} */
function picture({ id, seed, north }, detail) {
  const model = modelOfScenery(id, seed);
  const seen = { turn: YAW - (north ? Math.PI / 2 : 0), pitch: PITCH };
  const points = model.parts.flatMap((part) => part.points);
  const flat = points.map(viewOf(seen));
  const shadow = Math.max(...points.map(([, y]) => y)) * 0.65;
  const [xs, ys] = [flat.map(([x]) => x), flat.map(([, y]) => y)];
  const [x, y] = [(0.3 - Math.min(...xs)) * detail, (0.3 + Math.max(...ys)) * detail];
  const pen = newPen(x + (Math.max(...xs) + shadow + 0.3) * detail, y + (0.5 - Math.min(...ys)) * detail);
  paintShadow(pen, model, { ...seen, x, y, scale: detail });
  paintModel(pen, model, { ...seen, x, y, scale: detail });
  return { image: pen.canvas, x, y };
}

/** @type {(pen: Pen, camera: Camera, prop: Prop, detail: number) => void} */
export function drawProp(pen, camera, prop, detail) {
  const { image, x, y } = pictures.get(`${prop.id} ${prop.seed} ${prop.north} ${detail}`, () =>
    picture(prop, detail),
  );
  const [foot, zoom] = [camera.project(prop), camera.scale / detail];
  pen.drawImage(image, foot.x - x * zoom, foot.y - y * zoom, image.width * zoom, image.height * zoom);
}

/** @param {Item} item */
export function pictureOfItem(item) {
  return pictures.get(`item ${item.id} ${item.equipSlot} ${item.weaponType} ${item.tier}`, () => {
    const pen = newPen(96, 96);
    paintToFit(pen, modelOfItem(item), ITEM_VIEW.turn, ITEM_VIEW.pitch);
    return { image: pen.canvas, x: 0, y: 0 };
  }).image;
}
