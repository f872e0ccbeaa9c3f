// The console's tables and its plot. Each function fetches what one panel shows, and shows it.
import { button, byId, canvasById, el, inputById, show, table } from "../ui/dom.js";
import { figure } from "../ui/gauges.js";
import { drawPlot } from "../ui/plot.js";
import { listOf, titleOf } from "../ui/words.js";

/**
 * @typedef {object} Desk
 * @property {import("../ui/operator.js").Operator} operator
 * @property {import("../net/content.js").Content} content
 * @property {(what: string, key?: string) => ReturnType<Desk["operator"]["get"]>} inspect Asks the chosen world.
 * @property {(place: Tile) => void} locate Moves the map.
 * @property {(name: string) => void} lookUp Opens the panel of one player.
 */

const MOST_PLAYERS = 100;
const MOST_EVENTS = 50;
const ROLES = ["duel", "gateway", "postgres", "store", "tick", "world"];

/** With the date, unless that is today. @param {string} text */
export function timeOf(text) {
  const time = new Date(text);
  return time.toDateString() === new Date().toDateString()
    ? time.toLocaleTimeString()
    : time.toLocaleString();
}

/** @type {(desk: Desk, place: Tile | undefined) => HTMLElement | undefined} */
export const placeLink = (desk, place) =>
  place &&
  button(`${place.x}, ${place.z}`, () => desk.locate(place), { class: "link", title: "Show on the map" });

/** @type {(desk: Desk, name: string) => HTMLElement} */
export const playerLink = (desk, name) =>
  button(name, () => desk.lookUp(name), { class: "link", title: "Look up" });

/**
 * The role of each instance that has been listed. The server lists only those that are running.
 * @type {Map<string, string>}
 */
const known = new Map();

/** @param {Desk} desk */
export async function showServices({ operator }) {
  /** @type {{services: {name: string, instance: string, ready: boolean, waitingFor: string, version: string}[]}} */
  const { services } = await operator.get("services");
  for (const { instance, name } of services) known.set(instance, name);
  const expected = [...known.keys(), ...ROLES.filter((role) => ![...known.values()].includes(role))].sort();
  show(byId("services"), [expected, services], () =>
    expected.map((instance) => {
      const service = services.find((each) => each.instance === instance);
      const trouble = service ? `○ Waiting for ${service.waitingFor || "itself"}` : "✕ Not heard from";
      return el(
        "div",
        { class: "service" },
        el("strong", {}, instance),
        service?.ready ? el("span", { class: "good" }, "● Ready") : el("span", { class: "error" }, trouble),
        el("small", {}, service?.version),
      );
    }),
  );
}

/** @param {Desk} desk */
export async function showTimings(desk) {
  /** @type {[{ticks: {ms: number}[]}, Record<string, number>]} */
  const [{ ticks }, world] = await Promise.all([desk.inspect("timings"), desk.inspect("")]);
  desk.content.follow(world.contentVersion);
  const values = ticks.map(({ ms }) => ms);
  const sorted = values.toSorted((a, b) => a - b);
  const [median, worst] = [sorted[Math.floor(sorted.length / 2)] ?? 0, sorted.at(-1) ?? 0];
  const figures = {
    Median: `${median.toFixed(2)} ms`,
    Worst: `${worst.toFixed(2)} ms`,
    Budget: `${world.tickMs} ms`,
    Tick: world.tick,
    Late: world.lateTicks,
    Unsaved: world.uncommittedTicks,
    Players: world.players - world.houseAgents,
    NPCs: world.npcs,
  };
  show(byId("timings"), figures, () => Object.entries(figures).map(([name, value]) => figure(name, value)));
  drawPlot(canvasById("plot"), {
    lines: [{ values, colour: "#e2b85c" }],
    top: 2 ** Math.ceil(Math.log2(worst || 1)),
    unit: "ms",
  });
}

/** @param {Desk} desk */
export async function showPlayers(desk) {
  const wanted = inputById("player-filter").value.trim();
  /** @type {{total: number, houseAgents: number, players: (Tile & {name: string, house: boolean, stage: string, hp?: number, maxHp: number, combatLevel: number, duel: number, dead: boolean, inCombat: boolean})[]}} */
  const found = await desk.inspect("players", wanted);
  const total = found.total - found.houseAgents;
  const listed = found.players.filter(({ house }) => !house).slice(0, MOST_PLAYERS);
  show(byId("players"), [total, listed, wanted], () => {
    const rows = listed.map((player) => {
      const doing = player.dead
        ? "Dead"
        : player.duel
          ? "Duelling"
          : player.inCombat
            ? "Fighting"
            : titleOf(player.stage);
      const name = playerLink(desk, player.name);
      return player.hp === undefined
        ? [name, "", "", "", doing]
        : [name, player.combatLevel, `${player.hp}/${player.maxHp}`, placeLink(desk, player), doing];
    });
    return [
      table(
        ["Name", "Level", "Health", "Place", "State"],
        rows,
        wanted ? "Nobody here has such a name." : "Nobody is here.",
      ),
      total > listed.length && el("small", {}, `${listed.length} of ${total} are shown.`),
    ];
  });
}

/** @param {Desk} desk */
export async function showLocks(desk) {
  /** @type {{locks: {player: string, position?: Tile, killedBy: string, items: Stack[], createdAt: string}[]}} */
  const { locks } = await desk.operator.get("death-locks");
  show(byId("locks"), locks, () => {
    const rows = locks.map((lock) => [
      timeOf(lock.createdAt),
      lock.player,
      lock.killedBy,
      placeLink(desk, lock.position),
      listOf(lock.items, desk.content),
    ]);
    return table(["Time", "Player", "Killed by", "Place", "Dropped"], rows, "Every death is settled.");
  });
}

/** @param {Desk} desk */
export async function showAudit({ operator }) {
  /** @type {{events: {at: string, action: string, player: string, operator: string, success: boolean, details: string}[]}} */
  const { events } = await operator.get("audit-events", {
    limit: MOST_EVENTS,
    player: inputById("audit-filter").value.trim(),
  });
  show(byId("audit"), events, () => {
    const rows = events.map(({ at, action, player, operator: actor, success, details }) => [
      timeOf(at),
      el("span", { class: success ? "" : "error" }, action, !success && " (failed)"),
      player,
      actor,
      el("code", {}, details),
    ]);
    return table(["Time", "Action", "Player", "By", "Details"], rows, "There are no such events.");
  });
}
