import type { Art, Size, Views } from "./spritekiln.js";

/**
 * From now on `art` holds each picture as one of your textures, in place of a bitmap, and under the
 * same ceiling. It serves one renderer at a time.
 */
export function holdTextures<Texture extends object>(
  art: Art,
  renderer: Renderer<Texture>,
  options?: TextureOptions,
): Textures<Texture>;

export type GPUFormat = "astc" | "bc7";

export interface TextureOptions {
  /**
   * The GPU formats to use where the device has them, best first. True, the default, puts ASTC first on
   * phones and tablets and BC7 first elsewhere. False uses none.
   */
  gpu?: boolean | GPUFormat[];
  /** Gives ordinary textures mipmaps, and counts them. GPU files have none, so `gpu` then defaults to false. */
  mipmaps?: boolean;
}

export interface Renderer<Texture> {
  /** With this, a failed upload is reported, and a lost context recovers. */
  gl?: WebGLRenderingContext | WebGL2RenderingContext;
  /**
   * Copies the bitmap to the GPU before it returns, with mipmaps only if it is told to. The bitmap is
   * then closed. It is premultiplied unless it is `data`.
   */
  upload(bitmap: ImageBitmap, data: boolean, mipmaps: boolean): Texture;
  /** With this and `gl`, GPU files are used. It copies the blocks before it returns, and they are then freed. */
  uploadBlocks?(blocks: Blocks): Texture;
  /** The texture has been evicted. */
  destroy(texture: Texture): void;
}

/** One level of premultiplied blocks, top row first. */
export interface Blocks {
  format: GPUFormat;
  block: Size;
  /** For `compressedTexImage2D`. Its extension is switched on. */
  internalFormat: number;
  /** The texture's size, which may be more than the picture's. Divide a view's `from` by this. */
  width: number;
  height: number;
  data: Uint8Array;
}

export interface GPUStats {
  /** The GPU formats in use, best first. */
  formats: GPUFormat[];
  /** The resident pictures that are held as blocks, what they take, and what they would take as w × h × 4. */
  images: number;
  bytes: number;
  decodedBytes: number;
}

export interface Textures<Texture> extends Views<Texture> {
  gpuStats(): GPUStats;
  /** Destroys every texture. `art` holds bitmaps again. */
  detach(): void;
}
