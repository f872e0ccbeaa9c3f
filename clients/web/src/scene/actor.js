// An entity as it is drawn: between the tiles of two ticks, and part of the way through its motions.
import { heightOf } from "../art/figure.js";
import { lookOf } from "../art/looks.js";
import { clamp, ease, mix, TURN } from "../art/maths.js";

/** A longer move is drawn as a jump. */
const LONGEST_STEP_TILES = 6;
const NEVER = -1e9;
/** Two who fight from neighbouring tiles are each drawn this far back, or one would hide the other. */
const STAND_OFF_TILES = 0.3;

/** @param {Entity} entity @returns {Tile} */
export const centreOf = ({ x, z, width, depth }) => ({
  x: x + ((width || 1) - 1) / 2,
  z: z + ((depth || 1) - 1) / 2,
});

export class Actor {
  heading = Math.PI;
  stride = 0;
  pace = 0;
  running = false;
  /** @type {{at: number, lastsMs: number, emote: Motion["emote"]}} */
  attack = { at: NEVER, lastsMs: 1, emote: "swing" };
  /** The height of its model from content, once that is drawn; otherwise 0. */
  modelHeight = 0;
  hurtAt = NEVER;
  diedAt = NEVER;
  /** Where it is on its way between tiles; `place` adds the stand-off. */
  #onPath;
  #standOff = { x: 0, z: 0 };
  /** @type {{text: string, at: number} | undefined} */
  speech;
  /** @type {Look | undefined} Only players and NPCs have one. */
  look;

  /** @param {Entity} entity */
  constructor(entity) {
    this.entity = entity;
    this.place = this.#onPath = centreOf(entity);
    this.walk = { from: this.place, to: this.place, at: NEVER, lastsMs: 1 };
    this.shownHp = entity.hp;
  }

  get height() {
    return this.modelHeight || (this.look ? heightOf(this.look) : 1);
  }

  /** @param {Entity} entity @param {import("./scene.js").Scene} scene */
  update(entity, { now, tickMs, content }) {
    const to = centreOf(entity);
    // A little longer than a tick, so that a late update does not make a walker stutter.
    if (to.x !== this.walk.to.x || to.z !== this.walk.to.z)
      this.walk = { from: this.#onPath, to, at: now, lastsMs: tickMs * 1.08 };
    // While a tab is hidden its clock stands still, and the drawn place falls behind.
    if (Math.hypot(to.x - this.#onPath.x, to.z - this.#onPath.z) > LONGEST_STEP_TILES) this.jump();
    if (entity.dead && !this.entity.dead) this.diedAt = now + tickMs / 3;
    if (/WALK|RUN/.test(entity.emote)) this.running = entity.emote === "EMOTE_RUN";
    this.entity = entity;
    if (entity.kind === "KIND_PLAYER" || entity.kind === "KIND_NPC") this.look = lookOf(entity, content);
  }

  jump() {
    this.walk.from = this.place = this.#onPath = this.walk.to;
  }

  /**
   * @param {number} now
   * @param {number} elapsedMs
   * @param {Actor | undefined} faced
   * @param {Tile} [audience] It turns there instead.
   */
  advance(now, elapsedMs, faced, audience) {
    const { from, to, at, lastsMs } = this.walk;
    const share = clamp((now - at) / lastsMs);
    const place = { x: mix(from.x, to.x, share), z: mix(from.z, to.z, share) };
    const moved = Math.hypot(place.x - this.#onPath.x, place.z - this.#onPath.z);
    const catchUp = 1 - Math.exp(-elapsedMs / 90);
    this.#onPath = place;
    this.#keepApart(faced, catchUp / 2);
    this.stride += moved * 3.6;
    this.pace = mix(this.pace, moved > 0 ? 1 : 0, catchUp);
    this.shownHp = mix(this.shownHp, this.entity.hp, catchUp / 3);
    const attacking = now - this.attack.at < this.attack.lastsMs;
    const towards = moved > 0 && !attacking ? to : (audience ?? faced?.walk.to);
    if (!towards || this.entity.dead || (towards.x === place.x && towards.z === place.z)) return;
    const turn = Math.atan2(towards.x - place.x, towards.z - place.z) - this.heading;
    this.heading += (turn - Math.round(turn / TURN) * TURN) * catchUp;
  }

  /** @param {Actor | undefined} faced @param {number} share */
  #keepApart(faced, share) {
    const [x, z] = faced ? [this.#onPath.x - faced.#onPath.x, this.#onPath.z - faced.#onPath.z] : [0, 0];
    const back = STAND_OFF_TILES * clamp(2 - Math.hypot(x, z));
    // North and south neighbours also step aside, since the camera looks along that line.
    this.#standOff = {
      x: mix(this.#standOff.x, (x - z) * back, share),
      z: mix(this.#standOff.z, (z * back) / 3, share),
    };
    this.place = { x: this.#onPath.x + this.#standOff.x, z: this.#onPath.z + this.#standOff.z };
  }

  /** @param {number} now @param {boolean} cheering @returns {Motion} */
  motion(now, cheering) {
    const hurt = (now - this.hurtAt) / 320;
    return {
      seconds: this.entity.dead ? 0 : now / 1000 + (this.entity.id % 97),
      stride: this.stride,
      pace: this.pace,
      attack: (now - this.attack.at) / this.attack.lastsMs,
      emote: this.attack.emote,
      running: this.running,
      flinch: hurt > 0 && hurt < 1 ? Math.sin(hurt * Math.PI) : 0,
      cheering,
    };
  }

  /** @param {number} now */
  fall(now) {
    return this.entity.dead ? ease((now - this.diedAt) / 450) : 0;
  }
}
