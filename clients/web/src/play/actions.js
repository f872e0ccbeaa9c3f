// What can be tried on an entity. The server decides whether it is allowed.
import { titleOf } from "../ui/words.js";

/**
 * Where a portal or a teleport leads, with a warning if that is wilderness.
 * @type {(game: Game, place: Tile) => string}
 */
export function destinationOf({ content }, place) {
  const area = content.land.areaAt(place);
  return `to ${area?.name ?? `(${place.x}, ${place.z})`}${area?.pvpEnabled ? ", in the wilderness" : ""}`;
}

/** @type {(game: Game, entity: Entity) => string} */
export function nameOf(game, { kind, name, contentId, combatLevel, quantity, leadsTo }) {
  const { content } = game;
  if (leadsTo) return `${name} ${destinationOf(game, leadsTo)}`;
  if (kind === "KIND_GRAVE") return `${name}'s grave`;
  if (kind === "KIND_ITEM") return content.item(contentId).name + (quantity > 1 ? ` × ${quantity}` : "");
  if (kind === "KIND_OBJECT") return content.scenery.get(contentId)?.name ?? name;
  const peaceful = kind === "KIND_NPC" && content.npc(contentId).combat?.attackable === false;
  return peaceful ? name : `${name} (level ${combatLevel})`;
}

/**
 * Whether a plain click should mean an attack.
 * @type {(game: Game, self: Self, entity: Entity) => boolean}
 */
export function isFoe({ content, duel }, self, { id, kind, contentId, dead }) {
  if (dead || id === self.id) return false;
  if (kind === "KIND_NPC") return content.npc(contentId).combat?.attackable !== false;
  return (
    kind === "KIND_PLAYER" &&
    (self.areaType === "AREA_TYPE_WILDERNESS" || Boolean(duel?.fighters.some((fighter) => fighter.id === id)))
  );
}

/** The first is what a click does. @type {(game: Game, self: Self, entity: Entity) => Action[]} */
export function actionsOn(game, self, entity) {
  const { id: target, kind, contentId } = entity;
  /** @type {Action[]} */
  const actions = [];
  /** @type {(name: string, command: Command) => void} */
  const offer = (name, command) => void actions.push({ name, run: () => game.send(command) });
  if (target === self.id || entity.dead) return actions;
  if (isFoe(game, self, entity)) offer("Attack", { attack: { target } });
  if (kind === "KIND_PLAYER" && !game.duel) offer("Challenge", { challenge: { target } });
  if (kind === "KIND_PLAYER" && !game.duel && !entity.house)
    actions.push({
      name: "Trade",
      run: () => game.send({ trade: { target } }) && game.tell(`You ask ${entity.name} to trade.`),
    });
  if (kind === "KIND_ITEM") offer("Take", { pickUp: { target } });
  if (kind === "KIND_GRAVE") offer("Open", { interact: { target } });
  if (kind === "KIND_OBJECT" && (entity.leadsTo || game.content.scenery.get(contentId)?.use))
    offer("Use", { interact: { target } });
  if (kind === "KIND_NPC") {
    const { dialogue, services } = game.content.npc(contentId);
    const options = [
      ...(dialogue ? ["talk"] : []),
      ...(services?.types ?? []).filter((type) => type === "bank" || type === "store"),
    ];
    for (const option of options) offer(titleOf(option), { interact: { target, option } });
  }
  return actions;
}

/** @type {(game: Game, entity: Entity) => string} */
export function examine(game, entity) {
  const { content } = game;
  const { kind, contentId, message } = entity;
  const entry =
    kind === "KIND_NPC"
      ? content.npc(contentId)
      : kind === "KIND_ITEM"
        ? content.item(contentId)
        : content.scenery.get(contentId);
  return message || entry?.examine || entry?.description || nameOf(game, entity);
}

/** @type {(a: Tile, b: Tile) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** Nearest first. @type {(game: Game, from: Tile) => import("../scene/actor.js").Actor[]} */
export const actorsAround = (game, from) =>
  [...game.stage.scene.actors.values()].sort((a, b) => distance(a.place, from) - distance(b.place, from));
