// Tells a duel in words, line by line.

import { appendLine, el } from "../ui/dom.js";
import { SIDE_COLOURS } from "./director.js";

/** @type {(log: HTMLElement, duel: Duel, events: GameEvent[], content: import("../net/content.js").Content) => void} */
export function commentate(log, duel, events, content) {
  /** @type {(id: number, words: string, kind?: string) => void} */
  const say = (id, words, kind) => {
    const side = duel.fighters.findIndex((fighter) => fighter.id === id);
    if (side >= 0)
      appendLine(
        log,
        el("p", { class: kind, "--side": SIDE_COLOURS[side] }, el("b", {}, duel.fighters[side].name), words),
      );
  };
  for (const { chat, entityDamaged: hit, ate } of events) {
    if (chat) say(chat.entityId, ` “${chat.text}”`, "said");
    if (hit?.damage) say(hit.sourceId, ` hits for ${hit.damage}`);
    if (ate) say(ate.entityId, ` eats ${content.item(ate.item).name.toLowerCase()} and heals ${ate.healed}`);
  }
}
