// The entries that have been edited and not yet published.

/** @typedef {import("./form.js").Entry} Entry */
/** @typedef {{file: string, definition: string, entries: (bundle: Bundle) => Definition[]}} Kind */

/** @type {Record<string, Kind>} */
export const KINDS = {
  NPCs: { file: "npcs", definition: "npcs", entries: ({ npcs }) => npcs },
  Weapons: {
    file: "items",
    definition: "items",
    entries: ({ items }) => items.filter(({ equipSlot }) => equipSlot === "weapon"),
  },
  "Other items": {
    file: "items",
    definition: "items",
    entries: ({ items }) => items.filter(({ equipSlot }) => equipSlot !== "weapon"),
  },
  Spells: { file: "combat-spells", definition: "spells", entries: ({ spells }) => spells },
};

export class Drafts {
  /** By the id that each entry had when it was opened. @type {{kind: Kind, id: string, entry: Entry}[]} */
  all = [];

  /** @param {Kind} kind @param {string} id */
  get(kind, id) {
    return this.all.find((draft) => draft.kind === kind && draft.id === id)?.entry;
  }

  /** @param {Kind} kind @param {string} id @param {Entry | undefined} entry Undefined to discard the draft. */
  set(kind, id, entry) {
    this.all = [
      ...this.all.filter((draft) => draft.kind !== kind || draft.id !== id),
      ...(entry ? [{ kind, id, entry }] : []),
    ];
  }

  /** The body of a publish. */
  get request() {
    const files = [...new Set(this.all.map(({ kind }) => kind.file))].map((file) => ({
      path: `${file}.json`,
      text: JSON.stringify(this.all.filter(({ kind }) => kind.file === file).map(({ entry }) => entry)),
    }));
    return { files, overCurrent: true };
  }
}
