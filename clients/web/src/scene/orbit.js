// Lets a viewer turn and zoom the camera, by mouse, touch and keys.

/** A pointer that moves less than this has clicked. */
const DRAG_PIXELS = 8;
const RADIANS_PER_PIXEL = 0.007;

/**
 * Letters go by their place on the keyboard, beside those that walk.
 * @type {Record<string, (camera: import("./camera.js").Camera) => void>}
 */
const KEYS = {
  KeyQ: (camera) => camera.turnBy(Math.PI / 16, 0),
  KeyE: (camera) => camera.turnBy(-Math.PI / 16, 0),
  KeyR: (camera) => camera.reset(),
  "+": (camera) => camera.zoomBy(1.16),
  "=": (camera) => camera.zoomBy(1.16),
  "-": (camera) => camera.zoomBy(1 / 1.16),
};

/** @type {(canvas: HTMLCanvasElement, camera: import("./camera.js").Camera) => void} */
export function orbit(canvas, camera) {
  /** Where each pressed pointer last counted. @type {Map<number, Point>} */
  const pointers = new Map();
  let dragged = false;
  const spread = () => {
    const [a, b] = pointers.values();
    return Math.hypot(a.x - b.x, a.y - b.y) || 1;
  };

  canvas.addEventListener("pointerdown", ({ pointerId, clientX: x, clientY: y, button }) => {
    if (button === 2) return;
    pointers.set(pointerId, { x, y });
    dragged = pointers.size > 1;
  });
  addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    if (!dragged && !(camera.perspective && Math.hypot(x - last.x, y - last.y) >= DRAG_PIXELS)) return;
    dragged = true;
    const before = pointers.size > 1 ? spread() : 0;
    pointers.set(pointerId, { x, y });
    if (before) camera.zoomBy(spread() / before);
    else camera.turnBy((last.x - x) * RADIANS_PER_PIXEL, (y - last.y) * RADIANS_PER_PIXEL * 0.6);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel", "contextmenu"]))
    addEventListener(type, (event) =>
      type === "contextmenu" ? pointers.clear() : pointers.delete(event.pointerId),
    );
  // The click that ends a drag must not walk or attack.
  canvas.addEventListener(
    "click",
    (event) => {
      if (dragged) event.stopImmediatePropagation();
      dragged = false;
    },
    { capture: true },
  );
  canvas.addEventListener(
    "wheel",
    (event) => {
      // On a page that scrolls, the wheel scrolls it. A pinch on a touchpad comes with Control.
      if (document.documentElement.scrollHeight > innerHeight + 1 && !event.ctrlKey) return;
      event.preventDefault();
      camera.zoomBy(Math.exp(-event.deltaY / 800));
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", ({ key, code, ctrlKey, metaKey, altKey }) => {
    if (!ctrlKey && !metaKey && !altKey) (KEYS[code] ?? KEYS[key])?.(camera);
  });
}
