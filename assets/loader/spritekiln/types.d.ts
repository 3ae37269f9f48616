import type { Animation, Frame, Size, Unit } from "../spritekiln.js";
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

export interface Tier extends Slot {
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
  tiers: Tier[];
}

export interface Baked extends Unit {
  still?: Slot & { source: Size };
  animations: Record<string, Omit<Animation, "sheets"> & { sheets: Sheet[] }>;
}

export interface Index {
  atlases?: { coordinates: string }[];
  sprites?: Record<string, { file: string; size: Size }>;
  sequences?: Record<string, string[]>;
  images?: Record<string, Slot>;
  media?: Record<string, string>;
  units?: Record<string, Baked>;
  exports?: { pixi?: string[]; phaser?: string; phaserAnims?: string };
}

/** An image, and its state in memory. */
export interface Slot {
  size: Size;
  files: Record<string, string>;
  data?: boolean;
  role?: "sheet" | "still";
  /** Set on an atlas that single sprites can replace. */
  replace?: (fault: Fault) => void;
  bitmap?: ImageBitmap;
  used?: number;
  pins?: number;
  retryAt?: number;
  pending?: Promise<void>;
  loading?: AbortController;
}

export interface Sprite {
  slot: Slot;
  frame: Frame;
}

export interface Group {
  index: Index;
  sprites: string[];
  /** The sheets that hold the sprites, or the singles in their place. */
  atlases: Slot[];
}

declare global {
  interface Navigator {
    readonly deviceMemory?: number;
  }
}
