// Turns the messages of a connection with `hello.deltas` into whole updates, by the rules in docs/updates.md.

/**
 * @typedef {{type?: string, pattern?: string, $ref?: string, items?: Shape, enum?: string[], properties?: Record<string, Shape>}} Shape
 * A schema of the gateway's OpenAPI description.
 */

/** @type {Record<string, unknown>} */
const ZEROS = { string: "", boolean: false, integer: 0, number: 0 };
const ONLY_IN_DELTAS = new Set(["cleared", "splices", "emotes"]);
const EMOTES_RADIX = 16;

/** @typedef {Record<string, any>} Sparse A message with no zero values. */
/** @typedef {(event: Sparse, held: (id: number) => Sparse, before: Sparse) => unknown} Source */

/** @type {(entity: Sparse) => Sparse} */
const positionOf = ({ x, z }) => ({ x, z });
/** @type {Source} */
const entityBefore = (_event, _held, before) => before.entityId ?? before.targetId;

/**
 * Where each field that a short event lacks comes from, in the order in which they are filled.
 * @type {Record<string, Record<string, Source>>}
 */
const SOURCES = {
  attack: {
    targetId: (event, held) => held(event.attackerId).facing,
    attackType: (event, held) => held(event.attackerId).attackType,
    emote: (event, held) => held(event.attackerId).emote,
    didHit: (event) => event.damage > 0,
  },
  projectileLaunched: {
    attackerId: (_event, _held, before) => before.attackerId,
    targetId: (event, held) => held(event.attackerId).facing,
    sourcePosition: (event, held) => positionOf(held(event.attackerId)),
    targetPosition: (event, held) => positionOf(held(event.targetId)),
    arrowId: (event, held) => (event.projectileType ? "" : held(event.attackerId).gear?.at(-1)),
    projectileType: () => "arrow",
  },
  entityDamaged: {
    entityId: entityBefore,
    sourceId: (event, held) => held(event.entityId).facing,
    remainingHealth: (event, held) => held(event.entityId).hp,
    maxHealth: (event, held) => held(event.entityId).maxHp,
    attackType: (event, held) => held(event.sourceId).attackType,
    didHit: (event) => event.damage > 0,
  },
  healthUpdated: {
    entityId: entityBefore,
    health: (event, held) => held(event.entityId).hp,
    maxHealth: (event, held) => held(event.entityId).maxHp,
  },
  movementEnded: {
    position: (event, held) => positionOf(held(event.entityId)),
    emote: (event, held) => held(event.entityId).emote,
  },
};

/** The change with its spliced lists made whole. @param {Sparse} change @param {Sparse} self */
function unspliced({ splices = [], ...change }, self) {
  for (const { part, start = 0, count = 0 } of splices) {
    const name = part.replace("SELF_PART_", "").toLowerCase();
    const old = self[name] ?? [];
    change[name] = [...old.slice(0, start), ...(change[name] ?? []), ...old.slice(start + count)];
  }
  return change;
}

export class Deltas {
  /** @type {Map<number, Entity>} */
  entities = new Map();
  /** @type {Self | undefined} */
  self;

  /** @param {Record<string, Shape>} shapes By the names of the messages. */
  constructor(shapes) {
    this.shapes = shapes;
  }

  /**
   * The update as a connection without deltas would get it. What has changed is a new object, so a caller may
   * keep the old one, and must change neither.
   * @param {Record<string, any>} message
   * @returns {Update}
   */
  expand({ entities = [], emotes = [], events = [], selfChange, ...rest }) {
    /** @type {Update & {removed: number[]}} */
    const update = this.#filled(rest, this.shapes.Update);
    // The gateway's own refusals come between ticks, and hold no state.
    if (!update.epoch) return update;
    if (update.snapshot) this.entities.clear();
    for (const id of update.removed) this.entities.delete(id);
    const emoteChanges = emotes.map((/** @type {number} */ number) => ({
      id: Math.floor(number / EMOTES_RADIX),
      emote: this.shapes.Emote.enum?.[number % EMOTES_RADIX],
    }));
    for (const sent of [...entities, ...emoteChanges]) {
      const old = sent.kind ? {} : this.entities.get(sent.id);
      const entity = this.#filled({ ...old, ...sent }, this.shapes.Entity);
      this.entities.set(entity.id, entity);
      update.entities.push(entity);
    }
    if (update.self || update.snapshot) this.self = update.self;
    else if (selfChange && this.self)
      this.self = this.#filled({ ...this.self, ...unspliced(selfChange, this.self) }, this.shapes.Self);
    if (this.self) update.self = this.self;
    update.events = this.#completed(events, update.tick);
    return update;
  }

  /** @param {Sparse[]} events @param {number} updateTick */
  #completed(events, updateTick) {
    const held = (/** @type {number} */ id) => this.entities.get(id) ?? {};
    let before = {};
    return events.map(({ tick, ...kinds }) => {
      const [kind = "", sent] = Object.entries(kinds)[0] ?? [];
      const event = { ...sent };
      if (!tick)
        for (const [name, source] of Object.entries(SOURCES[kind] ?? {}))
          event[name] ??= source(event, held, before);
      before = event;
      return this.#filled({ tick: tick ?? updateTick, [kind]: event }, this.shapes.Event);
    });
  }

  /** A copy, with the zero values and empty lists that were left out. @param {any} value @param {Shape} shape @returns {any} */
  #filled(value, shape) {
    const {
      type,
      pattern,
      items,
      properties,
      enum: names,
    } = this.shapes[shape.$ref?.split("/").pop() ?? ""] ?? shape;
    if (items) return (value ?? []).map((/** @type {unknown} */ item) => this.#filled(item, items));
    // A string with a pattern is a 64-bit number.
    if (!properties) return value ?? names?.[0] ?? (pattern ? "0" : ZEROS[type ?? ""]);
    if (!value) return undefined;
    const fields = Object.entries(properties)
      .filter(([name]) => !ONLY_IN_DELTAS.has(name))
      .map(([name, inner]) => [name, this.#filled(value[name], inner)]);
    return Object.fromEntries(fields.filter(([, each]) => each !== undefined));
  }
}
