// The large words over a duel: who is next, the countdown, "FIGHT!" and the result.
import { el, show } from "../ui/dom.js";
import { phaseOf, verdictOf } from "../ui/words.js";

/** As long as the fade in duel.css. */
const FIGHT_MS = 2500;

/** @type {(element: HTMLElement, duel: Duel | undefined, tickMs: number, linked?: boolean) => void} */
export function herald(element, duel, tickMs, linked = true) {
  const phase = duel ? phaseOf(duel) : "";
  const seconds = Math.max(1, Math.ceil(((duel?.phaseTicksLeft ?? 0) * tickMs) / 1000));
  element.dataset.phase = phase;
  if (duel && phase === "announcement") {
    const [first, second] = duel.fighters.map(({ name }) => name);
    show(element, [duel.id, phase, seconds], () =>
      el(
        "div",
        { class: "banner" },
        el("small", {}, `Arena ${duel.arena} · countdown in ${seconds} s`),
        el("h2", {}, first, el("em", {}, " against "), second),
      ),
    );
  } else if (phase === "countdown") {
    show(element, seconds, () => el("div", { class: "shout count" }, seconds));
  } else if (duel && phase === "fighting" && duel.fightTicks * tickMs < FIGHT_MS) {
    show(element, [duel.id, phase], () => el("div", { class: "shout fight" }, "FIGHT!"));
  } else if (duel?.reason) {
    const { headline, how } = verdictOf(duel);
    const replay =
      linked &&
      duel.reason !== "cancelled" &&
      el("a", { href: `/replay?duel=${duel.id}` }, "Watch the replay");
    show(element, [duel.id, headline], () =>
      el("div", { class: "banner result" }, el("h2", {}, headline), el("small", {}, how), replay),
    );
  } else {
    show(element, "", () => []);
  }
}
