// Draws missiles, flames and other things that last a moment.
import { clamp, mix, noise, TURN } from "../art/maths.js";
import { Model } from "../art/model.js";
import { paintGlow, paintModel } from "../art/paint.js";
import { addWeapon } from "../art/weapons.js";
import { PITCH, YAW } from "../scene/camera.js";
import { dab } from "../scene/surfaces.js";
import { TILT } from "./plane.js";

/** @typedef {import("../scene/camera.js").Camera} Camera */

/** @type {(pen: Pen, camera: Camera, missile: import("../scene/scene.js").Missile, now: number) => void} */
export function drawMissile(pen, camera, { from, to, leavesAt, landsAt, colour, kind }, now) {
  const share = clamp((now - leavesAt) / (landsAt - leavesAt));
  const [east, north] = [to.place.x - from.place.x, to.place.z - from.place.z];
  const distance = Math.hypot(east, north) || 1;
  const pointAt = (/** @type {number} */ flown) => {
    const along = mix(Math.min(0.5, 0.65 / distance), 1, clamp(flown));
    return camera.project(
      { x: from.place.x + east * along, z: from.place.z + north * along },
      mix(from.height * 0.72, to.height * 0.6, flown),
    );
  };
  const [head, scale] = [pointAt(share), camera.scale];
  if (kind === "arrow") {
    if (now < leavesAt) return;
    const model = new Model();
    addWeapon(model, { style: "arrow", colour }, [0, 0, 0], [0, 0, 1]);
    paintModel(pen, model, {
      ...head,
      scale: scale * 1.25,
      turn: Math.atan2(east, north) + YAW,
      pitch: PITCH,
    });
    return;
  }
  const gathered = clamp(1 - (leavesAt - now) / 400);
  const size = scale * gathered * (kind === "bolt" ? 0.34 * (1 + Math.sin(now / 32) * 0.1) : 0.25);
  for (let i = 7; i > 0 && share > 0; i--)
    paintGlow(pen, pointAt(share - (i * 0.2) / distance), size * (1.5 - i * 0.15), colour, 0.7 - i * 0.08);
  paintGlow(pen, head, size * 2.8, colour, 0.8);
  dab(pen, head.x, head.y, size * 0.55, colour);
  paintGlow(pen, head, size * 0.8, "#ffffff");
  if (kind !== "bolt") return;
  for (const angle of [now / 90, now / 90 + Math.PI])
    paintGlow(
      pen,
      { x: head.x + Math.cos(angle) * size * 1.3, y: head.y + Math.sin(angle) * size },
      size * 0.45,
      "#ffffff",
    );
}

/** @type {(pen: Pen, camera: Camera, place: Tile, height: number, now: number) => void} */
export function drawFlame(pen, camera, place, height, now) {
  const [{ x, y }, scale] = [camera.project(place, height), camera.scale];
  const time = now / 1000 + noise(place.x * 2, place.z * 2) * 9;
  const flicker = 1 + Math.sin(time * 11) * 0.07 + Math.sin(time * 17.3) * 0.05;
  paintGlow(pen, camera.project(place), scale * 3.4, "#ff8a2a", 0.3 * flicker, TILT);
  paintGlow(pen, { x, y: y - scale * 0.2 }, scale * 1.1 * flicker, "#ff7a1f", 0.7);
  for (const [i, colour] of ["#e8481a", "#ffa028", "#fff0a8"].entries()) {
    const [width, tall] = [scale * (0.3 - i * 0.08), scale * (0.72 - i * 0.18) * flicker];
    const tip = x + Math.sin(time * 7 + i) * scale * 0.07;
    pen.fillStyle = colour;
    pen.beginPath();
    pen.moveTo(tip, y - tall);
    pen.bezierCurveTo(x + width * 0.3, y - tall * 0.5, x + width * 1.3, y, x, y + scale * 0.03);
    pen.bezierCurveTo(x - width * 1.3, y, x - width * 0.3, y - tall * 0.5, tip, y - tall);
    pen.fill();
  }
  for (let i = 0; i < 6; i++) {
    const age = (time * 0.7 + i / 6) % 1;
    dab(
      pen,
      x + Math.sin(i * 5 + age * 4) * scale * 0.2 * age,
      y - scale * (0.3 + age * 1.1),
      scale * 0.035 * (1 - age),
      "#ffc65a",
    );
  }
}

/** @type {import("../scene/labels.js").Painters} */
export const PAINTERS = {
  burst(pen, camera, { on, colour, at }, age) {
    const { x, y } = camera.project(on.place, on.height * 0.6);
    paintGlow(pen, { x, y }, camera.scale * (0.5 + age), colour, 1 - age);
    for (let i = 0; i < 6; i++) {
      const [angle, reach] = [i + noise(i, at) * 2, camera.scale * age * (0.7 + noise(at, i))];
      const spark = {
        x: x + Math.cos(angle) * reach,
        y: y + Math.sin(angle) * reach * TILT - age * camera.scale * 0.4,
      };
      paintGlow(pen, spark, camera.scale * 0.24 * (1 - age), colour);
      dab(pen, spark.x, spark.y, camera.scale * 0.04 * (1 - age), "#ffffff");
    }
  },
  column(pen, camera, { on, colour }, age) {
    paintGlow(pen, camera.project(on.place, 1), camera.scale * 0.8, colour, 1 - age, 2.4);
    for (let i = 0; i < 12; i++) {
      const place = {
        x: on.place.x + Math.cos(i + age * 6) * 0.55,
        z: on.place.z + Math.sin(i + age * 6) * 0.55,
      };
      paintGlow(pen, camera.project(place, age * 2 + i * 0.08), camera.scale * 0.16, colour, 1 - age);
    }
  },
  marker: (pen, camera, { on, colour }, age) => drawRing(pen, camera, on.place, 0.55 * (1 - age), colour),
};

/**
 * A circle on the ground.
 * @type {(pen: Pen, camera: Camera, place: Tile, radius: number, colour: string) => void}
 */
export function drawRing(pen, camera, place, radius, colour) {
  const { x, y } = camera.project(place);
  pen.beginPath();
  pen.ellipse(x, y, radius * camera.scale, radius * camera.scale * TILT, 0, 0, TURN);
  Object.assign(pen, {
    strokeStyle: colour,
    fillStyle: `${colour}28`,
    lineWidth: Math.max(2, camera.scale * 0.035),
  });
  pen.fill();
  pen.stroke();
}
