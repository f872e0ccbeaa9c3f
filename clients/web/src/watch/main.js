// The front page and the stream view: follows the featured duel, or one that the viewer picks.

import { commentate } from "../duel/commentary.js";
import { castDuel, frameDuel } from "../duel/director.js";
import { herald } from "../duel/herald.js";
import { Scoreboard } from "../duel/scoreboard.js";
import { Connection } from "../net/connection.js";
import { Content } from "../net/content.js";
import { Stage } from "../scene/stage.js";
import { byId, canvasById, report } from "../ui/dom.js";
import { Standings, showArenas } from "./standings.js";

const content = await Content.load(report);
export const stage = new Stage(canvasById("stage"), content);
const scoreboard = new Scoreboard(byId("scoreboard"), stage.scene);
const standings = new Standings();
const interactive = !document.body.classList.contains("stream");

/** @type {Duel | undefined} */
let duel;
/** The duel that the viewer picked; 0 to follow the featured one. */
let picked = 0;
let linked = Number(new URLSearchParams(location.search).get("duel"));
let finished = "";

/** @param {number} id */
function watch(id) {
  picked = id;
  connection.send({ watch: { duel: id } });
}

const connection = new Connection("", {
  status: report,
  opened() {
    picked = 0;
    if (linked) watch(linked);
    linked = 0;
    standings.load();
  },
  update(update) {
    if (update.duel && update.duel.id !== duel?.id) byId("commentary").replaceChildren();
    duel = update.duel;
    if (picked && !duel) watch(0);
    content.follow(update.contentVersion);
    stage.scene.tickMs = update.tickMs;
    stage.scene.apply(update);
    castDuel(stage, duel);
    scoreboard.update(duel);
    herald(byId("herald"), duel, update.tickMs, interactive);
    byId("interval").hidden = Boolean(duel);
    if (duel) commentate(byId("commentary"), duel, update.events, content);
    showArenas(update.duels, duel?.id, watch);
    const ended = update.duels.flatMap(({ id, reason }) => (reason ? [id] : [])).join();
    if (ended && ended !== finished) standings.refresh();
    finished = ended;
  },
});

stage.run((elapsedMs) => {
  stage.scene.advance(elapsedMs);
  if (stage.scene.actors.size) frameDuel(stage, duel, elapsedMs);
});
