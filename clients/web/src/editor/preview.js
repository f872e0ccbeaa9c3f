// A picture of the entry that is being edited.
import { figureOf } from "../art/figure.js";
import { lookOfNpc } from "../art/looks.js";
import { newPen, paintGlow, paintToFit } from "../art/paint.js";
import { elementColour } from "../art/palette.js";
import { itemIcon } from "../ui/icons.js";

const PIXELS = 128;

/** @type {(file: string, entry: Definition & {element?: string}) => HTMLCanvasElement} */
export function previewOf(file, entry) {
  if (file === "items") return itemIcon(entry);
  const pen = newPen(PIXELS, PIXELS);
  const middle = { x: PIXELS / 2, y: PIXELS / 2 };
  if (file === "npcs") {
    paintToFit(pen, figureOf(lookOfNpc(entry)), 2.4, 0.35);
  } else {
    paintGlow(pen, middle, PIXELS * 0.6, elementColour(entry.element));
    paintGlow(pen, middle, PIXELS * 0.2, "#ffffff");
  }
  pen.canvas.className = "icon";
  return pen.canvas;
}
