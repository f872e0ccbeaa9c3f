// Draws what floats over the world: health bars, names, speech, and the figures of hits.
import { clamp, noise, TURN } from "../art/maths.js";
import { Declutterer } from "./declutter.js";
import { drawIce, drawSigns, signsOf } from "./marks.js";

/** @typedef {import("./actor.js").Actor} Actor */
/** @typedef {import("./camera.js").Camera} Camera */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./stage.js").Stage} Stage */
/**
 * The room that something needs on the screen, and how to draw it there.
 * @typedef {{box: import("./declutter.js").Box, draw: () => void}} Layout
 */

const FONT = 'system-ui, "Segoe UI", sans-serif';
const NAME_COLOURS = { own: "#8dff9a", player: "#fff6e0", npc: "#ffe06a" };
const SPEECH_MS = 4200;
const SPEECH_LINES = 6;
/** Up to 26 characters that end with a word, or else the first 26 of a longer word. */
const SPEECH_LINE = /\S.{0,25}(?=\s|$)|\S{1,26}/gu;

/** @type {(weight: number, size: number) => string} */
const fontOf = (weight, size) => `${weight} ${Math.round(size)}px ${FONT}`;

/**
 * Moves the middle of something this wide so that all of it is on the screen.
 * @type {(camera: Camera, x: number, width: number) => number}
 */
const keepOnScreen = (camera, x, width) => clamp(x, width / 2 + 4, camera.width - width / 2 - 4);

/**
 * Outlined text, centred on a point.
 * @type {(pen: Pen, text: string, at: Point, size: number, colour: string) => void}
 */
function drawText(pen, text, { x, y }, size, colour) {
  Object.assign(pen, {
    font: fontOf(700, size),
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
  });
  Object.assign(pen, { strokeStyle: "#120c08d8", lineWidth: size / 4.5, fillStyle: colour });
  pen.strokeText(text, x, y + size * 0.05);
  pen.fillText(text, x, y + size * 0.05);
}

/** @type {(pen: Pen, box: [number, number, number, number], radius: number, colour: string) => void} */
function fillRounded(pen, box, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(...box, radius);
  pen.fill();
}

/**
 * The point over a figure's head, and the size of its text. `side` is left (-1) or right (1), away from a
 * rival, so that two who stand together can both be read.
 * @param {Stage} stage
 * @param {Actor} actor
 */
function anchorOf({ camera, scene }, actor) {
  const rival = scene.actors.get(scene.rivals.get(actor.entity.id) ?? 0);
  const at = camera.project(actor.place, actor.height + 0.25);
  return {
    at,
    size: clamp(at.scale * 0.21, 11, 19),
    side: rival ? Math.sign(at.x - camera.project(rival.place).x) : 0,
  };
}

/** @type {(pen: Pen, actor: Actor, at: Point, width: number, height: number) => void} */
function drawHealth(pen, { entity: { hp, maxHp }, shownHp }, at, width, height) {
  const part = (/** @type {number} */ points, /** @type {string} */ colour) =>
    fillRounded(pen, [at.x - width / 2, at.y, width * clamp(points / maxHp), height], 1, colour);
  fillRounded(pen, [at.x - width / 2 - 1.5, at.y - 1.5, width + 3, height + 3], 2, "#120c08");
  part(maxHp, "#8c1d18");
  part(shownHp, "#f4e0a0");
  part(hp, "#4fc24a");
}

/**
 * A figure's label: from its head upwards, its health, its name and its overhead signs.
 * @type {(stage: Stage, actor: Actor, essential: boolean) => Layout | undefined}
 */
function layOutLabel(stage, actor, essential) {
  const { pen, camera, scene } = stage;
  const { id, kind, contentId, name, hp, maxHp, target, dead } = actor.entity;
  const isPlayer = kind === "KIND_PLAYER";
  const hasName = essential || isPlayer || scene.content.npc(contentId).combat?.attackable === false;
  const hasHealth = maxHp > 0 && (scene.rivals.has(id) || Boolean(target) || hp < maxHp);
  const signs = signsOf(actor.entity, scene.content);
  if (dead || !(hasName || hasHealth || signs.length)) return undefined;

  const { at, size, side } = anchorOf(stage, actor);
  const barWidth = clamp(at.scale * 0.78, 30, 84);
  pen.font = fontOf(700, size);
  const nameWidth = hasName ? pen.measureText(name).width : 0;
  const nameAt = {
    x: side
      ? keepOnScreen(camera, at.x + side * Math.max(0, nameWidth / 2 - at.scale * 0.4), nameWidth)
      : at.x,
    y: at.y - (hasHealth ? size * 0.8 : 0),
  };
  const signsAt = { x: at.x, y: nameAt.y - (hasName ? size * 0.7 : 0) };
  const top = signsAt.y - (signs.length ? size * 1.9 : 0);
  const width = Math.max(nameWidth, barWidth);
  return {
    box: { x: nameAt.x - width / 2, y: top, width, height: at.y + size * 0.6 - top },
    draw() {
      if (hasHealth) drawHealth(pen, actor, at, barWidth, size * 0.42);
      drawSigns(pen, signs, signsAt, size * 0.95);
      const colour = NAME_COLOURS[id === stage.hero ? "own" : isPlayer ? "player" : "npc"];
      if (hasName) drawText(pen, name, nameAt, size, colour);
    },
  };
}

/** The bubble of what a figure has just said. @type {(stage: Stage, actor: Actor) => Layout | undefined} */
function layOutSpeech(stage, actor) {
  const { pen, camera, scene } = stage;
  const { speech } = actor;
  if (!speech || scene.now - speech.at >= SPEECH_MS) return undefined;

  const { at, size: labelSize, side } = anchorOf(stage, actor);
  const size = labelSize * 1.08;
  const tip = { x: at.x + side * labelSize * 0.8, y: at.y - labelSize * (actor.entity.overhead ? 3.4 : 1.5) };
  const lines = (speech.text.match(SPEECH_LINE) ?? []).slice(0, SPEECH_LINES);
  const font = fontOf(600, size);
  pen.font = font;
  const width = Math.max(size, ...lines.map((line) => pen.measureText(line).width)) + size * 1.4;
  const height = (lines.length * 1.25 + 0.8) * size;
  const middle = keepOnScreen(camera, tip.x + side * (width / 2 - size * 1.2), width);
  const [x, y] = [middle - width / 2, tip.y - height - size / 2];
  return {
    box: { x, y, width, height },
    draw() {
      pen.globalAlpha = clamp((SPEECH_MS - scene.now + speech.at) / 300);
      fillRounded(pen, [x + 2, y + 3, width, height], size / 2, "#0006");
      fillRounded(pen, [x, y, width, height], size / 2, "#f4e9cf");
      pen.beginPath();
      pen.lineTo(tip.x - size * 0.4, tip.y - size * 0.6);
      pen.lineTo(tip.x, tip.y);
      pen.lineTo(tip.x + size * 0.4, tip.y - size * 0.6);
      pen.fill();
      Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", fillStyle: "#2a1c10" });
      for (const [i, line] of lines.entries()) pen.fillText(line, middle, y + size * (1.05 + i * 1.25));
      pen.globalAlpha = 1;
    },
  };
}

const SPLAT_SHIFTS = [
  [0, 0],
  [0.42, -0.3],
  [-0.42, -0.3],
  [0, 0.45],
];

/** @typedef {import("./scene.js").Effect} Effect */
/**
 * `age` runs from 0 to 1.
 * @typedef {Partial<Record<Effect["kind"], (pen: Pen, camera: Camera, effect: Effect, age: number) => void>>} Painters
 */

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
    drawText(pen, text, { x, y }, radius * 1.1, "#ffffff");
  },
  note(pen, camera, { on, colour, text = "", slot = 0 }, age) {
    const { x, y } = camera.project(on.place, on.height * 0.7 + age * 0.8);
    const size = clamp(camera.scale * 0.3, 13, 26);
    pen.globalAlpha = clamp((1 - age) * 3);
    drawText(
      pen,
      text,
      { x: x + camera.scale * 0.6 + text.length * size * 0.25, y: y + slot * size * 1.1 },
      size,
      colour,
    );
  },
};

/**
 * Draws the effects that `painters` knows.
 * @type {(pen: Pen, camera: Camera, scene: Scene, painters: Painters) => void}
 */
export function drawEffects(pen, camera, scene, painters) {
  for (const { effect, age } of scene.runningEffects()) {
    painters[effect.kind]?.(pen, camera, effect, age);
    pen.globalAlpha = 1;
  }
}

/** Figures that are drawn smaller than this share of the camera's scale are too far off to label. */
const FARTHEST_LABEL = 0.6;

export class Overlay {
  #labels = new Declutterer();
  #bubbles = new Declutterer();

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {Actor[]} actors Those in view. */
  draw(actors) {
    const { pen, camera, scene } = this.stage;
    const distance = (/** @type {Actor} */ { place }) =>
      Math.hypot(place.x - camera.place.x, place.z - camera.place.z);
    const figures = actors
      .filter(({ look, place }) => look && camera.project(place).scale >= camera.scale * FARTHEST_LABEL)
      .sort((a, b) => distance(a) - distance(b));
    for (const actor of figures) drawIce(pen, camera, actor);
    this.#drawThoseThatFit(this.#labels, figures, layOutLabel);
    drawEffects(pen, camera, scene, PAINTERS);
    this.#drawThoseThatFit(this.#bubbles, figures, layOutSpeech);
  }

  /**
   * The player, its targets, the fighters of a duel and the figure under the pointer need not fit.
   * @param {Declutterer} declutterer
   * @param {Actor[]} figures
   * @param {typeof layOutLabel} layOut
   */
  #drawThoseThatFit(declutterer, figures, layOut) {
    const { hero, hovered, rings } = this.stage;
    const candidates = figures.flatMap((actor) => {
      const { id } = actor.entity;
      const essential = id === hero || id === hovered || rings.has(id);
      const layout = layOut(this.stage, actor, essential);
      return layout ? { id, essential, ...layout } : [];
    });
    for (const { draw } of declutterer.choose(candidates)) draw();
  }
}
