import type * as Phaser from "phaser";
import type { Playing, PlayingUnit, Viewed } from "./spritekiln/objects.js";
import type { Art, Moment, Pose, SequenceName, SpriteName, UnitName } from "./spritekiln.js";
import type { GPUStats, TextureOptions } from "./spritekiln-textures.js";

/** From now on `art` holds its pictures as textures of this game. Each of its scenes may attach, and the first one's options hold. */
export function attach(art: Art, scene: Phaser.Scene, options?: TextureOptions): PhaserArt;

export type PhaserSprite = Phaser.GameObjects.Sprite & Viewed;
export type PhaserSequence = Playing & Phaser.GameObjects.Sprite;
export type PhaserUnit<U extends UnitName = UnitName> = PlayingUnit<U> & Phaser.GameObjects.Sprite;
export type PhaserNineSlice = Phaser.GameObjects.NineSlice & Viewed;

/** Each object is added to the scene, at 0, 0. Its origin is the picture's pivot, unless you set another. */
export interface PhaserArt {
  sprite(name: SpriteName): PhaserSprite;
  sequence(name: SequenceName, moment?: Moment): PhaserSequence;
  nineSlice(name: SpriteName, width: number, height: number): PhaserNineSlice;
  unit<U extends UnitName>(name: U, pose?: Pose<U>): PhaserUnit<U>;
  /** For a shader of your own. It counts as drawn. Ask in every frame: eviction destroys its texture. */
  frame(name: SpriteName): Phaser.Textures.Frame | undefined;
  gpuStats(): GPUStats;
}
