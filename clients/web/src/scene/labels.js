// Draws what floats over a head: health bar, name, prayer and speech.
import { clamp } from "../art/maths.js";
import { paintGlow } from "../art/paint.js";

const FONT = 'system-ui, "Segoe UI", sans-serif';
const SPEECH_MS = 4200;
const LINE_CHARACTERS = 26;

/** Outlined text, centred on a point. @type {(pen: Pen, text: string, at: Point, size: number, colour: string) => void} */
export function label(pen, text, { x, y }, size, colour) {
  Object.assign(pen, {
    font: `700 ${Math.round(size)}px ${FONT}`,
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
  });
  Object.assign(pen, { strokeStyle: "#120c08d8", lineWidth: size / 4.5, fillStyle: colour });
  pen.strokeText(text, x, y + size * 0.05);
  pen.fillText(text, x, y + size * 0.05);
}

/** @type {(pen: Pen, box: [number, number, number, number], radius: number, colour: string) => void} */
function slab(pen, box, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(...box, radius);
  pen.fill();
}

/** `side` leans the bubble left (-1) or right (1). @type {(pen: Pen, text: string, tip: Point, size: number, side: number, screenWidth: number) => void} */
function bubble(pen, text, tip, size, side, screenWidth) {
  const lines = (
    text.match(new RegExp(`\\S.{0,${LINE_CHARACTERS}}(?=\\s|$)|\\S{1,${LINE_CHARACTERS}}`, "gu")) ?? []
  ).slice(0, 6);
  Object.assign(pen, {
    font: `600 ${Math.round(size)}px ${FONT}`,
    textAlign: "center",
    textBaseline: "middle",
  });
  const width = Math.max(size, ...lines.map((line) => pen.measureText(line).width)) + size * 1.4;
  const height = (lines.length * 1.25 + 0.8) * size;
  const x = clamp(tip.x + side * (width / 2 - size * 1.2), width / 2 + 4, screenWidth - width / 2 - 4);
  const top = tip.y - height - size / 2;
  slab(pen, [x - width / 2 + 2, top + 3, width, height], size / 2, "#0006");
  slab(pen, [x - width / 2, top, width, height], size / 2, "#f4e9cf");
  pen.beginPath();
  for (const [right, up] of [
    [-0.4, 0.6],
    [0, 0],
    [0.4, 0.6],
  ])
    pen.lineTo(tip.x + right * size, tip.y - up * size);
  pen.fill();
  pen.fillStyle = "#2a1c10";
  for (const [i, line] of lines.entries()) pen.fillText(line, x, top + size * (1.05 + i * 1.25));
}

/** @type {(pen: Pen, camera: import("./camera.js").Camera, actor: import("./actor.js").Actor, scene: import("./scene.js").Scene, named: boolean) => void} */
export function drawLabels(pen, camera, actor, scene, named) {
  const { entity, speech } = actor;
  const size = clamp(camera.scale * 0.23, 11, 22);
  const rival = scene.actors.get(scene.rivals.get(entity.id) ?? 0);
  const side = rival ? Math.sign(camera.project(actor.place).x - camera.project(rival.place).x) : 0;
  const at = camera.project(actor.place, actor.height + 0.35);
  if (!entity.dead && entity.maxHp && (rival || entity.target || entity.hp < entity.maxHp)) {
    const [width, height] = [clamp(camera.scale * 0.78, 30, 84), size * 0.42];
    const part = (/** @type {number} */ hp, /** @type {string} */ colour) =>
      slab(pen, [at.x - width / 2, at.y, width * clamp(hp / entity.maxHp), height], 1, colour);
    slab(pen, [at.x - width / 2 - 1.5, at.y - 1.5, width + 3, height + 3], 2, "#120c08");
    part(entity.maxHp, "#8c1d18");
    part(actor.shownHp, "#f4e0a0");
    part(entity.hp, "#4fc24a");
  }
  at.y -= size * 0.8;
  if (named && !entity.dead) {
    const x = at.x + side * Math.max(0, entity.name.length * size * 0.3 - camera.scale * 0.36);
    label(pen, entity.name, { x, y: at.y }, size, entity.kind === "KIND_PLAYER" ? "#fff6e0" : "#ffe06a");
    at.y -= size * 0.8;
  }
  if (entity.prayers.length && !entity.dead)
    paintGlow(pen, camera.project(actor.place), camera.scale * 0.8, "#6fc4ff", 0.35, 0.6);
  if (speech && scene.now - speech.at < SPEECH_MS) {
    pen.globalAlpha = clamp((SPEECH_MS - scene.now + speech.at) / 300);
    bubble(pen, speech.text, at, size * 1.08, side, camera.width);
    pen.globalAlpha = 1;
  }
}
