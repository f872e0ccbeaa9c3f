// A canvas that shows a scene on the land, drawn again for every frame of the screen.
import { figureOf } from "../art/figure.js";
import { clamp, match, noise } from "../art/maths.js";
import { paintGlow, paintModel, paintShadow, penOf } from "../art/paint.js";
import { FLAMES } from "../art/scenery.js";
import { Camera, flatten, PITCH, YAW } from "./camera.js";
import { drawEffect, drawFlame, drawMissile, drawRing } from "./effects.js";
import { Ground } from "./ground.js";
import { drawLabels, drawSpeech } from "./labels.js";
import { drawProp, pictureOfItem, propsInView } from "./props.js";
import { Scene } from "./scene.js";

/** @typedef {import("./actor.js").Actor} Actor */
/** @typedef {import("./props.js").Prop} Prop */

/** A larger canvas is drawn at a lower density. */
const MOST_PIXELS = 5e6;
/** With more figures than this in view, they cast no shadows. */
const MOST_SHADOWS = 24;

export class Stage {
  camera = new Camera();
  /** The colour of the ring under each marked entity. @type {Map<number, string>} */
  rings = new Map();
  /** The entity that celebrates, and the one that tall scenery must not hide. */
  winner = 0;
  hero = 0;
  #detail = 64;

  /** @param {HTMLCanvasElement} canvas @param {import("../net/content.js").Content} content */
  constructor(canvas, content) {
    this.canvas = canvas;
    this.pen = penOf(canvas);
    this.scene = new Scene(content);
    this.ground = new Ground(content.land);
  }

  /** @param {(elapsedMs: number) => void} direct Moves the scene and the camera on, before each frame. */
  run(direct) {
    let last = performance.now();
    const frame = () => {
      const began = performance.now();
      this.#resize();
      direct(began - last);
      last = began;
      if (this.camera.scale) this.#draw();
      // A slow machine rests as long as it drew, which keeps the rest of the page quick to answer.
      const spentMs = performance.now() - began;
      if (spentMs > 16) setTimeout(() => requestAnimationFrame(frame), spentMs);
      else requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  #resize() {
    const { canvas, camera } = this;
    [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    const density = Math.min(devicePixelRatio, 2, Math.sqrt(MOST_PIXELS / (camera.width * camera.height)));
    const [width, height] = [Math.round(camera.width * density), Math.round(camera.height * density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.pen.setTransform(density, 0, 0, density, 0, 0);
    this.#detail = clamp(2 ** Math.ceil(Math.log2(camera.scale * density * 0.85)), 32, 256);
  }

  #draw() {
    const { pen, camera, scene } = this;
    const land = scene.content.land;
    if (this.ground.land !== land) this.ground = new Ground(land);
    this.ground.draw(pen, camera, this.#detail);
    const actors = [...scene.actors.values()].filter((actor) =>
      camera.shows(camera.project(actor.place), actor.height + 4),
    );
    const figures = actors.filter((actor) => actor.look);
    for (const { entity, place } of actors) {
      const colour = this.rings.get(entity.id);
      if (colour) drawRing(pen, camera, place, (entity.width || 1) * 0.52, colour);
    }
    const props = propsInView(land, camera).filter((prop) => camera.shows(camera.project(prop)));
    const things = [
      ...props.map((prop) => ({ depth: depthOf(prop), draw: () => this.#drawProp(prop) })),
      ...actors.map((actor) => ({
        depth: flatten(actor.place).y - (actor.entity.dead || actor.entity.kind === "KIND_ITEM" ? 0.4 : 0),
        draw: actor.look
          ? this.#prepareFigure(actor, actor.look, figures.length <= MOST_SHADOWS)
          : () => this.#drawThing(actor),
      })),
    ];
    for (const { draw } of things.sort((a, b) => a.depth - b.depth)) draw();
    for (const missile of scene.missiles) drawMissile(pen, camera, missile, scene.now);
    for (const actor of figures) {
      const { id, kind, contentId } = actor.entity;
      const named =
        kind === "KIND_PLAYER" ||
        this.rings.has(id) ||
        scene.content.npc(contentId).combat?.attackable === false;
      drawLabels(pen, camera, actor, scene, named);
    }
    for (const effect of scene.effects) drawEffect(pen, camera, effect, scene.now);
    for (const actor of figures) drawSpeech(pen, camera, actor, scene);
  }

  /** Draws the shadow now, under everything, and returns what draws the figure. @param {Actor} actor @param {Look} look @param {boolean} shadowed */
  #prepareFigure(actor, look, shadowed) {
    const { pen, camera, scene } = this;
    const motion = { ...actor.motion(scene.now), cheering: actor.entity.id === this.winner };
    const model = figureOf(look, motion, actor.fall(scene.now));
    const placing = {
      ...camera.project(actor.place),
      scale: camera.scale,
      turn: actor.heading + YAW,
      pitch: PITCH,
    };
    if (actor.entity.prayers.length) paintGlow(pen, placing, camera.scale, "#6fc4ff", 0.45, 0.6);
    if (shadowed) paintShadow(pen, model, placing);
    return () => paintModel(pen, model, placing);
  }

  /** @param {Actor} actor */
  #drawThing({ entity, place }) {
    const { pen, camera, scene } = this;
    if (entity.kind === "KIND_ITEM") {
      const { x, y } = camera.project({
        x: place.x + (noise(entity.id) - 0.5) * 0.4,
        z: place.z + (noise(entity.id, 1) - 0.5) * 0.4,
      });
      const size = camera.scale * 0.62;
      paintGlow(pen, { x, y }, size, "#ffd76a", 0.3, 0.6);
      pen.drawImage(
        pictureOfItem(scene.content.item(entity.contentId)),
        x - size / 2,
        y - size * 0.65,
        size,
        size,
      );
      return;
    }
    const id = entity.kind === "KIND_GRAVE" ? "grave" : entity.depleted ? "stump" : entity.contentId;
    const hero = scene.actors.get(this.hero);
    if (hero && id.includes("tree")) {
      const [tree, behind] = [flatten(place), flatten(hero.place)];
      if (Math.abs(tree.x - behind.x) < 1.6 && tree.y > behind.y && tree.y - behind.y < 2.8)
        pen.globalAlpha = 0.45;
    }
    this.#drawProp({ id, seed: Math.floor(noise(entity.x, entity.z) * 3), ...place });
    pen.globalAlpha = 1;
  }

  /** @param {Prop} prop */
  #drawProp(prop) {
    drawProp(this.pen, this.camera, prop, this.#detail);
    const flame = match(FLAMES, prop.id);
    if (flame) drawFlame(this.pen, this.camera, prop, flame, this.scene.now);
  }
}

/** A wall counts from its middle, and a post stands in front of the fence that it is part of. @param {Prop} prop */
function depthOf({ id, x, z, north }) {
  if (id === "wall" || id === "fence") return flatten(north ? { x, z: z + 0.5 } : { x: x + 0.5, z }).y;
  return flatten({ x, z }).y + (id === "torch" || id === "banner" ? 0.4 : 0);
}
