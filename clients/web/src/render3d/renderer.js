// Draws a stage's scene with three.js, on a canvas under the stage's own.
import { modelOfItem } from "../art/items.js";
import { noise } from "../art/maths.js";
import { Cache, FrameCache } from "../scene/cache.js";
import { REACH_TILES } from "../scene/camera.js";
import { keyOf, placeOfItem, propOf } from "../scene/props.js";
import { Backlog } from "./backlog.js";
import { drawFlame, EFFECTS, FLOOR, Missiles } from "./effects.js";
import { Figures } from "./figures.js";
import { Lighting } from "./lighting.js";
import { shapeMaterial } from "./materials.js";
import { Batch, shapeOf } from "./shapes.js";
import { Sprites } from "./sprites.js";
import { putProp, Terrain } from "./terrain.js";
import { newRenderer, placing, pointAt, THREE } from "./three.js";
import { Troupe } from "./troupe.js";

/** @typedef {import("../scene/actor.js").Actor} Actor */

/** A model outlives its last use by this long, so that a swap of weapons does not load it again. */
const KEEP_MODEL_MS = 20_000;
const ITEM_TILES = 0.6;

/**
 * Stands a model on the ground, about its middle.
 * @type {(place: Three.Matrix4, box: Three.Box3) => Three.Matrix4}
 */
function standing(place, { min, max }) {
  return place.multiply(new THREE.Matrix4().setPosition(-(min.x + max.x) / 2, -min.y, -(min.z + max.z) / 2));
}

export class Renderer {
  world = new THREE.Scene();
  #eye = new THREE.PerspectiveCamera();
  /** What scenery must not hide: a place in the view, and a radius. */
  #focus = { value: new THREE.Vector4() };
  #materials = { figures: shapeMaterial(), scenery: shapeMaterial(this.#focus) };
  /** What moves, and the objects of the world, which seldom change. */
  moving = new Batch(this.#materials.figures);
  #objects = {
    batch: new Batch(this.#materials.scenery),
    key: "",
    flames: /** @type {Three.Vector3[]} */ ([]),
  };
  #sprites = new Sprites();
  #lighting = new Lighting(this.world);
  #missiles = new Missiles(this.#sprites, this.moving);
  /** @type {Cache<{shape: import("./shapes.js").Shape, box: Three.Box3}>} */
  #items = new Cache(200);
  /** @type {FrameCache<Troupe>} */
  troupes = new FrameCache(KEEP_MODEL_MS);
  terrain = new Terrain(this.world, this.#materials.scenery);
  figures = new Figures(this.moving, (url) => this.#troupeOf(url));

  /** @param {import("../scene/webgl.js").Surface} surface @param {import("../scene/stage.js").Stage} stage */
  constructor(surface, stage) {
    this.canvas = surface.canvas;
    this.backlog = new Backlog(surface.context);
    this.stage = stage;
    this.three = newRenderer(surface);
    Object.assign(this.three.shadowMap, { enabled: true, type: THREE.PCFShadowMap });
    this.moving.mesh.receiveShadow = false;
    this.world.add(this.moving.mesh, this.#objects.batch.mesh, this.#sprites.mesh);
  }

  /** @param {string} url */
  #troupeOf(url) {
    return this.troupes.get(url, () => new Troupe(url, this.world));
  }

  /** @param {Actor[]} actors Those in view. */
  draw(actors) {
    const { camera, scene, rings } = this.stage;
    const [sprites, { now }] = [this.#sprites, scene];
    this.#look();
    sprites.clear();
    this.moving.clear();
    this.figures.draw(
      actors.filter(({ look }) => look),
      this.stage,
    );
    for (const actor of actors) {
      const { entity, place } = actor;
      const ring = rings.get(entity.id);
      if (ring)
        sprites.put("ring", pointAt(place, FLOOR), (entity.width || 1) * 0.56, ring, {
          cover: 1,
          strength: 0.9,
        });
      if (entity.prayers.length && !entity.dead)
        sprites.put("pool", pointAt(place, FLOOR), 1.1, "#4fb4ff", { strength: 0.7, cover: 0.6 });
      if (entity.kind === "KIND_ITEM") this.#drawItem(actor);
    }
    const flames = [...this.terrain.update(camera, scene), ...this.#drawObjects(actors)].map((at) =>
      drawFlame(sprites, at, now),
    );
    const flashes = [
      ...scene.missiles.flatMap((missile) =>
        this.#missiles.draw(missile, this.figures.muzzleOf(missile.from), now),
      ),
      ...scene
        .runningEffects()
        .flatMap(({ effect, age }) => EFFECTS[effect.kind]?.(sprites, effect, age) ?? []),
    ];
    for (const { at, size, colour } of [...this.moving.glows, ...this.#objects.batch.glows])
      sprites.put("glow", at, size * 1.2, colour);
    this.#lighting.update(camera, scene, flames, flashes);
    for (const each of [sprites, this.moving, ...this.troupes.values()]) each.upload();
    this.three.render(this.world, this.#eye);
    this.troupes.endFrame(now);
    this.backlog.add();
  }

  /** Puts the eye where it sees just what the stage's camera projects. */
  #look() {
    const { camera, density } = this.stage;
    const { width, height, anchor, distance, pitch, scale } = camera;
    const wanted = this.backlog.struggling ? Math.min(density, 1) : density;
    const [across, down] = [width, height].map((size) => Math.round(size * wanted));
    if (this.canvas.width !== across || this.canvas.height !== down) this.three.setSize(across, down, false);
    const eye = this.#eye;
    eye.position.copy(pointAt(camera.placeBy(0, -distance * Math.cos(pitch)), distance * Math.sin(pitch)));
    eye.lookAt(pointAt(camera.place));
    const fov = (Math.atan(height / 2 / scale / distance) * 360) / Math.PI;
    Object.assign(eye, {
      fov,
      aspect: width / height,
      near: distance / 8,
      far: distance + REACH_TILES * 1.5,
    });
    eye.setViewOffset(width, height, width * (0.5 - anchor.x), height * (0.5 - anchor.y), width, height);
    this.#focus.value.set(
      0,
      Math.cos(pitch),
      Math.sin(pitch) - distance,
      this.stage.scene.rivals.size ? 4 : 2.4,
    );
  }

  /** It hovers and turns, to be seen from any side. @param {Actor} actor */
  #drawItem(actor) {
    const { content, now } = this.stage.scene;
    const [item, place] = [content.item(actor.entity.contentId), placeOfItem(actor)];
    const url = content.assetUrl(item.modelPath);
    const troupe = url ? this.#troupeOf(url) : undefined;
    const builtIn = this.#items.get(`${content.version} ${item.id}`, () => {
      const shape = shapeOf(modelOfItem(item));
      return { shape, box: new THREE.Box3().setFromArray(shape.positions) };
    });
    const { box } = troupe?.drawable ?? builtIn;
    const [phase, size] = [now / 1100 + noise(actor.entity.id) * 9, box.getSize(new THREE.Vector3())];
    const matrix = standing(
      placing(place, phase, ITEM_TILES / Math.max(size.x, size.y, size.z), 0.1 + Math.sin(phase * 2) * 0.03),
      box,
    );
    if (troupe?.drawable) troupe.put(matrix, troupe.drawable.restPose);
    else this.moving.put(builtIn.shape, matrix);
    this.#sprites.put("pool", pointAt(place, FLOOR), 0.7, "#ffd76a", { strength: 0.5 });
  }

  /** Returns where they burn. @param {Actor[]} actors */
  #drawObjects(actors) {
    const props = actors
      .filter(({ look, entity }) => !look && entity.kind !== "KIND_ITEM")
      .map((actor) => propOf(actor, this.stage.scene.content));
    const builtIn = props.filter((prop) => {
      const troupe = prop.model ? this.#troupeOf(prop.model) : undefined;
      const asset = troupe?.drawable;
      if (asset) troupe.put(standing(placing(prop, 0, prop.modelScale), asset.box), asset.restPose);
      return !asset;
    });
    const [objects, key] = [
      this.#objects,
      builtIn.map((prop) => `${keyOf(prop)} ${prop.x} ${prop.z}`).join(),
    ];
    if (key === objects.key) return objects.flames;
    objects.batch.clear();
    Object.assign(objects, { key, flames: builtIn.flatMap((prop) => putProp(objects.batch, prop)) });
    objects.batch.upload();
    return objects.flames;
  }

  dispose() {
    this.troupes.clear();
    const { terrain, moving, three } = this;
    for (const each of [terrain, moving, this.#objects.batch, this.#sprites, this.#lighting, three])
      each.dispose();
    for (const material of [...Object.values(this.#materials), this.#sprites.mesh.material])
      material.dispose();
    for (const actor of this.stage.scene.actors.values()) actor.modelHeight = 0;
    this.canvas.remove();
  }
}
