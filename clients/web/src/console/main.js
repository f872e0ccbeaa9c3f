// The operator's console: asks for each panel again and again while the tab is shown.
import { get, messageOf, pause } from "../net/api.js";
import { Content } from "../net/content.js";
import { byId, el, inputById, report, show } from "../ui/dom.js";
import { unlock } from "../ui/operator.js";
import { prepareBans, showBans } from "./bans.js";
import { showAudit, showLocks, showPlayers, showServices, showTimings } from "./boards.js";
import { WorldMap } from "./map.js";
import { PlayerPanel } from "./player.js";

const QUICK_MS = 600;
const SLOW_MS = 2000;

const operator = await unlock();
const content = await Content.load(report);
// Not sooner, since a form that has no handler yet would reload the page.
byId("desk").hidden = false;

/** @type {import("./boards.js").Desk} */
const desk = {
  operator,
  content,
  inspect: (what, key = "") =>
    operator.get("inspect", { service: "tick", world: inputById("world").value || 0, what, key }),
  locate(place) {
    map.moveTo(place);
    byId("map").focus();
  },
  lookUp: (name) => player.open(name),
};
const map = new WorldMap(desk);
const player = new PlayerPanel(desk);
prepareBans(desk);
byId("whoami").textContent = operator.readOnly ? `${operator.name}, who can only look` : operator.name;
for (const id of ["player-actions", "ban-actions"]) byId(id).toggleAttribute("disabled", operator.readOnly);

async function showWorlds() {
  /** @type {{worlds: {id: number}[]}} */
  const { worlds } = await get("/v1/worlds");
  const ids = worlds.map(({ id }) => id);
  const chosen = Number(inputById("world").value);
  show(byId("world"), ids, () =>
    ids.map((id) => el("option", { value: id, selected: id === chosen }, `World ${id}`)),
  );
}

/**
 * One panel's failure is shown in that panel, and leaves the others running.
 * @type {(id: string, load: (desk: import("./boards.js").Desk) => Promise<unknown>, gapMs: number) => Promise<void>}
 */
async function keepFresh(id, load, gapMs) {
  const trouble = el("p", { class: "error", role: "status" });
  byId(id).before(trouble);
  for (;;) {
    if (!document.hidden)
      trouble.textContent = await load(desk).then(
        () => "",
        (error) => `Out of date: ${messageOf(error)}`,
      );
    await pause(gapMs);
  }
}

keepFresh("services", () => Promise.all([showServices(desk), showWorlds()]), SLOW_MS);
keepFresh("timings", showTimings, SLOW_MS);
keepFresh("map", () => map.load(), QUICK_MS);
keepFresh("players", showPlayers, SLOW_MS);
keepFresh("locks", showLocks, SLOW_MS);
keepFresh("audit", showAudit, SLOW_MS);
keepFresh("player-details", () => player.load(), SLOW_MS);
keepFresh("bans", showBans, SLOW_MS);
