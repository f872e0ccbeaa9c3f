// The play page: signs in, then keeps the world and the panels up with each update.
import { clamp } from "../art/maths.js";
import { castDuel, frameDuel } from "../duel/director.js";
import { herald } from "../duel/herald.js";
import { Scoreboard } from "../duel/scoreboard.js";
import { Connection } from "../net/connection.js";
import { Content } from "../net/content.js";
import { placeOnChart } from "../scene/chart.js";
import { Stage } from "../scene/stage.js";
import { appendLine, byId, canvasById, el, fill, inputById, report } from "../ui/dom.js";
import { leave, signIn } from "../ui/login.js";
import { Controls } from "./controls.js";
import { Deaths } from "./death.js";
import { Dock } from "./dock.js";
import { HINTS, welcome } from "./hints.js";
import { announce, showVitals } from "./hud.js";
import { drawMinimap } from "./minimap.js";
import { Quickbar } from "./quickbar.js";
import { Sparring } from "./sparring.js";
import { Targets } from "./targets.js";
import { tradeOf } from "./trade.js";
import { showWindow } from "./windows.js";

const ARENA_PHASES = /ANNOUNCEMENT|COUNTDOWN|FIGHTING|RESULT/;
/** With `?opponent=bot:NAME` the page plays one match, and enters no world. */
const OPPONENT = new URLSearchParams(location.search).get("opponent");
const IS_MATCH = OPPONENT !== null;

const content = await Content.load(report);
export const stage = new Stage(canvasById("stage"), content);

/** @type {Connection | Sparring | undefined} */
let connection;
/** @type {Self | undefined} */
let self;
/** @type {Duel | undefined} Only while it is in an arena. */
let fight;
let epoch = 0;
/** A refusal puts back whatever the player had changed in the window. */
let refusals = 0;

/** @type {Game} */
const game = {
  content,
  stage,
  amount: 1,
  foe: () => targets.ids[0] || (fight?.fighters.find(({ id }) => id !== self?.id)?.id ?? 0),
  send: (command) => connection?.send(command) ?? false,
  tell(text, kind) {
    appendLine(byId("log"), el("p", { class: kind }, text));
    if (kind !== "said") fill(byId("toast"), el("p", { class: kind }, text));
  },
  refresh() {
    if (!self) return;
    castDuel(stage, fight);
    targets.update(self);
    showVitals(game, self);
    dock.update(self);
    quickbar.update(self);
    showWindow(game, self, refusals);
  },
};
const targets = new Targets(game);
const controls = new Controls(game, targets);
const deaths = new Deaths(game);
const dock = new Dock(game);
const quickbar = new Quickbar(game);
const scoreboard = new Scoreboard(byId("scoreboard"), stage.scene);

/** @param {Update} update */
function receive(update) {
  if (!update.self) return;
  if (epoch && update.epoch !== epoch) {
    // Entity ids now mean other entities.
    targets.ids = [0, 0];
    game.grave = undefined;
    game.tell("The world has restarted. Your last few moves may have been undone.", "error");
  }
  epoch = update.epoch;
  if (update.duel?.revision !== game.duel?.revision || update.trade?.revision !== game.trade?.revision)
    game.sentOffer = undefined;
  game.trade = tradeOf(update);
  game.duel = update.duel;
  fight = ARENA_PHASES.test(update.duel?.phase ?? "") ? update.duel : undefined;
  content.follow(update.contentVersion);
  stage.scene.tickMs = update.tickMs;
  stage.scene.apply(update);
  deaths.update(update.self, update.events);
  for (const event of update.events) announce(game, update.self, event);
  if (!self) {
    document.body.classList.add("entered");
    stage.canvas.focus({ preventScroll: true });
    stage.ready.then(() => game.tell(IS_MATCH ? HINTS.match : welcome(stage.camera.perspective)));
  }
  controls.self = self = update.self;
  controls.steer(self);
  stage.hero = self.id;
  document.body.classList.toggle("duelling", Boolean(fight));
  scoreboard.update(fight);
  herald(byId("herald"), fight, update.tickMs, IS_MATCH);
  byId("rematch").hidden = !(IS_MATCH && fight?.reason);
  game.refresh();
}

byId("run").onclick = () => game.send({ setRun: { on: !self?.stance.running } });
byId("forfeit").onclick = () => game.send({ forfeit: {} });
byId("rematch").onclick = () => location.reload();
byId("logout").onclick = byId("abandon").onclick = () =>
  game.send({ logout: {} }) || leave({ code: "logged_out", message: "You have logged out." });
for (const id of ["dock", "chat"])
  byId(id).onkeydown = (event) => void (event.key === "Escape" && stage.canvas.focus());
byId("minimap").onclick = (event) => controls.walk(placeOnChart(canvasById("minimap"), event));
// The log follows new lines only from its end, and turning a phone would scroll it away from there.
addEventListener("resize", () => byId("log").scrollTo(0, byId("log").scrollHeight));
inputById("say").maxLength = content.bundle.rules.items.chatCharacters;
byId("chat").onsubmit = (event) => {
  event.preventDefault();
  const text = inputById("say").value.trim();
  if (text && !game.send({ chat: { text } })) return;
  inputById("say").value = "";
  stage.canvas.focus({ preventScroll: true });
};

stage.run((elapsedMs) => {
  const { camera, scene } = stage;
  scene.advance(elapsedMs);
  const place = scene.actors.get(stage.hero)?.place ?? self ?? content.bundle.starter.spawn;
  if (fight) frameDuel(stage, fight, elapsedMs);
  else camera.glide(place, clamp(Math.min(camera.width, camera.height) / 15, 34, 72), elapsedMs);
  if (self) drawMinimap(canvasById("minimap"), game, place, deaths.place);
});

// The address is anyone's to write, so the title takes only what can be a bot's name.
if (IS_MATCH) byId("gate-title").textContent = `Fight ${OPPONENT.match(/^bot:\w+$/) ?? "a bot"}`;
signIn().then((token) => {
  connection = new (IS_MATCH ? Sparring : Connection)(token, {
    update: receive,
    status(trouble) {
      report(trouble);
      byId("abandon").hidden = !trouble || Boolean(self);
    },
    ended: leave,
    refused({ message }) {
      game.tell(message, "error");
      game.sentOffer = undefined;
      refusals++;
    },
  });
});
