// The map of the Spawns tab: it shows what the areas hold, and a click puts an NPC or an item into the open one.
import { DOT_COLOURS } from "../scene/chart.js";
import { middleOf } from "../scene/land.js";
import { PannableChart } from "../scene/pannable.js";
import { dab } from "../scene/surfaces.js";
import { byId, canvasById, el, fill, inputById } from "../ui/dom.js";

/** @typedef {import("./form.js").Entry} Entry */

/** The lists of an area that the map shows, with the colours of their marks. */
export const MARKS = {
  npcs: "#7cc96c",
  mobSpawns: DOT_COLOURS.KIND_NPC,
  itemSpawns: DOT_COLOURS.KIND_ITEM,
  portals: "#b9a8ff",
};
/** The land's collision flags come a region at a time, after it is first drawn. */
const REDRAW_MS = 200;

/** @type {(area: Entry, list: string) => Placed[]} */
const listIn = (area, list) => /** @type {Placed[] | undefined} */ (area[list]) ?? [];

/** Each thing that has a place, with its path in the form. @param {Entry} area */
const marksOf = (area) =>
  Object.entries(MARKS).flatMap(([list, colour]) =>
    listIn(area, list).flatMap(({ position, spawnRadius = 0 }, i) =>
      position ? [{ ...position, spawnRadius, colour, path: `${list}[${i}]` }] : [],
    ),
  );

/**
 * @typedef {object} Sheet The rest of the page.
 * @property {() => Entry[]} areas All of them, as edited.
 * @property {() => Entry} open
 * @property {(area: Entry) => void} replace
 * @property {(path: string) => void} point Shows that row of the form.
 */

export class SpawnMap {
  #chart = new PannableChart(canvasById("map"), {
    moved: () => this.draw(),
    chose: (place) => this.#choose(place),
  });
  #drawnLand = "";

  /** @param {import("../net/content.js").Content} content @param {Sheet} sheet */
  constructor(content, sheet) {
    this.content = content;
    this.sheet = sheet;
    byId("zoom-in").onclick = () => this.#chart.zoom(2);
    byId("zoom-out").onclick = () => this.#chart.zoom(-2);
    new ResizeObserver(() => this.draw()).observe(this.#chart.canvas);
    setInterval(() => this.#drawnLand !== this.#landNow() && this.draw(), REDRAW_MS);
  }

  #landNow() {
    return `${this.content.version} ${this.content.land.version}`;
  }

  /** @param {Record<string, Entry[]>} placeable The NPCs and the items, with those that are not yet published. */
  offer(placeable) {
    const chooser = inputById("placed");
    const chosen = chooser.value;
    const groups = Object.entries(placeable).map(([label, entries]) =>
      el(
        "optgroup",
        { label },
        entries.map(({ id, name }) =>
          el("option", { value: `${label} ${id}`, selected: chosen === `${label} ${id}` }, `${name} (${id})`),
        ),
      ),
    );
    fill(chooser, groups);
  }

  lookAtOpenArea() {
    const bounds = /** @type {Bounds | undefined} */ (this.sheet.open().bounds);
    this.#chart.moveTo(bounds ? middleOf(bounds) : this.content.bundle.starter.spawn);
  }

  draw() {
    if (!this.#chart.canvas.clientWidth) return;
    this.#drawnLand = this.#landNow();
    const { pen } = this.#chart.drawLand(this.content.land);
    const open = this.sheet.open();
    pen.globalAlpha = 0.55;
    for (const area of this.sheet.areas().filter(({ id }) => id !== open.id))
      for (const { x, z, colour } of marksOf(area)) dab(pen, x, z, 0.3, colour);
    pen.globalAlpha = 1;
    pen.lineWidth = 0.12;
    const bounds = /** @type {Bounds | undefined} */ (open.bounds);
    pen.strokeStyle = "#ffffff";
    if (bounds)
      pen.strokeRect(
        bounds.minX - 0.5,
        bounds.minZ - 0.5,
        bounds.maxX - bounds.minX + 1,
        bounds.maxZ - bounds.minZ + 1,
      );
    for (const { x, z, spawnRadius: radius, colour } of marksOf(open)) {
      pen.strokeStyle = colour;
      if (radius) pen.strokeRect(x - radius - 0.5, z - radius - 0.5, radius * 2 + 1, radius * 2 + 1);
      dab(pen, x, z, 0.6, "#000");
      dab(pen, x, z, 0.45, colour);
    }
  }

  /** Points out what is on the tile, or else puts the chosen thing there. @param {Tile} place */
  #choose(place) {
    const position = { x: Math.round(place.x), z: Math.round(place.z) };
    const area = this.sheet.open();
    const there = marksOf(area).find(({ x, z }) => x === position.x && z === position.z);
    const [group, id] = inputById("placed").value.split(" ");
    if (there) this.sheet.point(there.path);
    if (there || !id) return;
    const [list, thing] = group === "Items" ? ["itemSpawns", { item: id }] : ["mobSpawns", { id }];
    this.sheet.replace({ ...area, [list]: [...listIn(area, list), { ...thing, position }] });
    this.sheet.point(`${list}[${listIn(area, list).length}]`);
  }
}
