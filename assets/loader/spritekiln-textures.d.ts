import type { Art, Views } from "./spritekiln.js";

/**
 * From now on `art` holds each picture as one of your textures, in place of a bitmap, and under the
 * same ceiling. It serves one renderer at a time.
 */
export function holdTextures<Texture extends object>(art: Art, renderer: Renderer<Texture>): Textures<Texture>;

export interface Renderer<Texture> {
  /** With this, a failed upload is reported, and a lost context recovers. */
  gl?: WebGLRenderingContext | WebGL2RenderingContext;
  /**
   * Copies the bitmap to the GPU before it returns, without mipmaps. The bitmap is then closed.
   * It is premultiplied unless it is `data`.
   */
  upload(bitmap: ImageBitmap, data: boolean): Texture;
  /** The texture has been evicted. */
  destroy(texture: Texture): void;
}

export interface Textures<Texture> extends Views<Texture> {
  /** Destroys every texture. `art` holds bitmaps again. */
  detach(): void;
}
