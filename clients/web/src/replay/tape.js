// Plays a replay's frames into a scene, from any point and at any speed.
import { clamp } from "../art/maths.js";

/** A jump starts this many frames early, so that missiles in flight and speech are there when it lands. */
const RUN_UP_FRAMES = 8;
const STEP_MS = 100;

export class Tape {
  /** In ticks; frame N is shown from N on. */
  position = 0;

  /** @param {Replay} replay @param {import("../scene/scene.js").Scene} scene */
  constructor(replay, scene) {
    this.replay = replay;
    this.scene = scene;
    this.last = replay.frames.length - 1;
    /** @type {Map<number, Entity>} */
    const latest = new Map();
    /** Both fighters, at the end of each frame. */
    this.states = replay.frames.map(({ entities }) => {
      for (const entity of entities) latest.set(entity.id, entity);
      return replay.duel.fighters.flatMap(({ id }) => latest.get(id) ?? []);
    });
    this.seek(0);
  }

  get frame() {
    return Math.min(Math.floor(this.position), this.last);
  }

  /** The duel as a spectator would have seen it now. @returns {Duel} */
  get duel() {
    const { duel } = this.replay;
    const fighters = duel.fighters.map((fighter, side) => ({
      ...fighter,
      hp: this.states[this.frame][side].hp,
    }));
    const outcome =
      this.frame === this.last
        ? { phase: "DUEL_PHASE_RESULT" }
        : { phase: "DUEL_PHASE_FIGHTING", winner: "", reason: "" };
    return { ...duel, ...outcome, fighters, fightTicks: this.frame };
  }

  /** @param {number} frame */
  seek(frame) {
    const wanted = clamp(frame, 0, this.last);
    this.position = Math.max(0, wanted - RUN_UP_FRAMES);
    this.scene.apply({ snapshot: true, entities: this.states[this.position], events: [] });
    // Half-way through the tick, its blows have landed.
    this.play((wanted + 0.5 - this.position) * this.scene.tickMs);
  }

  /** @param {number} elapsedMs */
  play(elapsedMs) {
    for (let leftMs = elapsedMs; leftMs > 0; leftMs -= STEP_MS) {
      const [stepMs, before] = [Math.min(leftMs, STEP_MS), this.frame];
      this.position += stepMs / this.scene.tickMs;
      for (let frame = before + 1; frame <= this.frame; frame++) this.scene.apply(this.replay.frames[frame]);
      this.scene.advance(stepMs);
    }
  }
}
