// What is always over the world: vitals, challenges, requests to trade and the chat log.
import { lookOf } from "../art/looks.js";
import { button, byId, el, show } from "../ui/dom.js";
import { meter } from "../ui/gauges.js";
import { portrait } from "../ui/icons.js";
import { badgesOf, energyOf, statusOf } from "../ui/status.js";
import { phaseOf, sentenceOf, titleOf, verdictOf } from "../ui/words.js";
import { tellOfEnding } from "./trade.js";

/** @type {(game: Game, self: Self) => void} */
export function showVitals(game, self) {
  const { name, hp, maxHp, prayerPoints, maxPrayerPoints, stance, challenges } = self;
  const gear = self.equipment.map(({ item }) => item);
  show(byId("face"), [name, gear], () =>
    portrait(lookOf({ kind: "KIND_PLAYER", contentId: "", name, gear }, game.content)),
  );
  show(byId("who"), [name, stance.combatLevel], () => [
    el("strong", {}, name),
    el("small", {}, `Level ${stance.combatLevel}`),
  ]);
  show(byId("health"), [hp, maxHp], () => meter(hp, maxHp));
  show(byId("prayer"), [prayerPoints, maxPrayerPoints], () =>
    meter(prayerPoints, maxPrayerPoints, "#3d86c6", "Prayer"),
  );
  const body = game.stage.scene.actors.get(self.id)?.entity;
  show(byId("status"), [statusOf(body), gear], () => [
    energyOf(body, game.content),
    ...badgesOf(body, game.content),
  ]);
  const place = game.content.land.areaAt(self)?.name ?? "The wilds";
  const danger = titleOf(self.areaType, "AREA_TYPE_");
  show(byId("place"), [place, danger, self.queuePlace], () => [
    el("strong", {}, place),
    el("small", { class: danger.toLowerCase() }, danger),
    self.queued && el("small", { class: "open" }, `Place ${self.queuePlace} in the duel queue`),
  ]);
  byId("run").ariaPressed = String(stance.running);
  byId("forfeit").hidden = !(game.duel && phaseOf(game.duel) === "fighting");
  const invitations = [
    ...challenges.map(({ challengerId: target, name: from }) => ({
      from,
      words: " challenges you.",
      answer: "Set terms",
      yes: { challenge: { target } },
      no: { declineDuel: {} },
    })),
    ...self.tradeRequests.map(({ requesterId: target, name: from }) => ({
      from,
      words: " wishes to trade with you.",
      answer: "Open trade",
      yes: { trade: { target } },
      no: { declineTrade: {} },
    })),
  ].filter(() => !game.duel && !game.trade);
  show(byId("challenges"), invitations, () =>
    invitations.map(({ from, words, answer, yes, no }) =>
      el(
        "div",
        { class: "panel row" },
        el("span", {}, el("b", {}, from), words),
        button(answer, () => game.send(yes), { class: "primary" }),
        button("Decline", () => game.send(no)),
      ),
    ),
  );
}

/**
 * Puts an event into the chat log, or over the player's head.
 * @type {(game: Game, self: Self, event: GameEvent) => void}
 */
export function announce(game, self, { chat, notice, levelUp, xpGained, duel, tradeEnded }) {
  const { scene } = game.stage;
  if (chat) game.tell(`${chat.name}: ${chat.text}`, "said");
  if (notice) game.tell(sentenceOf(notice.message), "error");
  if (tradeEnded) tellOfEnding(game, tradeEnded);
  if (levelUp?.entityId === self.id)
    game.tell(
      `Your ${titleOf(levelUp.skill, "SKILL_").toLowerCase()} level is now ${levelUp.level}.`,
      "good",
    );
  if (xpGained?.amount)
    scene.add("note", scene.actors.get(self.id), "#f7e2a8", {
      text: `+${xpGained.amount} ${titleOf(xpGained.skill, "SKILL_")}`,
    });
  if (duel?.reason && duel.phase === "DUEL_PHASE_RESULT" && duel.id === game.duel?.id)
    game.tell(`${verdictOf(duel).whole}.`, "good");
}
