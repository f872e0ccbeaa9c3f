// The mouse, touch and keys on the world.

import { clamp, TURN } from "../art/maths.js";
import { button, byId, controlsOf, el, fill } from "../ui/dom.js";
import { ARROWS } from "../ui/keys.js";
import { actionsOn, actorsAround, distance, examine, isFoe, nameOf } from "./actions.js";

const PICK_TILES = 1.75;
const KEY_STEP_TILES = 2;
const LONG_PRESS_MS = 500;
/**
 * By the key's place on the keyboard, so that the four lie together in every layout.
 * @type {Record<string, number[]>}
 */
const STEPS = {
  KeyW: ARROWS.ArrowUp,
  KeyA: ARROWS.ArrowLeft,
  KeyS: ARROWS.ArrowDown,
  KeyD: ARROWS.ArrowRight,
};

/** @typedef {Pick<MouseEvent, "offsetX" | "offsetY" | "clientX" | "clientY">} Spot */

export class Controls {
  /** @type {Self | undefined} */
  self;
  /** The steps of the walking keys that are down. @type {Map<string, number[]>} */
  #held = new Map();
  #longPress = 0;

  /** @param {Game} game @param {import("./targets.js").Targets} targets */
  constructor(game, targets) {
    this.game = game;
    this.targets = targets;
    const { canvas } = game.stage;
    canvas.addEventListener("click", (event) => this.self && this.#click(this.self, event));
    canvas.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      if (this.self) this.#openMenu(this.self, event);
    });
    canvas.addEventListener("mousemove", (event) => this.self && this.#hover(this.self, event));
    canvas.addEventListener("mouseleave", () => {
      game.stage.hovered = 0;
      fill(byId("hint"));
    });
    canvas.addEventListener(
      "keydown",
      (event) => this.self && this.#press(this.self, event) && event.preventDefault(),
    );
    canvas.addEventListener("keyup", ({ code }) => this.#held.delete(code));
    canvas.addEventListener("blur", () => this.#held.clear());
    canvas.addEventListener("pointerdown", (event) => this.#awaitLongPress(event));
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, () => clearTimeout(this.#longPress));
    canvas.addEventListener(
      "touchend",
      (event) => byId("menu").hasChildNodes() && event.cancelable && event.preventDefault(),
    );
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

  /**
   * Walks the way of the keys that are held: on the screen, to the nearest quarter turn.
   * @param {Self} self
   */
  steer(self) {
    const [right, up] = [0, 1].map((axis) =>
      Math.sign([...this.#held.values()].reduce((sum, step) => sum + step[axis], 0)),
    );
    if (!right && !up) return;
    const yaw = (Math.round(this.game.stage.camera.yaw / (TURN / 4)) * TURN) / 4;
    const [cosine, sine] = [Math.cos(yaw), Math.sin(yaw)].map((share) => Math.round(share) * KEY_STEP_TILES);
    this.walk({ x: self.x + right * cosine - up * sine, z: self.z + right * sine + up * cosine });
  }

  /** Not every touch browser sends `contextmenu` for a long press. @param {PointerEvent} event */
  #awaitLongPress(event) {
    clearTimeout(this.#longPress);
    if (event.pointerType !== "touch" || !event.isPrimary) return;
    const { camera } = this.game.stage;
    const [{ offsetX, offsetY, clientX, clientY }, steered] = [event, camera.turns];
    this.#longPress = setTimeout(() => {
      if (this.self && camera.turns === steered)
        this.#openMenu(this.self, { offsetX, offsetY, clientX, clientY });
    }, LONG_PRESS_MS);
  }

  /**
   * Those drawn under the pointer, and then the foes that stand near it.
   * @param {Self} self
   * @param {Spot} event
   */
  #pick(self, { offsetX: x, offsetY: y }) {
    const { camera } = this.game.stage;
    const place = camera.placeAt({ x, y });
    const around = actorsAround(this.game, place).filter(
      ({ entity }) => entity.id !== self.id && !entity.dead,
    );
    const under = around.filter(({ entity, place: own, height }) => {
      const foot = camera.project(own);
      const reach = (entity.width || 1) * foot.scale * 0.45;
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
    this.game.stage.hovered = entity?.id ?? 0;
    this.game.stage.canvas.style.cursor = entity ? "pointer" : "";
    fill(
      byId("hint"),
      entity && [`${actionsOn(this.game, self, entity)[0].name} `, el("b", {}, nameOf(this.game, entity))],
    );
  }

  /** @param {Self} self @param {Spot} event */
  #openMenu(self, event) {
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
  #press(self, { key, code, repeat, shiftKey, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return false;
    if (key === "Tab") return this.targets.cycle(self, Number(shiftKey));
    const step = STEPS[code] ?? ARROWS[key];
    if (step) {
      this.#held.set(code, step);
      // Each update walks on, so a key that repeats would only use up the rate limit.
      if (!repeat) this.steer(self);
    } else if (key === " ") this.targets.attack();
    else if (key === "Enter") byId("say").focus();
    else if (key === "Escape")
      controlsOf(byId("tabs"))
        .find((tab) => tab.tabIndex === 0)
        ?.focus();
    else return false;
    return true;
  }
}
