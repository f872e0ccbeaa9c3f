// The lists beside the arena: live duels, the leaderboard and recent results.

import { SIDE_COLOURS } from "../duel/director.js";
import { get } from "../net/api.js";
import { button, byId, el, show, table } from "../ui/dom.js";
import { Tabs } from "../ui/tabs.js";
import { phaseOf, verdictOf } from "../ui/words.js";

/** @type {Record<string, string>} */
const PHASES = { announcement: "Up next", countdown: "Starting", fighting: "Live", result: "Over" };
const LEAST_GAP_MS = 1000;

/** @type {(duels: Duel[], watched: number | undefined, watch: (id: number) => void) => void} */
export function showArenas(duels, watched, watch) {
  const list = byId("arenas");
  const sorted = duels.toSorted((a, b) => a.arena - b.arena);
  show(list, [watched, sorted.map(({ id, phase }) => [id, phase])], () => {
    if (!sorted.length) return el("p", { class: "empty" }, "The arenas are empty.");
    return sorted.map((duel) =>
      button(
        [
          el("small", {}, `Arena ${duel.arena}`),
          el("small", { class: phaseOf(duel) }, PHASES[phaseOf(duel)]),
          ...duel.fighters.map(({ name }, side) =>
            el("span", { class: "contender", "--side": SIDE_COLOURS[side] }, name),
          ),
        ],
        () => watch(duel.id),
        { class: "arena", "aria-pressed": duel.id === watched, "data-key": duel.id },
      ),
    );
  });
  // The bars change in place, so that a button is not replaced in the middle of a click.
  const fighters = sorted.flatMap((duel) => duel.fighters);
  for (const [i, bar] of [...list.querySelectorAll("span")].entries())
    bar.style.setProperty("--share", String(fighters[i].hp / (fighters[i].maxHp || 1)));
}

/** @param {Duel[]} duels */
function resultLinks(duels) {
  if (!duels.length) return [el("p", { class: "empty" }, "No duel has finished yet.")];
  return duels.map((duel) => {
    const names = duel.fighters.map(({ name }) => name);
    const words = duel.winner
      ? [el("b", { class: "victor" }, duel.winner), ` beat ${names.find((name) => name !== duel.winner)}`]
      : `${names.join(" and ")}: ${verdictOf(duel).headline.toLowerCase()}`;
    return el(
      "a",
      { class: "result-link", href: `/replay?duel=${duel.id}` },
      el("span", {}, words),
      el("small", {}, `#${duel.id}`),
    );
  });
}

export class Standings {
  /** @type {Record<string, Rating[]>} */
  #boards = { agents: [], models: [] };
  #tabs = new Tabs(byId("boards"), ["Agents", "Models"], () => this.#showBoard());
  #timer = 0;

  /** Many calls in a short time make one. */
  refresh() {
    if (!this.#timer) this.#timer = setTimeout(() => this.load(), LEAST_GAP_MS);
  }

  async load() {
    this.#timer = 0;
    try {
      const [boards, { duels }] = await Promise.all([
        get("/v1/leaderboard", { limit: 8 }),
        get("/v1/duels", { limit: 6 }),
      ]);
      this.#boards = boards;
      this.#showBoard();
      show(byId("results"), duels, () => resultLinks(duels));
    } catch {
      this.refresh();
    }
  }

  #showBoard() {
    const ranksAll = this.#tabs.current === "Agents";
    const rows = this.#boards[ranksAll ? "agents" : "models"].map(
      ({ name, rating, wins, losses, verified }, i) => [
        ranksAll || verified ? i + 1 : "claim",
        name,
        `${wins}–${losses}`,
        ranksAll || verified ? Math.round(rating) : "",
      ],
    );
    show(byId("leaderboard"), rows, () =>
      table(["#", "Name", "W–L", "Rating"], rows, "Nobody is rated yet."),
    );
  }
}
