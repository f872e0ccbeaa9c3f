// Where the models and icons that content names are served.

/**
 * The address of `asset://a/b.glb` or `a/b.glb`. It has the file's hash, so a browser may keep the answer for
 * ever. A file that this content version lacks has no address, and is never asked for.
 * @type {(bundle: Bundle, reference: string | undefined) => string | undefined}
 */
export function assetUrl({ assets = {} }, reference) {
  const path = reference?.replace(/^asset:\/\//, "");
  if (!path || !Object.hasOwn(assets, path)) return undefined;
  return `/v1/assets/${path.split("/").map(encodeURIComponent).join("/")}?v=${assets[path]}`;
}
