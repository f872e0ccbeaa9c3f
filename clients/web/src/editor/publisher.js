// The panel that checks the drafts, publishes them and rolls back. A check is a publish that changes nothing.
import { ApiError, messageOf, persist } from "../net/api.js";
import { button, byId, el, fill, inputById, report } from "../ui/dom.js";

/** Typing must pause for this long before a check is sent. */
const CHECK_DELAY_MS = 250;

/**
 * @typedef {object} Sheet The rest of the page.
 * @property {(faults: Fault[]) => void} mark
 * @property {(published: import("./drafts.js").Draft[]) => void} reopen The content has changed.
 */

/** @param {unknown} error */
const isConflict = (error) => error instanceof ApiError && error.code === "conflict";

/** @type {(text: string, mood?: string) => HTMLElement} */
const line = (text, mood) => el("p", { class: mood }, text);

/** @param {Fault[]} faults */
const faultLines = (faults) => [
  line(faults.length === 1 ? "There is one fault." : `There are ${faults.length} faults.`, "error"),
  ...faults.map(({ entry, field, message }) =>
    el("p", { class: "error" }, el("b", {}, `${entry} ${field}`), `: ${message}`),
  ),
];

export class Publisher {
  /** Counts the checks, so that the answer to an earlier one is ignored. */
  #checks = 0;
  /** @type {Promise<unknown>} */
  #underWay = Promise.resolve();

  /**
   * @param {import("../ui/operator.js").Operator} operator
   * @param {import("./drafts.js").Drafts} drafts
   * @param {Sheet} sheet
   */
  constructor(operator, drafts, sheet) {
    this.operator = operator;
    this.drafts = drafts;
    this.sheet = sheet;
    byId("publish").onclick = () =>
      this.#change("content", { ...drafts.request, note: inputById("note").value }, drafts.all);
    persist(() => this.#listVersions(), report);
  }

  check() {
    const check = ++this.#checks;
    const { all, takenIds } = this.drafts;
    inputById("publish").disabled = true;
    if (!all.length) this.#judge(line("Nothing has been edited."));
    else if (takenIds.length) this.#judge(faultLines(takenIds), takenIds);
    else {
      fill(byId("verdict"), line("Checking…"));
      setTimeout(() => check === this.#checks && this.#ask(check), CHECK_DELAY_MS);
    }
  }

  /** @param {number} check */
  async #ask(check) {
    try {
      const request = { ...this.drafts.request, checkOnly: true };
      const { faults, notes, unchanged, changes } = await this.#post("content", request);
      if (check !== this.#checks) return;
      const good = unchanged ? "This is what is published." : `Ready to publish: ${changes.join("; ")}.`;
      const edited = notes.filter((note) =>
        this.drafts.all.some(({ entry }) => note.includes(` ${entry.id}: `)),
      );
      this.#judge(
        faults.length ? faultLines(faults) : [line(good, "good"), ...edited.map((note) => line(note))],
        faults,
      );
      inputById("publish").disabled = faults.length > 0 || unchanged;
    } catch (error) {
      if (check !== this.#checks) return;
      if (isConflict(error)) return this.check();
      this.#judge(line(`The edits could not be checked. ${messageOf(error)}`, "error"));
      inputById("publish").disabled = false;
    }
  }

  /** @param {HTMLElement | HTMLElement[]} verdict @param {Fault[]} faults */
  #judge(verdict, faults = []) {
    fill(byId("verdict"), verdict);
    this.sheet.mark(faults);
  }

  /**
   * One at a time, since the server refuses a second.
   * @param {string} path
   * @param {object} request
   * @returns {Promise<Published>}
   */
  #post(path, request) {
    const answer = this.#underWay.then(() => this.operator.post(path, request));
    this.#underWay = answer.catch(() => {});
    return answer;
  }

  /**
   * Publishes or rolls back. Nothing can be edited meanwhile.
   * @param {string} path
   * @param {object} request
   * @param {import("./drafts.js").Draft[]} sent
   */
  async #change(path, request, sent) {
    this.#checks++;
    byId("desk").inert = true;
    fill(byId("outcome"), line("Publishing…"));
    const outcome = await this.#send(path, request, sent).catch((error) => [line(messageOf(error), "error")]);
    fill(byId("outcome"), outcome);
    byId("desk").inert = false;
    byId("outcome").focus();
    this.check();
  }

  /**
   * The drafts that were sent go only once they are stored.
   * @param {string} path
   * @param {object} request
   * @param {import("./drafts.js").Draft[]} sent
   */
  async #send(path, request, sent) {
    const baseVersion = this.drafts.content.version;
    try {
      const { faults, version } = await this.#post(path, { ...request, baseVersion });
      if (faults.length) return faultLines(faults);
      this.drafts.all = this.drafts.all.filter((draft) => !sent.includes(draft));
      if (sent.length) inputById("note").value = "";
      await persist(() => this.#listVersions(), report);
      return [line(`Version ${version} is live.`, "good"), ...(await this.#catchUp(version, sent))];
    } catch (error) {
      const newest = isConflict(error) ? await this.#listVersions() : 0;
      if (newest <= baseVersion) throw error;
      const news = `Nothing was changed, since version ${newest} was published meanwhile. This page now shows it`;
      const kept = this.drafts.all.length ? ", with your edits." : ".";
      return [line(news + kept, "error"), ...(await this.#catchUp(newest, []))];
    }
  }

  /**
   * Returns warnings of what the drafts would now undo.
   * @param {number} version
   * @param {import("./drafts.js").Draft[]} published
   */
  async #catchUp(version, published) {
    await persist(() => this.drafts.content.reload(version), report);
    const clashes = this.drafts.rebase();
    this.sheet.reopen(published);
    if (!clashes.length) return [];
    return [line("Your edits would replace these changes:", "error"), ...clashes.map((clash) => line(clash))];
  }

  /** Returns the newest. */
  async #listVersions() {
    /** @type {{versions: {version: number, note: string, publishedAt: string}[]}} */
    const { versions } = await this.operator.get("content/versions");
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
          ? button("Roll back", () => this.#change("content/rollback", { version }, []), {
              "aria-label": `Roll back to version ${version}`,
            })
          : el("span", { class: "good" }, "Live"),
      ),
    );
    fill(byId("versions"), rows);
    return versions[0].version;
  }
}
