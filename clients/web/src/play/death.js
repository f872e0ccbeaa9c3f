// The player's deaths: the screen, the mark on the minimap, and which grave is open.
import { button, byId, el, fill } from "../ui/dom.js";
import { distance } from "./actions.js";

/** The grave's window closes when the player has walked this far from it. */
const GRAVE_TILES = 4;

export class Deaths {
  /** Where the player last died, until that grave is emptied. @type {Tile | undefined} */
  place;
  #dead = false;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /** @param {Self} self @param {GameEvent[]} events */
  update(self, events) {
    const { game } = this;
    if (self.dead && !this.#dead && !game.duel) {
      this.place = { x: self.x, z: self.z };
      const death = events.find(({ entityDeath }) => entityDeath?.entityId === self.id)?.entityDeath;
      this.#showScreen(death?.killedBy ?? "");
    }
    this.#dead = self.dead;
    for (const { corpseLoot, corpseEmpty, notice } of events) {
      if (notice?.code === "items_moved") this.place = undefined;
      if (corpseLoot) game.grave = corpseLoot;
      // Everyone near hears of an emptied grave.
      if (corpseEmpty?.playerId === self.id && this.place && distance(this.place, self) <= GRAVE_TILES)
        this.place = undefined;
    }
    const grave = game.grave && game.stage.scene.actors.get(game.grave.corpseId);
    if (!grave || distance(grave.place, self) > GRAVE_TILES) game.grave = undefined;
  }

  /** It stays until the player dismisses it. @param {string} killer */
  #showScreen(killer) {
    const screen = byId("death");
    const dismiss = () => {
      screen.hidden = true;
      this.game.stage.canvas.focus();
    };
    const rise = button("Carry on", dismiss, { class: "primary" });
    const cause = killer && killer !== "unknown" ? `Slain by ${killer}. ` : "";
    fill(
      screen,
      el("h2", {}, "You have died"),
      el("p", {}, `${cause}What you dropped lies where you fell, and the minimap marks the place.`),
      rise,
    );
    screen.hidden = false;
    rise.focus({ preventScroll: true });
  }
}
