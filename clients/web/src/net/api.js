// Calls the gateway's HTTP routes.
import { sentenceOf } from "../ui/words.js";

export class ApiError extends Error {
  /** @param {Refusal} refusal */
  constructor({ code, message }) {
    super(sentenceOf(message));
    this.code = code;
  }
}

const PATIENCE_MS = 130_000;
const RETRY_MS = 2000;

/** @param {string} url @param {RequestInit} options @param {string} [token] */
async function call(url, options, token) {
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const response = await fetch(url, { ...options, headers, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
    () => {
      throw new ApiError({ code: "unreachable", message: "The server cannot be reached." });
    },
  );
  const body = await response.json().catch(() => undefined);
  if (response.ok && body) return { body, version: Number(response.headers.get("X-Content-Version")) };
  throw new ApiError(
    body?.error ?? { code: "bad_answer", message: `The server answered ${response.status}.` },
  );
}

/** @param {string} path @param {Record<string, string | number>} [query] @param {string} [token] */
export async function get(path, query = {}, token = undefined) {
  const search = String(
    new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)])),
  );
  return (await call(search ? `${path}?${search}` : path, {}, token)).body;
}

/** @param {string} path @param {object} body @param {string} [token] */
export const post = async (path, body, token) =>
  (await call(path, { method: "POST", body: JSON.stringify(body) }, token)).body;

/** The answer, with the version of the content that it belongs to. @param {string} path */
export const getVersioned = (path) => call(path, {});

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Tries for as long as the server takes to come up. @type {<T>(load: () => Promise<T>, report: (trouble: string) => void) => Promise<T>} */
export async function persist(load, report) {
  for (;;) {
    try {
      const loaded = await load();
      report("");
      return loaded;
    } catch (error) {
      report(`${messageOf(error)} Trying again…`);
      await pause(RETRY_MS);
    }
  }
}
