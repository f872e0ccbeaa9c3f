// Paints the ground of each kind of tile. The pen is laid flat, so all sizes are in tiles.
import { noise, smoothNoise, TURN } from "../art/maths.js";
import { blend } from "../art/palette.js";
import { eachTile, middleOf } from "./land.js";

/** @typedef {(pen: Pen, x: number, z: number, colour: string) => void} Detail */
/**
 * Higher layers are painted over lower ones.
 * @typedef {{dark: string, light: string, layer: number, detail?: Detail, grassy?: boolean, stony?: boolean}} Surface
 */

/** @type {(pen: Pen, x: number, z: number, radius: number, colour: string) => void} */
export function dab(pen, x, z, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, z, radius, 0, TURN);
  pen.fill();
}

/** @type {(x: number, z: number, count: number) => [number, number, number][]} */
const scatter = (x, z, count) =>
  Array.from({ length: count }, (_, i) => [
    x + noise(x, z, i * 3 + 1) - 0.5,
    z + noise(x, z, i * 3 + 2) - 0.5,
    noise(x, z, i * 3 + 3),
  ]);

/** @type {Detail} */
function grit(pen, x, z) {
  for (const [atX, atZ, size] of scatter(x, z, 9)) {
    pen.fillStyle = size > 0.5 ? "#fff2d026" : "#1a100830";
    pen.fillRect(atX, atZ, 0.02 + size * 0.035, 0.045);
  }
}

/** @type {Detail} */
function grass(pen, x, z, colour) {
  pen.lineWidth = 0.035;
  for (const [atX, atZ, size] of scatter(x, z, 4)) {
    pen.strokeStyle = blend(colour, size > 0.5 ? "#c6d470" : "#10240f", 0.22);
    pen.beginPath();
    for (const lean of [-0.14, -0.07, 0.02]) {
      pen.moveTo(atX, atZ);
      pen.lineTo(atX + lean, atZ + 0.12 + size * 0.1);
    }
    pen.stroke();
    if (size > 0.985) dab(pen, atX - 0.07, atZ + 0.22, 0.05, size > 0.993 ? "#f3e9c8" : "#e8b93e");
  }
}

/** @type {Detail} */
function cobbles(pen, x, z, colour) {
  for (const [atX, atZ, size] of scatter(x, z, 5)) {
    dab(pen, atX + 0.015, atZ - 0.03, 0.06 + size * 0.09, "#1a100838");
    dab(pen, atX, atZ, 0.06 + size * 0.09, blend(colour, "#b9ad98", 0.1 + size * 0.3));
  }
}

/** @type {Detail} */
function ripples(pen, x, z) {
  const [[atX, atZ, size]] = scatter(x, z, 1);
  pen.fillStyle = "#cfeeff38";
  pen.fillRect(x + (atX - x) * 0.4 - 0.2, atZ, 0.15 + size * 0.3, 0.04);
}

/** @type {Detail} */
function flagstone(pen, x, z, colour) {
  const [west, south] = [x - 0.475, z - 0.475];
  pen.fillStyle = blend(colour, "#2a1a0c", 0.42);
  pen.fillRect(x - 0.51, z - 0.51, 1.02, 1.02);
  const halves = noise(x, z, 40) < 0.22 ? 2 : 1;
  for (let half = 0; half < halves; half++) {
    const [from, depth] = [south + half * 0.495, halves === 2 ? 0.455 : 0.95];
    pen.fillStyle = blend(colour, noise(x, z, half) > 0.5 ? "#f0d9a4" : "#6e4a2a", noise(z, x, half) * 0.17);
    pen.fillRect(west, from, 0.95, depth);
    pen.fillStyle = "#fff2d024";
    pen.fillRect(west, from + depth - 0.045, 0.95, 0.045);
    pen.fillRect(west, from, 0.03, depth);
  }
  grit(pen, x, z, colour);
  if (noise(x, z, 41) > 0.1) return;
  pen.strokeStyle = "#2a1a0c55";
  pen.lineWidth = 0.02;
  pen.beginPath();
  for (const [i, [, atZ]] of scatter(x, z, 4).entries()) pen.lineTo(west + i * 0.22, z + (atZ - z) * 0.5);
  pen.stroke();
}

/** @type {Detail} */
function planks(pen, x, z, colour) {
  pen.fillStyle = "#2c1c10";
  pen.fillRect(x - 0.51, z - 0.51, 1.02, 1.02);
  for (let i = 0; i < 3; i++) {
    const joint = (x + z + i) % 3 === 0 ? 0.04 : 0;
    pen.fillStyle = blend(colour, "#2c1c10", noise(Math.floor((x + z + i) / 3), z, i) * 0.3);
    pen.fillRect(x - 0.52 + joint, z - 0.49 + i / 3, 1.04 - joint, 0.305);
  }
}

/** Those on this layer have straight edges; the rest are ragged. */
const BUILT = 4;

/** @type {Record<string, Surface>} */
const SURFACES = {
  void: { dark: "#16241a", light: "#263a24", layer: 0 },
  plains: { dark: "#3f6230", light: "#658038", layer: 1, detail: grass, grassy: true },
  starter_town: { dark: "#446a33", light: "#68863c", layer: 1, detail: grass, grassy: true },
  forest: { dark: "#264529", light: "#3f5f2e", layer: 1, detail: grass, grassy: true },
  moor: { dark: "#454a3c", light: "#5f5a56", layer: 1, detail: grass, grassy: true },
  hills: { dark: "#556236", light: "#7a7a46", layer: 1, detail: grass, grassy: true },
  wastes: { dark: "#332b2b", light: "#5c4c40", layer: 1, detail: cobbles, stony: true },
  swamp: { dark: "#2c3a26", light: "#4a5230", layer: 1, detail: grass, grassy: true },
  snow: { dark: "#93a4b8", light: "#c2ccd6", layer: 1, detail: grit },
  cave: { dark: "#2e2c31", light: "#48444a", layer: 1, detail: cobbles, stony: true },
  sand: { dark: "#6b5538", light: "#866c46", layer: 2, detail: grit, stony: true },
  slope: { dark: "#4a463a", light: "#5f5948", layer: 2, detail: cobbles },
  rock: { dark: "#45423e", light: "#57534d", layer: 2, detail: grit },
  water: { dark: "#1f4f6e", light: "#2e7390", layer: 2, detail: ripples },
  shore: { dark: "#7c7048", light: "#9a8a5a", layer: 2, detail: grit },
  road: { dark: "#73603f", light: "#8a7550", layer: 3, detail: cobbles },
  sandstone: { dark: "#94703f", light: "#b08a52", layer: BUILT, detail: flagstone },
  paving: { dark: "#77705f", light: "#8f8672", layer: BUILT, detail: flagstone },
  floor: { dark: "#7d5833", light: "#8f683c", layer: BUILT, detail: planks },
};

/** @type {Map<string, Surface>} */
const dyed = new Map();

/**
 * @param {string} type A name, perhaps followed by a space and the colour that content gives it.
 * @returns {Surface}
 */
export function surfaceOf(type) {
  if (Object.hasOwn(SURFACES, type)) return SURFACES[type];
  const [name, colour] = type.split(" ");
  if (!colour) return SURFACES.plains;
  const surface = dyed.get(type) ?? {
    ...surfaceOf(name),
    dark: blend(colour, "#000000", 0.2),
    light: colour,
  };
  dyed.set(type, surface);
  return surface;
}

/** @type {(surface: Surface, x: number, z: number) => string} */
export const colourAt = ({ dark, light }, x, z) =>
  blend(dark, light, smoothNoise(x / 6, z / 6) * 0.8 + smoothNoise(x / 2, z / 2) * 0.2);

/** The sun that is inlaid in the middle of an arena. @type {(pen: Pen, arena: Bounds) => void} */
function paintInlay(pen, arena) {
  const { x, z } = middleOf(arena);
  const radius = Math.min(arena.maxX - arena.minX, arena.maxZ - arena.minZ) * 0.29;
  pen.strokeStyle = "#7a261c70";
  for (const [share, width] of [
    [1, 0.3],
    [0.92, 0.07],
    [0.36, 0.1],
  ]) {
    pen.lineWidth = width;
    pen.beginPath();
    pen.arc(x, z, radius * share, 0, TURN);
    pen.stroke();
  }
  for (let ray = 0; ray < 32; ray++) {
    const [angle, side] = [(Math.floor(ray / 2) / 16) * TURN, ray % 2 ? 1 : -1];
    pen.fillStyle = side > 0 ? "#7a261c58" : "#fff0c040";
    pen.beginPath();
    for (const [turn, share] of [
      [0, 0.4],
      [side * 0.17, 0.42],
      [0, ray % 4 < 2 ? 0.88 : 0.66],
    ])
      pen.lineTo(x + Math.cos(angle + turn) * radius * share, z + Math.sin(angle + turn) * radius * share);
    pen.fill();
  }
  pen.lineWidth = 0.5;
  pen.strokeRect(
    arena.minX + 0.5,
    arena.minZ + 0.5,
    arena.maxX - arena.minX - 1,
    arena.maxZ - arena.minZ - 1,
  );
}

/**
 * `drained` paints the bed of water, and not its top.
 * @type {(pen: Pen, land: import("./land.js").Land, bounds: Bounds, drained?: boolean) => void}
 */
export function paintGround(pen, land, bounds, drained = false) {
  /** @type {{x: number, z: number, colour: string, surface: Surface}[]} */
  const tiles = [];
  eachTile(bounds, (x, z) => {
    const type = land.surfaceAt(x, z);
    const surface = surfaceOf(drained && type === "water" ? "shore" : type);
    tiles.push({ x, z, surface, colour: colourAt(surface, x, z) });
  });
  for (let layer = 0; layer <= BUILT; layer++) {
    const own = tiles.filter(({ surface }) => surface.layer === layer);
    if (layer < BUILT) {
      if (layer > 1) for (const { x, z } of own) dab(pen, x, z, 0.84, "#2a24142c");
      for (const { x, z, colour } of own) dab(pen, x, z, 0.72 + noise(x, z) ** 2 * 0.2, colour);
    }
    for (const { x, z, surface, colour } of own) surface.detail?.(pen, x, z, colour);
  }
  for (const arena of land.arenas) paintInlay(pen, arena);
}
