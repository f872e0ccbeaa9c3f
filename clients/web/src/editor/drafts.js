// The entries that have been edited and not yet published.
import { isSame, merge } from "./merge.js";

/** @typedef {import("./form.js").Entry} Entry */
/** @typedef {"npcs" | "items" | "spells" | "prayers" | "abilities" | "stores" | "areas"} Section */
/** @typedef {{file: string, section: Section, holds?: (entry: Item) => boolean}} Kind */
/**
 * @typedef {object} Draft
 * @property {Kind} kind
 * @property {string} id The one that the entry had when it was opened.
 * @property {Entry} entry
 * @property {Definition | undefined} base The published entry that was edited. A copy has none.
 */

/** @type {Record<string, Kind>} */
export const KINDS = {
  NPCs: { file: "npcs", section: "npcs" },
  Weapons: { file: "items", section: "items", holds: ({ equipSlot }) => equipSlot === "weapon" },
  "Other items": { file: "items", section: "items", holds: ({ equipSlot }) => equipSlot !== "weapon" },
  Spells: { file: "combat-spells", section: "spells" },
  Prayers: { file: "prayers", section: "prayers" },
  Abilities: { file: "abilities", section: "abilities" },
  Shops: { file: "stores", section: "stores" },
  Spawns: { file: "world-areas", section: "areas" },
};

export class Drafts {
  /** @type {Draft[]} */
  all = [];

  /** @param {import("../net/content.js").Content} content */
  constructor(content) {
    this.content = content;
  }

  /** @param {Kind} kind @param {unknown} id @returns {Definition | undefined} */
  published(kind, id) {
    return this.content.bundle[kind.section]?.find((entry) => entry.id === id);
  }

  /** @param {Kind} kind @param {string} id */
  find(kind, id) {
    return this.all.find((draft) => draft.kind.file === kind.file && draft.id === id);
  }

  /** As edited, or else as published. @param {Kind} kind @param {string} id @returns {Entry | undefined} */
  entry(kind, id) {
    return this.find(kind, id)?.entry ?? this.published(kind, id);
  }

  /** Every entry of a kind's file as it would be published. @param {Kind} kind @returns {Entry[]} */
  entries({ file, section }) {
    const drafted = this.all.filter(({ kind }) => kind.file === file).map(({ entry }) => entry);
    const published = this.content.bundle[section] ?? [];
    return [...drafted, ...published.filter(({ id }) => !drafted.some((entry) => entry.id === id))];
  }

  /**
   * @param {Kind} kind
   * @param {string} id
   * @param {Entry | undefined} entry Undefined to discard the draft.
   */
  set(kind, id, entry) {
    const old = this.find(kind, id);
    const base = old ? old.base : this.published(kind, id);
    this.all = this.all.filter((draft) => draft !== old);
    if (entry && !isSame(entry, base)) this.all.push({ kind, id, entry, base });
  }

  /** Moves the edits onto the content as it now is. Returns a line for each change that they would undo. */
  rebase() {
    const lines = this.all.flatMap((draft) => {
      if (!draft.base) return [];
      /** @type {import("./merge.js").Clash[]} */
      const clashes = [];
      const latest = this.published(draft.kind, draft.id);
      draft.entry = /** @type {Entry} */ (merge(draft.base, draft.entry, latest, clashes));
      draft.base = latest;
      return clashes.map(
        ({ path, theirs }) =>
          `${draft.id} ${path}`.trim() +
          (theirs === undefined ? " has been removed." : ` is now ${JSON.stringify(theirs)}.`),
      );
    });
    this.all = this.all.filter(({ entry, base }) => !isSame(entry, base));
    return lines;
  }

  /**
   * To the server, a new entry with a taken id would be an edit of the one that has it.
   * @returns {Fault[]}
   */
  get takenIds() {
    return this.all
      .filter(({ kind, entry, base }) => entry.id !== base?.id && this.published(kind, entry.id))
      .map(({ kind, entry }) => ({
        file: `${kind.file}.json`,
        entry: `New entry ${entry.id}`,
        field: "id",
        message: "another entry has this id",
      }));
  }

  /** The body of a publish. */
  get request() {
    const files = [...new Set(this.all.map(({ kind }) => kind.file))].map((file) => ({
      path: `${file}.json`,
      folder: "editor",
      text: JSON.stringify(this.all.filter(({ kind }) => kind.file === file).map(({ entry }) => entry)),
    }));
    return { files, overCurrent: true };
  }
}
