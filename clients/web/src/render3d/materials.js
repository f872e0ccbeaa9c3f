// How the built-in shapes and the models of content take the light.
import { extended, THREE } from "./three.js";

/** A cool edge, which parts a figure from the ground behind it. */
export const RIM_LIGHT = `
  float rim = pow(1.0 - abs(dot(normal, normalize(vViewPosition))), 3.0);
  reflectedLight.indirectDiffuse += rim * vec3(0.5, 0.6, 0.85) * (0.03 + diffuseColor.rgb * 0.6);`;

/** A metal mirrors a bright sky and a dark ground. */
const SHEEN = `
  vec3 mirrored = inverseTransformDirection(reflect(-normalize(vViewPosition), normal), viewMatrix);
  reflectedLight.indirectDiffuse *= 1.0 + vShine * (smoothstep(-0.5, 0.5, mirrored.y) * 1.2 - 0.3);`;

/** Thins out, pixel by pixel, what stands between the eye and `focus`: a place in the view, with a radius. */
export const SEE_THROUGH = `
  vec3 fromEye = -vViewPosition;
  float offAxis = length(fromEye.xy * focus.z / fromEye.z - focus.xy) / focus.w;
  float aboveFocus = dot(fromEye - focus.xyz, viewMatrix[1].xyz);
  float hiding = (1.0 - smoothstep(0.6, 1.0, offAxis)) * smoothstep(1.2, 2.0, fromEye.z - focus.z) * step(0.25, aboveFocus);
  vec2 cell = floor(mod(gl_FragCoord.xy, 2.0));
  if (hiding * 0.8 > (mod(cell.x * 2.0 + cell.y * 3.0, 4.0) + 0.5) / 4.0) discard;`;

/** @param {Three.Uniform<Three.Vector4>} [focus] Only for scenery, which must not hide what the camera looks at. */
export function shapeMaterial(focus) {
  const material = new THREE.MeshPhongMaterial({
    vertexColors: true,
    flatShading: true,
    shininess: 26,
    specular: 0x4a4640,
  });
  material.defines = focus ? { SCENERY: "" } : {};
  material.onBeforeCompile = (shader) => {
    if (focus) shader.uniforms.focus = focus;
    shader.vertexShader = extended(shader.vertexShader, {
      common: "attribute float shine; varying float vShine;",
      color_vertex: "vShine = shine;",
    });
    shader.fragmentShader = extended(shader.fragmentShader, {
      common: "uniform vec4 focus; varying float vShine;",
      clipping_planes_fragment: `#ifdef SCENERY${SEE_THROUGH}\n#endif`,
      specularmap_fragment: "specularStrength = vShine;",
      aomap_fragment: `${SHEEN}\n#ifndef SCENERY${RIM_LIGHT}\n#endif`,
    });
  };
  return material;
}
