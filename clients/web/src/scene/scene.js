// Turns updates into things to draw. It has its own clock, so a replay can run it at any speed.
import { elementColour, materialOf } from "../art/palette.js";
import { IMPACT } from "../art/poses.js";
import { CONDITIONS } from "../ui/status.js";
import { Actor } from "./actor.js";

/**
 * @typedef {object} Effect
 * @property {"splat" | "burst" | "column" | "note" | "marker"} kind
 * @property {{place: Tile, height: number}} on An actor, whose drawn position it follows, or a fixed place.
 * @property {number} at
 * @property {number} lastsMs
 * @property {string} colour
 * @property {string} [text]
 * @property {number} [slot] Keeps those that are shown together apart.
 *
 * @typedef {object} Missile
 * @property {Actor} from
 * @property {Actor} to
 * @property {number} leavesAt
 * @property {number} landsAt
 * @property {string} colour
 * @property {"arrow" | "strike" | "bolt"} kind
 */

/** @type {Record<string, Motion["emote"]>} */
const ATTACK_EMOTES = { EMOTE_COMBAT: "combat", EMOTE_RANGE: "range", EMOTE_CAST: "cast" };

export class Scene {
  now = 0;
  /** @type {Map<number, Actor>} */
  actors = new Map();
  /** @type {Effect[]} */
  effects = [];
  /** @type {Missile[]} */
  missiles = [];
  /** Who faces whom when the server does not say, as before a duel. @type {Map<number, number>} */
  rivals = new Map();
  /** A winner, and the place that it turns to. @type {{id: number, towards: Tile} | undefined} */
  salute;

  /** @param {import("../net/content.js").Content} content */
  constructor(content) {
    this.content = content;
    this.tickMs = content.bundle.rules.tickMs;
  }

  /** @param {Frame} frame */
  apply({ snapshot, removed = [], entities, events }) {
    if (snapshot) {
      this.actors.clear();
      this.effects = [];
      this.missiles = [];
    }
    // One who walks into another zone is removed and added in the same update, and must keep walking.
    const present = new Set(entities.map(({ id }) => id));
    for (const id of removed) if (!present.has(id)) this.actors.delete(id);
    for (const entity of entities) {
      const actor = this.actors.get(entity.id) ?? new Actor(entity);
      this.actors.set(entity.id, actor);
      actor.update(entity, this);
    }
    for (const event of events) {
      this.#show(event);
      this.#showEffect(event);
    }
    // A hidden tab gets updates but draws nothing, so its clock stands still.
    this.effects = this.effects.slice(-200);
    this.missiles = this.missiles.slice(-200);
  }

  /** @param {number} elapsedMs */
  advance(elapsedMs) {
    this.now += elapsedMs;
    for (const actor of this.actors.values()) {
      const { id, facing, target } = actor.entity;
      const faced = this.actors.get(facing || target || (this.rivals.get(id) ?? 0));
      actor.advance(this.now, elapsedMs, faced, id === this.salute?.id ? this.salute.towards : undefined);
    }
    this.effects = this.effects.filter(({ at, lastsMs }) => this.now < at + lastsMs);
    this.missiles = this.missiles.filter(({ landsAt }) => this.now < landsAt + this.tickMs / 2);
  }

  /** The effects that have begun, each with its age from 0 to 1. */
  runningEffects() {
    return this.effects
      .filter(({ at }) => at <= this.now)
      .map((effect) => ({ effect, age: Math.min(1, (this.now - effect.at) / effect.lastsMs) }));
  }

  /**
   * @param {Effect["kind"]} kind
   * @param {Effect["on"] | undefined} on
   * @param {string} colour
   * @param {Partial<Effect>} [more]
   */
  add(kind, on, colour, more) {
    if (!on) return;
    const taken = this.effects
      .filter((effect) => effect.kind === kind && effect.on === on)
      .map(({ slot }) => slot);
    const slot = [0, 1, 2, 3].find((each) => !taken.includes(each));
    this.effects.push({
      kind,
      on,
      colour,
      slot,
      at: this.now,
      lastsMs: kind === "burst" || kind === "marker" ? 480 : 1200,
      ...more,
    });
  }

  /** @param {GameEvent} event */
  #show({ attack, projectileLaunched, entityDamaged, chat, ate, teleported, levelUp, respawned }) {
    const attacker = attack && this.actors.get(attack.attackerId);
    if (attacker) {
      const emote = ATTACK_EMOTES[attack.emote] ?? "swing";
      attacker.attack = { at: this.now, lastsMs: this.tickMs * (emote === "cast" ? 1.5 : 1.1), emote };
    }
    if (projectileLaunched) this.#launch(projectileLaunched);
    if (entityDamaged) this.#land(entityDamaged);
    const speaker = chat && this.actors.get(chat.entityId);
    if (speaker) speaker.speech = { text: chat.text, at: this.now };
    if (ate) this.add("note", this.actors.get(ate.entityId), "#8be07a", { text: `+${ate.healed}` });
    if (levelUp) this.add("column", this.actors.get(levelUp.entityId), "#ffd76a");
    if (respawned) this.actors.get(respawned.entityId)?.jump();
    if (teleported) {
      this.actors.get(teleported.entityId)?.jump();
      if (!teleported.quiet) this.add("column", { place: teleported.position, height: 2 }, "#9a7bff");
    }
  }

  /** @param {GameEvent} event */
  #showEffect({ attack, drank, spellCast, effectApplied }) {
    /** @type {(id: number, colour: string, text: string | undefined) => void} */
    const note = (id, colour, text) => this.add("note", this.actors.get(id), colour, { text });
    if (attack?.special) {
      this.add("burst", this.actors.get(attack.attackerId), "#7dffa0");
      note(attack.attackerId, "#7dffa0", "Special");
    }
    if (drank) note(drank.entityId, "#cfeeff", this.content.item(drank.item).name);
    if (spellCast)
      note(spellCast.entityId, CONDITIONS.reflect.colour, this.content.spells.get(spellCast.spellId)?.name);
    if (effectApplied?.skill === "SKILL_CONSTITUTION" && effectApplied.change > 0)
      note(effectApplied.entityId, "#8be07a", `+${effectApplied.change}`);
  }

  /** @param {Launch} launch */
  #launch({ attackerId, targetId, projectileType, spellId, arrowId, delayMs, landsInTicks }) {
    const [from, to] = [this.actors.get(attackerId), this.actors.get(targetId)];
    if (!from || !to) return;
    const flightMs = Math.max(1, landsInTicks) * this.tickMs;
    const windUpMs = Math.min((delayMs * this.tickMs) / this.content.bundle.rules.tickMs, flightMs * 0.7);
    const arrow = projectileType === "arrow";
    this.missiles.push({
      from,
      to,
      leavesAt: this.now + windUpMs,
      landsAt: this.now + flightMs,
      colour: arrow ? (materialOf(arrowId) ?? "#a0a0a0") : elementColour(projectileType),
      kind: arrow
        ? "arrow"
        : (this.content.spells.get(spellId)?.tier ?? "strike") === "strike"
          ? "strike"
          : "bolt",
    });
  }

  /**
   * The damage ends its missile's flight, so the two always arrive together.
   * @param {NonNullable<GameEvent["entityDamaged"]>} hit
   */
  #land({ entityId, sourceId, damage, attackType, effect }) {
    const victim = this.actors.get(entityId);
    if (!victim) return;
    if (effect)
      return this.add("splat", victim, CONDITIONS[effect]?.colour ?? "#c4211c", { text: String(damage) });
    const missile = this.missiles.find(({ from, to }) => to === victim && from.entity.id === sourceId);
    const melee = attackType === "ATTACK_TYPE_MELEE";
    const at = this.now + (melee ? this.tickMs * IMPACT : 0);
    if (!melee) this.missiles = this.missiles.filter((each) => each !== missile);
    if (missile && missile.kind !== "arrow") this.add("burst", victim, missile.colour);
    else if (damage) this.add("burst", victim, "#ffb060", { at, lastsMs: 260 });
    if (damage) victim.hurtAt = at;
    this.add("splat", victim, damage ? "#c4211c" : "#2a5fc4", { at, text: String(damage) });
  }
}
