// The colours of materials, and how light changes them.
import { clamp, match, mix } from "./maths.js";

export const METALS = {
  bronze: "#cd7f32",
  iron: "#71797e",
  steel: "#b4bcc4",
  black: "#3a3a46",
  mithril: "#6870b8",
  adamant: "#4f8f62",
  rune: "#4fb0c8",
  dragon: "#c03a2e",
  gold: "#e2b343",
};
export const WOOD = "#7a5230";
export const LEATHER = "#6b4527";
export const BONE = "#e2d9c0";
export const STONE = "#8b877f";
export const SHADE = "#15110f";

/** @type {Record<string, string>} */
const ELEMENTS = {
  air: "#cfeeff",
  water: "#3d9bff",
  earth: "#79c33c",
  fire: "#ff6a1f",
  ice: "#9fe4ff",
  blood: "#c01c2c",
};
/** @param {string | undefined} element */
export const elementColour = (element) => match(ELEMENT_WORDS, element ?? "") ?? "#c58cff";

/** @type {(colours: Record<string, string>) => [RegExp, string][]} */
const words = (colours) =>
  Object.entries(colours).map(([word, hex]) => [new RegExp(`(^|_)${word}(_|$)`), hex]);
const ELEMENT_WORDS = words(ELEMENTS);
const MATERIAL_WORDS = words({
  ...ELEMENTS,
  ...METALS,
  green: "#3f7a3c",
  studded: "#54402f",
  leather: "#8a5a32",
  coif: "#5f5136",
  wizard: "#3550a8",
  mystic: "#6a45b0",
  oak: "#a97c45",
  willow: "#8a8a48",
  maple: "#b5602c",
  magic: "#7fa8ff",
});

/** The colour of the material that an id names, such as the "rune" of "rune_scimitar". @param {string} id */
export const materialOf = (id) => match(MATERIAL_WORDS, id);

/** @param {string} hex */
export const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** @param {number[]} values */
const hexOf = (values) =>
  `#${values
    .map((value) =>
      Math.round(clamp(value, 0, 255))
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;

/**
 * A colour from content, if it is one: the editor shows entries that the server has not checked yet.
 * @param {string | undefined} text
 */
export const colourOf = (text) => (/^#[0-9a-f]{6}$/i.test(text ?? "") ? text?.toLowerCase() : undefined);

/** @type {(a: string, b: string) => boolean} */
export const isShadeOf = (a, b) => channels(a).every((value, i) => Math.abs(value - channels(b)[i]) < 36);

/**
 * The colour that is to `to` as `colour` is to `from`.
 * @type {(colour: string, from: string, to: string) => string}
 */
export const shifted = (colour, from, to) =>
  hexOf(channels(colour).map((value, i) => value - channels(from)[i] + channels(to)[i]));

/** @type {(from: string, to: string, share: number) => string} */
export function blend(from, to, share) {
  const end = channels(to);
  return hexOf(channels(from).map((value, i) => mix(value, end[i], clamp(share))));
}

const LEVELS = 24;
export const SHINY = new Set(Object.values(METALS));
/** @type {Map<string, string[]>} */
const ramps = new Map();

/**
 * A colour under light from 0 to 1: cool in shadow, warm in the light, and with a glint if it is a metal.
 * @type {(colour: string, light: number) => string}
 */
export function lit(colour, light) {
  let ramp = ramps.get(colour);
  if (!ramp) {
    const [dark, bright] = SHINY.has(colour) ? [0.8, 0.55] : [0.72, 0.16];
    ramp = Array.from({ length: LEVELS + 1 }, (_, level) => {
      const above = level / LEVELS - 0.75;
      return above < 0
        ? blend(colour, "#12101f", (-above / 0.75) * dark)
        : blend(colour, "#fff3d6", (above * 4) ** 2 * bright);
    });
    ramps.set(colour, ramp);
  }
  return ramp[Math.round(clamp(light) * LEVELS)];
}
