// Everything that glows, in one draw call: soft lights, flames, sparks, and rings on the ground.
import { channels } from "../art/palette.js";
import { Buffers } from "./buffers.js";
import { THREE } from "./three.js";

const FORMS = { glow: 0, flame: 1, pool: 2, ring: 3 };
const CORNERS = [-1, -1, 1, -1, 1, 1, -1, 1];
const QUAD = [0, 1, 2, 0, 2, 3];

// `corner` is a corner of the quad, its form, and how much of what is behind it it covers.
const VERTEX = `
  attribute vec4 corner, tint;
  attribute vec2 size;
  varying vec4 vCorner, vTint;
  void main() {
    vCorner = corner;
    vTint = tint;
    vec2 offset = corner.xy * size;
    bool lying = corner.z > 1.5;
    vec4 seen = viewMatrix * vec4(position + (lying ? vec3(offset.x, 0.0, -offset.y) : vec3(0.0)), 1.0);
    // One that faces the eye comes forward, or the thing that glows would cut through it.
    if (!lying) seen.xyz = (seen.xyz + vec3(offset, 0.0)) * (1.0 - min(size.x, 0.8) / length(seen.xyz));
    gl_Position = projectionMatrix * seen;
  }`;

const FRAGMENT = `
  varying vec4 vCorner, vTint;
  void main() {
    vec2 at = vCorner.xy;
    float out_ = length(at);
    float strength = pow(max(0.0, 1.0 - out_), 2.0);
    if (vCorner.z > 2.5) strength = (1.0 - smoothstep(0.96, 1.0, out_)) * mix(0.22 * out_, 1.0, smoothstep(0.84, 0.89, out_));
    else if (abs(vCorner.z - 1.0) < 0.5) strength = 1.0 - smoothstep(0.6, 1.0, length(vec2(at.x / (0.72 - at.y * 0.5), at.y)));
    gl_FragColor = vec4(vTint.rgb, vCorner.w) * strength * vTint.a;
  }`;

export class Sprites extends Buffers {
  constructor() {
    const material = new THREE.ShaderMaterial({
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      transparent: true,
      premultipliedAlpha: true,
      depthWrite: false,
    });
    super({ position: 3, corner: 4, tint: 4, size: 2 }, material);
    this.mesh.renderOrder = 2;
  }

  /**
   * A pool and a ring lie on the ground. `cover` runs from 0, which only adds light, to 1, which is paint.
   * @param {keyof FORMS} form @param {Three.Vector3} at @param {number} radius @param {string} colour
   */
  put(form, at, radius, colour, { strength = 1, cover = 0, stretch = 1 } = {}) {
    if (strength <= 0) return;
    const first = this.add(4, QUAD);
    const { position, corner, tint, size } = this.arrays;
    const light = [...channels(colour).map((value) => value / 255), strength];
    for (let i = 0; i < 4; i++) {
      at.toArray(position, (first + i) * 3);
      corner.set([CORNERS[i * 2], CORNERS[i * 2 + 1], FORMS[form], cover], (first + i) * 4);
      tint.set(light, (first + i) * 4);
      size.set([radius, radius * stretch], (first + i) * 2);
    }
  }
}
