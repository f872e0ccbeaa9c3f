// The round map in the corner.
import { penOf } from "../art/paint.js";
import { DOT_COLOURS, drawChart } from "../scene/chart.js";
import { dab } from "../scene/surfaces.js";
import { distance } from "./actions.js";

const PIXELS_PER_TILE = 6;

/**
 * A place of death that is off the map is shown on its rim.
 * @type {(canvas: HTMLCanvasElement, game: Game, centre: Tile, death: Tile | undefined) => void}
 */
export function drawMinimap(canvas, { content, stage }, centre, death) {
  const pen = penOf(canvas);
  drawChart(pen, content.land, centre, PIXELS_PER_TILE);
  // A wedge shows the way that the camera looks.
  const ahead = stage.camera.yaw + Math.PI / 2;
  pen.fillStyle = "#fff6e030";
  pen.beginPath();
  pen.moveTo(centre.x, centre.z);
  pen.arc(centre.x, centre.z, canvas.width / PIXELS_PER_TILE, ahead - 0.5, ahead + 0.5);
  pen.fill();
  for (const { entity, place } of stage.scene.actors.values()) {
    if (entity.dead) continue;
    dab(pen, place.x, place.z, 0.85, "#000a");
    dab(pen, place.x, place.z, 0.62, DOT_COLOURS[entity.kind]);
  }
  dab(pen, centre.x, centre.z, 1.2, "#000");
  dab(pen, centre.x, centre.z, 0.9, "#7cf06c");
  if (!death) return;
  const share = Math.min(1, (canvas.width / PIXELS_PER_TILE / 2 - 3) / (distance(death, centre) || 1));
  const [x, z] = [centre.x + (death.x - centre.x) * share, centre.z + (death.z - centre.z) * share];
  dab(pen, x, z, 2, "#101828");
  pen.fillStyle = DOT_COLOURS.KIND_GRAVE;
  pen.fillRect(x - 0.25, z - 1.3, 0.5, 2.6);
  pen.fillRect(x - 0.9, z + 0.15, 1.8, 0.5);
}
