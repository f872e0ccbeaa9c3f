// The shapes that the drawing code passes around.

/** Right, up and forward, in tiles. */
type Vector = [number, number, number];
type Point = { x: number; y: number };
type Pen = CanvasRenderingContext2D;

/** How one worn or held thing looks. */
type Piece = { style: string; colour: string; motion?: string };

/** Everything that tells one figure from another. */
interface Look {
  build?: "beast" | "bird";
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
  casting: boolean;
  flinch: number;
  cheering?: boolean;
}
