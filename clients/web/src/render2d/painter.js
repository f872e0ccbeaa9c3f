// Paints the world on the stage's own 2D canvas, for browsers without WebGL. It draws only built-in looks.
import { figureOf } from "../art/figure.js";
import { clamp, match } from "../art/maths.js";
import { paintGlow, paintModel, paintShadow } from "../art/paint.js";
import { FLAMES } from "../art/scenery.js";
import { PITCH, YAW } from "../scene/camera.js";
import { drawEffects } from "../scene/labels.js";
import { placeOfItem, propOf, propsWithin } from "../scene/props.js";
import { pictureOfItem } from "../ui/icons.js";
import { drawFlame, drawMissile, drawRing, PAINTERS } from "./effects.js";
import { Ground } from "./ground.js";
import { flatten } from "./plane.js";
import { drawProp } from "./props.js";

/** @typedef {import("../scene/actor.js").Actor} Actor */

/** With more figures than this in view, they cast no shadows. */
const MOST_SHADOWS = 24;

export class Painter {
  /** A frame is finished when `draw` returns. */
  backlog = { late: false };
  #detail = 64;

  /** @param {import("../scene/stage.js").Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.ground = new Ground(stage.scene.content.land);
  }

  /** @param {Actor[]} actors Those in view. */
  draw(actors) {
    const { pen, camera, scene, rings, density } = this.stage;
    this.#detail = clamp(2 ** Math.ceil(Math.log2(camera.scale * density * 0.85)), 32, 256);
    const land = scene.content.land;
    if (this.ground.land !== land) this.ground = new Ground(land);
    this.ground.draw(pen, camera, this.#detail);
    const figures = actors.filter((actor) => actor.look);
    for (const { entity, place } of actors) {
      const colour = rings.get(entity.id);
      if (colour) drawRing(pen, camera, place, (entity.width || 1) * 0.52, colour);
    }
    const props = propsWithin(land, camera.tilesInView(3)).filter((prop) => camera.shows(prop));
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
    drawEffects(pen, camera, scene, PAINTERS);
  }

  /**
   * Draws the shadow now, under everything, and returns what draws the figure.
   * @param {Actor} actor
   * @param {Look} look
   * @param {boolean} shadowed
   */
  #prepareFigure(actor, look, shadowed) {
    const { pen, camera, scene } = this.stage;
    const motion = actor.motion(scene.now, actor.entity.id === this.stage.winner);
    const model = figureOf(look, motion, actor.fall(scene.now));
    const placing = {
      ...camera.project(actor.place),
      turn: actor.heading + YAW,
      pitch: PITCH,
    };
    if (actor.entity.prayers.length) paintGlow(pen, placing, camera.scale, "#6fc4ff", 0.45, 0.6);
    if (shadowed) paintShadow(pen, model, placing);
    return () => paintModel(pen, model, placing);
  }

  /** @param {Actor} actor */
  #drawThing(actor) {
    const { entity, place } = actor;
    const { pen, camera, scene } = this.stage;
    if (entity.kind === "KIND_ITEM") {
      const { x, y } = camera.project(placeOfItem(actor));
      const size = camera.scale * 0.62;
      paintGlow(pen, { x, y }, size, "#ffd76a", 0.3, 0.6);
      pen.drawImage(
        pictureOfItem(scene.content.item(entity.contentId), scene.content).image,
        x - size / 2,
        y - size * 0.65,
        size,
        size,
      );
      return;
    }
    const prop = propOf(actor, scene.content);
    const hero = scene.actors.get(this.stage.hero);
    if (hero && /tree|oak|willow|pine/.test(prop.id)) {
      const [tree, behind] = [flatten(place), flatten(hero.place)];
      if (Math.abs(tree.x - behind.x) < 1.6 && tree.y > behind.y && tree.y - behind.y < 2.8)
        pen.globalAlpha = 0.45;
    }
    this.#drawProp(prop);
    pen.globalAlpha = 1;
  }

  /** @param {Prop} prop */
  #drawProp(prop) {
    const { pen, camera, scene } = this.stage;
    drawProp(pen, camera, prop, this.#detail);
    const flame = match(FLAMES, prop.id);
    if (flame) drawFlame(pen, camera, prop, flame * (prop.size ?? 1), scene.now);
  }
}

/**
 * A wall counts from its middle, and a post stands in front of the fence that it is part of.
 * @param {Prop} prop
 */
function depthOf({ id, x, z, north }) {
  if (id === "wall" || id === "fence") return flatten(north ? { x, z: z + 0.5 } : { x: x + 0.5, z }).y;
  return flatten({ x, z }).y + (id === "torch" || id === "banner" ? 0.4 : 0);
}
