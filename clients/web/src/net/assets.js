// Where the models and icons that content names are served.
import { pause } from "./api.js";

const RETRY_DELAYS_MS = [1000, 3000, 9000];

/**
 * The address of `asset://a/b.glb` or `a/b.glb`. It has the file's hash, so a browser may keep the answer for
 * ever. A file that this content version lacks has no address, and is never asked for.
 * @type {(bundle: Bundle, reference: string | undefined) => string | undefined}
 */
export function assetUrl({ assets = {} }, reference) {
  const named = reference?.replace(/^asset:\/\//, "") ?? "";
  // `tickstone bounds` and Hyperscape's manifests put the folder's own name first.
  const path = [named, named.replace(/^models\//, "")].find((each) => Object.hasOwn(assets, each));
  if (!path) return undefined;
  return `/v1/assets/${path.split("/").map(encodeURIComponent).join("/")}?v=${assets[path]}`;
}

/** Tries again while the gateway is away or busy. @param {string} url */
export async function fetchAsset(url) {
  for (const delayMs of [...RETRY_DELAYS_MS, 0]) {
    const response = await fetch(url, { redirect: "error" }).catch(() => undefined);
    const bytes = response?.ok ? await response.arrayBuffer().catch(() => undefined) : undefined;
    if (bytes) return bytes;
    if (response && !response.ok && response.status !== 429 && response.status < 500)
      throw new Error(`the server answered ${response.status}`);
    await pause(delayMs);
  }
  throw new Error("the server cannot be reached");
}
