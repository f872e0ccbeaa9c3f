// Finds the things that stand still: walls, fences, rocks, torches, and the objects of the world.
import { noise, TURN } from "../art/maths.js";
import { colourOf } from "../art/palette.js";
import { eachTile, FLAGS, holds } from "./land.js";

/** @type {(arena: Bounds) => Prop[]} */
function furnish({ minX, minZ, maxX, maxZ }) {
  const [west, south, width, depth] = [minX - 0.5, minZ - 0.5, maxX - minX + 1, maxZ - minZ + 1];
  /** @type {Prop[]} */
  const props = [];
  eachTile({ minX: 0, minZ: 0, maxX: 4, maxZ: 4 }, (column, row) => {
    if (column % 4 && row % 4) return;
    const id = (column + row) % 2 ? "banner" : "torch";
    props.push({
      id,
      seed: Number(column > 2),
      x: west + (width * column) / 4,
      z: south + (depth * row) / 4,
    });
  });
  return props;
}

/**
 * On the south side of a tile, or running north on its west side.
 * @type {(land: import("./land.js").Land, x: number, z: number, north: boolean) => Prop}
 */
function wallAt(land, x, z, north) {
  const place = { x: x - 0.5, z: z - 0.5, north };
  const building = land.buildings.find(
    ({ bounds, fenced }) =>
      !fenced && (holds(bounds, x, z) || (north ? holds(bounds, x - 1, z) : holds(bounds, x, z - 1))),
  );
  if (!building) return { id: "fence", seed: 0, ...place };
  const along = north ? z - building.bounds.minZ : x - building.bounds.minX;
  const outward = (north ? -TURN / 4 : 0) + (holds(building.bounds, x, z) ? TURN / 2 : 0);
  const kind = /keep|ruin|castle|tower|fort/i.test(building.name)
    ? "battlement"
    : along % 3 === 1
      ? "window"
      : "timbers";
  return { id: "wall", seed: Math.floor(noise(x, z) * 4), ...place, upper: { id: `upper_${kind}`, outward } };
}

/** @type {(land: import("./land.js").Land, view: Bounds) => Prop[]} */
export function propsWithin(land, view) {
  const props = land.arenas.flatMap(furnish).filter(({ x, z }) => holds(view, Math.ceil(x), Math.ceil(z)));
  eachTile(view, (x, z) => {
    const flags = land.flagsAt(x, z);
    if (!flags) return;
    const seed = Math.floor(noise(x, z) * 4);
    if (flags & (FLAGS.south | FLAGS.west)) {
      if (flags & FLAGS.south) props.push(wallAt(land, x, z, false));
      if (flags & FLAGS.west) props.push(wallAt(land, x, z, true));
    }
    if (flags & FLAGS.slope) props.push({ id: "scree", seed, x, z });
    else if (flags & FLAGS.blocked && land.surfaceAt(x, z) === "rock") props.push({ id: "crag", seed, x, z });
  });
  return props;
}

/**
 * What stands for a grave or an object of the world.
 * @type {(actor: import("./actor.js").Actor, content: import("../net/content.js").Content) => Prop}
 */
export function propOf({ entity, place }, content) {
  const seed = Math.floor(noise(entity.x, entity.z) * 3);
  if (entity.kind === "KIND_GRAVE" || entity.depleted)
    return { id: entity.depleted ? "stump" : "grave", seed, ...place };
  const { look, color, modelPath, modelScale } = content.scenery.get(entity.contentId) ?? {};
  return {
    id: look ?? entity.contentId,
    seed,
    ...place,
    colour: colourOf(color),
    size: (look && !modelPath && modelScale) || 1,
    model: content.assetUrl(modelPath),
    modelScale: modelScale || 1,
  };
}

/** The same for any two props that look alike. @param {Prop} prop */
export const keyOf = ({ id, seed, colour, size }) => `${id} ${seed} ${colour} ${size}`;

/** Items on one tile lie a little apart. @param {import("./actor.js").Actor} actor @returns {Tile} */
export const placeOfItem = ({ entity, place }) => ({
  x: place.x + (noise(entity.id) - 0.5) * 0.4,
  z: place.z + (noise(entity.id, 1) - 0.5) * 0.4,
});
