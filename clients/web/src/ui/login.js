// Registers or logs in, and remembers the token in this browser.
import { messageOf, post } from "../net/api.js";
import { byId, el, fill, inputById } from "./dom.js";

const KEY = "tickstone.token";
const REASON_KEY = "tickstone.left";

/** The token that this page uses. Another tab may have stored a newer one. */
let current = "";

/** @param {string} token */
export function remember(token) {
  current = token;
  localStorage.setItem(KEY, token);
}

/** @type {(label: string, id: string) => HTMLElement} */
export const newPasswordField = (label, id) =>
  el(
    "label",
    { class: "field" },
    el("small", {}, label),
    el("input", { id, type: "password", autocomplete: "new-password", required: true }),
  );

/** The password in a field. It throws unless the field "again" repeats it. @param {string} id */
export function typedTwice(id) {
  if (inputById(id).value !== inputById("again").value) throw new Error("The two passwords differ.");
  return inputById(id).value;
}

/**
 * Shows the form's second step, or with no fields its first.
 * @param {string} action
 * @param {HTMLElement[]} fields
 */
function showStep(action, fields) {
  fill(byId("gate-more"), fields);
  byId("register").textContent = action;
  // Enter presses the first button that submits.
  Object.assign(
    byId("login"),
    fields.length ? { type: "button", textContent: "Back" } : { type: "submit", textContent: "Log in" },
  );
  (byId("gate-more").querySelector("input") ?? byId("password")).focus();
}

/** @returns {Promise<string>} */
export function signIn() {
  const [token, reason] = [localStorage.getItem(KEY), sessionStorage.getItem(REASON_KEY)];
  sessionStorage.removeItem(REASON_KEY);
  current = token ?? "";
  if (token && !reason) return Promise.resolve(token);
  byId("gate").hidden = false;
  byId("gate-error").textContent = reason;
  byId("resume").hidden = !token;
  byId(token ? "resume" : "name").focus();

  /**
   * The second step, while there is one. It gives the token.
   * @type {(() => Promise<{token: string}>) | undefined}
   */
  let finish;
  const credentials = () => ({ name: inputById("name").value.trim(), password: inputById("password").value });

  /**
   * Gives the token, or begins a second step.
   * @param {boolean} registers
   * @returns {Promise<{token: string} | undefined>}
   */
  async function submit(registers) {
    if (finish) return finish();
    if (registers) {
      finish = () => post("/v1/accounts", { ...credentials(), password: typedTwice("password") });
      showStep("Register", [newPasswordField("Repeat password", "again")]);
      return undefined;
    }
    const given = credentials();
    const entered = await post("/v1/tokens", given);
    if (!entered.changePasswordBy) return entered;
    finish = () =>
      post(
        "/v1/account/password",
        { password: given.password, newPassword: typedTwice("chosen") },
        entered.token,
      );
    showStep("Save and continue", [
      el("p", {}, "That password works only once, so choose your own before you leave this page."),
      newPasswordField("New password", "chosen"),
      newPasswordField("Repeat password", "again"),
    ]);
    return undefined;
  }

  return new Promise((resolve) => {
    const enter = (/** @type {string} */ given) => {
      remember(given);
      inputById("password").value = "";
      fill(byId("gate-more"));
      byId("gate").hidden = true;
      resolve(given);
    };
    byId("resume").onclick = () => enter(token ?? "");
    byId("login").onclick = (event) => {
      if (!finish) return;
      event.preventDefault();
      finish = undefined;
      showStep("Register", []);
    };
    byId("gate").onsubmit = async (event) => {
      event.preventDefault();
      byId("gate-error").textContent = "";
      try {
        const answer = await submit(event.submitter?.id === "register");
        if (answer) enter(answer.token);
      } catch (error) {
        byId("gate-error").textContent = messageOf(error);
      }
    };
  });
}

/** Starts the page afresh at the login form, which says why. @param {Refusal} refusal */
export function leave({ code, message }) {
  if (code !== "replaced" && code !== "kicked" && localStorage.getItem(KEY) === current)
    localStorage.removeItem(KEY);
  sessionStorage.setItem(REASON_KEY, message);
  location.reload();
}
