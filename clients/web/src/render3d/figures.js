// Draws players and NPCs, built in or from content, with what they hold.
import { figureOf, heightOf } from "../art/figure.js";
import { Model } from "../art/model.js";
import { addShield, addWeapon, SHIELD_EDGE } from "../art/weapons.js";
import { Cache } from "../scene/cache.js";
import { animate, handOf } from "./animation.js";
import { BONES_IN_GRIP, holdOf } from "./holding.js";
import { shapeOf } from "./shapes.js";
import { gripFrame, placing, reversed, THREE, vectorOf } from "./three.js";

/** @typedef {import("../scene/actor.js").Actor} Actor */
/** @typedef {import("./shapes.js").Shape} Shape */
/**
 * A figure in one pose, in its own space. Each of its parts is a built-in shape, or a model with its joints.
 * @typedef {object} Posed
 * @property {number} frame When it was made.
 * @property {number} size
 * @property {{name: string, matrix: Three.Matrix4, shape?: Shape, url?: string, joints?: Float32Array}[]} parts
 * @property {Record<string, Three.Matrix4>} bones The frames that its held things hang on.
 * @property {Three.Vector3} [muzzle] Where its missiles start.
 *
 * What a held thing needs of a body. `reach` is its size beside a built-in figure's.
 * @typedef {{grip: (name: string) => Three.Matrix4 | undefined, bone: (name: string) => Three.Matrix4 | undefined, reach: number}} Body
 */

/** In a crowd, the figures take turns to change their poses. All still move and turn in every frame. */
const POSES_PER_FRAME = 48;
const HUMAN_HEIGHT = heightOf({ skin: "" });
const STAFF_TIP = 0.8;

/** @type {(matrix: Three.Matrix4, size: number) => Three.Matrix4} */
const resized = (matrix, size) => matrix.clone().scale(new THREE.Vector3(size, size, size));

/** @type {Cache<Shape>} */
const shapes = new Cache(200);

/** A built-in weapon or shield, in the frame of its grip. @type {(piece: Piece, slot: string) => Shape} */
const shapeInGrip = (piece, slot) =>
  shapes.get(`${slot} ${piece.style} ${piece.colour}`, () => {
    const model = new Model();
    if (slot === "shield") addShield(model, piece, [0, 0, 0]);
    else addWeapon(model, piece, [0, 0, 0], [0, 1, 0]);
    return shapeOf(model);
  });

/** A shield keeps upright, whatever the hand does. @param {Three.Vector3} at */
const shieldGrip = (at) => gripFrame(at, vectorOf([0, 1, 0]), vectorOf(SHIELD_EDGE));
const SHIELD_IN_GRIP = reversed(shieldGrip(new THREE.Vector3()));

export class Figures {
  /** @type {WeakMap<Actor, Posed>} */
  #posed = new WeakMap();
  #frame = 0;

  /**
   * @param {import("./shapes.js").Batch} batch
   * @param {(url: string) => import("./troupe.js").Troupe} troupeOf
   */
  constructor(batch, troupeOf) {
    this.batch = batch;
    this.troupeOf = troupeOf;
  }

  /** @param {Actor[]} actors @param {import("../scene/stage.js").Stage} stage */
  draw(actors, { scene, winner, hero, rings }) {
    this.#frame++;
    const turnOf = (/** @type {Actor} */ actor) =>
      actor.entity.id === hero || rings.has(actor.entity.id) ? 0 : (this.#posed.get(actor)?.frame ?? 0);
    for (const [i, actor] of actors.toSorted((a, b) => turnOf(a) - turnOf(b)).entries()) {
      const { look, entity } = actor;
      if (!look) continue;
      // Asking for its models in every frame keeps them from being freed.
      for (const url of [look.model, ...Object.values(look.model?.clips ?? {})].map((each) => each?.url))
        if (url) this.troupeOf(url);
      const posed =
        (i >= POSES_PER_FRAME && this.#posed.get(actor)) ||
        this.#pose(actor, look, actor.motion(scene.now, entity.id === winner), scene.now);
      this.#posed.set(actor, posed);
      const place = placing(actor.place, actor.heading, posed.size);
      for (const { matrix, shape, url, joints } of posed.parts) {
        const placed = place.clone().multiply(matrix);
        if (shape) this.batch.put(shape, placed);
        else if (url && joints) this.troupeOf(url).put(placed, joints);
      }
    }
  }

  /** How an actor was last drawn. @param {Actor} actor */
  poseOf(actor) {
    return this.#posed.get(actor);
  }

  /** @param {Actor} actor */
  muzzleOf(actor) {
    const posed = this.#posed.get(actor);
    return posed?.muzzle?.clone().applyMatrix4(placing(actor.place, actor.heading, posed.size));
  }

  /** @param {{model?: string} | undefined} piece */
  #assetOf(piece) {
    return piece?.model ? this.troupeOf(piece.model).drawable : undefined;
  }

  /** @param {Actor} actor @param {Look} look @param {Motion} motion @param {number} now @returns {Posed} */
  #pose(actor, look, motion, now) {
    const { model } = look;
    const [asset, fall, matrix] = [
      this.#assetOf({ model: model?.url }),
      actor.fall(now),
      new THREE.Matrix4(),
    ];
    /** @type {Posed} */
    const posed = { frame: this.#frame, size: 1, parts: [], bones: {} };
    if (!model || !asset) {
      const [weapon, shield] = [look.weapon, look.shield].map(
        (piece) => piece && { ...piece, replaced: Boolean(this.#assetOf(piece)) },
      );
      const shape = shapeOf(figureOf({ ...look, weapon, shield }, motion, fall));
      const reach = heightOf(look) / HUMAN_HEIGHT;
      const bone = (/** @type {string} */ name) => {
        const hand = name.startsWith("left") ? "leftHand" : "rightHand";
        return shape.grips[hand] && resized(shape.grips[hand], reach).multiply(BONES_IN_GRIP[hand]);
      };
      posed.parts.push({ name: "body", matrix, shape });
      this.#hold(posed, look, { grip: (name) => shape.grips[name], bone, reach: reach * 1.12 }, false);
      actor.modelHeight = 0;
      return posed;
    }
    const own = {
      ...look,
      weapon: look.weapon?.innate ? undefined : look.weapon,
      shield: actor.entity.kind === "KIND_PLAYER" ? look.shield : undefined,
    };
    const rig = animate(
      asset,
      own,
      motion,
      { fall, deadSeconds: (now - actor.diedAt) / 1000 },
      (url) => this.troupeOf(url).asset,
    );
    // A player shows only its gear, and a bow takes both hands.
    const bare = actor.entity.kind === "KIND_PLAYER" || own.weapon?.motion === "shoot";
    const joints = asset.readPose(bare ? ["leftHand", "rightHand"] : own.weapon ? ["rightHand"] : []);
    const bone = (/** @type {string} */ name) => rig.bones[name] && rig.frameOf(name);
    const grip = (/** @type {string} */ name) => {
      const hand = name === "shield" ? "leftHand" : name;
      const frame = bone(hand)?.multiply(rig.fists[hand]);
      return frame && name === "shield" && fall < 0.5
        ? shieldGrip(new THREE.Vector3().setFromMatrixPosition(frame))
        : frame;
    };
    posed.size = model.scale;
    posed.parts.push({ name: "body", matrix, url: model.url, joints });
    this.#hold(posed, own, { grip, bone, reach: rig.height / 1.85 }, true);
    actor.modelHeight = rig.height * model.scale;
    return posed;
  }

  /**
   * @param {Posed} posed
   * @param {Look} look
   * @param {Body} body
   * @param {boolean} builtInToo Whether the body lacks its built-in weapon and shield.
   */
  #hold(posed, look, { grip, bone, reach }, builtInToo) {
    for (const name of /** @type {const} */ (["weapon", "shield"])) {
      const piece = look[name];
      if (!piece) continue;
      const hand = name === "shield" ? "leftHand" : handOf(piece);
      const [asset, frame] = [this.#assetOf(piece), grip(name === "shield" ? name : hand)];
      const hold = asset && holdOf(asset, name === "shield" ? name : piece.style);
      const base = hold?.bone ? (bone(hold.bone) ?? bone(hand)) : frame && resized(frame, reach);
      if (!base) continue;
      posed.bones[name] = base;
      if (asset && hold)
        posed.parts.push({
          name,
          matrix: base.clone().multiply(hold.matrix),
          url: piece.model,
          joints: asset.restPose,
        });
      else if (builtInToo)
        posed.parts.push({
          name,
          matrix: name === "shield" ? base.clone().multiply(SHIELD_IN_GRIP) : base,
          shape: shapeInGrip(piece, name),
        });
      if (name === "weapon")
        posed.muzzle = new THREE.Vector3(
          0,
          piece.style === "staff" && !hold?.bone ? STAFF_TIP : 0,
          0,
        ).applyMatrix4(base);
    }
  }
}
