// What the console can lay over its map. The pen draws in tiles.
import { TURN } from "../art/maths.js";
import { centreOf } from "../scene/actor.js";
import { paintWalls } from "../scene/chart.js";
import { eachTile, FLAGS } from "../scene/land.js";

/**
 * @typedef {object} Survey
 * @property {import("../scene/land.js").Land} land
 * @property {Bounds} view
 * @property {Inspected[]} entities
 * @property {Inspected | undefined} chosen
 * @property {Sighting[]} sight
 */

/** @type {(pen: Pen, from: Tile, to: Tile, colour: string, width: number) => void} */
function line(pen, from, to, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  pen.moveTo(from.x, from.z);
  pen.lineTo(to.x, to.z);
  pen.stroke();
}

/** @type {Record<string, (pen: Pen, survey: Survey) => void>} */
export const OVERLAYS = {
  Collision(pen, { land, view }) {
    eachTile(view, (x, z) => {
      const flags = land.flagsAt(x, z);
      pen.fillStyle =
        flags & FLAGS.water
          ? "#3d9bff70"
          : flags & FLAGS.slope
            ? "#ff9a2a70"
            : flags & FLAGS.blocked
              ? "#ff3a2a70"
              : "#c58cff70";
      if (flags & (FLAGS.water | FLAGS.slope | FLAGS.blocked | FLAGS.opaque))
        pen.fillRect(x - 0.45, z - 0.45, 0.9, 0.9);
      pen.fillStyle = "#ff3a2a";
      paintWalls(pen, x, z, flags);
    });
  },
  Sight(pen, { sight }) {
    for (const { x, z, inSight } of sight) {
      pen.fillStyle = inSight ? "#fff6c048" : "#080410b0";
      pen.fillRect(x - 0.5, z - 0.5, 1, 1);
    }
  },
  Leash(pen, { entities, chosen }) {
    for (const entity of entities) {
      const { home, leash = 0 } = entity;
      if (!home) continue;
      line(pen, home, centreOf(entity), "#6ff0e0", 0.1);
      pen.strokeRect(home.x - 0.25, home.z - 0.25, 0.5, 0.5);
      if (entity !== chosen && !entity.target) continue;
      pen.fillStyle = "#6ff0e014";
      pen.fillRect(home.x - leash - 0.5, home.z - leash - 0.5, leash * 2 + 1, leash * 2 + 1);
      pen.strokeRect(home.x - leash - 0.5, home.z - leash - 0.5, leash * 2 + 1, leash * 2 + 1);
    }
  },
  Threat(pen, { entities }) {
    for (const npc of entities) {
      const most = Math.max(0.01, ...(npc.threat ?? []).map(({ threat }) => threat));
      for (const { id, threat } of npc.threat ?? []) {
        const player = entities.find((entity) => entity.id === id);
        if (!player) continue;
        line(
          pen,
          centreOf(npc),
          player,
          id === npc.target ? "#ff4a3a" : "#ffb060",
          0.1 + (0.25 * threat) / most,
        );
        pen.beginPath();
        pen.arc(player.x, player.z, 0.9, 0, TURN);
        pen.stroke();
      }
    }
  },
};
