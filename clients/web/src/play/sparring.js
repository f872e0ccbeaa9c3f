// A match against a bot, in the place of the connection to a world. The match is in lockstep, and the page
// sets its pace: once a tick it sends what the player has done, as one turn.
import { ApiError, get, messageOf, pause, post } from "../net/api.js";
import { sentenceOf } from "../ui/words.js";

/** @typedef {Update & {match: {id: number, turn: number, over: boolean}}} Observation */

const TICK_MS = 600;
const RETRY_MS = 2000;
/** The most that a turn may hold. */
const TURN_COMMANDS = 64;
/** After these errors, it is safe to send the turn again. */
const TRANSIENT_CODES = [
  "unreachable",
  "bad_answer",
  "busy",
  "unavailable",
  "database_unavailable",
  "rate_limited",
];
/** Errors that only signing in again can mend. */
const SIGNED_OUT_CODES = ["bad_token", "banned"];

export class Sparring {
  /** @type {Command[]} */
  #commands = [];
  #onCommand = () => {};
  #isRunning = false;

  /** @param {string} token @param {import("../net/connection.js").Listener} listener */
  constructor(token, listener) {
    this.token = token;
    this.listener = listener;
    this.#fight()
      .catch((error) => {
        if (error instanceof ApiError && SIGNED_OUT_CODES.includes(error.code)) listener.ended?.(error);
        else listener.status(messageOf(error));
      })
      .finally(() => {
        this.#isRunning = false;
      });
  }

  /** Whether it will go with the next turn. @param {Command} command */
  send(command) {
    if (!this.#isRunning || "logout" in command || this.#commands.length >= TURN_COMMANDS) return false;
    this.#commands.push(command);
    this.#onCommand();
    return true;
  }

  /** The tab's match, if a reload has left one running, or else a new one on the terms in the address. */
  async #begin() {
    const observe = () => this.#persist(() => get(`/v1/matches/${history.state.match}`, {}, this.token));
    // It may be another account's by now.
    const earlier = history.state?.match && (await observe().catch(() => undefined));
    if (earlier && !earlier.match.over) return earlier;

    const query = new URLSearchParams(location.search);
    const opponent = query.get("opponent") ?? "";
    if (!opponent.startsWith("bot:")) throw new Error("The opponent must be a bot, such as bot:champion.");
    // A seed makes the match unrated, so that following a link can cost nobody a rating.
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const { id } = await post(
      "/v1/matches",
      { opponent, kitSet: query.get("kitSet") ?? "", seed },
      this.token,
    );
    history.replaceState({ match: id }, "");
    return observe();
  }

  async #fight() {
    /** @type {Observation} */
    let seen = await this.#begin();
    const path = `/v1/matches/${seen.match.id}`;
    this.#isRunning = true;
    this.#show(seen, true);
    if (seen.match.turn === 0)
      await new Promise((resolve) => {
        this.#onCommand = () => resolve(undefined);
      });
    while (!seen.match.over) {
      const tick = pause(seen.tickMs || TICK_MS);
      const turn = { turn: seen.match.turn, commands: this.#commands.splice(0) };
      seen = await this.#persist(() => post(`${path}/turn`, turn, this.token));
      if (!seen.self) throw new Error("The match has run out of time.");
      this.#show(seen, false);
      await tick;
    }
  }

  /** @param {() => Promise<Observation>} call */
  async #persist(call) {
    for (;;) {
      try {
        const seen = await call();
        this.listener.status("");
        return seen;
      } catch (error) {
        if (!(error instanceof ApiError && TRANSIENT_CODES.includes(error.code))) throw error;
        this.listener.status(`${error.message} Trying again…`);
        await pause(RETRY_MS);
      }
    }
  }

  /** @param {Observation} seen @param {boolean} isFirst */
  #show(seen, isFirst) {
    for (const { error } of seen.results)
      if (error) this.listener.refused?.({ ...error, message: sentenceOf(error.message) });
    // Every observation is complete, but a snapshot would cut off running animations, so only the first is one.
    this.listener.update({ ...seen, snapshot: isFirst, tickMs: seen.tickMs || TICK_MS });
  }
}
