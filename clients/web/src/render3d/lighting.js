// The sun, the sky and the haze, which change with the place, and the lamps nearest the camera.
import { clamp, mix } from "../art/maths.js";
import { REACH_TILES } from "../scene/camera.js";
import { linear, pointAt, THREE } from "./three.js";

/** @typedef {{at: Three.Vector3, colour: string, strength: number, reach: number}} Lamp */
/** @typedef {import("../scene/camera.js").Camera} Camera */

/**
 * Every pixel pays for each of these, lit or not, and a change in their number would compile the shaders
 * again.
 */
const LAMPS = 6;
const SHADOW_PIXELS = 2048;
const TO_SUN = new THREE.Vector3(-0.72, 0.78, 0.34).normalize();

/** @type {(hex: string, strength: number) => number[]} */
const light = (hex, strength) => linear(hex).map((value) => value * strength);

/** Sun, sky, ground and haze, three numbers each, and then the strength of flames. */
const MOODS = {
  day: [...light("#ffeccb", 1.3), ...light("#bcd4ff", 0.66), ...light("#a89670", 0.6), 0.5, 0.6, 0.66, 0.45],
  dusk: [...light("#ffeed8", 1.1), ...light("#a4b8ff", 0.7), ...light("#a08c78", 0.5), 0.11, 0.11, 0.2, 1],
  gloom: [...light("#ffd8b8", 1.45), ...light("#a8b0d8", 0.75), ...light("#905a48", 0.6), 0.2, 0.12, 0.13, 1],
};
/** It is dusk this near an arena, so that its torches show. */
const ARENA_TILES = 12;

/** @type {(land: import("../scene/land.js").Land, place: Tile) => number[]} */
function moodAt(land, { x, z }) {
  const near = (/** @type {Bounds} */ { minX, minZ, maxX, maxZ }) =>
    Math.max(minX - x, x - maxX, minZ - z, z - maxZ) < ARENA_TILES;
  if (land.arenas.some(near)) return MOODS.dusk;
  const area = land.areaAt({ x: Math.round(x), z: Math.round(z) });
  return /wastes|cave/.test(area?.ground ?? area?.biomeType ?? "") ? MOODS.gloom : MOODS.day;
}

export class Lighting {
  #sun = new THREE.DirectionalLight();
  #sky = new THREE.HemisphereLight();
  #fog = new THREE.Fog(0);
  #lamps = Array.from({ length: LAMPS }, () => new THREE.PointLight(0, 0, 1, 2));
  /** @type {number[] | undefined} */
  #mood;
  #moodAt = 0;

  /** @param {Three.Scene} world */
  constructor(world) {
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(SHADOW_PIXELS, SHADOW_PIXELS);
    this.#sun.shadow.bias = -0.0002;
    world.add(this.#sun, this.#sun.target, this.#sky, ...this.#lamps);
    Object.assign(world, { fog: this.#fog, background: this.#fog.color });
  }

  /**
   * @param {Camera} camera
   * @param {import("../scene/scene.js").Scene} scene
   * @param {Lamp[]} flames
   * @param {Lamp[]} flashes These come first.
   */
  update(camera, { now, content }, flames, flashes) {
    const share = 1 - Math.exp((this.#moodAt - now) / 900);
    const mood = moodAt(content.land, camera.place).map((value, i) =>
      mix(this.#mood?.[i] ?? value, value, share),
    );
    [this.#mood, this.#moodAt] = [mood, now];
    for (const [i, colour] of [
      this.#sun.color,
      this.#sky.color,
      this.#sky.groundColor,
      this.#fog.color,
    ].entries())
      colour.fromArray(mood, i * 3);
    Object.assign(this.#fog, {
      near: camera.distance + 3,
      far: camera.distance + REACH_TILES * Math.cos(camera.pitch) * 0.95 + 6,
    });
    this.#aimSun(camera);

    const middle = pointAt(camera.placeBy(0, 3));
    const away = (/** @type {Lamp} */ lamp) => lamp.at.distanceTo(middle);
    const nearest = flames.toSorted((a, b) => away(a) - away(b));
    // A flame fades as the next one comes to take its light, so that none switches off in view.
    const limit = nearest[LAMPS - 1] ? away(nearest[LAMPS - 1]) : Number.POSITIVE_INFINITY;
    const lit = [
      ...flashes.toSorted((a, b) => away(a) - away(b)).slice(0, 2),
      ...nearest.map((lamp) => ({
        ...lamp,
        strength: lamp.strength * mood[12] * clamp((limit - away(lamp)) / 2),
      })),
    ];
    for (const [i, lamp] of this.#lamps.entries()) {
      lamp.intensity = lit[i]?.strength ?? 0;
      if (!lit[i]) continue;
      lamp.position.copy(lit[i].at);
      lamp.color.fromArray(linear(lit[i].colour));
      lamp.distance = lit[i].reach;
    }
  }

  /**
   * The shadows cover what is in view, and move by whole pixels so that their edges keep still.
   * @param {Camera} camera
   */
  #aimSun(camera) {
    const wanted = (Math.max(camera.width, camera.height * 1.7) / camera.scale) * 0.95;
    const radius = Math.min(REACH_TILES, Math.ceil(wanted / 6) * 6);
    const [middle, pixel] = [pointAt(camera.placeBy(0, radius * 0.35)), (radius * 2) / SHADOW_PIXELS];
    const across = new THREE.Vector3(0, 1, 0).cross(TO_SUN).normalize();
    for (const axis of [across, TO_SUN.clone().cross(across)])
      middle.addScaledVector(axis, -(middle.dot(axis) % pixel));
    this.#sun.target.position.copy(middle);
    this.#sun.position.copy(middle).addScaledVector(TO_SUN, REACH_TILES);
    const box = { left: -radius, right: radius, top: radius, bottom: -radius, near: 0, far: REACH_TILES * 2 };
    Object.assign(this.#sun.shadow.camera, box).updateProjectionMatrix();
  }

  dispose() {
    this.#sun.shadow.map?.dispose();
  }
}
