// Reads a published GPU file: KTX 1 with one level, gzipped unless a host has inflated it on the way.

/** @import { GPUFile, Picture } from "./types.js" */
import { Blocks, blockBytes } from "./blocks.js";
import { Fault } from "./download.js";

/** The identifier, and the mark of a little-endian file. */
const MAGIC = "171,75,84,88,32,49,49,187,13,10,26,10,1,2,3,4";
const GZIP_MAGIC = "31,139";
const HEADER_BYTES = 64;
const OFFSETS = { internalFormat: 28, width: 36, height: 40, keyBytes: 60 };
const MAX_KEY_BYTES = 4096;
/** A browser inflates all that it is given at once, up to a thousandfold, so it is given little. */
const SLICE_BYTES = 4096;

/**
 * It stops at the first byte that differs from the record, so no file takes more memory than was reserved.
 * @param {Blob} blob @param {GPUFile} file @param {Picture} picture
 */
export async function readKTX(blob, file, picture) {
  const { path, format, block } = file;
  const { size } = picture;
  const padded = format === "bc7" ? { w: Math.ceil(size.w / 4) * 4, h: Math.ceil(size.h / 4) * 4 } : size;
  const reader = new Reader(await inflated(blob), path);
  try {
    const header = await reader.read(HEADER_BYTES);
    const keyBytes = numberAt(header, OFFSETS.keyBytes);
    if (header.subarray(0, 16).join() !== MAGIC || keyBytes > MAX_KEY_BYTES) throw new Fault(path, "corrupt");
    await reader.read(keyBytes);
    const bytes = numberAt(await reader.read(4), 0);
    const asRecorded =
      numberAt(header, OFFSETS.internalFormat) === file.internalFormat &&
      numberAt(header, OFFSETS.width) === padded.w &&
      numberAt(header, OFFSETS.height) === padded.h &&
      bytes === blockBytes(picture, block);
    if (!asRecorded) throw new Fault(path, "mismatch");
    const data = await reader.read(bytes);
    // Gzip's checksum is tested only at the end.
    if (await reader.hasMore()) throw new Fault(path, "corrupt");
    return new Blocks(file, padded, data);
  } finally {
    reader.cancel();
  }
}

/** @param {Uint8Array} bytes @param {number} offset */
const numberAt = (bytes, offset) => new DataView(bytes.buffer).getUint32(offset, true);

/** @param {Blob} blob @returns {Promise<ReadableStream<Uint8Array>>} */
async function inflated(blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  let start = 0;
  const slices = new ReadableStream({
    pull(controller) {
      if (start >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(start, start + SLICE_BYTES));
      start += SLICE_BYTES;
    },
  });
  return bytes.subarray(0, 2).join() === GZIP_MAGIC ? slices.pipeThrough(new DecompressionStream("gzip")) : slices;
}

/** Takes exact numbers of bytes from a stream. One that breaks or ends early is a corrupt file. */
class Reader {
  /** @type {Uint8Array} */
  #chunk = new Uint8Array();

  /** @param {ReadableStream<Uint8Array>} stream @param {string} path */
  constructor(stream, path) {
    this.reader = stream.getReader();
    this.path = path;
  }

  /** @param {number} count */
  async read(count) {
    const bytes = new Uint8Array(count);
    for (let filled = 0; filled < count; ) {
      if (!(await this.hasMore())) throw new Fault(this.path, "corrupt");
      const part = this.#chunk.subarray(0, count - filled);
      bytes.set(part, filled);
      filled += part.length;
      this.#chunk = this.#chunk.subarray(part.length);
    }
    return bytes;
  }

  async hasMore() {
    while (!this.#chunk.length) {
      const { value } = await this.reader.read().catch(() => Promise.reject(new Fault(this.path, "corrupt")));
      if (!value) return false;
      this.#chunk = value;
    }
    return true;
  }

  cancel() {
    this.reader.cancel().catch(() => {});
  }
}
