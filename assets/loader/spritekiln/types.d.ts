import type { Animation, Drawing, Frame, Size, Timing, Unit } from "../spritekiln.js";
import type { Fault } from "./download.js";

export type * from "../spritekiln.js";
export type { Downloads } from "./download.js";
export type { Memory } from "./memory.js";
export type { Release } from "./release.js";

export interface Coordinates {
  image: string;
  size: Size;
  frames: Record<string, Frame>;
  imageHashes: Record<string, string>;
  data?: boolean;
}

export interface Tier extends Picture {
  scale: number;
  frame: Size;
  cells?: number[][];
}

export interface Sheet {
  path: string;
  direction: string;
  angle: string;
  columns: number;
  frames: number;
  source: Size;
  durations?: number[];
  tiers: Tier[];
}

export interface Baked extends Unit {
  still?: Picture & { source: Size };
  animations: Record<string, Omit<Animation, "sheets"> & { sheets: Sheet[] }>;
}

export interface Index {
  atlases?: { coordinates: string }[];
  sprites?: Record<string, Drawing & { file: string; size: Size; data?: boolean }>;
  sequences?: Record<string, string[]>;
  timing?: Record<string, Timing>;
  images?: Record<string, Picture & Drawing>;
  media?: Record<string, string>;
  units?: Record<string, Baked>;
  exports?: { pixi?: string[]; phaser?: string; phaserAnims?: string };
}

/** An image, and its state in memory. */
export interface Picture {
  size: Size;
  files: Record<string, string>;
  data?: boolean;
  /** Set on a single sprite whose coordinates, which say whether it is data, could not be read. An older index does not say. */
  maybeData?: boolean;
  role?: "sheet" | "still";
  /** Set on an atlas that single sprites can replace. */
  useSingles?: (fault: Fault) => void;
  bitmap?: ImageBitmap;
  usedAt?: number;
  pins?: number;
  retryAt?: number;
  request?: Promise<void>;
  resolveRequest?: () => void;
}

export interface Sprite {
  picture: Picture;
  frame: Frame;
}

export interface Group {
  index: Index;
  sprites: string[];
  /** The sheets that hold the sprites, or the singles in their place. */
  atlases: Picture[];
}

/** What a group may add to a preload. */
export interface GroupPlan {
  faction: string;
  atlases: Picture[];
  units: Index["units"];
}

declare global {
  interface Navigator {
    readonly deviceMemory?: number;
  }
}
