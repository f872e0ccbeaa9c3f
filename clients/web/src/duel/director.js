// Points the camera at a duel: the whole arena before it, and close on the fighters during it.
import { clamp } from "../art/maths.js";
import { PITCH, YAW } from "../scene/camera.js";
import { middleOf } from "../scene/land.js";
import { phaseOf } from "../ui/words.js";

/** @typedef {import("../scene/stage.js").Stage} Stage */

export const SIDE_COLOURS = ["#ef6a55", "#5fa8f5"];

/**
 * Rings the fighters, turns them to each other, and lets the winner cheer.
 * @type {(stage: Stage, duel: Duel | undefined) => void}
 */
export function castDuel(stage, duel) {
  const fighters = duel?.fighters ?? [];
  stage.rings = new Map(fighters.map(({ id }, side) => [id, SIDE_COLOURS[side]]));
  stage.scene.rivals = new Map(fighters.map(({ id }, side) => [id, fighters[1 - side].id]));
  stage.winner = fighters.find(({ name }) => name === duel?.winner)?.id ?? 0;
}

/** A spectator sees a fight from lower down, and from the side, so that neither fighter hides the other. */
const SPECTATOR_PITCH = 0.5;
const OFF_SQUARE = 0.3;

/**
 * The nearest yaw from which the line between two places runs across the screen, or up a narrow one.
 * @type {(camera: Stage["camera"], places: Tile[]) => number}
 */
function sideOn(camera, [a, b]) {
  const apart = Math.hypot(b.x - a.x, b.z - a.z);
  if (apart < 0.5) return camera.yaw;
  const slant = camera.width < camera.height && apart > 3 ? 1 : OFF_SQUARE;
  const turn = Math.atan2(b.z - a.z, b.x - a.x) - slant - camera.yaw;
  return camera.yaw + turn - Math.round(turn / Math.PI) * Math.PI;
}

/** @type {(stage: Stage, duel: Duel | undefined, elapsedMs: number) => void} */
export function frameDuel({ camera, scene, hero }, duel, elapsedMs) {
  const closest = Math.min(camera.width / 6, camera.height / (camera.perspective && !hero ? 7.6 : 10.5));
  const places = (duel?.fighters ?? []).flatMap(({ id }) => scene.actors.get(id)?.place ?? []);
  camera.anchor.y = 0.6;
  if (!duel || places.length < 2) {
    const { lobby, starter } = scene.content.bundle;
    const resting = camera.scale ? camera.place : (lobby?.center ?? starter.spawn);
    camera.glide(duel?.bounds ? middleOf(duel.bounds) : resting, closest * 0.5, elapsedMs);
    camera.drift(YAW, PITCH, elapsedMs);
    return;
  }
  // A fighter's own view keeps still, since its keys and clicks go by it.
  if (!hero) camera.drift(sideOn(camera, places), SPECTATOR_PITCH, elapsedMs);
  const [a, b] = places.map((place) => camera.offsetOf(place));
  const [across, along] = [Math.abs(a.right - b.right), Math.abs(a.away - b.away) * Math.sin(camera.pitch)];
  const fitting = Math.min(
    camera.width / (across + 4.5),
    camera.height / (Math.hypot(across * (hero ? 1 : 0.5), along) + (camera.perspective ? 6.5 : 8.5)),
  );
  const wanted = phaseOf(duel) === "announcement" ? Math.min(fitting, closest * 0.48) : fitting;
  camera.glide(
    { x: (places[0].x + places[1].x) / 2, z: (places[0].z + places[1].z) / 2 },
    clamp(wanted, 14, closest * 0.9),
    elapsedMs,
  );
}
