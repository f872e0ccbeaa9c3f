// Builds a form from a JSON Schema. Each edit gives a new entry, and leaves the old one as it was.
import { button, el, fill } from "../ui/dom.js";
import { titleOf } from "../ui/words.js";

/**
 * One value in the entry. `path` is spelled as the server spells it in a fault, as in "drops.table[0].itemId".
 * @typedef {{path: string, name: string, schema: Schema, get: () => unknown, set: (value: unknown) => void}} Field
 * @typedef {Record<string, unknown>} Entry
 */

/**
 * Fields that are other names for one that is shown, that have no effect, or that act on other entries.
 * @type {(name: string, schema: Schema) => boolean}
 */
const isHidden = (name, { type, enum: choices, anyOf }) =>
  ["extends", "remove", "aggressive", "restockTime"].includes(name) || !(type || choices || anyOf);

/** The page's list of ids to suggest, by the end of a field's path. @type {[RegExp, string][]} */
const SUGGESTIONS = [
  [/\.(item|itemId|arrowId|ammo|exceptAmmo)$|^leaves$/, "item-ids"],
  [/\.storeId$/, "shop-ids"],
  [/^(npcs|mobSpawns)\[\d+\]\.id$/, "npc-ids"],
];

/** Of a value's several spellings, the first is the full one. @param {Schema} schema */
const fullForm = (schema) => (schema.anyOf ? { ...schema, ...schema.anyOf[0] } : schema);

/** @param {Schema} schema */
const typeOf = (schema) => (schema.enum ? "choice" : ([schema.type].flat()[0] ?? "string"));

/** @type {(field: Field, choices: string[], read: (text: string) => unknown) => HTMLElement} */
function select({ get, set, schema }, choices, read) {
  const unset = schema.default === undefined ? "Default" : `Default (${schema.default})`;
  const options = choices.map((value) =>
    el("option", { value, selected: value === String(get()) }, titleOf(value)),
  );
  const control = el(
    "select",
    { change: () => set(control.value ? read(control.value) : undefined) },
    el("option", { value: "" }, unset),
    options,
  );
  return control;
}

/** @param {Field} field */
function controlOf(field) {
  const { schema, get, set } = field;
  const type = typeOf(schema);
  if (type === "boolean") return select(field, ["true", "false"], (text) => text === "true");
  if (type === "choice")
    return select(
      field,
      (schema.enum ?? []).flatMap((choice) => (choice && choice !== choice.toUpperCase() ? [choice] : [])),
      String,
    );
  const numeric = type === "integer" || type === "number";
  const range = schema.minimum === undefined ? "" : `${schema.minimum} to ${schema.maximum}`;
  const control = el("input", {
    value: String(get() ?? ""),
    list: SUGGESTIONS.find(([pattern]) => pattern.test(field.path))?.[1],
    placeholder: schema.default === undefined ? range : String(schema.default),
    input() {
      const text = control.value.trim();
      // What is not a number goes to the server as it was typed, so that the fault can quote it.
      set(!text ? undefined : numeric && Number.isFinite(Number(text)) ? Number(text) : control.value);
    },
  });
  return control;
}

/** @param {Field} field */
function objectFields({ path, schema, get, set }) {
  const entry = () => /** @type {Entry | undefined} */ (get());
  const shown = Object.entries(schema.properties ?? {}).filter(([name, each]) => !isHidden(name, each));
  /** A field that the entry's `type` has no use for shows only while it has a value. */
  function showUsable() {
    shown.forEach(([name, each], i) => {
      const isUsable = each["x-onlyFor"]?.split(" ").includes(String(entry()?.type)) ?? true;
      fields[i].hidden = !isUsable && entry()?.[name] === undefined;
    });
  }
  const fields = shown.map(([name, each]) =>
    build({
      path: path ? `${path}.${name}` : name,
      name: titleOf(name),
      schema: fullForm(each),
      get: () => entry()?.[name],
      set(value) {
        const changed = Object.entries({ ...entry(), [name]: value }).filter(
          ([, kept]) => kept !== undefined,
        );
        set(changed.length ? Object.fromEntries(changed) : undefined);
        if (name === "type") showUsable();
      },
    }),
  );
  showUsable();
  return fields;
}

/** @param {Field} field */
function listFields({ path, name, schema, get, set }) {
  const list = () => /** @type {unknown[]} */ (get() ?? []);
  const itemSchema = fullForm([schema.items ?? {}].flat()[0]);
  const blank = typeOf(itemSchema) === "object" ? {} : "";
  const holder = el("div", { class: "list" });
  const change = (/** @type {unknown[]} */ items) => {
    set(items.length ? items : undefined);
    refill();
  };
  function refill() {
    const rows = list().map((_, i) => {
      const item = {
        path: `${path}[${i}]`,
        name: `${name} ${i + 1}`,
        schema: itemSchema,
        get: () => list()[i],
        set: (/** @type {unknown} */ value) => set(list().with(i, value ?? blank)),
      };
      const fields = el("div", { class: "fields" }, itemSchema.properties ? objectFields(item) : build(item));
      return el(
        "div",
        { class: "item", "data-path": item.path },
        fields,
        button("✕", () => change(list().toSpliced(i, 1)), { "aria-label": `Remove ${item.name}` }),
      );
    });
    fill(
      holder,
      rows,
      button("Add", () => change([...list(), blank]), { "aria-label": `Add to ${name}` }),
    );
  }
  refill();
  return holder;
}

/** @param {Field} field @returns {HTMLElement} */
function build(field) {
  const { path, name, schema } = field;
  const type = typeOf(schema);
  if (type === "object" || type === "array") {
    const body = type === "array" ? listFields(field) : el("div", { class: "fields" }, objectFields(field));
    return el(
      "details",
      { open: field.get() !== undefined, "data-path": path },
      el("summary", {}, name),
      body,
    );
  }
  const control = controlOf(field);
  control.setAttribute("name", path);
  const wide = /description|examine|text$/.test(path);
  return el(
    "label",
    { class: wide ? "field wide" : "field", title: schema.description, "data-path": path },
    el("small", {}, name),
    control,
  );
}

/** @type {(form: HTMLElement, schema: Schema, entry: Entry, changed: (entry: Entry) => void) => void} */
export function buildForm(form, schema, entry, changed) {
  let current = entry;
  const set = (/** @type {unknown} */ value) => {
    current = /** @type {Entry} */ (value ?? {});
    changed(current);
  };
  form.replaceChildren(...objectFields({ path: "", name: "", schema, get: () => current, set }));
}

/** Puts each fault under its field. @type {(form: HTMLElement, faults: Fault[]) => void} */
export function markFaults(form, faults) {
  for (const old of form.querySelectorAll(".fault")) old.remove();
  for (const holder of form.querySelectorAll("[data-path]")) {
    const own = faults.filter(({ field }) => field === holder.getAttribute("data-path"));
    holder.querySelector(":scope > [name]")?.setAttribute("aria-invalid", String(own.length > 0));
    holder.append(...own.map(({ message }) => el("small", { class: "fault error" }, message)));
  }
}
