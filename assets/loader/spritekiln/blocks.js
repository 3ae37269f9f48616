// GPU block formats: which a device draws, and what a picture takes in them. Only the adapters import this.

/** @import { Box, GPUFile, Picture, Size } from "./types.js" */
/** @import { GPUFormat } from "../spritekiln-textures.js" */

const BLOCK_BYTES = 16;

/** WebGL numbers a format's block sizes in this order, from `first`. */
const FORMATS = {
  astc: {
    extension: "WEBGL_compressed_texture_astc",
    first: 0x93b0,
    blocks: "4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12".split(" "),
  },
  bc7: { extension: "EXT_texture_compression_bptc", first: 0x8e8c, blocks: ["4x4"] },
};

/**
 * Some devices offer both. The first is the one that the budget counts for their kind.
 * An iPad calls itself a Mac, but no Mac has a touch screen.
 * @param {{ userAgent: string, maxTouchPoints?: number }} navigator @returns {GPUFormat[]}
 */
export function formatsByPreference({ userAgent, maxTouchPoints }) {
  const handheld = /Android|iPhone|iPad|Mobile/.test(userAgent) || (/Macintosh/.test(userAgent) && maxTouchPoints);
  return handheld ? ["astc", "bc7"] : ["bc7", "astc"];
}

/** @param {GPUFormat[]} formats */
export function checkFormats(formats) {
  if (Array.isArray(formats) && formats.every((format) => Object.hasOwn(FORMATS, format))) return formats;
  throw new TypeError(`gpu is ${JSON.stringify(formats)}. It must be true, false, or a list of "astc" and "bc7".`);
}

/** Switches on those of the formats that this context has. @param {WebGLRenderingContext} gl @param {GPUFormat[]} formats */
export const enableFormats = (gl, formats) => formats.filter((format) => gl.getExtension(FORMATS[format].extension));

/** A picture's file in the first of these formats that it has. @param {Picture} picture @param {GPUFormat[]} formats @returns {GPUFile | undefined} */
export function gpuFileOf({ gpu }, formats) {
  for (const format of formats) {
    if (!gpu?.[format]) continue;
    const { file, block } = gpu[format];
    const { first, blocks } = FORMATS[format];
    const index = blocks.indexOf(`${block.w}x${block.h}`);
    if (index >= 0) return { path: file, format, block, internalFormat: first + index };
  }
}

/** The columns and rows of blocks that cover a part of a picture. @param {Size & Partial<Box>} part @param {Size} block @returns {Box} */
function blocksUnder({ x = 0, y = 0, w, h }, block) {
  const column = Math.floor(x / block.w);
  const row = Math.floor(y / block.h);
  return { x: column, y: row, w: Math.ceil((x + w) / block.w) - column, h: Math.ceil((y + h) / block.h) - row };
}

/** @param {Picture} picture @param {Size} block */
export function blockBytes({ cut, size }, block) {
  const { w, h } = blocksUnder(cut ?? size, block);
  return w * h * BLOCK_BYTES;
}

/** A picture's blocks, on their way to the GPU. */
export class Blocks {
  /** Where the picture starts in the texture. */
  origin = { x: 0, y: 0 };

  /** @param {GPUFile} file @param {Size} size @param {Uint8Array<ArrayBuffer>} data */
  constructor(file, { w, h }, data) {
    this.file = file;
    this.format = file.format;
    this.block = file.block;
    this.internalFormat = file.internalFormat;
    this.width = w;
    this.height = h;
    this.data = data;
  }

  /** A copy of the whole blocks that cover a part. @param {Box} part */
  cutOut(part) {
    const { block } = this;
    const { x, y, w, h } = blocksUnder(part, block);
    const columns = Math.ceil(this.width / block.w);
    const data = new Uint8Array(w * h * BLOCK_BYTES);
    for (let row = 0; row < h; row++) {
      const start = ((y + row) * columns + x) * BLOCK_BYTES;
      data.set(this.data.subarray(start, start + w * BLOCK_BYTES), row * w * BLOCK_BYTES);
    }
    const copy = new Blocks(this.file, { w: w * block.w, h: h * block.h }, data);
    copy.origin = { x: part.x % block.w, y: part.y % block.h };
    return copy;
  }

  /** Frees the bytes now, even if an engine still refers to them. An older browser collects them later. */
  close() {
    if (this.data.length) this.data.buffer.transfer?.(0);
  }
}
