// The player's first and second target. Only the first is attacked; the second is kept ready.
import { byId, el, show } from "../ui/dom.js";
import { meter } from "../ui/gauges.js";
import { actorsAround, distance, isFoe, nameOf } from "./actions.js";
import { HINTS } from "./hints.js";

const COLOURS = ["#ff5a45", "#ffc94a"];
const CYCLE_TILES = 12;

export class Targets {
  /** Entity ids; 0 for none. */
  ids = [0, 0];
  #attacked = 0;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /** Choosing what the other slot holds exchanges the two. @param {number} slot @param {number} id */
  choose(slot, id) {
    if (this.ids[1 - slot] === id) this.ids[1 - slot] = this.ids[slot];
    this.ids[slot] = id;
    this.game.refresh();
  }

  attack() {
    const target = this.game.foe();
    if (target) this.game.send({ attack: { target } });
  }

  /**
   * Moves a slot on to the next foe nearby; the first reaches every one, and the second all but the first.
   * @param {Self} self @param {number} slot @returns {boolean} Whether there was any to move to.
   */
  cycle(self, slot) {
    const foes = actorsAround(this.game, self)
      .filter(
        ({ entity }) =>
          isFoe(this.game, self, entity) &&
          distance(entity, self) <= CYCLE_TILES &&
          (slot === 0 || entity.id !== this.ids[0]),
      )
      .map(({ entity }) => entity.id);
    // Ids keep their order while the foes move about, so the cycle reaches each in turn.
    const following = foes.toSorted((a, b) => a - b).find((id) => id > this.ids[slot]) ?? Math.min(...foes);
    const next = foes.length && (this.ids[slot] ? following : foes[0]);
    if (!next) return false;
    this.choose(slot, next);
    if (slot === 0 && self.target?.attacking) this.attack();
    return true;
  }

  /** @param {Self} self */
  update(self) {
    const { stage } = this.game;
    const attacked = self.target?.id ?? 0;
    const changed = attacked !== this.#attacked;
    this.#attacked = attacked;
    if (changed && attacked) this.choose(0, attacked);
    const entities = this.ids
      .map((id) => stage.scene.actors.get(id)?.entity)
      .map((entity) => (entity?.dead ? undefined : entity));
    this.ids = entities.map((entity) => entity?.id ?? 0);
    for (const [slot, id] of this.ids.entries()) if (!stage.rings.has(id)) stage.rings.set(id, COLOURS[slot]);
    const frames = entities.map(
      (entity) =>
        entity && { id: entity.id, name: nameOf(this.game, entity), hp: entity.hp, maxHp: entity.maxHp },
    );
    show(byId("targets"), frames, () => [
      ...frames.map(
        (frame, slot) =>
          frame &&
          el(
            "div",
            { class: "target", "data-slot": slot + 1, "data-id": frame.id, "--side": COLOURS[slot] },
            el("span", {}, el("b", {}, `T${slot + 1} `), frame.name),
            meter(frame.hp, frame.maxHp),
          ),
      ),
      !(frames[0] && (frames[1] || HINTS.touch)) && el("div", { class: "target vacant" }, HINTS.target),
    ]);
  }
}
