// The game's content, by id, kept as new as the world's.
import { Land } from "../scene/land.js";
import { get, messageOf, pause } from "./api.js";

const RETRY_MS = 2000;

/** @type {<T extends {id: string}>(list: T[]) => Map<string, T>} */
const byId = (list) => new Map(list.map((entry) => [entry.id, entry]));

/** @param {Bundle} bundle */
const index = (bundle) => ({
  bundle,
  items: byId(bundle.items),
  npcs: byId(bundle.npcs),
  spells: byId(bundle.spells),
  scenery: byId([...bundle.stations, ...bundle.resources]),
  land: new Land(bundle),
});

export class Content {
  /** Rises when other content has been loaded. */
  revision = 0;
  #version = 0;

  /** @param {Bundle} bundle */
  constructor(bundle) {
    this.#index = index(bundle);
  }

  #index;

  /** Waits for as long as the server takes to come up. @param {(trouble: string) => void} report */
  static async load(report) {
    for (;;) {
      try {
        const content = new Content(await get("/v1/content"));
        report("");
        return content;
      } catch (error) {
        report(`${messageOf(error)} Trying again…`);
        await pause(RETRY_MS);
      }
    }
  }

  get bundle() {
    return this.#index.bundle;
  }

  get land() {
    return this.#index.land;
  }

  get spells() {
    return this.#index.spells;
  }

  get scenery() {
    return this.#index.scenery;
  }

  /** An id that has left the content still has a name. @param {string} id @returns {Item} */
  item(id) {
    return this.#index.items.get(id) ?? { id, name: id };
  }

  /** @param {string} id @returns {Npc} */
  npc(id) {
    return this.#index.npcs.get(id) ?? { id, name: id };
  }

  async reload() {
    const bundle = await get("/v1/content");
    if (JSON.stringify(bundle) === JSON.stringify(this.bundle)) return;
    this.#index = index(bundle);
    this.revision++;
  }

  /** @param {number} version The content version of the latest update. */
  follow(version) {
    if (version === this.#version) return;
    this.#version = version;
    this.reload().catch(async () => {
      await pause(RETRY_MS);
      this.#version = 0;
    });
  }
}
