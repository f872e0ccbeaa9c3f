// Small pictures for panels: items, faces, and line glyphs.
import { figureOf, heightOf } from "../art/figure.js";
import { ITEM_VIEW, modelOfItem } from "../art/items.js";
import { newPen, paintModel, paintToFit } from "../art/paint.js";
import { Cache } from "../scene/cache.js";
import { openSurface } from "../scene/webgl.js";

/** @typedef {import("../net/content.js").Content} Content */
/**
 * `image` has the built-in look at once, and content's own when `finished`.
 * @typedef {{image: HTMLCanvasElement, finished: Promise<void>}} Picture
 */
/** @typedef {import("../render3d/studio.js").Framing} Framing */

/** @type {Cache<Picture>} */
const pictures = new Cache(400);
/** @type {Promise<import("../render3d/studio.js").Studio | undefined> | undefined} */
let studio;
/**
 * Models are photographed one at a time, so that a long list never holds them all.
 * @type {Promise<unknown>}
 */
let lastSitting = Promise.resolve();

async function openStudio() {
  const surface = openSurface(true);
  return surface && new (await import("../render3d/studio.js")).Studio(surface);
}

/** @param {string} url */
async function loadImage(url) {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  return image;
}

/**
 * A picture from an icon file, or else from a model, or else as `paint` makes it.
 * @type {(size: number, paint: (pen: Pen) => void, sources: {icon?: string, model?: string, framing: Framing}) => Picture}
 */
function picture(size, paint, { icon, model, framing }) {
  const pen = newPen(size, size);
  paint(pen);
  async function finish() {
    /** @type {HTMLImageElement | HTMLCanvasElement | undefined} */
    let own = icon ? await loadImage(icon).catch(() => undefined) : undefined;
    if (!own && model) {
      studio ??= openStudio().catch(() => undefined);
      const sitting = lastSitting.then(async () => (await studio)?.photograph(model, size, framing));
      lastSitting = sitting.catch(() => undefined);
      own = await sitting;
    }
    if (!own) return;
    const [width, height] = [own.width, own.height].map(
      (side) => (side * size) / Math.max(own.width, own.height),
    );
    pen.clearRect(0, 0, size, size);
    pen.drawImage(own, (size - width) / 2, (size - height) / 2, width, height);
  }
  return { image: pen.canvas, finished: finish() };
}

/** An element that shows a picture. @type {(picture: Picture, kind: string) => HTMLCanvasElement} */
function framed({ image, finished }, kind) {
  const pen = newPen(image.width, image.height);
  const copy = () => {
    pen.clearRect(0, 0, image.width, image.height);
    pen.drawImage(image, 0, 0);
  };
  copy();
  finished.then(copy);
  return Object.assign(pen.canvas, { className: kind, ariaHidden: "true" });
}

/** @param {Item} item @param {Content} content */
export function pictureOfItem(item, content) {
  const { id, type, equipSlot, weaponType, tier, look, color } = item;
  const [icon, model] = [item.iconPath, item.modelPath ?? item.equippedModelPath].map((path) =>
    content.assetUrl(path),
  );
  return pictures.get([id, type, equipSlot, weaponType, tier, look, color, icon, model].join(), () =>
    picture(96, (pen) => paintToFit(pen, modelOfItem(item), ITEM_VIEW.turn, ITEM_VIEW.pitch), {
      icon,
      model,
      framing: "item",
    }),
  );
}

/** @param {Item} item @param {Content} content */
export const itemIcon = (item, content) => framed(pictureOfItem(item, content), "icon");

/** @type {(look: Look, size: number, framing: Framing, paint: (pen: Pen) => void) => Picture} */
const pictureOfFigure = (look, size, framing, paint) =>
  pictures.get(JSON.stringify([look, framing]), () =>
    picture(size, paint, { icon: look.icon, model: look.model?.url, framing }),
  );

/** The whole figure. @param {Look} look */
export const figureIcon = (look) =>
  framed(
    pictureOfFigure(look, 128, "figure", (pen) => paintToFit(pen, figureOf(look), 2.4, 0.35)),
    "icon",
  );

/** Head and shoulders, turned right (1) or left (-1). @param {Look} look */
export function portrait(look, side = 1) {
  const bust = { ...look, weapon: undefined, shield: undefined };
  const placing = { x: 80, y: 352, scale: 318 / heightOf(look), turn: Math.PI - side * 0.45, pitch: 0.08 };
  /** @param {Pen} pen */
  const paint = (pen) =>
    look.build
      ? paintToFit(pen, figureOf(bust), placing.turn, 0.3)
      : paintModel(pen, figureOf(bust), placing);
  return framed(pictureOfFigure(bust, 160, side > 0 ? "faceRight" : "faceLeft", paint), "portrait");
}

/** SVG path data on a square of 24. @type {Record<string, string>} */
const GLYPHS = {
  attack: "M20 4v4L10 18l-4-4L16 4zM4 12l8 8M8 16l-4 4",
  combat: "M4 4l13 13M20 4L7 17M14 20l6-6M4 14l6 6M17 17l3 3M7 17l-3 3",
  strength: "M3 10v4M6 7v10M18 7v10M21 10v4M6 12h12",
  defense: "M12 3l8 3v6c0 4-3 7-8 9-5-2-8-5-8-9V6z",
  constitution: "M12 20C-3 10 7 0 12 8c5-8 15 2 0 12z",
  ranged: "M5 3c10 1 15 6 16 16zM3 21L18 6M18 10V6h-4",
  magic: "M3 20h18M6 20l5-13 6-4-2 6 3 11M8 16h8",
  prayer: "M12 2l2.5 7.5L22 12l-7.5 2.5L12 22l-2.5-7.5L2 12l7.5-2.5z",
  inventory: "M9 7L7 3h10l-2 4c7 5 8 14-3 14S2 12 9 7zM9 7h6",
  equipment: "M5 20v-9a7 7 0 0 1 14 0v9l-5 1v-7l3-1v-2H7v2l3 1v7z",
  skills: "M5 20v-7M10 20V5M15 20v-10M20 20V3",
  nearby: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9a3 3 0 1 0 .01 0",
  air: "M3 9h11a3 3 0 1 0-3-3M3 13h15a3 3 0 1 1-3 3M3 17h7",
  water: "M12 3c9 10 7 18 0 18S3 13 12 3z",
  earth: "M2 20L9 6l4 8 3-4 6 10z",
  fire: "M12 2c1 6 7 7 7 13a7 7 0 0 1-14 0c0-3 2-4 2-6l3 3c2-3 0-6 2-10z",
  ice: "M12 2v20M3.5 7l17 10M3.5 17l17-10M9 4l3 3 3-3M9 20l3-3 3 3",
  blood: "M12 3c9 10 7 18 0 18S3 13 12 3zM9 14c0 2 1 3 3 4",
  poison: "M9 3h6M10 3v6l-5 9c-1 2 0 3 2 3h10c2 0 3-1 2-3l-5-9V3M7 15h10",
  smite: "M14 2L5 14h6l-1 8 9-12h-6z",
  reflect: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11H9",
};

/** @param {string} name */
export const outlineOf = (name) => (Object.hasOwn(GLYPHS, name) ? GLYPHS[name] : GLYPHS.prayer);

/** @param {string} name */
export function glyph(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "glyph");
  svg.ariaHidden = "true";
  path.setAttribute("d", outlineOf(name));
  svg.append(path);
  return svg;
}
