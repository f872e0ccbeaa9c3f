// Whether this browser draws in 3D. Nothing here needs three.js, so a page that cannot use it never fetches it.

/** @typedef {{canvas: HTMLCanvasElement, context: WebGL2RenderingContext}} Surface */

/**
 * A new canvas with WebGL 2, unless the browser has none or the address says `?view=2d`.
 * @returns {Surface | undefined}
 */
export function openSurface(alpha = false) {
  if (new URLSearchParams(location.search).get("view") === "2d") return undefined;
  const canvas = Object.assign(document.createElement("canvas"), { className: "world", ariaHidden: "true" });
  const context = canvas.getContext("webgl2", { alpha, antialias: true, stencil: false });
  return context ? { canvas, context } : undefined;
}
