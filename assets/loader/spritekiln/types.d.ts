import type { Animation, Box, Drawing, Frame, Marks, Size, Timing, Unit, View } from "../spritekiln.js";
import type { GPUFormat } from "../spritekiln-textures.js";
import type { Fault } from "./download.js";

export type * from "../spritekiln.js";
export type { Downloads } from "./download.js";
export type { Memory } from "./memory.js";
export type { Release } from "./release.js";
export type { Emitter, Session } from "./session.js";

export interface Manifest {
  version: number;
  groups: Record<string, string>;
  places?: Record<string, string>;
}

/** A bitmap or a texture. Only whoever asked for it knows which. */
// biome-ignore lint/suspicious/noExplicitAny: Each caller gives it its own type.
type Held = any;

export type AnyView = View<Held>;

/** Gives the picture that holds an image in the form that the caller draws. */
export type Form = (picture: Picture) => Picture;

/** What Memory asks of spritekiln-textures.js. */
export interface TextureStore {
  /** What the picture would take if it were loaded now. */
  bytesOf(picture: Picture): number;
  /** Loads a picture and its cut-outs, and resolves once they can be uploaded. */
  load(parts: Picture[], signal: AbortSignal): Promise<Loaded>;
  /** Turns what has loaded into textures. Returns whether a GPU file failed, so that the picture must load again. */
  finish(parts: Picture[], signal: AbortSignal): boolean;
  /** There was no room for this picture. */
  refused(picture: Picture): void;
  destroy(texture: Held): void;
  twinOf: Form;
}

/** The outcome of a load: a bitmap or blocks for each part, or else a fault, or nothing if it was cancelled. */
export interface Loaded {
  images?: ({ close(): void } | undefined)[];
  fault?: Fault;
}

export interface GPUFile {
  path: string;
  format: GPUFormat;
  block: Size;
  internalFormat: number;
}

export interface Coordinates {
  image: string;
  size: Size;
  frames: Record<string, Frame>;
  imageHashes: Record<string, string>;
  data?: boolean;
  gpu?: Picture["gpu"];
  tiers?: Picture[];
}

export interface Tier extends Picture {
  frame: Size;
  cells?: number[][];
  views?: AnyView[];
}

export interface Sheet extends Marks, Timing {
  path: string;
  direction: string;
  angle: string;
  columns: number;
  frames: number;
  source: Size;
  marks?: Record<number, Marks>;
  tiers: Tier[];
}

export interface Baked extends Unit {
  /** The unit as it was published. */
  record: Unit;
  /** The sheets found for each animation, direction and angle: without a camera, and with one. */
  poses: Map<unknown, unknown>[];
  /** By the frame that each stands in for. */
  stillViews: Map<AnyView | undefined, AnyView>;
  still?: Picture & { source: Size; anchor?: [number, number] };
  animations: Record<string, Omit<Animation, "sheets"> & { sheets: Sheet[] }>;
}

export interface Index {
  atlases: { coordinates: string }[];
  sprites?: Record<string, Drawing & { file: string; size: Size; data?: boolean }>;
  sequences: Record<string, string[]>;
  timing?: Record<string, Timing>;
  images: Record<string, Picture & Drawing & { tiers?: Picture[] }>;
  media: Record<string, string>;
  units: Record<string, Baked>;
  exports: { pixi?: string[]; phaser?: string; phaserAnims?: string };
}

/** An image, and its state in memory. */
export interface Picture {
  size: Size;
  files: Record<string, string>;
  gpu?: Record<string, { file: string; block: Size }>;
  /** Its tier's. A still has none. */
  scale?: number;
  /** Set by a plan if a larger tier takes no more memory. */
  heavy?: boolean;
  data?: boolean;
  /** Set on a single sprite whose coordinates, which say whether it is data, could not be read. An older index does not say. */
  maybeData?: boolean;
  role?: "sheet" | "still";
  /** Set on an atlas that single sprites can replace. */
  useSingles?: (fault: Fault) => void;
  /** Set while it is resident. */
  held?: Held;
  heldBytes?: number;
  /** Set on the copy that stays a bitmap while the others are textures. */
  twin?: boolean;
  /** A sheet's last frame, which is cut out as the sheet loads. */
  last?: Picture & { view: AnyView };
  cut?: Box;
  view?: AnyView;
  usedAt?: number;
  pins?: number;
  retryAt?: number;
  request?: Promise<void>;
  resolveRequest?: () => void;
}

export interface Sprite {
  /** Its picture, and then the smaller copies of that. */
  tiers: Picture[];
  /** On the full-size picture. */
  frame: Frame;
  /** By tier, and then by its index in a sequence, if it is drawn as a frame of one. */
  views: Map<Picture, unknown>;
}

export interface Sequence {
  frames: string[];
  timing?: Timing;
}

export interface Group {
  index: Index;
  units: Index["units"];
  sprites: string[];
  /** The sheets that hold the sprites, or the singles in their place. */
  atlases: { tiers: Picture[] }[];
}

/** What a group may add to a preload. */
export interface GroupPlan {
  faction: string;
  atlases: Group["atlases"];
  units: Index["units"];
}

declare global {
  interface Navigator {
    readonly deviceMemory?: number;
  }
}
