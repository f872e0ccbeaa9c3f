// What lies on each tile: its surface, from the content, and its collision flags, which are fetched on demand.
import { colourOf } from "../art/palette.js";
import { get } from "../net/api.js";

export const FLAGS = {
  north: 0x2,
  east: 0x8,
  south: 0x20,
  west: 0x80,
  blocked: 0x200000,
  water: 0x800000,
  slope: 0x1000000,
  opaque: 0x2000000,
};

const REGION = 64;
const ZONE = 8;
const RETRY_MS = 3000;

/** @type {(bounds: Bounds, x: number, z: number) => boolean} */
export const holds = ({ minX, minZ, maxX, maxZ }, x, z) => x >= minX && x <= maxX && z >= minZ && z <= maxZ;

/** @type {(bounds: Bounds, visit: (x: number, z: number) => void) => void} */
export function eachTile({ minX, minZ, maxX, maxZ }, visit) {
  for (let z = maxZ; z >= minZ; z--) for (let x = minX; x <= maxX; x++) visit(x, z);
}

/** @param {Bounds} bounds */
export const middleOf = ({ minX, minZ, maxX, maxZ }) => ({ x: (minX + maxX) / 2, z: (minZ + maxZ) / 2 });

/** @param {Bounds} bounds */
const sizeOf = ({ minX, minZ, maxX, maxZ }) => (maxX - minX + 1) * (maxZ - minZ + 1);

/** @param {Court} court @returns {Bounds} */
function boundsOf({ center, size }) {
  const [minX, minZ] = [center.x - Math.floor(size.width / 2), center.z - Math.floor(size.depth / 2)];
  return { minX, minZ, maxX: minX + size.width - 1, maxZ: minZ + size.depth - 1 };
}

/** The type of an area's surface. @param {Partial<Area>} area */
export const groundOf = ({ ground, biomeType, groundColor }) =>
  [ground ?? biomeType ?? "plains", colourOf(groundColor)].join(" ").trim();

/** The tiles under stations, resources and portals, as "x,z". @param {Bundle} bundle */
function tilesUnderObjects({ areas, stations, resources }) {
  const sizes = new Map([...stations, ...resources].map(({ id, footprint }) => [id, footprint]));
  /** @type {Set<string>} */
  const tiles = new Set();
  /** @type {(id: string, centers: Tile[]) => void} */
  const cover = (id, centers) => {
    const size = sizes.get(id) ?? { width: 1, depth: 1 };
    for (const center of centers) eachTile(boundsOf({ center, size }), (x, z) => tiles.add(`${x},${z}`));
  };
  for (const area of areas) {
    for (const { type, positions } of area.stations ?? []) cover(type, positions);
    for (const { resourceId, positions } of area.resources ?? []) cover(resourceId, positions);
    for (const { type, position, to, twoWay } of area.portals ?? [])
      cover(type, twoWay ? [position, to] : [position]);
  }
  return tiles;
}

export class Land {
  /** Rises whenever more of the map is known. */
  version = 0;
  /** @type {Map<number, Uint32Array | undefined>} */
  #regions = new Map();
  #maps;
  #underObjects;

  /** @param {Bundle} bundle */
  constructor(bundle) {
    const { areas, arenas, lobby, hospital, maps = [] } = bundle;
    this.#maps = maps.map(({ bounds }) => bounds);
    this.#underObjects = maps.length ? tilesUnderObjects(bundle) : new Set();
    this.areas = areas.toSorted((a, b) => sizeOf(a.bounds) - sizeOf(b.bounds));
    this.arenas = arenas.map(boundsOf);
    this.buildings = areas.flatMap((area) =>
      (area.buildings ?? []).map(({ name, bounds, look }) => ({
        name,
        bounds,
        fenced: look ? look === "fence" : /run|paddock|pen\b|yard|stockade/i.test(name),
      })),
    );
    /** The first that holds a tile gives its surface. */
    this.patches = [
      ...this.arenas.map((bounds) => ({ type: "sandstone", bounds })),
      ...[lobby, hospital].flatMap((court) => (court ? [{ type: "paving", bounds: boundsOf(court) }] : [])),
      ...this.buildings.filter(({ fenced }) => !fenced).map(({ bounds }) => ({ type: "floor", bounds })),
      ...this.areas.flatMap((area) => (area.terrain ?? []).toReversed()),
      ...this.areas.map((area) => ({ type: groundOf(area), bounds: area.bounds })),
    ];
  }

  /** @param {Tile} tile */
  areaAt({ x, z }) {
    return this.areas.find(({ bounds }) => holds(bounds, x, z));
  }

  /** @param {number} x @param {number} z */
  surfaceAt(x, z) {
    const flags = this.flagsAt(x, z);
    if (flags & FLAGS.water) return "water";
    if (flags & FLAGS.slope) return "slope";
    if (this.#isSolidOnMap(x, z)) return this.#hasOpenNeighbour(x, z) ? "rock" : "void";
    return (
      this.patches.find(({ bounds }) => holds(bounds, x, z))?.type ??
      (flags & FLAGS.blocked ? "void" : "plains")
    );
  }

  /**
   * A map has no patches of terrain, so its flags alone say where its walls are.
   * @param {number} x
   * @param {number} z
   */
  #isSolidOnMap(x, z) {
    return (
      this.flagsAt(x, z) & FLAGS.blocked &&
      this.#maps.some((bounds) => holds(bounds, x, z)) &&
      !this.#underObjects.has(`${x},${z}`)
    );
  }

  /** @param {number} x @param {number} z */
  #hasOpenNeighbour(x, z) {
    return [-1, 0, 1].some((east) =>
      [-1, 0, 1].some((north) => !(this.flagsAt(x + east, z + north) & FLAGS.blocked)),
    );
  }

  /** Reads as blocked until its region has come. @param {number} x @param {number} z */
  flagsAt(x, z) {
    const [column, row] = [Math.floor(x / REGION), Math.floor(z / REGION)];
    return this.#region(column, row)?.[(z - row * REGION) * REGION + x - column * REGION] ?? FLAGS.blocked;
  }

  /**
   * Whether the flags of these tiles have come. The bounds are no larger than a region.
   * @param {Bounds} bounds
   */
  knows({ minX, minZ, maxX, maxZ }) {
    return [minX, maxX]
      .flatMap((x) => [minZ, maxZ].map((z) => this.#region(Math.floor(x / REGION), Math.floor(z / REGION))))
      .every(Boolean);
  }

  /** @param {number} column @param {number} row */
  #region(column, row) {
    const key = column * 2 ** 20 + row;
    if (!this.#regions.has(key)) this.#fetch(key, column * REGION, row * REGION);
    return this.#regions.get(key);
  }

  /** @param {number} key @param {number} minX @param {number} minZ */
  async #fetch(key, minX, minZ) {
    this.#regions.set(key, undefined);
    try {
      /** @type {{zones: Zone[]}} */
      const { zones } = await get("/v1/zones", {
        minX,
        minZ,
        maxX: minX + REGION - 1,
        maxZ: minZ + REGION - 1,
      });
      const flags = new Uint32Array(REGION * REGION).fill(FLAGS.blocked);
      for (const zone of zones) {
        const words = new DataView(Uint8Array.from(atob(zone.flags), (byte) => byte.charCodeAt(0)).buffer);
        for (let i = 0; i < ZONE * ZONE; i++)
          flags[(zone.z - minZ + Math.floor(i / ZONE)) * REGION + zone.x - minX + (i % ZONE)] =
            words.getUint32(i * 4, true);
      }
      this.#regions.set(key, flags);
      this.version++;
    } catch {
      setTimeout(() => this.#fetch(key, minX, minZ), RETRY_MS);
    }
  }
}
