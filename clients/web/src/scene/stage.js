// A canvas that shows a scene on the land, drawn again for every frame of the screen. The world is drawn in 3D
// where the browser can, and by the canvas painter where it cannot. Text goes over either.
import { penOf } from "../art/paint.js";
import { Painter } from "../render2d/painter.js";
import { Camera } from "./camera.js";
import { Overlay } from "./labels.js";
import { orbit } from "./orbit.js";
import { Scene } from "./scene.js";
import { openSurface } from "./webgl.js";

/** A larger canvas is drawn at a lower density. */
const MOST_PIXELS = 5e6;

export class Stage {
  camera = new Camera();
  /** The colour of the ring under each marked entity. @type {Map<number, string>} */
  rings = new Map();
  /** The entity that celebrates. */
  winner = 0;
  /** The viewer's own entity, which tall scenery must not hide. */
  hero = 0;
  /** The entity under the pointer. */
  hovered = 0;
  /** Canvas pixels to a CSS pixel. */
  density = 1;
  /**
   * What draws the world; none until `ready`.
   * @type {Painter | import("../render3d/renderer.js").Renderer | undefined}
   */
  view;
  #overlay = new Overlay(this);

  /** @param {HTMLCanvasElement} canvas @param {import("../net/content.js").Content} content */
  constructor(canvas, content) {
    this.canvas = canvas;
    this.pen = penOf(canvas);
    this.scene = new Scene(content);
    orbit(canvas, this.camera);
    this.ready = this.#chooseView();
  }

  async #chooseView() {
    const surface = openSurface();
    if (!surface) return this.#usePainter();
    try {
      const { Renderer } = await import("../render3d/renderer.js");
      if (surface.context.isContextLost()) return this.#usePainter();
      this.view = new Renderer(surface, this);
    } catch (error) {
      return this.#usePainter(error);
    }
    this.camera.perspective = true;
    this.canvas.dataset.view = "3d";
    this.canvas.before(surface.canvas);
    surface.canvas.addEventListener("webglcontextlost", () => this.#usePainter());
  }

  /** @param {unknown} [cause] */
  #usePainter(cause) {
    if (cause) console.warn("The world is drawn without 3D.", cause);
    if (this.view instanceof Painter) return;
    this.view?.dispose();
    this.view = new Painter(this);
    this.camera.perspective = false;
    this.canvas.dataset.view = "2d";
  }

  /** @param {(elapsedMs: number) => void} direct Moves the scene and the camera on, before each frame. */
  run(direct) {
    let last = performance.now();
    const frame = () => {
      const began = performance.now();
      this.resize();
      this.scene.salute = { id: this.winner, towards: this.camera.placeBy(6, -20) };
      direct(began - last);
      last = began;
      if (!this.view?.backlog.late) this.draw();
      // A slow machine rests as long as it drew, which keeps the rest of the page quick to answer.
      const spentMs = performance.now() - began;
      if (spentMs > 16) setTimeout(() => requestAnimationFrame(frame), Math.min(spentMs, 500));
      else requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  resize() {
    const { canvas, camera } = this;
    [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    this.density = Math.min(devicePixelRatio, 2, Math.sqrt(MOST_PIXELS / (camera.width * camera.height)));
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * this.density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.pen.setTransform(this.density, 0, 0, this.density, 0, 0);
  }

  draw() {
    const { pen, camera, scene, view } = this;
    if (!view || !camera.scale) return;
    const actors = [...scene.actors.values()].filter(({ place, height }) => camera.shows(place, height + 4));
    pen.clearRect(0, 0, camera.width + 1, camera.height + 1);
    try {
      view.draw(actors);
    } catch (error) {
      if (view instanceof Painter) throw error;
      reportError(error);
      this.#usePainter();
    }
    this.#overlay.draw(actors);
  }
}
