// Puts a look and a motion together into one model.
import { addBeast, addBird, addSpider } from "./animals.js";
import { addHumanoid } from "./humanoid.js";
import { Model } from "./model.js";

/** @type {Motion} */
export const STILL = { seconds: 0, stride: 0, pace: 0, attack: 0, emote: "swing", flinch: 0 };

const BUILDS = {
  humanoid: { add: addHumanoid, height: 1.85 },
  beast: { add: addBeast, height: 1.1 },
  bird: { add: addBird, height: 0.75 },
  spider: { add: addSpider, height: 0.85 },
};
/** Figures are a little larger than life, so that their gear can be told apart. */
const STATURE = 1.12;

/** In tiles. @param {Look} look */
export const heightOf = (look) => BUILDS[look.build ?? "humanoid"].height * (look.scale ?? 1) * STATURE;

/**
 * `fall` runs from 0, upright, to 1, lying dead.
 * @type {(look: Look, motion?: Motion, fall?: number) => Model}
 */
export function figureOf(look, motion = STILL, fall = 0) {
  const model = new Model();
  const size = (look.scale ?? 1) * STATURE;
  const [cosine, sine] = [Math.cos(fall * 1.5) * size, Math.sin(fall * 1.5) * size];
  const raised = fall * 0.12 * size;
  model.warped(
    look.build
      ? ([x, y, z]) => [x * cosine + y * sine, y * cosine - x * sine + raised, z * size]
      : ([x, y, z]) => [x * size, y * cosine + z * sine + raised, z * cosine - y * sine],
    () => BUILDS[look.build ?? "humanoid"].add(model, look, motion),
  );
  for (const part of model.parts) {
    part.size *= size;
    part.lift *= size * (1 - fall);
  }
  return model;
}
