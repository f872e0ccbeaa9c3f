// Draws what floats over the world: health bars, names, speech, and the figures of hits.
import { clamp, noise, TURN } from "../art/maths.js";
import { drawIce, drawSigns } from "./marks.js";

const FONT = 'system-ui, "Segoe UI", sans-serif';
const SPEECH_MS = 4200;
const LINE_CHARACTERS = 26;

/** Outlined text, centred on a point. @type {(pen: Pen, text: string, at: Point, size: number, colour: string) => void} */
function label(pen, text, { x, y }, size, colour) {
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

/** @typedef {import("./camera.js").Camera} Camera */
/** @typedef {import("./actor.js").Actor} Actor */
/** @typedef {import("./scene.js").Scene} Scene */

/** `side` is away from a rival, so that two who stand together can both be read. @param {Camera} camera @param {Actor} actor @param {Scene} scene */
function layOut(camera, actor, scene) {
  const rival = scene.actors.get(scene.rivals.get(actor.entity.id) ?? 0);
  const at = camera.project(actor.place, actor.height + 0.25);
  return {
    at,
    size: clamp(at.scale * 0.21, 11, 19),
    side: rival ? Math.sign(at.x - camera.project(rival.place).x) : 0,
  };
}

/** @type {(pen: Pen, camera: Camera, actor: Actor, scene: Scene, named: boolean) => void} */
function drawLabels(pen, camera, actor, scene, named) {
  const { id, kind, name, hp, maxHp, target, dead } = actor.entity;
  if (dead) return;
  const { at, size, side } = layOut(camera, actor, scene);
  if (maxHp && (scene.rivals.has(id) || target || hp < maxHp)) {
    const [width, height] = [clamp(at.scale * 0.78, 30, 84), size * 0.42];
    const part = (/** @type {number} */ points, /** @type {string} */ colour) =>
      slab(pen, [at.x - width / 2, at.y, width * clamp(points / maxHp), height], 1, colour);
    slab(pen, [at.x - width / 2 - 1.5, at.y - 1.5, width + 3, height + 3], 2, "#120c08");
    part(maxHp, "#8c1d18");
    part(actor.shownHp, "#f4e0a0");
    part(hp, "#4fc24a");
    at.y -= size * 0.8;
  }
  drawSigns(pen, actor.entity, scene.content, { x: at.x, y: at.y - (named ? size * 0.7 : 0) }, size * 0.95);
  at.x += side * Math.max(0, name.length * size * 0.3 - at.scale * 0.4);
  if (named) label(pen, name, at, size, kind === "KIND_PLAYER" ? "#fff6e0" : "#ffe06a");
}

/** @type {(pen: Pen, camera: Camera, actor: Actor, scene: Scene) => void} */
function drawSpeech(pen, camera, actor, scene) {
  const { speech } = actor;
  if (!speech || scene.now - speech.at >= SPEECH_MS) return;
  const { at, size, side } = layOut(camera, actor, scene);
  pen.globalAlpha = clamp((SPEECH_MS - scene.now + speech.at) / 300);
  bubble(
    pen,
    speech.text,
    { x: at.x + side * size * 0.8, y: at.y - size * (actor.entity.overhead ? 3.4 : 1.5) },
    size * 1.08,
    side,
    camera.width,
  );
  pen.globalAlpha = 1;
}

const SPLAT_SHIFTS = [
  [0, 0],
  [0.42, -0.3],
  [-0.42, -0.3],
  [0, 0.45],
];

/** @typedef {import("./scene.js").Effect} Effect */
/** `age` runs from 0 to 1. @typedef {Partial<Record<Effect["kind"], (pen: Pen, camera: Camera, effect: Effect, age: number) => void>>} Painters */

/** @type {Painters} */
const PAINTERS = {
  splat(pen, camera, { on, colour, text = "", slot = 0 }, age) {
    const middle = camera.project(on.place, on.height * 0.48);
    const radius = clamp(middle.scale * 0.22, 12, 22) * (1 + Math.max(0, 0.12 - age) * 5);
    const [x, y] = [
      middle.x + SPLAT_SHIFTS[slot][0] * radius * 3,
      middle.y + SPLAT_SHIFTS[slot][1] * radius * 3,
    ];
    pen.globalAlpha = clamp((1 - age) * 5);
    pen.beginPath();
    for (let i = 0; i < 18; i++) {
      const reach = radius * (i % 2 ? 0.76 : 0.98 + noise(i) * 0.22);
      pen.lineTo(x + Math.cos((i / 18) * TURN) * reach, y + Math.sin((i / 18) * TURN) * reach);
    }
    pen.closePath();
    Object.assign(pen, { fillStyle: colour, strokeStyle: "#1a0808", lineWidth: 1.5 });
    pen.fill();
    pen.stroke();
    label(pen, text, { x, y }, radius * 1.1, "#ffffff");
  },
  note(pen, camera, { on, colour, text = "", slot = 0 }, age) {
    const { x, y } = camera.project(on.place, on.height * 0.7 + age * 0.8);
    const size = clamp(camera.scale * 0.3, 13, 26);
    pen.globalAlpha = clamp((1 - age) * 3);
    label(
      pen,
      text,
      { x: x + camera.scale * 0.6 + text.length * size * 0.25, y: y + slot * size * 1.1 },
      size,
      colour,
    );
  },
};

/** Draws the effects that `painters` knows. @type {(pen: Pen, camera: Camera, scene: Scene, painters: Painters) => void} */
export function drawEffects(pen, camera, scene, painters) {
  for (const { effect, age } of scene.runningEffects()) {
    painters[effect.kind]?.(pen, camera, effect, age);
    pen.globalAlpha = 1;
  }
}

/** Figures that are drawn smaller than this share of the camera's scale are too far off to label. */
const FARTHEST_LABEL = 0.6;

/** @type {(stage: import("./stage.js").Stage, actors: Actor[]) => void} */
export function drawOverlay({ pen, camera, scene, rings }, actors) {
  const figures = actors.filter(
    ({ look, place }) => look && camera.project(place).scale >= camera.scale * FARTHEST_LABEL,
  );
  for (const actor of figures) {
    const { id, kind, contentId } = actor.entity;
    const named =
      kind === "KIND_PLAYER" || rings.has(id) || scene.content.npc(contentId).combat?.attackable === false;
    drawIce(pen, camera, actor);
    drawLabels(pen, camera, actor, scene, named);
  }
  drawEffects(pen, camera, scene, PAINTERS);
  for (const actor of figures) drawSpeech(pen, camera, actor, scene);
}
