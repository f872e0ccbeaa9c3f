// The mouse, touch and keys on the world.

import { clamp } from "../art/maths.js";
import { button, byId, controlsOf, el, fill } from "../ui/dom.js";
import { ARROWS } from "../ui/keys.js";
import { actionsOn, actorsAround, distance, examine, isFoe, nameOf } from "./actions.js";

const PICK_TILES = 1.75;
const KEY_STEP_TILES = 2;

export class Controls {
  zoom = 1;
  /** @type {Self | undefined} */
  self;

  /** @param {Game} game @param {import("./targets.js").Targets} targets */
  constructor(game, targets) {
    this.game = game;
    this.targets = targets;
    const { canvas } = game.stage;
    canvas.addEventListener("click", (event) => this.self && this.#click(this.self, event));
    canvas.addEventListener("contextmenu", (event) => this.self && this.#openMenu(this.self, event));
    canvas.addEventListener("mousemove", (event) => this.self && this.#hover(this.self, event));
    canvas.addEventListener("mouseleave", () => fill(byId("hint")));
    canvas.addEventListener(
      "keydown",
      (event) => this.self && this.#press(this.self, event) && event.preventDefault(),
    );
    canvas.addEventListener("wheel", (event) => this.#zoomBy(-event.deltaY / 800), { passive: true });
    for (const type of ["pointerdown", "focusin"])
      addEventListener(type, ({ target }) => {
        if (!(target instanceof Node && byId("menu").contains(target))) fill(byId("menu"));
      });
    byId("menu").addEventListener("keydown", (event) => event.key === "Escape" && canvas.focus());
  }

  /** @param {Tile} place */
  walk(place) {
    const tile = { x: Math.round(place.x), z: Math.round(place.z) };
    this.game.send({ move: tile });
    this.game.stage.scene.add("marker", { place: tile, height: 0 }, "#ffe06a");
  }

  /** @param {number} step */
  #zoomBy(step) {
    this.zoom = clamp(this.zoom * Math.exp(step), 0.7, 1.8);
  }

  /** Those drawn under the pointer, and then the foes that stand near it. @param {Self} self @param {MouseEvent} event */
  #pick(self, { offsetX: x, offsetY: y }) {
    const { camera } = this.game.stage;
    const place = camera.placeAt({ x, y });
    const around = actorsAround(this.game, place).filter(
      ({ entity }) => entity.id !== self.id && !entity.dead,
    );
    const under = around.filter(({ entity, place: own, height }) => {
      const [foot, reach] = [camera.project(own), (entity.width || 1) * camera.scale * 0.45];
      const top = camera.project(own, entity.kind === "KIND_ITEM" ? 0.5 : height).y;
      return Math.abs(x - foot.x) < reach && y > top && y < foot.y + reach * 0.7;
    });
    const near = around.filter(
      (actor) => isFoe(this.game, self, actor.entity) && distance(actor.place, place) <= PICK_TILES,
    );
    return { place, entities: [...new Set([...under, ...near])].map(({ entity }) => entity) };
  }

  /** @param {Self} self @param {MouseEvent} event */
  #firstUsable(self, event) {
    return this.#pick(self, event).entities.find((entity) => actionsOn(this.game, self, entity).length);
  }

  /** @param {Self} self @param {MouseEvent} event */
  #click(self, event) {
    const { place, entities } = this.#pick(self, event);
    const entity = event.shiftKey
      ? entities.find((each) => isFoe(this.game, self, each))
      : this.#firstUsable(self, event);
    if (event.shiftKey) {
      if (entity) this.targets.choose(1, entity.id);
    } else if (!entity || event.altKey) {
      this.walk(place);
    } else if (entity.kind === "KIND_PLAYER" && !isFoe(this.game, self, entity)) {
      this.#openMenu(self, event);
    } else {
      if (isFoe(this.game, self, entity)) this.targets.choose(0, entity.id);
      actionsOn(this.game, self, entity)[0].run();
      this.game.stage.scene.add("marker", this.game.stage.scene.actors.get(entity.id), "#ff5a45");
    }
  }

  /** @param {Self} self @param {MouseEvent} event */
  #hover(self, event) {
    const entity = this.#firstUsable(self, event);
    this.game.stage.canvas.style.cursor = entity ? "pointer" : "";
    fill(
      byId("hint"),
      entity && [`${actionsOn(this.game, self, entity)[0].name} `, el("b", {}, nameOf(this.game, entity))],
    );
  }

  /** @param {Self} self @param {MouseEvent} event */
  #openMenu(self, event) {
    event.preventDefault();
    const { game } = this;
    const { place, entities } = this.#pick(self, event);
    /** @type {(action: Action, subject?: string) => HTMLElement} */
    const entry = ({ name, run }, subject) =>
      button([`${name} `, el("b", {}, subject)], () => {
        game.stage.canvas.focus();
        run();
      });
    const entries = entities
      .slice(0, 4)
      .flatMap((entity) =>
        [
          ...actionsOn(game, self, entity),
          { name: "Examine", run: () => game.tell(examine(game, entity)) },
        ].map((action) => entry(action, nameOf(game, entity))),
      );
    const menu = byId("menu");
    fill(menu, entries, entry({ name: "Walk here", run: () => this.walk(place) }));
    menu.style.left = `${clamp(event.clientX, 0, innerWidth - menu.offsetWidth)}px`;
    menu.style.top = `${clamp(event.clientY, 0, innerHeight - menu.offsetHeight)}px`;
    controlsOf(menu)[0].focus();
  }

  /** Whether the key was used. @param {Self} self @param {KeyboardEvent} event */
  #press(self, { key, shiftKey, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return false;
    if (key === "Tab") return this.targets.cycle(self, Number(shiftKey));
    if (ARROWS[key])
      this.walk({ x: self.x + ARROWS[key][0] * KEY_STEP_TILES, z: self.z + ARROWS[key][1] * KEY_STEP_TILES });
    else if (key === " ") this.targets.attack();
    else if (key === "Enter") byId("say").focus();
    else if (key === "+" || key === "-") this.#zoomBy(key === "+" ? 0.15 : -0.15);
    else if (key === "Escape")
      controlsOf(byId("tabs"))
        .find((tab) => tab.tabIndex === 0)
        ?.focus();
    else return false;
    return true;
  }
}
