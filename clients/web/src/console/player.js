// The console's panel for one player, online or not: the account, its items and their history, and actions.
import { ApiError } from "../net/api.js";
import { button, byId, el, fill, inputById, show, table } from "../ui/dom.js";
import { saveExport } from "../ui/export.js";
import { listOf, titleOf } from "../ui/words.js";
import { actionForm, choice, field, perform, reasonAndTerm } from "./actions.js";
import { placeLink, playerLink, timeOf } from "./boards.js";

/**
 * @typedef {{name: string, house: boolean, createdAt: string, banned: boolean, bannedUntil: string, muted: boolean,
 *   mutedUntil: string, address: string, online: boolean, world: number, position?: Tile, inventory: Stack[],
 *   equipment: Stack[], bank: Stack[], claims: Stack[], graves: {items: Stack[]}[]}} Saved
 * @typedef {{at: string, item: string, quantity: number, reason: string, other: string, source: string, destination: string,
 *   position?: Tile}} Move
 */

const MOVES_PER_PAGE = 50;
const SKILLS = ["attack", "strength", "defense", "constitution", "ranged", "magic", "prayer"];

export class PlayerPanel {
  #name = "";
  /** Of the page of history that is shown; empty for the newest. */
  #cursor = "";
  #outcome = byId("player-outcome");

  /** @param {import("./boards.js").Desk} desk */
  constructor(desk) {
    this.desk = desk;
    byId("player-search").onsubmit = (event) => {
      event.preventDefault();
      this.open(inputById("player-name").value.trim());
    };
    byId("history-item").onchange = () => this.#turnTo("");
  }

  /** @param {string} name */
  open(name) {
    this.#name = name;
    inputById("player-name").value = name;
    inputById("history-item").value = "";
    // Until the answer comes, no form may look as if it were the last player's.
    byId("player-details").hidden = true;
    fill(byId("player-actions"), this.#forms(name));
    fill(
      byId("item-ids"),
      this.desk.content.bundle.items.map(({ id, name }) => el("option", { value: id }, name)),
    );
    byId("player").scrollIntoView({ block: "nearest" });
    this.#turnTo("");
  }

  async load() {
    const [name, cursor, item] = [this.#name, this.#cursor, inputById("history-item").value.trim()];
    if (!name) return;
    const { operator } = this.desk;
    const answers = await Promise.all([
      operator.get("player", { name }),
      operator.get("items", { name, item, cursor, limit: MOVES_PER_PAGE }),
    ]).catch((error) => {
      if (error instanceof ApiError && error.code === "not_found") return undefined;
      throw error;
    });
    if (name !== this.#name || cursor !== this.#cursor) return;
    byId("player-details").hidden = !answers;
    if (!answers) {
      this.#name = "";
      throw new Error(`No player is called ${name}.`);
    }
    const [saved, history] = answers;
    show(byId("player-facts"), saved, () => this.#facts(saved));
    show(byId("history"), [history, cursor], () => this.#history(saved.name, history));
  }

  /** @param {string} cursor */
  #turnTo(cursor) {
    this.#cursor = cursor;
    perform(this.#outcome, () => this.load().then(() => ""));
  }

  /** @param {Saved} saved */
  #facts(saved) {
    const term = (/** @type {string} */ until) => (until ? `Until ${timeOf(until)}` : "For good");
    const list = (/** @type {Stack[]} */ stacks) => listOf(stacks, this.desk.content);
    const facts = {
      Account: `${saved.name}${saved.house ? ", a house agent" : ""}, made ${timeOf(saved.createdAt)}`,
      Banned: saved.banned && term(saved.bannedUntil),
      Muted: saved.muted && term(saved.mutedUntil),
      Address: saved.address,
      [saved.online ? "Online" : "Offline"]: saved.position
        ? [`Last saved in world ${saved.world} at `, placeLink(this.desk, saved.position)]
        : "Never saved",
      Carried: list(saved.inventory),
      Worn: list(saved.equipment),
      Bank: list(saved.bank),
      Claims: list(saved.claims),
      Graves: list(saved.graves.flatMap(({ items }) => items)),
    };
    return Object.entries(facts).flatMap(([title, value]) =>
      value ? [el("dt", {}, title), el("dd", {}, value)] : [],
    );
  }

  /** @param {string} name @param {{moves: Move[], next: string}} history */
  #history(name, { moves, next }) {
    /** @type {(holder: string, other: string) => string} */
    const holderOf = (holder, other) => ({ player: name, other })[holder] || titleOf(holder);
    const rows = moves.map((move) => [
      timeOf(move.at),
      titleOf(move.reason),
      listOf([move], this.desk.content),
      `${holderOf(move.source, move.other)} → ${holderOf(move.destination, move.other)}`,
      move.other && playerLink(this.desk, move.other),
      placeLink(this.desk, move.position),
    ]);
    return [
      table(["Time", "Reason", "Item", "Went", "With", "Place"], rows, "No such move is recorded."),
      el(
        "div",
        { class: "row" },
        this.#cursor && button("Newest", () => this.#turnTo("")),
        next && button("Older", () => this.#turnTo(next)),
      ),
    ];
  }

  /** @param {string} name */
  #forms(name) {
    const { operator } = this.desk;
    /** @type {(route: string, done: string) => (values: import("./actions.js").Values) => Promise<string>} */
    const act = (route, done) => async (values) => {
      await operator.post(route, { name, ...values });
      await this.load();
      return done;
    };
    /** @type {(fields: HTMLElement[], actions: Parameters<typeof actionForm>[2]) => HTMLElement} */
    const form = (fields, actions) => actionForm(this.#outcome, fields, actions);
    const number = { type: "number" };
    return [
      form(
        [
          field("item", "Item", { list: "item-ids" }),
          field("quantity", "Quantity", { ...number, min: 1, value: 1 }),
        ],
        {
          Give: act("give", "Given."),
        },
      ),
      form([field("x", "X", number), field("z", "Z", number)], { Move: act("teleport", "Moved.") }),
      form(
        [
          choice(
            "skill",
            "Skill",
            SKILLS.map((skill) => [titleOf(skill), skill]),
          ),
          field("level", "Level", { ...number, min: 1 }),
        ],
        {
          "Set level": act("level", "The level is set."),
        },
      ),
      form(reasonAndTerm(), {
        Mute: act("mute", "Muted."),
        Ban: act("ban", "Banned."),
        Kick: ({ reason }) => act("kick", "Disconnected.")({ reason }),
      }),
      form([], {
        "End tokens": act("revoke", "Every token has ended."),
        "Reset password": async () => {
          if (!confirm(`End the password and every token of ${name}?`)) return "";
          const { password, expiresAt } = await operator.post("reset-password", { name });
          return `Give the player this one-time password, which lasts until ${timeOf(expiresAt)}: ${password}`;
        },
        Export: () => saveExport((page) => operator.post("export", { name, page })).then(() => "Saved."),
        Erase: async () => {
          const typed = prompt(`This cannot be undone. To erase ${name}, type the name.`);
          if (typed?.toLowerCase() !== name.toLowerCase()) return "Nothing was erased.";
          this.#name = "";
          byId("player-details").hidden = true;
          const { finished } = await operator.post("erase", { name });
          return finished ? "Erased." : "The account is closed. The rest goes once its world has let it go.";
        },
      }),
    ];
  }
}
