// A picture of the entry that is being edited.
import { lookOfNpc } from "../art/looks.js";
import { newPen, paintGlow } from "../art/paint.js";
import { elementColour } from "../art/palette.js";
import { groundOf } from "../scene/land.js";
import { colourAt, dab, surfaceOf } from "../scene/surfaces.js";
import { figureIcon, itemIcon } from "../ui/icons.js";

const PIXELS = 128;

/** @type {(file: string, entry: Shop & Partial<Area> & {element?: string}, content: import("../net/content.js").Content) => HTMLCanvasElement} */
export function previewOf(file, entry, content) {
  if (file === "items") return itemIcon(entry, content);
  if (file === "npcs") return figureIcon(lookOfNpc(entry, content));
  if (file === "stores") return itemIcon(content.item(entry.items?.[0]?.itemId ?? "coins"), content);
  const pen = newPen(PIXELS, PIXELS);
  const middle = { x: PIXELS / 2, y: PIXELS / 2 };
  if (entry.bounds) {
    dab(pen, middle.x, middle.y, PIXELS * 0.35, colourAt(surfaceOf(groundOf(entry)), 0, 0));
  } else {
    paintGlow(pen, middle, PIXELS * 0.6, elementColour(entry.element));
    paintGlow(pen, middle, PIXELS * 0.2, "#ffffff");
  }
  pen.canvas.className = "icon";
  return pen.canvas;
}
