// The fighters' faces, gear and health, above a duel.
import { lookOf } from "../art/looks.js";
import { el, fill, show } from "../ui/dom.js";
import { itemIcon, portrait } from "../ui/icons.js";
import { badgesOf, energyOf, statusOf } from "../ui/status.js";
import { clockOf, phaseOf, titleOf } from "../ui/words.js";
import { SIDE_COLOURS } from "./director.js";

/** @param {number} side */
function newCard(side) {
  const parts = {
    face: el("div", { class: "face" }),
    name: el("div", { class: "name" }),
    health: el("div", { class: "health", role: "meter", "aria-valuemin": 0 }),
    gear: el("div", { class: "gear" }),
    status: el("div", { class: "status" }),
  };
  return {
    ...parts,
    card: el("div", { class: `fighter side-${side}`, "--side": SIDE_COLOURS[side] }, Object.values(parts)),
  };
}

export class Scoreboard {
  #cards = [newCard(0), newCard(1)];
  #middle = el("div", { class: "versus" });

  /** @param {HTMLElement} element @param {import("../scene/scene.js").Scene} scene */
  constructor(element, scene) {
    this.element = element;
    this.scene = scene;
    fill(element, this.#cards[0].card, this.#middle, this.#cards[1].card);
  }

  /** @param {Duel | undefined} duel */
  update(duel) {
    this.element.hidden = !duel;
    if (!duel) return;
    const { content, actors, tickMs } = this.scene;
    for (const [side, { id, name, hp, maxHp, role, model, house }] of duel.fighters.entries()) {
      const card = this.#cards[side];
      const entity = actors.get(id)?.entity;
      const gear = entity?.gear ?? [];
      show(card.status, [statusOf(entity), gear], () => [
        energyOf(entity, content, duel.kitSet),
        ...badgesOf(entity, content),
      ]);
      show(card.face, [name, gear], () =>
        portrait(lookOf({ kind: "KIND_PLAYER", contentId: "", name, gear }, content), side ? -1 : 1),
      );
      show(card.name, [name, role, model], () => [
        el("strong", {}, name),
        el(
          "small",
          {},
          [titleOf(role), model && (house ? model : `claims ${model}`)].filter(Boolean).join(" · "),
        ),
      ]);
      show(card.gear, gear, () =>
        gear
          .map((each) => content.item(each))
          .map((item) => el("span", { title: item.name }, itemIcon(item, content))),
      );
      show(card.health, [hp, maxHp], () => el("span", {}, `${hp} / ${maxHp}`));
      Object.assign(card.health, { ariaLabel: `${name}'s health`, ariaValueNow: hp, ariaValueMax: maxHp });
      card.health.style.setProperty("--share", String(hp / (maxHp || 1)));
    }
    const time = ["fighting", "result"].includes(phaseOf(duel)) ? clockOf(duel.fightTicks * tickMs) : "VS";
    show(this.#middle, [time, duel.id], () => [el("strong", {}, time), el("small", {}, `Duel ${duel.id}`)]);
  }
}
