// Asks for the operator's token, keeps it for this tab only, and calls the routes under /v1/admin with it.
import { get, messageOf, post } from "../net/api.js";
import { byId, inputById } from "./dom.js";

const KEY = "tickstone.operator";

/**
 * @typedef {object} Operator
 * @property {string} name
 * @property {boolean} readOnly
 * @property {(path: string, query?: Record<string, string | number>) => ReturnType<typeof get>} get
 * @property {(path: string, body: object) => ReturnType<typeof post>} post
 */

/** @param {string} error */
function ask(error) {
  byId("gate").hidden = false;
  byId("gate-error").textContent = error;
  byId("token").focus();
}

/** @returns {Promise<Operator>} */
export function unlock() {
  return new Promise((resolve) => {
    /** @param {string} token */
    async function attempt(token) {
      let who;
      try {
        // The gateway answers this by itself, so the pages open while other services are down.
        who = await get("/v1/admin/whoami", {}, token);
      } catch (error) {
        ask(messageOf(error));
        return;
      }
      sessionStorage.setItem(KEY, token);
      inputById("token").value = "";
      byId("gate").hidden = true;
      resolve({
        name: who.name,
        readOnly: who.readOnly,
        get: (path, query) => get(`/v1/admin/${path}`, query, token),
        post: (path, body) => post(`/v1/admin/${path}`, body, token),
      });
    }
    byId("gate").onsubmit = (event) => {
      event.preventDefault();
      attempt(inputById("token").value.trim());
    };
    const kept = sessionStorage.getItem(KEY);
    if (kept) attempt(kept);
    else ask("");
  });
}
