// A row of tabs that the arrow keys move through.
import { button, fill } from "./dom.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export class Tabs {
  /**
   * @param {HTMLElement} list @param {string[]} names @param {(name: string) => void} changed
   * @param {(name: string) => import("./dom.js").Child} [face] What a tab shows, if not its name.
   */
  constructor(list, names, changed, face = (name) => name) {
    this.names = names;
    this.changed = changed;
    this.current = names[0];
    this.buttons = names.map((name) =>
      button(face(name), () => this.choose(name), { role: "tab", "aria-label": name, title: name }),
    );
    list.role = "tablist";
    list.addEventListener("keydown", (event) => {
      if (!STEPS[event.key]) return;
      const next = (names.indexOf(this.current) + STEPS[event.key] + names.length) % names.length;
      this.choose(names[next]);
      this.buttons[next].focus();
    });
    fill(list, this.buttons);
    this.#mark();
  }

  /** @param {string} name */
  choose(name) {
    this.current = name;
    this.#mark();
    this.changed(name);
  }

  #mark() {
    for (const [i, tab] of this.buttons.entries()) {
      tab.ariaSelected = String(this.names[i] === this.current);
      tab.tabIndex = this.names[i] === this.current ? 0 : -1;
    }
  }
}
