// The content editor. The server checks every edit as a publish that changes nothing.
import { get, messageOf } from "../net/api.js";
import { Content } from "../net/content.js";
import { unlock } from "../net/operator.js";
import { button, byId, el, fill, inputById, report } from "../ui/dom.js";
import { Tabs } from "../ui/tabs.js";
import { Drafts, KINDS } from "./drafts.js";
import { buildForm, markFaults } from "./form.js";
import { previewOf } from "./preview.js";

/** Typing must pause for this long before a check is sent. */
const CHECK_DELAY_MS = 250;

const operator = await unlock();
const content = await Content.load(report);
/** @type {Record<string, Schema>} */
const schemas = await get("/v1/content/schemas");
const drafts = new Drafts();
const tabs = new Tabs(byId("kinds"), Object.keys(KINDS), () => open(""));

let openId = "";
/** Counts the edits, so that the answer about an earlier one is ignored. */
let edits = 0;

const kind = () => KINDS[tabs.current];
const published = () => kind().entries(content.bundle);
/** @param {string} id @returns {import("./form.js").Entry} */
const entryOf = (id) => drafts.get(kind(), id) ?? { ...published().find((entry) => entry.id === id) };

function listEntries() {
  const wanted = inputById("search").value.toLowerCase();
  const added = drafts.all.filter(
    (draft) => draft.kind === kind() && !published().some(({ id }) => id === draft.id),
  );
  const entries = [...added.map(({ id }) => ({ id, name: id })), ...published()].filter(({ id, name }) =>
    `${id} ${name}`.toLowerCase().includes(wanted),
  );
  const rows = entries.map((entry) =>
    button([previewOf(kind().file, entry), el("span", {}, entry.name)], () => open(entry.id), {
      class: drafts.get(kind(), entry.id) ? "entry edited" : "entry",
      "aria-pressed": entry.id === openId,
      "data-key": entry.id,
    }),
  );
  fill(byId("entries"), rows.length ? rows : el("p", { class: "empty" }, "Nothing matches."));
}

/** @param {string} id Empty, or one that is gone, for the first. */
function open(id) {
  openId = entryOf(id).id === undefined && !drafts.get(kind(), id) ? (published()[0]?.id ?? "") : id;
  const { file, definition } = kind();
  const original = published().find((entry) => entry.id === openId) ?? { id: openId, name: openId };
  fill(byId("subject"), previewOf(file, original), el("h1", {}, original.name));
  buildForm(
    byId("form"),
    schemas[`${file}.schema.json`].definitions?.[definition] ?? {},
    entryOf(openId),
    (entry) => {
      drafts.set(kind(), openId, entry);
      byId("entries").querySelector('[aria-pressed="true"]')?.classList.add("edited");
      check();
    },
  );
  listEntries();
  if (drafts.all.length) check();
}

/** @param {string} text @param {string} [mood] @param {Fault[]} [faults] */
function say(text, mood = "", faults = []) {
  const lines = faults.map(({ entry, field, message }) =>
    el("p", { class: "error" }, el("b", {}, `${entry} ${field}`), `: ${message}`),
  );
  fill(byId("verdict"), el("p", { class: mood }, text), lines);
  const { id } = entryOf(openId);
  markFaults(
    byId("form"),
    faults.filter(({ file, entry }) => file === `${kind().file}.json` && entry.endsWith(` ${id}`)),
  );
}

/** @param {Fault[]} faults */
const refuse = (faults) =>
  say(faults.length === 1 ? "There is one fault." : `There are ${faults.length} faults.`, "error", faults);

function check() {
  const edit = ++edits;
  inputById("publish").disabled = true;
  if (!drafts.all.length) return say("Nothing has been edited.");
  setTimeout(async () => {
    if (edit !== edits) return;
    try {
      /** @type {Published} */
      const { faults, unchanged, changes } = await operator.post("content", {
        ...drafts.request,
        checkOnly: true,
      });
      if (edit !== edits) return;
      if (faults.length) refuse(faults);
      else say(unchanged ? "This is what is published." : `Ready to publish: ${changes.join("; ")}.`, "good");
      inputById("publish").disabled = faults.length > 0 || unchanged;
    } catch (error) {
      say(`It could not be checked: ${messageOf(error)}`, "error");
      inputById("publish").disabled = false;
    }
  }, CHECK_DELAY_MS);
}

/** Publishes or rolls back. The drafts that were sent go only once they are stored. @param {string} path @param {object} request @param {Drafts["all"]} sent */
async function commit(path, request, sent) {
  edits++;
  inputById("publish").disabled = true;
  try {
    /** @type {Published} */
    const { faults, version } = await operator.post(path, request);
    if (faults.length) return refuse(faults);
    drafts.all = drafts.all.filter((draft) => !sent.includes(draft));
    await Promise.all([content.reload(version), listVersions()]);
    inputById("note").value = "";
    open(openId);
    say(`Version ${version} is live.`, "good");
  } catch (error) {
    say(messageOf(error), "error");
    inputById("publish").disabled = !drafts.all.length;
  }
}

async function listVersions() {
  /** @type {{versions: {version: number, note: string, publishedAt: string}[]}} */
  const { versions } = await operator.get("content/versions");
  const rows = versions.map(({ version, note, publishedAt }, i) =>
    el(
      "div",
      { class: "version" },
      el(
        "div",
        { class: "field" },
        el("span", {}, el("b", {}, `${version} `), note),
        el("small", {}, new Date(publishedAt).toLocaleString()),
      ),
      i
        ? button("Roll back", () => commit("content/rollback", { version }, []), {
            "aria-label": `Roll back to version ${version}`,
          })
        : el("span", { class: "good" }, "Live"),
    ),
  );
  fill(byId("versions"), rows);
}

byId("search").oninput = listEntries;
byId("publish").onclick = () =>
  commit("content", { ...drafts.request, note: inputById("note").value }, drafts.all);
byId("copy").onclick = () => {
  const entry = entryOf(openId);
  let id = `${entry.id}_copy`;
  while (entryOf(id).id !== undefined) id += "_copy";
  drafts.set(kind(), id, { ...entry, id });
  open(id);
};
byId("discard").onclick = () => {
  drafts.set(kind(), openId, undefined);
  open(openId);
  check();
};
addEventListener("beforeunload", (event) => drafts.all.length && event.preventDefault());
open("");
check();
await listVersions();
