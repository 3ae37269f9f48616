/** Reads the manifest of the release at `url`, or the pinned manifest that it names. The result serves one match. */
export function open(url: string | URL, options?: Options): Promise<Art>;

declare global {
  /** `kiln types` fills this with a release's names. Until then a name is any string. */
  interface SpritekilnNames {}
}

type Named<Key extends string, Otherwise = string> = SpritekilnNames extends Record<Key, infer Name> ? Name : Otherwise;

/** A sprite or a loose image. */
export type SpriteName = Named<"sprite"> | Named<"image">;
export type SequenceName = Named<"sequence">;
export type MediaName = Named<"media">;
export type UnitName = Named<"unit">;
export type FactionName = Named<"faction">;
export type GroupName = Named<"group">;
export type Angle = Named<"angle", string | number>;

type PosePart<U, Key extends string, Otherwise> = U extends keyof Named<"poses", unknown>
  ? Named<"poses", unknown>[U] extends Record<Key, infer Part>
    ? Part
    : Otherwise
  : Otherwise;

export interface Options {
  /** The most decoded bytes to hold. By default it follows from `deviceMemory`. */
  ceiling?: number;
  /** In GB, in place of `navigator.deviceMemory`. */
  deviceMemory?: number;
  /** False keeps to one release even under `kiln serve`, where saved art otherwise changes in the running game. */
  live?: boolean;
  /** Hears of every fallback and fault, in place of `console.warn`. */
  onReport?: (report: Report) => void;
}

export interface Art extends Views<ImageBitmap> {
  readonly factions: FactionName[];
  /** Such as "units/dwarves". */
  readonly groups: GroupName[];
  /** The camera's angle, for poses that give none. A preload sets it to the first of its `angles`. */
  angle: Angle | undefined;
  /** Plans the match and loads what should be in memory at its start. */
  preload(match: Match): Promise<Progress>;
  /** Draws a sprite or loose image by its untrimmed top left, or starts loading it and returns false. */
  draw(context: Context, name: SpriteName, x: number, y: number): boolean;
  /** Draws a baked frame at the artist's size, or the unit's still. Returns which. */
  drawUnit<U extends UnitName>(
    context: Context,
    unit: U,
    x: number,
    y: number,
    pose?: Pose<U>,
  ): "frame" | "still" | false;
  /** The untrimmed size at which a sprite or image is drawn, once its group is read. */
  size(name: SpriteName): (Size & { anchor?: [number, number] }) | undefined;
  /** Where a sprite is on the bitmap that `image` has just given. */
  frame(name: SpriteName): Frame | undefined;
  /** The one of a sequence's frames that shows `time` seconds in. The default rate is 10 a second. */
  frameAt<T>(frames: T[], time: number, timing?: Timing): T;
  /** The published record of "faction/unit", once its group is read. */
  unit(name: UnitName): Unit | undefined;
  /** What a group holds. Fetches no image. */
  list(group: GroupName): Promise<Listing>;
  /** Loads a loose image, or the sheet that holds a sprite, at full size whatever the tier. Use it at once: eviction closes it. */
  image(name: SpriteName): Promise<ImageBitmap>;
  /** The URL of a media file, or of a loose image's winner. */
  url(name: MediaName | Named<"image">): Promise<string>;
  /** Marks where frames begin, for a game that spreads one over several tasks. */
  beginFrame(): void;
  /** Evicts down to `bytes` now, and loads no more baked sheets. The ceiling never rises again. */
  lowerCeiling(bytes: number): void;
  stats(): Stats;
  /** Listens for an event, until the function that it returns is called. */
  on<Type extends keyof Events>(type: Type, listener: (...detail: Events[Type]) => void): () => void;
  /** Cancels every load, closes every bitmap and destroys every texture. */
  close(): void;
}

export interface Events {
  /** A bitmap is about to be closed. */
  evict: [bitmap: ImageBitmap];
  /** A newer release has taken the place of the one that was opened. */
  update: [];
  close: [];
}

/**
 * Asking for a view counts as drawing it, and starts loading its picture, unless `peek` is true.
 * There is none until the name's group has been read.
 */
export interface Views<Picture> {
  /** A sprite or loose image or, at a moment, a sequence. */
  view(name: SpriteName | SequenceName, moment?: Moment, peek?: boolean): View<Picture> | undefined;
  /** A unit's frame, or what stands in for it. */
  unitView<U extends UnitName>(unit: U, pose?: Pose<U>, peek?: boolean): View<Picture> | undefined;
}

/** One frame, ready to draw. The same frame always gives the same object, so do not change it. */
export interface View<Picture = ImageBitmap> {
  /** Use it at once. There is none while it loads, or after a peek. */
  picture: Picture | undefined;
  kind: "sprite" | "frame" | "still";
  /** The part of the picture to draw, in its own pixels, which a smaller tier may split. A blank frame has none. All else is in drawn pixels. */
  from: Box;
  /** Where that part goes, from the top left of `size`. */
  to: Box;
  /** The untrimmed size. */
  size: Size;
  /** The pivot, as fractions of `size`. */
  anchor?: [number, number];
  borders?: Borders;
  /** The picture's pixels to one drawn pixel. */
  scale: number;
  /** From the top left of `size`. A still has those of the frame that it stands in for. */
  points: Record<string, Point>;
  boxes: Record<string, Box>;
  /** The frame's number from 0, and the seconds at which it starts and ends. */
  index: number;
  start: number;
  end: number;
  /** The seconds that its animation lasts, and whether that was made to repeat. */
  duration: number;
  loop: boolean;
}

export type Context = CanvasDrawImage;

export interface Match {
  factions?: FactionName[];
  /** The groups or categories of no faction to preload, in place of all. */
  shared?: Named<"shared">[];
  /** The camera angles to preload, in place of all. */
  angles?: Angle[];
  /** The units, or whole factions, whose stills and sheets to preload, in place of all. */
  units?: (UnitName | FactionName)[];
  onProgress?: (progress: Progress) => void;
}

/** Counts images. One that cannot be loaded leaves the total. */
export interface Progress {
  loaded: number;
  total: number;
}

export interface Moment {
  /** From 0. It wraps round, unless the animation plays once. */
  frame?: number;
  /** Seconds into the animation, in place of `frame`. */
  time?: number;
  /** False plays once and holds the last frame, and true repeats, whatever was published. */
  loop?: boolean;
}

export interface Pose<U extends UnitName = UnitName> extends Moment {
  /** By default "idle". */
  animation?: PosePart<U, "animation", string>;
  direction?: PosePart<U, "direction", string | number>;
  /** By default the camera's. */
  angle?: PosePart<U, "angle", string | number>;
}

export interface Listing {
  sprites: Named<"sprite">[];
  sequences: Record<string, Named<"sprite">[]>;
  /** By sequence, for those that have any. */
  timing?: Record<string, Timing>;
  images: Named<"image">[];
  media: MediaName[];
  units: UnitName[];
  /** URLs of the engine exports. */
  pixi?: string;
  phaser?: string;
  phaserAnims?: string;
}

export interface Report {
  kind: "fallback" | "failed" | "unknown";
  /** The file at fault, or the unknown name. */
  path: string;
  cause: "absent" | "corrupt" | "mismatch" | "inexact" | "unsupported" | "memory" | "network" | "name";
  message: string;
}

export interface Stats {
  ceiling: number;
  lowered: boolean;
  /** The bytes that pictures take in memory, and those set aside for loads in flight. */
  residentBytes: number;
  reservedBytes: number;
  residentImages: number;
  /** File bytes by extension. */
  downloaded: Record<string, number>;
  evictions: number;
  fallbacks: number;
  /** The scale of the tiers in use. */
  tier: number;
}

export interface Size {
  w: number;
  h: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point, Size {}

export interface Borders {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Marks {
  /** The pivot, as fractions of the untrimmed size. Points and boxes are in its pixels. */
  anchor?: [number, number];
  points?: Record<string, Point>;
  boxes?: Record<string, Box>;
}

export interface Timing {
  /** The rate or, with `durations`, the mean rate. */
  fps?: number;
  /** Each frame's milliseconds, where they differ. */
  durations?: number[];
  /** False for an animation that plays once and holds its last frame. */
  loop?: boolean;
}

export interface Drawing extends Marks {
  /** A nine-slice's, in the picture's own pixels. */
  borders?: Borders;
  /** The picture's pixels to one drawn pixel. */
  scale?: number;
}

export interface Frame extends Box, Drawing {
  /** Where the trimmed pixels sit in `source`, the untrimmed size. */
  offset?: Point;
  source?: Size;
}

export interface Unit {
  tiles: number;
  still?: { source: Size; anchor?: [number, number] };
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
  extents: Box;
  sheets: { direction: string; angle: string; durations?: number[]; anchor?: [number, number] }[];
  data?: Record<string, unknown>;
}
