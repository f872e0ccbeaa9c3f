// Points the camera at a duel: the whole arena before it, and close on the fighters during it.
import { clamp } from "../art/maths.js";
import { flatten } from "../scene/camera.js";
import { middleOf } from "../scene/land.js";
import { phaseOf } from "../ui/words.js";

/** @typedef {import("../scene/stage.js").Stage} Stage */

export const SIDE_COLOURS = ["#ef6a55", "#5fa8f5"];

/** Rings the fighters, turns them to each other, and lets the winner cheer. @type {(stage: Stage, duel: Duel | undefined) => void} */
export function castDuel(stage, duel) {
  const fighters = duel?.fighters ?? [];
  stage.rings = new Map(fighters.map(({ id }, side) => [id, SIDE_COLOURS[side]]));
  stage.scene.rivals = new Map(fighters.map(({ id }, side) => [id, fighters[1 - side].id]));
  stage.winner = fighters.find(({ name }) => name === duel?.winner)?.id ?? 0;
}

/** @type {(stage: Stage, duel: Duel | undefined, elapsedMs: number) => void} */
export function frameDuel({ camera, scene }, duel, elapsedMs) {
  const closest = Math.min(camera.width / 6, camera.height / 10.5);
  const places = (duel?.fighters ?? []).flatMap(({ id }) => scene.actors.get(id)?.place ?? []);
  camera.anchor.y = 0.6;
  if (!duel || places.length < 2) {
    const { lobby, starter } = scene.content.bundle;
    const resting = camera.scale ? camera.place : (lobby?.center ?? starter.spawn);
    camera.glide(duel?.bounds ? middleOf(duel.bounds) : resting, closest * 0.5, elapsedMs);
    return;
  }
  const [a, b] = places.map(flatten);
  const fitting = Math.min(
    camera.width / (Math.abs(a.x - b.x) + 4.5),
    camera.height / (Math.hypot(a.x - b.x, a.y - b.y) + 8.5),
  );
  const wanted = phaseOf(duel) === "announcement" ? Math.min(fitting, closest * 0.48) : fitting;
  camera.glide(
    { x: (places[0].x + places[1].x) / 2, z: (places[0].z + places[1].z) / 2 },
    clamp(wanted, 14, closest * 0.9),
    elapsedMs,
  );
}
