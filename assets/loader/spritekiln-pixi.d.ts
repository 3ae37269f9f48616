import type { Application, NineSliceSprite, Sprite, Texture } from "pixi.js";
import type { Playing, PlayingUnit, Viewed } from "./spritekiln/objects.js";
import type { Art, Moment, Pose, SequenceName, SpriteName, UnitName } from "./spritekiln.js";
import type { GPUStats, TextureOptions } from "./spritekiln-textures.js";

/** From now on `art` holds its pictures as textures of this application. Call it after `app.init`. */
export function attach(art: Art, app: Pick<Application, "renderer" | "ticker">, options?: TextureOptions): PixiArt;

export type PixiSprite = Sprite & Viewed;
export type PixiSequence = Sprite & Playing;
export type PixiUnit<U extends UnitName = UnitName> = Sprite & PlayingUnit<U>;
export type PixiNineSlice = NineSliceSprite & Viewed;

/** Each object is yours to add to the stage. Its `anchor` is the picture's pivot, unless you set another. */
export interface PixiArt {
  sprite(name: SpriteName): PixiSprite;
  sequence(name: SequenceName, moment?: Moment): PixiSequence;
  nineSlice(name: SpriteName, width: number, height: number): PixiNineSlice;
  unit<U extends UnitName>(name: U, pose?: Pose<U>): PixiUnit<U>;
  /** For a mesh or a shader of your own. It counts as drawn. Ask in every frame: eviction destroys it. */
  texture(name: SpriteName): Texture | undefined;
  gpuStats(): GPUStats;
}
