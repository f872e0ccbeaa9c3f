// Registers or logs in, and remembers the token in this browser.
import { messageOf, post } from "../net/api.js";
import { byId, inputById } from "../ui/dom.js";

const KEY = "tickstone.token";
const REASON_KEY = "tickstone.left";

/** @returns {Promise<string>} */
export function signIn() {
  const [token, reason] = [localStorage.getItem(KEY), sessionStorage.getItem(REASON_KEY)];
  sessionStorage.removeItem(REASON_KEY);
  if (token && !reason) return Promise.resolve(token);
  byId("gate").hidden = false;
  byId("gate-error").textContent = reason;
  byId("resume").hidden = !token;
  byId(token ? "resume" : "name").focus();
  return new Promise((resolve) => {
    const enter = (/** @type {string} */ given) => {
      localStorage.setItem(KEY, given);
      inputById("password").value = "";
      byId("gate").hidden = true;
      resolve(given);
    };
    byId("resume").onclick = () => enter(token ?? "");
    byId("gate").onsubmit = async (event) => {
      event.preventDefault();
      const path = event.submitter?.id === "register" ? "/v1/accounts" : "/v1/tokens";
      try {
        enter(
          (await post(path, { name: inputById("name").value.trim(), password: inputById("password").value }))
            .token,
        );
      } catch (error) {
        byId("gate-error").textContent = messageOf(error);
      }
    };
  });
}

/** Starts the page afresh at the gate, which says why. @param {Refusal} refusal */
export function leave({ code, message }) {
  if (code !== "replaced" && code !== "kicked") localStorage.removeItem(KEY);
  sessionStorage.setItem(REASON_KEY, message);
  location.reload();
}
