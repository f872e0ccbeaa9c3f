// Missiles, bursts, flames and rings in 3D.
import { clamp, noise, TURN } from "../art/maths.js";
import { Model } from "../art/model.js";
import { blend } from "../art/palette.js";
import { addWeapon } from "../art/weapons.js";
import { shapeOf } from "./shapes.js";
import { gripFrame, pointAt, THREE } from "./three.js";

/** @typedef {import("./sprites.js").Sprites} Sprites */
/** @typedef {import("../scene/scene.js").Missile} Missile */
/** @typedef {import("./lighting.js").Lamp} Lamp */

/** Just clear of the ground. */
export const FLOOR = 0.03;
const UP = new THREE.Vector3(0, 1, 0);
const GATHER_MS = 400;

/** @type {(from: Three.Vector3, x: number, y: number, z: number) => Three.Vector3} */
const beside = (from, x, y, z) => new THREE.Vector3(x, y, z).add(from);

/** @type {(sprites: Sprites, at: Three.Vector3, now: number) => Lamp} */
export function drawFlame(sprites, at, now) {
  const time = now / 1000 + noise(at.x * 2, at.z * 2) * 9;
  const flicker = 1 + Math.sin(time * 11) * 0.07 + Math.sin(time * 17.3) * 0.05;
  sprites.put("glow", beside(at, 0, 0.3, 0), 1.5 * flicker, "#ff7a1f", { strength: 0.55 });
  for (const [i, colour] of ["#f0501a", "#ffa028", "#fff0b0"].entries()) {
    const radius = 0.3 - i * 0.075;
    const middle = beside(at, Math.sin(time * 7 + i) * 0.025, radius * 1.25 * flicker, 0);
    sprites.put("flame", middle, radius, colour, { cover: 0.7, stretch: 1.55 * flicker });
  }
  for (let i = 0; i < 6; i++) {
    const age = (time * 0.6 + i / 6) % 1;
    const spark = beside(
      at,
      Math.sin(i * 5 + age * 4) * 0.22 * age,
      0.4 + age * 1.3,
      Math.cos(i * 3) * 0.2 * age,
    );
    sprites.put("glow", spark, 0.1 * (1 - age), "#ffc65a", { strength: 2 });
  }
  return { at: beside(at, 0, 0.75, 0), colour: "#ffa858", strength: 2.8 * flicker, reach: 10 };
}

export class Missiles {
  /** Where each left its weapon. @type {WeakMap<Missile, Three.Vector3>} */
  #origins = new WeakMap();

  /** @param {Sprites} sprites @param {import("./shapes.js").Batch} batch */
  constructor(sprites, batch) {
    this.sprites = sprites;
    this.batch = batch;
  }

  /**
   * @param {Missile} missile
   * @param {Three.Vector3 | undefined} muzzle Where its shooter's weapon is now.
   * @param {number} now
   * @returns {Lamp[]}
   */
  draw(missile, muzzle, now) {
    const { from, to, leavesAt, landsAt, colour, kind } = missile;
    const left = now > leavesAt ? this.#origins.get(missile) : undefined;
    const origin = left ?? muzzle ?? pointAt(from.place, from.height * 0.7);
    this.#origins.set(missile, origin);
    const target = pointAt(to.place, to.height * 0.6);
    const share = clamp((now - leavesAt) / (landsAt - leavesAt));
    const distance = origin.distanceTo(target) || 1;
    const behind = (/** @type {number} */ tiles) =>
      origin.clone().lerp(target, clamp(share - tiles / distance));
    if (kind !== "arrow") return [this.#drawSpell(missile, behind, now)];
    if (now < leavesAt) return [];
    const model = new Model();
    addWeapon(model, { style: "arrow", colour }, [0, 0, 0], [0, 1, 0]);
    const frame = gripFrame(behind(0), target.clone().sub(origin), UP);
    // Twice, crosswise, since its head and feathers are flat.
    const shape = shapeOf(model);
    this.batch.put(shape, frame);
    this.batch.put(shape, frame.multiply(new THREE.Matrix4().makeRotationY(TURN / 4)));
    for (let i = 4; i < 14 && share > 0; i++)
      this.sprites.put("glow", behind(i * 0.09), 0.11, "#fff3d6", { strength: 0.5 - i * 0.035 });
    return [];
  }

  /**
   * @param {Missile} missile
   * @param {(tiles: number) => Three.Vector3} behind
   * @param {number} now
   * @returns {Lamp}
   */
  #drawSpell({ kind, colour, leavesAt }, behind, now) {
    const { sprites } = this;
    const [head, gathered] = [behind(0), clamp(1 - (leavesAt - now) / GATHER_MS)];
    const size = gathered * (kind === "bolt" ? 0.35 * (1 + Math.sin(now / 32) * 0.1) : 0.25);
    for (let i = 10; i > 0 && now > leavesAt; i--) {
      sprites.put("glow", behind(i * 0.14), size * (1.7 - i * 0.12), colour, {
        strength: 1 - i * 0.08,
        cover: 0.6,
      });
      const [x, y, z] = [1, 2, 3].map(
        (axis) => (noise(i, Math.floor(now / 70), axis) - 0.5) * (0.15 + i * 0.04),
      );
      sprites.put("glow", beside(behind(i * 0.18), x, y, z), 0.07, blend(colour, "#ffffff", 0.6), {
        strength: 2 - i * 0.15,
      });
    }
    sprites.put("glow", head, size * 3.2, colour, { strength: 0.8, cover: 0.25 });
    sprites.put("glow", head, size * 1.3, colour, { strength: 2.2, cover: 0.45 });
    sprites.put("glow", head, size * 0.8, "#ffffff", { strength: 2 });
    for (const angle of kind === "bolt" ? [now / 90, now / 90 + Math.PI] : []) {
      const [out, up] = [Math.cos(angle) * size * 1.2, Math.sin(angle) * size * 1.2];
      sprites.put("glow", beside(head, out, up, up * 0.6), size * 0.45, "#ffffff", { strength: 2 });
    }
    return { at: head, colour, strength: 2.2 * gathered, reach: 4.5 };
  }
}

/**
 * `age` runs from 0 to 1.
 * @type {Record<string, (sprites: Sprites, effect: import("../scene/scene.js").Effect, age: number) => Lamp[]>}
 */
export const EFFECTS = {
  burst(sprites, { on, colour, at }, age) {
    const middle = pointAt(on.place, on.height * 0.6);
    sprites.put("glow", middle, 0.6 + age, colour, { strength: 0.7 * (1 - age), cover: 0.2 });
    for (let i = 0; i < 6; i++) {
      const [angle, reach] = [i + noise(i, at) * 2, age * (0.7 + noise(at, i))];
      const spark = beside(
        middle,
        Math.cos(angle) * reach,
        age * (1.2 - age * 0.9) * (0.5 + noise(i, at, 1)),
        Math.sin(angle) * reach,
      );
      sprites.put("glow", spark, 0.26 * (1 - age), colour, { strength: 1.6, cover: 0.4 });
      sprites.put("glow", spark, 0.1 * (1 - age), "#ffffff", { strength: 2 });
    }
    return [{ at: beside(middle, 0, 0.4, 0), colour, strength: 1.1 * (1 - age), reach: 4.5 }];
  },
  column(sprites, { on, colour }, age) {
    const [foot, strength] = [pointAt(on.place, FLOOR), 1 - age];
    sprites.put("glow", beside(foot, 0, 1, 0), 0.9, colour, { strength, stretch: 2.4 });
    sprites.put("ring", foot, 0.4 + age, colour, { strength });
    for (let i = 0; i < 12; i++) {
      const mote = beside(
        foot,
        Math.cos(i + age * 6) * 0.55,
        age * 2 + i * 0.08,
        Math.sin(i + age * 6) * 0.55,
      );
      sprites.put("glow", mote, 0.16, colour, { strength: strength * 2 });
    }
    return [{ at: beside(foot, 0, 1.2, 0), colour, strength: 2 * strength, reach: 5 }];
  },
  marker(sprites, { on, colour }, age) {
    sprites.put("ring", pointAt(on.place, FLOOR), 0.55 * (1 - age), colour, { cover: 1 });
    return [];
  },
};
