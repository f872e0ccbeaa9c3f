// Small displays of one number.
import { el } from "./dom.js";

/** @type {(value: number, most: number, colour?: string, name?: string) => HTMLElement} */
export const meter = (value, most, colour = "#c9402f", name = "") =>
  el(
    "div",
    { class: "health", "--share": value / (most || 1), "--side": colour },
    el("span", {}, name && `${name} `, `${value} / ${most}`),
  );

/** @type {(name: string, value: string | number) => HTMLElement} */
export const figure = (name, value) => el("div", {}, el("strong", {}, value), el("small", {}, name));
