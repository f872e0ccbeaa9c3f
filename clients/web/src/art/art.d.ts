// The shapes that the drawing code passes around.

/** Right, up and forward, in tiles. */
type Vector = [number, number, number];
type Point = { x: number; y: number };
type Pen = CanvasRenderingContext2D;

/** How one worn or held thing looks. */
interface Piece {
  style: string;
  colour: string;
  motion?: string;
  /** The address of its model from content. */
  model?: string;
  /** It only belongs to a built-in figure, so a figure from content does not hold it. */
  innate?: boolean;
  /** It is held, but its model is drawn in its place. */
  replaced?: boolean;
}

/** A thing that stands still. */
interface Prop extends Tile {
  id: string;
  seed: number;
  /** Turns a wall to run north from its place. */
  north?: boolean;
  /** What stands on a wall in 3D, and the yaw that looks out through it. */
  upper?: { id: string; outward: number };
  colour?: string;
  size?: number;
  /** The address of its model from content. */
  model?: string;
  modelScale?: number;
}

/** Everything that tells one figure from another. */
interface Look {
  /** The figure from content that takes the place of all but what this one holds. A clip is a name or an address. */
  model?: { url: string; scale: number; clips: Record<string, { name?: string; url?: string }> };
  /** The address of its portrait from content. */
  icon?: string;
  build?: "beast" | "bird" | "spider";
  skin: string;
  scale?: number;
  bulk?: number;
  headSize?: number;
  hunch?: number;
  hair?: string;
  beard?: string;
  eyes?: string;
  shirt?: string;
  trousers?: string;
  features?: string[];
  weapon?: Piece;
  shield?: Piece;
  helmet?: Piece;
  body?: Piece;
  legs?: Piece;
  boots?: Piece;
  gloves?: Piece;
  cape?: Piece;
  amulet?: Piece;
  arrows?: Piece;
}

/** What a figure is doing at one instant. */
interface Motion {
  seconds: number;
  /** The phase of the walk, in radians, and its strength from 0 to 1. */
  stride: number;
  pace: number;
  /** How far through an attack it is, from 0 to 1. */
  attack: number;
  emote: "swing" | "combat" | "range" | "cast";
  running?: boolean;
  flinch: number;
  cheering?: boolean;
}
