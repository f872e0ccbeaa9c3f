// The tilted view of the world. A place is in tiles, and the middle of tile (0, 0) is the place (0, 0).
import { mix } from "../art/maths.js";

export const YAW = -0.36;
export const PITCH = 0.66;
export const TILT = Math.sin(PITCH);
const [COSINE, SINE, UPRIGHT] = [Math.cos(YAW), Math.sin(YAW), Math.cos(PITCH)];

/** Where a place falls on an endless screen with one pixel to a tile. @type {(place: Tile) => Point} */
export const flatten = ({ x, z }) => ({ x: x * COSINE + z * SINE, y: (x * SINE - z * COSINE) * TILT });

/** @type {(point: Point) => Tile} */
const unflatten = ({ x, y }) => ({
  x: x * COSINE + (y / TILT) * SINE,
  z: x * SINE - (y / TILT) * COSINE,
});

/** Makes a pen draw on the ground, in tiles. @param {Pen} pen */
export const layFlat = (pen) => pen.transform(COSINE, SINE * TILT, SINE, -COSINE * TILT, 0, 0);

/** The tiles that cover these points of the endless screen. @type {(from: Point, to: Point, margin: number) => Bounds} */
export function tilesUnder(from, to, margin) {
  const corners = [from, to, { x: from.x, y: to.y }, { x: to.x, y: from.y }].map(unflatten);
  const [xs, zs] = [corners.map(({ x }) => Math.round(x)), corners.map(({ z }) => Math.round(z))];
  return {
    minX: Math.min(...xs) - margin,
    minZ: Math.min(...zs) - margin,
    maxX: Math.max(...xs) + margin,
    maxZ: Math.max(...zs) + margin,
  };
}

/** Further than this, the camera cuts instead of gliding. */
const GLIDE_TILES = 18;

export class Camera {
  place = { x: 0, z: 0 };
  /** CSS pixels to a tile. */
  scale = 0;
  width = 1;
  height = 1;
  /** Where on the screen `place` is shown, as shares of its size. */
  anchor = { x: 0.5, y: 0.55 };

  /** @param {Tile} place @param {number} scale @param {number} elapsedMs */
  glide(place, scale, elapsedMs) {
    const cut = !this.scale || Math.hypot(place.x - this.place.x, place.z - this.place.z) > GLIDE_TILES;
    const share = (/** @type {number} */ lagMs) => (cut ? 1 : 1 - Math.exp(-elapsedMs / lagMs));
    this.place = { x: mix(this.place.x, place.x, share(260)), z: mix(this.place.z, place.z, share(260)) };
    this.scale = mix(this.scale, scale, share(600));
  }

  /** Where the place (0, 0) is on the screen. */
  get origin() {
    const { x, y } = flatten(this.place);
    return {
      x: this.width * this.anchor.x - x * this.scale,
      y: this.height * this.anchor.y - y * this.scale,
    };
  }

  /** @param {Tile} place @returns {Point} */
  project(place, height = 0) {
    const [{ x, y }, origin] = [flatten(place), this.origin];
    return { x: origin.x + x * this.scale, y: origin.y + (y - height * UPRIGHT) * this.scale };
  }

  /** From this screen to the endless one. @param {Point} point */
  unscale({ x, y }) {
    const origin = this.origin;
    return { x: (x - origin.x) / this.scale, y: (y - origin.y) / this.scale };
  }

  /** @param {Point} point */
  placeAt(point) {
    return unflatten(this.unscale(point));
  }

  /** Whether something that stands here may show, if it is at most `size` tiles tall or wide. @param {Point} foot */
  shows({ x, y }, size = 3) {
    const margin = size * this.scale;
    return x > -margin && x < this.width + margin && y > -margin / 2 && y < this.height + margin;
  }
}
