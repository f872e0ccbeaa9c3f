// Asks for the operator's token, keeps it for this tab only, and calls the routes under /v1/admin with it.
import { byId, inputById } from "../ui/dom.js";
import { get, messageOf, post } from "./api.js";

const KEY = "tickstone.operator";

/**
 * @typedef {object} Operator
 * @property {(path: string, query?: Record<string, string | number>) => ReturnType<typeof get>} get
 * @property {(path: string, body: object) => ReturnType<typeof post>} post
 */

/** @returns {Promise<Operator>} */
export function unlock() {
  return new Promise((resolve) => {
    /** @param {string} token */
    async function attempt(token) {
      try {
        await get("/v1/admin/services", {}, token);
      } catch (error) {
        byId("gate").hidden = false;
        byId("gate-error").textContent = messageOf(error);
        return;
      }
      sessionStorage.setItem(KEY, token);
      byId("gate").hidden = true;
      byId("desk").hidden = false;
      resolve({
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
    else byId("gate").hidden = false;
  });
}
