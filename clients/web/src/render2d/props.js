// Draws still things from cached pictures.
import { newPen, paintModel, paintShadow, viewOf } from "../art/paint.js";
import { modelOfScenery } from "../art/scenery.js";
import { Cache } from "../scene/cache.js";
import { PITCH, YAW } from "../scene/camera.js";
import { keyOf } from "../scene/props.js";

/** @typedef {import("../scene/camera.js").Camera} Camera */

/** @type {Cache<{image: HTMLCanvasElement, x: number, y: number, detail: number}>} */
const pictures = new Cache(400);

/** @type {(prop: Prop, detail: number) => {image: HTMLCanvasElement, x: number, y: number, detail: number}} */
function picture(prop, wanted) {
  const model = modelOfScenery(prop);
  // A huge thing is painted coarsely, to bound the size of its picture.
  const detail = wanted / Math.max(1, (prop.size ?? 1) / 2);
  const seen = { turn: YAW - (prop.north ? Math.PI / 2 : 0), pitch: PITCH };
  const points = model.parts.flatMap((part) => part.points);
  const flat = points.map(viewOf(seen));
  const shadow = Math.max(...points.map(([, y]) => y)) * 0.65;
  const [xs, ys] = [flat.map(([x]) => x), flat.map(([, y]) => y)];
  const [x, y] = [(0.3 - Math.min(...xs)) * detail, (0.3 + Math.max(...ys)) * detail];
  const pen = newPen(x + (Math.max(...xs) + shadow + 0.3) * detail, y + (0.5 - Math.min(...ys)) * detail);
  paintShadow(pen, model, { ...seen, x, y, scale: detail });
  paintModel(pen, model, { ...seen, x, y, scale: detail });
  return { image: pen.canvas, x, y, detail };
}

/** @type {(pen: Pen, camera: Camera, prop: Prop, detail: number) => void} */
export function drawProp(pen, camera, prop, detail) {
  const {
    image,
    x,
    y,
    detail: painted,
  } = pictures.get(`${keyOf(prop)} ${prop.north} ${detail}`, () => picture(prop, detail));
  const [foot, zoom] = [camera.project(prop), camera.scale / painted];
  pen.drawImage(image, foot.x - x * zoom, foot.y - y * zoom, image.width * zoom, image.height * zoom);
}
