// The content editor: the list of entries, and the form of the one that is open.
import { get, persist } from "../net/api.js";
import { Content } from "../net/content.js";
import { button, byId, el, fill, inputById, report } from "../ui/dom.js";
import { unlock } from "../ui/operator.js";
import { Tabs } from "../ui/tabs.js";
import { Drafts, KINDS } from "./drafts.js";
import { buildForm, markFaults } from "./form.js";
import { previewOf } from "./preview.js";
import { Publisher } from "./publisher.js";
import { MARKS, SpawnMap } from "./spawns.js";

const operator = await unlock();
const content = await Content.load(report);
/** @type {Record<string, Schema>} */
const schemas = await persist(() => get("/v1/content/schemas"), report);
byId("desk").hidden = false;
const drafts = new Drafts(content);
const tabs = new Tabs(byId("kinds"), Object.keys(KINDS), () => open(""));
const kind = () => KINDS[tabs.current];
let openId = "";

const publisher = new Publisher(operator, drafts, {
  mark(faults) {
    const id = drafts.entry(kind(), openId)?.id;
    markFaults(
      byId("form"),
      faults.filter(({ file, entry }) => file.endsWith(`${kind().file}.json`) && entry.endsWith(` ${id}`)),
    );
  },
  reopen(published) {
    const own = published.find((draft) => draft.kind.file === kind().file && draft.id === openId);
    open(own ? String(own.entry.id) : openId);
  },
});

const openEntry = () => drafts.entry(kind(), openId) ?? { id: openId };

const map = new SpawnMap(content, {
  areas: () => drafts.entries(KINDS.Spawns),
  open: openEntry,
  replace(area) {
    edit(area);
    showForm();
  },
  point(path) {
    for (const row of byId("form").querySelectorAll(".item")) {
      const isMeant = row.getAttribute("data-path") === path;
      row.classList.toggle("pointed", isMeant);
      if (isMeant) row.scrollIntoView({ block: "nearest" });
    }
  },
});

/** Those of this tab, new ones first. @returns {Definition[]} */
function entries() {
  const { section, holds = () => true } = kind();
  const published = content.bundle[section]?.filter(holds) ?? [];
  const added = drafts.all.filter(
    (draft) => draft.kind === kind() && !published.some(({ id }) => id === draft.id),
  );
  return [...added.map(({ id }) => ({ id, name: id })), ...published];
}

function listEntries() {
  const wanted = inputById("search").value.trim().toLowerCase();
  const rows = entries()
    .filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(wanted))
    .map((entry) =>
      button(
        [previewOf(kind().file, entry, content), el("span", {}, entry.name ?? entry.id)],
        () => open(entry.id),
        {
          class: drafts.find(kind(), entry.id) ? "entry edited" : "entry",
          "aria-pressed": entry.id === openId,
          "data-key": entry.id,
        },
      ),
    );
  fill(byId("entries"), rows.length ? rows : el("p", { class: "empty" }, "Nothing matches."));
}

/** @param {import("./form.js").Entry} entry */
function edit(entry) {
  drafts.set(kind(), openId, entry);
  const edited = Boolean(drafts.find(kind(), openId));
  byId("entries").querySelector('[aria-pressed="true"]')?.classList.toggle("edited", edited);
  map.draw();
  publisher.check();
}

/** Of an area, the form has only what it is called, where it is, and what the map shows. */
function showForm() {
  const { file, section } = kind();
  const whole = schemas[`${file}.schema.json`].definitions?.[section] ?? {};
  const names = section === "areas" ? ["id", "name", "bounds", ...Object.keys(MARKS)] : undefined;
  const properties = names && Object.fromEntries(names.map((name) => [name, whole.properties?.[name] ?? {}]));
  buildForm(byId("form"), properties ? { properties } : whole, openEntry(), edit);
}

/** The ids that fields and the map offer, with those that are not yet published. */
function listIds() {
  const [items, npcs, shops] = [KINDS.Weapons, KINDS.NPCs, KINDS.Shops].map((each) => drafts.entries(each));
  for (const [list, all] of Object.entries({ "item-ids": items, "npc-ids": npcs, "shop-ids": shops }))
    fill(
      byId(list),
      all.map(({ id, name }) => el("option", { value: String(id) }, String(name))),
    );
  map.offer({ NPCs: npcs, Items: items });
}

/** @param {string} id Empty, or one that is gone, for the first; a tab with none opens a new one. */
function open(id) {
  openId = drafts.entry(kind(), id) ? id : (entries()[0]?.id ?? "new");
  const { file, section } = kind();
  const original = drafts.published(kind(), openId) ?? { id: openId, name: openId };
  fill(byId("subject"), previewOf(file, original, content), el("h1", {}, original.name ?? original.id));
  showForm();
  listIds();
  byId("placing").hidden = section !== "areas";
  if (section === "areas") map.lookAtOpenArea();
  listEntries();
  publisher.check();
}

byId("search").oninput = listEntries;
byId("copy").onclick = () => {
  const entry = drafts.entry(kind(), openId);
  let id = `${entry?.id ?? openId}_copy`;
  while (drafts.entry(kind(), id)) id += "_copy";
  drafts.set(kind(), id, { ...entry, id });
  open(id);
};
byId("discard").onclick = () => {
  drafts.set(kind(), openId, undefined);
  open(openId);
};
addEventListener("beforeunload", (event) => drafts.all.length && event.preventDefault());
open("");
