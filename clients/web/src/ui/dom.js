// Builds elements. Strings only ever become text nodes, so nothing that a player types can be markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/** @param {(Child | Child[])[]} children @returns {(Node | string)[]} */
const nodesOf = (children) =>
  children
    .flat()
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : String(child)));

/**
 * A function among the attributes listens to the event of that name, and a name that starts with "--" is a
 * CSS variable.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} [attributes]
 * @param {...(Child | Child[])} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name.startsWith("aria-") && value !== undefined) element.setAttribute(name, String(value));
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/** @type {(text: Child | Child[], click: (event: Event) => void, attributes?: Parameters<typeof el>[1]) => HTMLButtonElement} */
export const button = (text, click, attributes) =>
  el("button", { type: "button", click, ...attributes }, text);

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element "${id}"`);
  return element;
}

/** @param {string} id */
export const canvasById = (id) => /** @type {HTMLCanvasElement} */ (byId(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {Element} parent */
export const controlsOf = (parent) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("button, a, input, select")]);

/**
 * Replaces what an element holds, and keeps the keyboard's place in it.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  const focused = controlsOf(parent).indexOf(/** @type {HTMLElement} */ (document.activeElement));
  const key = document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...nodesOf(children));
  if (focused < 0) return;
  const controls = controlsOf(parent);
  const same = key ? controls.find((control) => control.dataset.key === key) : undefined;
  (same ?? controls[Math.min(focused, controls.length - 1)])?.focus({ preventScroll: true });
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fills an element only if `state` is not what it already shows.
 * @param {Element} parent
 * @param {unknown} state
 * @param {() => Child | Child[]} build
 */
export function show(parent, state, build) {
  const key = JSON.stringify(state) ?? "";
  if (shown.get(parent) === key) return false;
  shown.set(parent, key);
  fill(parent, build());
  return true;
}

/** @type {(headings: string[], rows: (Child | Child[])[][], ifEmpty: string) => HTMLElement} */
export function table(headings, rows, ifEmpty) {
  if (!rows.length) return el("p", { class: "empty" }, ifEmpty);
  const head = el(
    "tr",
    {},
    headings.map((heading) => el("th", { scope: "col" }, heading)),
  );
  return el(
    "table",
    {},
    el("thead", {}, head),
    el(
      "tbody",
      {},
      rows.map((row) =>
        el(
          "tr",
          {},
          row.map((cell) => el("td", {}, cell)),
        ),
      ),
    ),
  );
}

/** Shows trouble with the connection, or hides it if there is none. @param {string} trouble */
export const report = (trouble) => void show(byId("trouble"), trouble, () => trouble);

/** @type {(log: HTMLElement, line: HTMLElement) => void} */
export function appendLine(log, line) {
  const following = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
  log.append(line);
  if (log.childElementCount > 100) log.firstElementChild?.remove();
  if (following) log.scrollTop = log.scrollHeight;
}
