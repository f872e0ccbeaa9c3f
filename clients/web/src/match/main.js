// The page of running matches: follows the one of `?id=ID`, or else the newest.

import { commentate } from "../duel/commentary.js";
import { castDuel, frameDuel } from "../duel/director.js";
import { herald } from "../duel/herald.js";
import { Scoreboard } from "../duel/scoreboard.js";
import { ApiError, get, messageOf, pause } from "../net/api.js";
import { Content } from "../net/content.js";
import { Stage } from "../scene/stage.js";
import { setTitle } from "../ui/brand.js";
import { byId, canvasById, el, report, show } from "../ui/dom.js";
import { CLOCKS, titleOf } from "../ui/words.js";

/**
 * @typedef {{id: number, sides: string[], clock: string, label: string}} Summary
 * @typedef {Update & {duel: Duel & {clock: string, label: string, kitSet: string}, match: {turn: number, over: boolean, invited: boolean}}} Observation
 */

const LIST_EVERY_MS = 3000;
const RETRY_MS = 2000;
/**
 * A lockstep match can run thousands of ticks a second. What happens between two looks comes with the second.
 */
const LEAST_GAP_MS = 100;
const RESULT_SHOWN_MS = 6000;
const FINAL_CODES = ["not_found", "bad_request", "forbidden"];

const content = await Content.load(report);
export const stage = new Stage(canvasById("stage"), content);
const scoreboard = new Scoreboard(byId("scoreboard"), stage.scene);

/** @type {Duel | undefined} */
let duel;

/** @param {string} [headline] Without one, the banner goes. @param {string} [words] */
function banner(headline, words) {
  byId("interval").hidden = !headline;
  show(byId("interval"), [headline, words], () => [el("h2", {}, headline), el("small", {}, words)]);
}

/** @param {Observation} seen @param {boolean} isFirst */
function draw(seen, isFirst) {
  duel = seen.duel;
  const names = duel.fighters.map(({ name }) => name).join(" against ");
  const { kitSet, clock, label } = seen.duel;
  setTitle(names);
  const terms = [`${titleOf(kitSet)} kits`, CLOCKS[clock], label, `turn ${seen.match.turn}`];
  byId("terms").textContent = terms.filter(Boolean).join(" · ");
  banner(seen.match.invited ? names : undefined, "Waiting for the invitation to be accepted");
  content.follow(seen.contentVersion);
  if (seen.tickMs) stage.scene.tickMs = seen.tickMs;
  // Every observation is complete, but a snapshot would cut off running animations, so only the first is one.
  stage.scene.apply({ ...seen, snapshot: isFirst });
  castDuel(stage, duel);
  scoreboard.update(seen.entities.length ? duel : undefined);
  herald(byId("herald"), seen.match.turn || seen.match.over ? duel : undefined, stage.scene.tickMs);
  commentate(byId("commentary"), duel, seen.events, content);
}

/** Returns when the match is over, or cannot be watched. @param {string | number} id */
async function follow(id) {
  /** @type {Observation | undefined} */
  let seen;
  byId("commentary").replaceChildren();
  while (!seen?.match.over) {
    try {
      /** @type {Observation} */
      const next = await get(
        `/v1/stream/matches/${encodeURIComponent(id)}`,
        seen ? { after: seen.match.turn } : {},
      );
      draw(next, !seen);
      seen = next;
      report("");
      await pause(LEAST_GAP_MS);
    } catch (error) {
      if (error instanceof ApiError && FINAL_CODES.includes(error.code))
        return banner("That match cannot be shown", error.message);
      report(`${messageOf(error)} Trying again…`);
      await pause(RETRY_MS);
    }
  }
}

/** Newest first. @returns {Promise<Summary[]>} */
async function listRunning() {
  /** @type {Summary[]} */
  let running = [];
  let ifEmpty = "No match is running.";
  try {
    running = (await get("/v1/stream/matches")).matches.reverse();
  } catch (error) {
    ifEmpty = messageOf(error);
  }
  const link = (/** @type {Summary} */ { id, sides, label }) =>
    el(
      "a",
      { class: "result-link", href: `/match?id=${id}`, "data-key": id, title: label },
      el("span", {}, sides.join(" against ")),
      el("small", {}, `#${id}`),
    );
  show(byId("running"), [running, ifEmpty], () =>
    running.length ? running.map(link) : el("p", { class: "empty" }, ifEmpty),
  );
  return running;
}

async function keepListing() {
  for (;;) {
    await listRunning();
    await pause(LIST_EVERY_MS);
  }
}

async function followNewest() {
  for (;;) {
    const [newest] = await listRunning();
    if (newest) await follow(newest.id);
    else if (!duel) banner("The sand is being raked", "Waiting for a match");
    await pause(newest ? RESULT_SHOWN_MS : LIST_EVERY_MS);
  }
}

stage.run((elapsedMs) => {
  stage.scene.advance(elapsedMs);
  frameDuel(stage, duel, elapsedMs);
});
const wanted = new URLSearchParams(location.search).get("id");
keepListing();
if (wanted) follow(wanted);
else followNewest();
