// Takes the pictures of models that panels show as icons and portraits.
import { STILL } from "../art/figure.js";
import { newPen } from "../art/paint.js";
import { animate } from "./animation.js";
import { holdOf } from "./holding.js";
import { newRenderer, THREE } from "./three.js";
import { Troupe } from "./troupe.js";

/** @typedef {"item" | "figure" | "faceLeft" | "faceRight"} Framing */
/**
 * What the eye looks at, in a space where it sees from -1 to 1 along -z.
 * @typedef {{place: Three.Matrix4, pose: Float32Array}} Sitting
 */

/**
 * Turns a model, and then fits the points of it that must show.
 * @type {(turn: Three.Matrix4, points: Three.Vector3[]) => Three.Matrix4}
 */
function framing(turn, points) {
  const box = new THREE.Box3().setFromPoints(points.map((point) => point.clone().applyMatrix4(turn)));
  const [size, { x, y, z }] = [box.getSize(new THREE.Vector3()), box.getCenter(new THREE.Vector3())];
  const scale = 1.76 / (Math.max(size.x, size.y) || 1);
  return new THREE.Matrix4()
    .makeScale(scale, scale, scale)
    .multiply(new THREE.Matrix4().setPosition(-x, -y, -z))
    .multiply(turn);
}

/** @type {(x: number, y: number, z: number) => Three.Matrix4} */
const turned = (x, y, z) => new THREE.Matrix4().makeRotationFromEuler(new THREE.Euler(x, y, z, "ZXY"));

/**
 * A long thing lies from corner to corner, with its flat to the eye.
 * @param {import("./asset.js").Asset} asset
 * @returns {Sitting}
 */
function seatItem(asset) {
  const [least, middle, most] = asset.box
    .getSize(new THREE.Vector3())
    .toArray()
    .toSorted((a, b) => a - b);
  const { bone, matrix } = holdOf(asset, "sword");
  const turn =
    most > middle * 2 && middle > least && !bone
      ? turned(0, Math.PI / 2, -Math.PI / 4).multiply(matrix)
      : turned(0.45, -0.6, 0);
  return { place: framing(turn, asset.points), pose: asset.restPose };
}

/** @type {(asset: import("./asset.js").Asset, wanted: Framing) => Sitting} */
function seatFigure(asset, wanted) {
  const rig = animate(asset, { skin: "" }, STILL, { fall: 0, deadSeconds: 0 }, () => undefined);
  const neck = wanted === "figure" || !rig.bones.head ? undefined : rig.positionOf("head").y;
  const foot = neck === undefined ? 0 : neck - (rig.height - neck) * 0.45;
  const half = rig.bones.hips ? 0 : asset.box.getSize(new THREE.Vector3()).setY(0).length() / 2;
  const points = [new THREE.Vector3(-half, foot, 0), new THREE.Vector3(half, rig.height, 0)];
  const turn = turned(0.12, Math.PI + (wanted === "faceLeft" ? -0.45 : 0.45), 0);
  return { place: framing(turn, points), pose: asset.readPose() };
}

export class Studio {
  #world = new THREE.Scene();
  #eye = new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 40);

  /** @param {import("../scene/webgl.js").Surface} surface */
  constructor(surface) {
    this.surface = surface;
    this.three = newRenderer(surface);
    const lamp = new THREE.DirectionalLight(0xfff0d8, 1.1);
    lamp.position.set(-1, 1.4, 1.6);
    this.#eye.position.z = 20;
    this.#world.add(lamp, new THREE.HemisphereLight(0xd0dcff, 0x806850, 0.8));
  }

  /**
   * Gives nothing for a model that cannot be used.
   * @param {string} url
   * @param {number} pixels
   * @param {Framing} wanted
   */
  async photograph(url, pixels, wanted) {
    const troupe = new Troupe(url, new THREE.Group());
    try {
      await troupe.loaded;
      const asset = troupe.drawable;
      if (!asset || this.surface.context.isContextLost()) return undefined;
      const { place, pose } = wanted === "item" ? seatItem(asset) : seatFigure(asset, wanted);
      this.#world.add(troupe.group);
      troupe.put(place, pose);
      troupe.upload();
      this.three.setSize(pixels, pixels, false);
      this.three.render(this.#world, this.#eye);
      const pen = newPen(pixels, pixels);
      pen.drawImage(this.surface.canvas, 0, 0);
      return pen.canvas;
    } finally {
      troupe.dispose();
    }
  }
}
