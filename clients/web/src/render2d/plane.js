// The ground as the canvas painter sees it: from one angle and without perspective, so pictures of it can be kept.
import { PITCH, YAW } from "../scene/camera.js";

export const TILT = Math.sin(PITCH);
const [COSINE, SINE] = [Math.cos(YAW), Math.sin(YAW)];

/** Where a place falls on an endless screen with one pixel to a tile. @type {(place: Tile) => Point} */
export const flatten = ({ x, z }) => ({ x: x * COSINE + z * SINE, y: (x * SINE - z * COSINE) * TILT });

/** @type {(point: Point) => Tile} */
export const unflatten = ({ x, y }) => ({
  x: x * COSINE + (y / TILT) * SINE,
  z: x * SINE - (y / TILT) * COSINE,
});

/** Makes a pen draw on the ground, in tiles. @param {Pen} pen */
export const layFlat = (pen) => pen.transform(COSINE, SINE * TILT, SINE, -COSINE * TILT, 0, 0);
