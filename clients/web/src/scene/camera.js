// The tilted view of the world. A place is in tiles, and the middle of tile (0, 0) is the place (0, 0).
import { clamp, mix, TURN } from "../art/maths.js";

/** The angles that a camera starts with, and the only ones that the canvas painter can draw. */
export const YAW = -0.36;
export const PITCH = 0.66;

/** Further than this, the camera cuts instead of gliding. */
const GLIDE_TILES = 18;
/** The focal length, in heights of the screen. */
const FOCAL_LENGTH = 1.75;
const PITCHES = { least: 0.44, most: 1.3 };
const ZOOMS = { least: 0.7, most: 2.6 };
/** Nothing is drawn further than this from the place that the camera looks at. */
export const REACH_TILES = 48;

export class Camera {
  place = { x: 0, z: 0 };
  /** CSS pixels to a tile, at `place`. */
  scale = 0;
  width = 1;
  height = 1;
  /** Where on the screen `place` is shown, as shares of its size. */
  anchor = { x: 0.5, y: 0.55 };
  /** Anticlockwise from north, and down from level, in radians. */
  yaw = YAW;
  pitch = PITCH;
  /** The viewer's own factor on the scale that a page asks for. */
  zoom = 1;
  /** How often the viewer has turned it. After the first time, a page no longer does. */
  turns = 0;
  #perspective = false;

  get perspective() {
    return this.#perspective;
  }

  /** Only a camera with perspective turns. */
  set perspective(wanted) {
    this.#perspective = wanted;
    if (!wanted) [this.yaw, this.pitch] = [YAW, PITCH];
  }

  /** From the eye to `place`, in tiles. */
  get distance() {
    return this.#perspective ? (FOCAL_LENGTH * this.height) / this.scale : Number.POSITIVE_INFINITY;
  }

  /** @param {Tile} place @param {number} scale @param {number} elapsedMs */
  glide(place, scale, elapsedMs) {
    const cut = !this.scale || Math.hypot(place.x - this.place.x, place.z - this.place.z) > GLIDE_TILES;
    const share = (/** @type {number} */ lagMs) => (cut ? 1 : 1 - Math.exp(-elapsedMs / lagMs));
    this.place = { x: mix(this.place.x, place.x, share(260)), z: mix(this.place.z, place.z, share(260)) };
    this.scale = mix(this.scale, scale * this.zoom, share(600));
  }

  /**
   * Turns slowly towards these angles, unless the viewer has chosen others.
   * @param {number} yaw
   * @param {number} pitch
   * @param {number} elapsedMs
   */
  drift(yaw, pitch, elapsedMs) {
    if (!this.#perspective || this.turns) return;
    const [turn, share] = [yaw - this.yaw, 1 - Math.exp(-elapsedMs / 2200)];
    this.yaw += (turn - Math.round(turn / TURN) * TURN) * share;
    this.pitch = mix(this.pitch, pitch, Math.min(1, share * 2));
  }

  /** @param {number} yaw @param {number} pitch */
  turnBy(yaw, pitch) {
    if (!this.#perspective) return;
    this.turns++;
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, PITCHES.least, PITCHES.most);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const zoom = clamp(this.zoom * factor, ZOOMS.least, ZOOMS.most);
    this.scale *= zoom / this.zoom;
    this.zoom = zoom;
  }

  /** Undoes the viewer's turning and zooming. */
  reset() {
    Object.assign(this, { yaw: YAW, pitch: PITCH, zoom: 1, turns: 0 });
  }

  /** How far to the right of `place` another is, and how far beyond it, in tiles. @param {Tile} other */
  offsetOf(other) {
    const [x, z] = [other.x - this.place.x, other.z - this.place.z];
    const [cosine, sine] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    return { right: x * cosine + z * sine, away: z * cosine - x * sine };
  }

  /** The reverse of `offsetOf`. @param {number} right @param {number} away @returns {Tile} */
  placeBy(right, away) {
    const [cosine, sine] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    return { x: this.place.x + right * cosine - away * sine, z: this.place.z + right * sine + away * cosine };
  }

  /**
   * Where a place is on the screen, and how many pixels a tile takes there.
   * @param {Tile} place
   * @returns {Point & {scale: number}}
   */
  project(place, height = 0) {
    const { right, away } = this.offsetOf(place);
    const [upright, tilt] = [Math.cos(this.pitch), Math.sin(this.pitch)];
    // What is behind the eye goes far off the screen.
    const scale = this.scale / Math.max(0.02, 1 + (away * upright - height * tilt) / this.distance);
    return {
      x: this.width * this.anchor.x + right * scale,
      y: this.height * this.anchor.y - (away * tilt + height * upright) * scale,
      scale,
    };
  }

  /** The ground under a point of the screen, or the furthest that is drawn. @param {Point} point */
  placeAt({ x, y }) {
    const [across, up] = [
      (x - this.width * this.anchor.x) / this.scale,
      (this.height * this.anchor.y - y) / this.scale,
    ];
    const narrowing = Math.cos(this.pitch) / this.distance;
    const far = up / Math.max(1e-3, Math.sin(this.pitch) - up * narrowing);
    const away = this.#perspective ? Math.min(far, REACH_TILES) : far;
    return this.placeBy(across * (1 + away * narrowing), away);
  }

  /** The tiles that cover the screen. @param {number} margin */
  tilesInView(margin) {
    const corners = [0, this.width].flatMap((x) => [0, this.height].map((y) => this.placeAt({ x, y })));
    return boundsAround(corners, margin);
  }

  /**
   * Whether something that stands here may show, if it is at most `size` tiles tall or wide.
   * @param {Tile} place
   */
  shows(place, size = 3) {
    const { x, y, scale } = this.project(place);
    const margin = size * Math.min(scale, this.scale * 3);
    if (this.#perspective && this.offsetOf(place).away > REACH_TILES + size / 2) return false;
    return x > -margin && x < this.width + margin && y > -margin / 2 && y < this.height + margin;
  }
}

/** @type {(places: Tile[], margin: number) => Bounds} */
export function boundsAround(places, margin) {
  const [xs, zs] = [places.map(({ x }) => Math.round(x)), places.map(({ z }) => Math.round(z))];
  return {
    minX: Math.min(...xs) - margin,
    minZ: Math.min(...zs) - margin,
    maxX: Math.max(...xs) + margin,
    maxZ: Math.max(...zs) + margin,
  };
}
