// The console's map: pans, zooms, and shows what the chosen entity is thinking.

import { get, messageOf } from "../net/api.js";
import { centreOf } from "../scene/actor.js";
import { DOT_COLOURS } from "../scene/chart.js";
import { middleOf } from "../scene/land.js";
import { PannableChart } from "../scene/pannable.js";
import { dab } from "../scene/surfaces.js";
import { byId, canvasById, el, fill, inputById, report, show, table } from "../ui/dom.js";
import { titleOf } from "../ui/words.js";
import { OVERLAYS } from "./overlays.js";

const SIGHT_TILES = 8;
/** Half the side of the largest map that a world describes at once. */
const LONGEST_REACH = 127;

export class WorldMap {
  #chart = new PannableChart(canvasById("map"), {
    moved: () => this.draw(),
    chose: (place) => this.#choose(place),
  });
  #chosen = 0;
  /** @type {Inspected[]} */
  #entities = [];
  /** The chosen tile. @type {Tile | undefined} */
  #eye;
  /** @type {Sighting[]} */
  #sight = [];
  #switches = Object.keys(OVERLAYS).map((name) =>
    el("input", {
      type: "checkbox",
      name,
      checked: true,
      change: () => (name === "Sight" ? this.#survey() : this.draw()),
    }),
  );

  /** @param {import("./boards.js").Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.#chart.centre = { ...desk.content.bundle.starter.spawn };
    fill(
      byId("overlays"),
      this.#switches.map((box) => el("label", { class: "check" }, box, box.name)),
    );
    const { areas } = desk.content.bundle;
    const chooser = inputById("area");
    fill(
      chooser,
      el("option", { value: "" }, "Go to…"),
      areas.map(({ name }, i) => el("option", { value: i }, name)),
    );
    chooser.onchange = () => {
      const bounds = chooser.value && areas[Number(chooser.value)].bounds;
      if (bounds) this.moveTo(middleOf(bounds));
    };
    byId("zoom-in").onclick = () => this.#chart.zoom(2);
    byId("zoom-out").onclick = () => this.#chart.zoom(-2);
  }

  /** @param {Tile} place */
  moveTo(place) {
    this.#chart.moveTo(place);
  }

  async load() {
    const { canvas, centre, scale } = this.#chart;
    const [x, z] = [Math.round(centre.x), Math.round(centre.z)];
    const reach = Math.min(
      LONGEST_REACH,
      Math.ceil(Math.max(canvas.clientWidth, canvas.clientHeight) / scale / 2) + 8,
    );
    this.#entities = (
      await this.desk.inspect("map", [x - reach, z - reach, x + reach, z + reach].join())
    ).entities;
    this.draw();
  }

  draw() {
    const { land } = this.desk.content;
    const { pen, view } = this.#chart.drawLand(land);
    const chosen = this.#entities.find(({ id }) => id === this.#chosen);
    for (const { name, checked } of this.#switches)
      if (checked) OVERLAYS[name](pen, { land, view, chosen, entities: this.#entities, sight: this.#sight });
    for (const entity of this.#entities.filter(({ dead }) => !dead)) {
      const [{ x, z }, radius] = [
        centreOf(entity),
        entity.kind === "KIND_OBJECT" ? 0.15 : (entity.width || 1) * 0.36,
      ];
      dab(pen, x, z, radius + (entity === chosen ? 0.3 : 0.1), entity === chosen ? "#6ff0e0" : "#000");
      dab(pen, x, z, radius, DOT_COLOURS[entity.kind]);
    }
    show(byId("chosen"), chosen, () => describe(chosen));
  }

  /** Picks the tile, and the entity that is nearest to it. @param {Tile} place */
  #choose(place) {
    const away = (/** @type {Entity} */ entity) =>
      Math.hypot(centreOf(entity).x - place.x, centreOf(entity).z - place.z);
    this.#chosen =
      this.#entities.filter((entity) => away(entity) < 2).sort((a, b) => away(a) - away(b))[0]?.id ?? 0;
    this.#eye = { x: Math.round(place.x), z: Math.round(place.z) };
    this.#survey();
  }

  /** Draws the map, and again once the server has said what can be seen from the chosen tile. */
  async #survey() {
    /** @type {Sighting[]} */
    const sight = [];
    this.#sight = sight;
    this.draw();
    if (!this.#eye || !this.#switches.some(({ name, checked }) => name === "Sight" && checked)) return;
    const { x: fromX, z: fromZ } = this.#eye;
    /** @type {(x: number, z: number) => Promise<Sighting>} */
    const look = async (x, z) => ({ x, z, ...(await get("/v1/sight", { fromX, fromZ, toX: x, toZ: z })) });
    const columns = Array.from({ length: SIGHT_TILES * 2 + 1 }, (_, i) => fromX - SIGHT_TILES + i);
    try {
      for (let z = fromZ + SIGHT_TILES; z >= fromZ - SIGHT_TILES && this.#sight === sight; z--)
        sight.push(...(await Promise.all(columns.map((x) => look(x, z)))));
      report("");
      this.draw();
    } catch (error) {
      report(`Sight cannot be shown. ${messageOf(error)}`);
    }
  }
}

/** @param {Inspected | undefined} entity */
function describe(entity) {
  if (!entity)
    return el(
      "small",
      {},
      "Drag to move. Choose a tile to see what is in sight of it, or an NPC to see its leash and threat.",
    );
  const { name, contentId, x, z, hp, maxHp, state, home, leash, threat } = entity;
  const facts = [
    `at ${x}, ${z}`,
    maxHp && `${hp}/${maxHp} hp`,
    state && titleOf(state),
    home && `leash ${leash} from ${home.x}, ${home.z}`,
  ];
  return [
    el("p", {}, el("b", {}, name || contentId), ` ${facts.filter(Boolean).join(" · ")}`),
    threat &&
      table(
        ["Player", "Threat"],
        threat.map((each) => [each.name, each.threat]),
        "Nobody has provoked it.",
      ),
  ];
}
