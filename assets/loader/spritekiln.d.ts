/** Reads the manifest of the release at `url`. The result serves one match. */
export function open(url: string | URL, options?: Options): Promise<Art>;

export interface Options {
  /** The most decoded bytes to hold. By default it follows from `deviceMemory`. */
  ceiling?: number;
  /** In GB, in place of `navigator.deviceMemory`. */
  deviceMemory?: number;
  /** Hears of every fallback and fault, in place of `console.warn`. */
  onReport?: (report: Report) => void;
}

export interface Art {
  readonly factions: string[];
  /** Such as "units/dwarves". */
  readonly groups: string[];
  /** Plans the match and loads what should be in memory at its start. */
  preload(match: Match): Promise<Progress>;
  /** Draws a sprite or loose image by its untrimmed top left, or starts loading it and returns false. */
  draw(context: Context, name: string, x: number, y: number): boolean;
  /** Draws a baked frame at the artist's size, or the unit's still. Returns which. */
  drawUnit(context: Context, unit: string, x: number, y: number, pose?: Pose): "frame" | "still" | false;
  /** The untrimmed size at which a sprite or image is drawn, once its group is read. */
  size(name: string): (Size & { anchor?: [number, number] }) | undefined;
  /** Where a sprite is on the bitmap that `image` has just given. */
  frame(name: string): Frame | undefined;
  /** The one of a sequence's frames that shows `time` seconds in. The default rate is 10 a second. */
  frameAt<T>(frames: T[], time: number, timing?: Timing): T;
  /** The published record of "faction/unit", once its group is read. */
  unit(name: string): Unit | undefined;
  /** What a group holds. Fetches no image. */
  list(group: string): Promise<Listing>;
  /** Loads a loose image, or the sheet that holds a sprite. Use it at once: eviction closes it. */
  image(name: string): Promise<ImageBitmap>;
  /** The URL of a media file, or of a loose image's winner. */
  url(name: string): Promise<string>;
  /** Marks where frames begin, for a game that spreads one over several tasks. */
  beginFrame(): void;
  /** Evicts down to `bytes` now, and loads no more baked sheets. The ceiling never rises again. */
  lowerCeiling(bytes: number): void;
  stats(): Stats;
  /** Cancels every load and closes every bitmap. */
  close(): void;
}

export type Context = CanvasDrawImage;

export interface Match {
  factions?: string[];
  /** The groups or categories of no faction to preload, in place of all. */
  shared?: string[];
  onProgress?: (progress: Progress) => void;
}

/** Counts images. One that cannot be loaded leaves the total. */
export interface Progress {
  loaded: number;
  total: number;
}

export interface Pose {
  /** By default "idle". */
  animation?: string;
  direction?: string | number;
  angle?: string | number;
  /** From 0. It wraps round, unless the animation plays once. */
  frame?: number;
  /** Seconds into the animation, in place of `frame`. */
  time?: number;
}

export interface Listing {
  sprites: string[];
  sequences: Record<string, string[]>;
  /** By sequence, for those that have any. */
  timing?: Record<string, Timing>;
  images: string[];
  media: string[];
  units: string[];
  /** URLs of the engine exports. */
  pixi?: string;
  phaser?: string;
  phaserAnims?: string;
}

export interface Report {
  kind: "fallback" | "failed" | "unknown";
  /** The file at fault, or the unknown name. */
  path: string;
  cause: "absent" | "corrupt" | "mismatch" | "inexact" | "memory" | "network" | "name";
  message: string;
}

export interface Stats {
  ceiling: number;
  lowered: boolean;
  /** Decoded bytes in memory, and set aside for loads in flight. */
  residentBytes: number;
  reservedBytes: number;
  residentImages: number;
  /** File bytes by extension. */
  downloaded: Record<string, number>;
  evictions: number;
  fallbacks: number;
  /** The scale of the baked sheets in use. */
  tier: number;
}

export interface Size {
  w: number;
  h: number;
}

export interface Timing {
  /** The rate or, with `durations`, the mean rate. */
  fps?: number;
  /** Each frame's milliseconds, where they differ. */
  durations?: number[];
  /** False for an animation that plays once and holds its last frame. */
  loop?: boolean;
}

export interface Drawing {
  /** A nine-slice's, in the picture's own pixels. */
  borders?: { left: number; top: number; right: number; bottom: number };
  /** The picture's pixels to one drawn pixel. */
  scale?: number;
}

export interface Frame extends Size, Drawing {
  x: number;
  y: number;
  /** Where the trimmed pixels sit in `source`, the untrimmed size. */
  offset?: { x: number; y: number };
  source?: Size;
  anchor?: [number, number];
}

export interface Unit {
  tiles: number;
  still?: { source: Size };
  animations: Record<string, Animation>;
  data?: Record<string, unknown>;
}

export interface Animation extends Timing {
  frames: number;
  fps: number;
  /** The size drawn. */
  source: Size;
  /** The size published, in whose pixels `extents` is. */
  frame: Size;
  extents: Size & { x: number; y: number };
  sheets: { direction: string; angle: string; durations?: number[] }[];
  data?: Record<string, unknown>;
}
