// The land in square chunks: painted ground with its hollows and ridges, water, and all that stands on it for good.
import { match, noise, smoothNoise, TURN } from "../art/maths.js";
import { Model } from "../art/model.js";
import { newPen } from "../art/paint.js";
import { blend } from "../art/palette.js";
import { FLAMES, modelOfScenery } from "../art/scenery.js";
import { Cache, FrameCache } from "../scene/cache.js";
import { eachTile, middleOf } from "../scene/land.js";
import { keyOf, propsWithin } from "../scene/props.js";
import { colourAt, paintGround, surfaceOf } from "../scene/surfaces.js";
import { Batch, shapeOf } from "./shapes.js";
import { placing, pointAt, THREE, textureOf } from "./three.js";

/** @typedef {import("../scene/land.js").Land} Land */
/** @typedef {import("./shapes.js").Shape} Shape */

const CHUNK_TILES = 16;
const KEEP_MS = 8000;
/** Pixels to a tile: of the first rough painting, and then of far and near chunks. */
const DETAILS = { rough: 2, far: 32, near: 64 };
/** Only what nobody can walk on is above or below the level. @type {Record<string, number>} */
const LEVELS = { water: -0.5, slope: 0.7, rock: 0.45, void: 0.6 };
const WATER_LEVEL = -0.17;

/** @type {Cache<Shape>} */
const shapes = new Cache(600);

/** @type {(batch: Batch, prop: Prop, height?: number) => Three.Vector3[]} Returns where it burns. */
export function putProp(batch, prop, height = 0) {
  const shape = shapes.get(keyOf(prop), () => shapeOf(modelOfScenery(prop), true));
  batch.put(shape, placing(prop, prop.north ? -TURN / 4 : 0, 1, height));
  const flame = match(FLAMES, prop.id);
  return flame ? [pointAt(prop, flame * (prop.size ?? 1))] : [];
}

/** A few blades of grass, perhaps in flower. @type {(colour: string, flower: string) => Shape} */
const tuftOf = (colour, flower) =>
  shapes.get(`tuft ${colour} ${flower}`, () => {
    const model = new Model();
    for (let i = 0; i < 4; i++) {
      const [x, z] = [Math.cos(i * 1.7), Math.sin(i * 1.7)];
      /** @type {Vector} */
      const tip = [x * 0.16, 0.2 + noise(i) * 0.12, z * 0.16];
      model.plate(
        [[x * 0.05 - z * 0.04, 0, z * 0.05 + x * 0.04], [x * 0.05 + z * 0.04, 0, z * 0.05 - x * 0.04], tip],
        blend(colour, "#c6d470", 0.16 + i * 0.05),
      );
      if (flower && i % 2)
        model.limb(tip, [tip[0], tip[1] + 0.04, tip[2]], 0.01, 0.055, flower, { sides: 4 });
    }
    return shapeOf(model);
  });

const FLOWERS = ["#f3e9c8", "#e8b93e", "#b48ae0"];

/** @param {Bounds} bounds @param {number} by */
const widened = ({ minX, minZ, maxX, maxZ }, by) => ({
  minX: minX - by,
  minZ: minZ - by,
  maxX: maxX + by,
  maxZ: maxZ + by,
});

class Chunk {
  detail = 0;
  /** @type {Three.Vector3[]} */
  flames = [];
  group = new THREE.Group();
  #material = new THREE.MeshPhongMaterial({ specular: 0, flatShading: true });
  /** @type {Map<string, string>} */
  #types = new Map();
  /** By the yaw that looks out through them. @type {Map<number, Three.Object3D>} */
  #upperWalls = new Map();

  /**
   * @param {Land} land
   * @param {Bounds} bounds
   * @param {{scenery: Three.Material, water: Three.Material}} materials
   */
  constructor(land, bounds, materials) {
    this.land = land;
    this.bounds = bounds;
    eachTile(widened(bounds, 1), (x, z) => this.#types.set(`${x} ${z}`, land.surfaceAt(x, z)));
    this.#addSheet(CHUNK_TILES * 2, this.#material, (x, z) => this.#heightAt(x, z));
    if ([...this.#types.values()].includes("water")) this.#addSheet(1, materials.water, () => WATER_LEVEL);
    const batch = new Batch(materials.scenery);
    const props = propsWithin(land, bounds);
    for (const prop of props)
      this.flames.push(
        ...putProp(batch, prop, /scree|crag/.test(prop.id) ? this.#heightAt(prop.x, prop.z) / 2 : 0),
      );
    eachTile(bounds, (x, z) => this.#plant(batch, x, z));
    batch.upload();
    this.group.add(batch.mesh);
    this.#addUpperWalls(props, materials.scenery);
    this.paint(DETAILS.rough);
  }

  /** @param {Prop[]} props @param {Three.Material} material */
  #addUpperWalls(props, material) {
    for (const outward of new Set(props.flatMap(({ upper }) => upper?.outward ?? []))) {
      const batch = new Batch(material);
      for (const prop of props)
        if (prop.upper?.outward === outward) putProp(batch, { ...prop, id: prop.upper.id });
      batch.upload();
      this.group.add(batch.mesh);
      this.#upperWalls.set(outward, batch.mesh);
    }
  }

  /** A building is cut away: only its far walls have their upper part. @param {number} yaw */
  show(yaw) {
    this.group.visible = true;
    for (const [outward, mesh] of this.#upperWalls) mesh.visible = Math.cos(outward - yaw) > 0.02;
  }

  /**
   * A corner or an edge leaves the level only if every tile that it touches does.
   * @param {number} x
   * @param {number} z
   */
  #heightAt(x, z) {
    const levels = [Math.floor(x), Math.ceil(x)].flatMap((column) =>
      [Math.floor(z), Math.ceil(z)].map((row) => LEVELS[this.#types.get(`${column} ${row}`) ?? ""] || 0),
    );
    const level = Math.max(0, Math.min(...levels)) + Math.min(0, Math.max(...levels));
    return level * (0.4 + smoothNoise(x / 3, z / 3) * 0.8 + noise(x * 2, z * 2) * 0.4);
  }

  /**
   * @param {number} steps
   * @param {Three.Material} material
   * @param {(x: number, z: number) => number} heightAt
   */
  #addSheet(steps, material, heightAt) {
    const { x, z } = middleOf(this.bounds);
    /** @type {number[][]} */
    const [positions, uvs, index] = [[], [], []];
    eachTile({ minX: 0, minZ: 0, maxX: steps, maxZ: steps }, (column, row) => {
      const [east, north] = [column, row].map((step) => (step / steps - 0.5) * CHUNK_TILES);
      const here = uvs.length / 2;
      positions.push(east, heightAt(x + east, z + north), -north);
      uvs.push(column / steps, row / steps);
      if (column < steps && row > 0)
        index.push(here, here + steps + 1, here + 1, here + 1, here + steps + 1, here + steps + 2);
    });
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.BufferAttribute(new Float32Array(positions), 3));
    geometry.setAttribute("uv", new THREE.BufferAttribute(new Float32Array(uvs), 2));
    geometry.setIndex(new THREE.BufferAttribute(new Uint16Array(index), 1));
    const sheet = Object.assign(new THREE.Mesh(geometry, material), { receiveShadow: true });
    sheet.position.copy(pointAt({ x, z }));
    this.group.add(sheet);
  }

  /**
   * Grass or stones on open ground, and a wood beyond the edge of the world.
   * @param {Batch} batch
   * @param {number} x
   * @param {number} z
   */
  #plant(batch, x, z) {
    const type = this.#types.get(`${x} ${z}`) ?? "";
    const [luck, surface] = [noise(x, z, 50), surfaceOf(type)];
    const place = { x: x + (noise(x, z, 51) - 0.5) * 0.8, z: z + (noise(x, z, 52) - 0.5) * 0.8 };
    if (surface.grassy && luck < smoothNoise(x / 4, z / 4) * 0.7) {
      const flower = luck < 0.035 ? FLOWERS[Math.floor(smoothNoise(x / 9, z / 9) * FLOWERS.length)] : "";
      batch.put(tuftOf(surface.light, flower), placing(place, luck * 99, 0.7 + noise(z, x) * 0.6));
    }
    if (surface.stony && luck < 0.07)
      putProp(batch, {
        id: "rock",
        seed: Math.floor(noise(z, x) * 4),
        size: luck < 0.02 ? 0.2 : 0.11,
        colour: surface.light,
        ...place,
      });
    const inland = type === "void" && [-0.5, 0.5].every((step) => this.#heightAt(x + step, z + step) > 0);
    if (inland && !((x + z) % 2) && luck < 0.36 && this.land.knows({ minX: x, minZ: z, maxX: x, maxZ: z }))
      putProp(batch, { id: luck < 0.04 ? "crag" : "pine", seed: Math.floor(noise(z, x) * 6), ...place }, 0.2);
  }

  /** @param {number} detail */
  paint(detail) {
    const { land, bounds } = this;
    const pen = newPen(CHUNK_TILES * detail, CHUNK_TILES * detail);
    pen.scale(detail, -detail);
    pen.translate(0.5 - bounds.minX, -0.5 - bounds.maxZ);
    eachTile(bounds, (x, z) => {
      pen.fillStyle = colourAt(surfaceOf(this.#types.get(`${x} ${z}`) ?? ""), x, z);
      pen.fillRect(x - 0.5, z - 0.5, 1, 1);
    });
    if (detail > DETAILS.rough) paintGround(pen, land, widened(bounds, 1), true);
    this.#material.map?.dispose();
    this.#material.map = textureOf(pen.canvas);
    this.detail = detail;
  }

  dispose() {
    this.group.parent?.remove(this.group);
    for (const { geometry } of this.group.children) geometry?.dispose();
    this.#material.map?.dispose();
    this.#material.dispose();
  }
}

/** Ripples that meet themselves at the edges. */
function waterMaterial() {
  const pen = newPen(256, 256);
  pen.fillStyle = "#1d6688";
  pen.fillRect(0, 0, 256, 256);
  for (let i = 0; i < 220; i++) {
    pen.fillStyle = i % 5 ? (i % 2 ? "#58aac020" : "#1c5a8028") : "#d8f4ff58";
    for (const x of [-256, 0, 256])
      for (const y of [-256, 0, 256]) {
        const size = (i % 5 ? 14 : 3) * (1 + noise(i, 3) * 1.5);
        pen.beginPath();
        pen.ellipse(x + noise(i, 1) * 256, y + noise(i, 2) * 256, size, size * 0.22, 0, 0, TURN);
        pen.fill();
      }
  }
  const map = Object.assign(textureOf(pen.canvas), {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
  });
  map.repeat.set(3, 3);
  return new THREE.MeshPhongMaterial({
    map,
    transparent: true,
    opacity: 0.86,
    shininess: 60,
    flatShading: true,
    depthWrite: false,
  });
}

export class Terrain {
  /** @type {FrameCache<Chunk>} */
  #chunks = new FrameCache(KEEP_MS);
  #water = waterMaterial();
  /** @type {Land | undefined} */
  #land;
  #drawnAt = 0;
  /** Whether all the ground in view has come, and is painted in full. */
  finished = false;

  /** @param {Three.Scene} world @param {Three.Material} scenery */
  constructor(world, scenery) {
    this.world = world;
    this.scenery = scenery;
  }

  /**
   * Returns where the flames in view are.
   * @param {import("../scene/camera.js").Camera} camera
   * @param {import("../scene/scene.js").Scene} scene
   */
  update(camera, { now, content: { land } }) {
    if (land !== this.#land) this.#chunks.clear();
    this.#land = land;
    for (const { group } of this.#chunks.values()) group.visible = false;
    const view = camera.tilesInView(4);
    /** @type {Chunk[]} */
    const shown = [];
    this.finished = true;
    for (let minZ = Math.floor(view.minZ / CHUNK_TILES) * CHUNK_TILES; minZ <= view.maxZ; minZ += CHUNK_TILES)
      for (
        let minX = Math.floor(view.minX / CHUNK_TILES) * CHUNK_TILES;
        minX <= view.maxX;
        minX += CHUNK_TILES
      ) {
        const bounds = { minX, minZ, maxX: minX + CHUNK_TILES - 1, maxZ: minZ + CHUNK_TILES - 1 };
        if (!showsAny(camera, bounds)) continue;
        const known = land.knows(widened(bounds, 1));
        this.finished &&= known;
        shown.push(this.#chunks.get(`${minX} ${minZ} ${known}`, () => this.#newChunk(land, bounds)));
      }
    for (const chunk of shown) chunk.show(camera.yaw);
    this.#refine(camera, shown);
    this.#chunks.endFrame(now);
    this.#water.map?.offset.set(Math.sin(now / 1900) * 0.02, (now / 30000) % 1);
    return shown.flatMap(({ flames }) => flames);
  }

  /** @param {Land} land @param {Bounds} bounds */
  #newChunk(land, bounds) {
    const chunk = new Chunk(land, bounds, { scenery: this.scenery, water: this.#water });
    this.world.add(chunk.group);
    return chunk;
  }

  /**
   * Paints the nearest chunks first, for half as long as a frame takes, so that walking never stalls.
   * @param {import("../scene/camera.js").Camera} camera
   * @param {Chunk[]} chunks
   */
  #refine(camera, chunks) {
    const began = performance.now();
    const deadline = began + Math.min(began - this.#drawnAt, 1200) / 2;
    const away = (/** @type {Chunk} */ { bounds }) =>
      pointAt(middleOf(bounds)).distanceTo(pointAt(camera.place));
    for (const chunk of chunks.toSorted((a, b) => away(a) - away(b))) {
      const wanted = camera.scale * devicePixelRatio > 44 && away(chunk) < 20 ? DETAILS.near : DETAILS.far;
      if (chunk.detail >= wanted || !chunk.land.knows(widened(chunk.bounds, 1))) continue;
      this.finished = false;
      chunk.paint(wanted);
      if (performance.now() > deadline) break;
    }
    this.#drawnAt = performance.now();
  }

  dispose() {
    this.#chunks.clear();
    this.#water.map?.dispose();
    this.#water.dispose();
  }
}

/** @type {(camera: import("../scene/camera.js").Camera, bounds: Bounds) => boolean} */
function showsAny(camera, { minX, minZ }) {
  const spots = [2, 6, 10, 14];
  return spots.some((x) => spots.some((z) => camera.shows({ x: minX + x, z: minZ + z }, 8)));
}
