// The parts of three.js and its glTF loader that the pages use, so that they can be checked without it.

declare module "*/three.module.js" {
  export = Three;
}

declare module "*/GLTFLoader.js" {
  export class GLTFLoader {
    constructor(manager: Three.LoadingManager);
    parse(
      bytes: ArrayBuffer,
      path: string,
      loaded: (gltf: Three.Gltf) => void,
      failed: (error: unknown) => void,
    ): void;
  }
}

declare namespace Three {
  const BackSide: number;
  const FloatType: number;
  const PCFShadowMap: number;
  const RepeatWrapping: number;
  const RGBADepthPacking: number;
  const RGBAFormat: number;
  const sRGBEncoding: number;
  const ShapeUtils: { triangulateShape(contour: Vector2[], holes: Vector2[][]): number[][] };

  type Numbers = Float32Array | Uint32Array | Uint16Array | Uint8Array | Int16Array | Int8Array;
  type Uniform<T> = { value: T };

  class Tuple {
    constructor(...values: number[]);
    set(...values: number[]): this;
    copy(other: this): this;
    clone(): this;
    fromArray(array: ArrayLike<number>, offset?: number): this;
    toArray(array?: ArrayLike<number>, offset?: number): number[];
  }
  class Color extends Tuple {}
  class Vector2 extends Tuple {}
  class Vector4 extends Tuple {}

  class Vector3 extends Tuple {
    x: number;
    y: number;
    z: number;
    add(other: Vector3): this;
    addScaledVector(other: Vector3, times: number): this;
    applyMatrix4(matrix: Matrix4): this;
    applyQuaternion(rotation: Quaternion): this;
    cross(other: Vector3): this;
    distanceTo(other: Vector3): number;
    dot(other: Vector3): number;
    length(): number;
    lerp(other: Vector3, share: number): this;
    multiplyScalar(times: number): this;
    negate(): this;
    normalize(): this;
    setFromMatrixPosition(matrix: Matrix4): this;
    setY(y: number): this;
    sub(other: Vector3): this;
  }

  class Euler {
    constructor(x: number, y: number, z: number, order?: string);
    x: number;
    y: number;
    z: number;
    set(x: number, y: number, z: number): this;
  }

  class Quaternion extends Tuple {
    conjugate(): this;
    multiply(other: Quaternion): this;
    normalize(): this;
    setFromEuler(angles: Euler): this;
    setFromUnitVectors(from: Vector3, to: Vector3): this;
    slerp(other: Quaternion, share: number): this;
  }

  class Matrix4 extends Tuple {
    elements: number[];
    compose(position: Vector3, rotation: Quaternion, scale: Vector3): this;
    decompose(position: Vector3, rotation: Quaternion, scale: Vector3): this;
    equals(other: Matrix4): boolean;
    makeBasis(x: Vector3, y: Vector3, z: Vector3): this;
    makeRotationFromEuler(angles: Euler): this;
    makeRotationY(angle: number): this;
    makeScale(x: number, y: number, z: number): this;
    multiply(other: Matrix4): this;
    multiplyMatrices(outer: Matrix4, inner: Matrix4): this;
    scale(by: Vector3): this;
    setPosition(x: number, y: number, z: number): this;
  }

  class Sphere {}
  class Box3 {
    min: Vector3;
    max: Vector3;
    getCenter(out: Vector3): Vector3;
    getSize(out: Vector3): Vector3;
    setFromArray(numbers: ArrayLike<number>): this;
    setFromPoints(points: Vector3[]): this;
  }

  class Resource {
    name: string;
    uuid: string;
    dispose(): void;
  }

  class BufferAttribute {
    constructor(array: Numbers, itemSize: number);
    array: Numbers;
    count: number;
    itemSize: number;
    normalized: boolean;
    /** Only of an interleaved one. */
    offset?: number;
    data?: { stride: number };
  }

  class BufferGeometry extends Resource {
    attributes: Record<string, BufferAttribute>;
    index: BufferAttribute;
    boundingSphere: Sphere;
    setAttribute(name: string, attribute: BufferAttribute): this;
    setDrawRange(first: number, count: number): void;
    setIndex(index: BufferAttribute): void;
  }
  class InstancedBufferGeometry extends BufferGeometry {}

  class Texture extends Resource {
    needsUpdate: boolean;
    offset: Vector2;
    repeat: Vector2;
  }
  class CanvasTexture extends Texture {
    constructor(canvas: HTMLCanvasElement);
  }
  class DataTexture extends Texture {
    constructor(data: Float32Array, width: number, height: number, format: number, type: number);
    image: { data: Float32Array; width: number; height: number };
  }

  type Shader = { uniforms: Record<string, Uniform<unknown>>; vertexShader: string; fragmentShader: string };

  class Material extends Resource {
    constructor(parameters: object);
    alphaTest: number;
    color?: Color;
    defines: Record<string, string>;
    emissive?: Color;
    emissiveMap?: Texture;
    flatShading: boolean;
    map?: Texture;
    normalMap?: Texture;
    normalScale?: Vector2;
    onBeforeCompile: (shader: Shader) => void;
    opacity: number;
    shadowSide: number;
    side: number;
    transparent: boolean;
  }
  class MeshDepthMaterial extends Material {}
  class MeshPhongMaterial extends Material {}
  class ShaderMaterial extends Material {}

  class Object3D {
    id: number;
    uuid: string;
    name: string;
    parent: Object3D | null;
    children: Object3D[];
    geometry?: BufferGeometry;
    position: Vector3;
    quaternion: Quaternion;
    rotation: Euler;
    scale: Vector3;
    matrix: Matrix4;
    matrixWorld: Matrix4;
    castShadow: boolean;
    receiveShadow: boolean;
    renderOrder: number;
    visible: boolean;
    userData: { name?: string; hyperscape?: object; hyperia?: object };
    add(...children: Object3D[]): this;
    getObjectById(id: number): Object3D | undefined;
    getObjectByName(name: string): Object3D | undefined;
    lookAt(target: Vector3): void;
    remove(child: Object3D): this;
    traverse(visit: (node: Object3D) => unknown): void;
    updateMatrixWorld(force: boolean): void;
    updateWorldMatrix(parents: boolean, children: boolean): void;
  }
  class Group extends Object3D {}
  class Scene extends Object3D {}

  class Mesh extends Object3D {
    isMesh: true;
    constructor(geometry: BufferGeometry, material: Material);
    geometry: BufferGeometry;
    material: Material;
    customDepthMaterial?: Material;
    drawMode?: number;
    skeleton?: { bones: Object3D[]; boneInverses: Matrix4[] };
  }

  class Camera extends Object3D {
    constructor(...frustum: number[]);
    setViewOffset(...window: number[]): void;
    updateProjectionMatrix(): void;
  }
  class OrthographicCamera extends Camera {}
  class PerspectiveCamera extends Camera {}

  class Light extends Object3D {
    constructor(...coloursAndStrengths: number[]);
    color: Color;
    intensity: number;
  }
  class DirectionalLight extends Light {
    target: Object3D;
    shadow: { bias: number; camera: Camera; mapSize: Vector2; map?: Resource };
  }
  class HemisphereLight extends Light {
    groundColor: Color;
  }
  class PointLight extends Light {
    distance: number;
  }
  class Fog {
    constructor(colour: number);
    color: Color;
  }

  class WebGLRenderer {
    constructor(parameters: object);
    shadowMap: { enabled: boolean; type: number };
    dispose(): void;
    render(scene: Scene, camera: Camera): void;
    setSize(width: number, height: number, styled: boolean): void;
  }

  class LoadingManager {
    setURLModifier(modify: (url: string) => string): this;
  }

  type Track = { name: string; createInterpolant(): { evaluate(seconds: number): ArrayLike<number> } };
  type Clip = { name: string; duration: number; tracks: Track[] };

  interface Gltf {
    scene: Object3D;
    animations: Clip[];
    parser: { json: GltfJson; getDependencies(type: "node"): Promise<Object3D[]> };
  }

  interface GltfJson {
    accessors?: { count: number }[];
    buffers?: { uri?: string }[];
    images?: { uri?: string }[];
    meshes?: { primitives: { attributes: { POSITION?: number }; indices?: number }[] }[];
    nodes?: { children?: number[]; mesh?: number }[];
    scenes?: { nodes?: number[] }[];
    extensionsRequired?: string[];
    extensions?: {
      VRM?: { humanoid?: { humanBones?: { bone: string; node: number }[] } };
      VRMC_vrm?: { humanoid?: { humanBones?: Record<string, { node: number }> } };
    };
  }
}
