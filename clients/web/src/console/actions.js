// The small forms by which the console acts.
import { messageOf } from "../net/api.js";
import { el } from "../ui/dom.js";

/** @typedef {Record<string, string>} Values */

const TERMS = { "1 hour": 3600, "1 day": 86_400, "7 days": 604_800, "30 days": 2_592_000, "For good": 0 };

/** @type {(name: string, label: string, attributes?: Parameters<typeof el>[1]) => HTMLElement} */
export const field = (name, label, attributes) =>
  el("input", {
    name,
    "aria-label": label,
    placeholder: label,
    required: true,
    autocomplete: "off",
    ...attributes,
  });

/** @type {(name: string, label: string, choices: [string, string | number][]) => HTMLElement} */
export const choice = (name, label, choices) =>
  el(
    "select",
    { name, "aria-label": label },
    choices.map(([text, value]) => el("option", { value }, text)),
  );

export const reasonAndTerm = () => [
  field("reason", "Reason", { required: false }),
  choice("seconds", "For how long", Object.entries(TERMS)),
];

/**
 * Runs an action, and says in `outcome` how it went.
 * @type {(outcome: HTMLElement, act: () => Promise<string>) => Promise<void>}
 */
export async function perform(outcome, act) {
  Object.assign(outcome, { className: "", textContent: "Working…" });
  await act().then(
    (text) => Object.assign(outcome, { className: "good", textContent: text }),
    (error) => Object.assign(outcome, { className: "error", textContent: messageOf(error) }),
  );
}

/**
 * A row of fields, and a button for each action. It takes no second press while one is under way.
 * @param {HTMLElement} outcome @param {HTMLElement[]} fields
 * @param {Record<string, (values: Values) => Promise<string>>} actions
 */
export function actionForm(outcome, fields, actions) {
  const buttons = Object.keys(actions).map((label) => el("button", { type: "submit", value: label }, label));
  const form = el("form", { class: "action" }, fields, buttons);
  let isBusy = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    const values = /** @type {Values} */ (Object.fromEntries(new FormData(form)));
    await perform(outcome, () => actions[event.submitter?.getAttribute("value") ?? ""](values));
    isBusy = false;
  };
  return form;
}
