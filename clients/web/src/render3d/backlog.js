// Tracks the frames that the graphics device has not finished. Queuing more behind them would make the page lag.

/** A quick device works on two or three frames at once. */
const LATE_MS = 50;
const MOST_STRAIN = 20;

export class Backlog {
  /** @type {{fence: WebGLSync, at: number}[]} */
  #frames = [];
  /** Rises with each frame that is late, and falls with each that is not. */
  #strain = 0;
  /** Whether the device has shown that it cannot keep up. It stays so, or the picture would flicker. */
  struggling = false;

  /** @param {WebGL2RenderingContext} context */
  constructor(context) {
    this.context = context;
  }

  /** Counts all that has been drawn so far as a frame. */
  add() {
    const fence = this.context.fenceSync(this.context.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) this.#frames.push({ fence, at: performance.now() });
    this.context.flush();
  }

  get late() {
    const { context } = this;
    while (this.#frames.length) {
      const [{ fence, at }] = this.#frames;
      if (context.getSyncParameter(fence, context.SYNC_STATUS) === context.UNSIGNALED)
        return performance.now() - at > LATE_MS;
      this.#strain = Math.max(0, this.#strain + (performance.now() - at > LATE_MS ? 1 : -1));
      this.struggling ||= this.#strain > MOST_STRAIN;
      context.deleteSync(fence);
      this.#frames.shift();
    }
    return false;
  }
}
