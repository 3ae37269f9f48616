/** @import { Box, Downloads, Loaded, Picture, Size } from "./types.js" */
import { decodeStraight, exactDecoder } from "./data.js";
import { Fault, formatOf, RETRY_MS } from "./download.js";

/** Best first. @param {Picture} picture */
export const pathsOf = ({ files }) => ["avif", "webp", "png", "jpg"].flatMap((format) => files[format] ?? []);

/**
 * Loads a picture, and cuts out the parts that follow it. Tries each format in turn, and reports each fault.
 * @param {Downloads} downloads @param {Picture[]} parts @param {AbortSignal} signal @returns {Promise<Loaded>}
 */
export async function loadBitmaps(downloads, parts, signal) {
  const [picture] = parts;
  for (;;) {
    const [path, next] = pathsOf(picture);
    try {
      const bitmap = await loadFile(downloads, picture, path, signal);
      return { images: await Promise.all(parts.map(({ cut }) => (cut ? cutOut(bitmap, cut) : bitmap))) };
    } catch (error) {
      const fault = /** @type {Fault} */ (error);
      if (signal.aborted) return {};
      // Another format would be a larger download, and take as much memory.
      const temporary = fault.cause === "network" || fault.cause === "memory";
      const staleAtlas = picture.useSingles && fault.cause === "mismatch";
      if (temporary || staleAtlas || !next) {
        picture.retryAt = temporary ? Date.now() + RETRY_MS : Infinity;
        if (picture.useSingles && !temporary) picture.useSingles(fault);
        else downloads.report("failed", fault);
        return { fault };
      }
      downloads.report("fallback", fault, ` Using ${next}.`);
      delete picture.files[formatOf(path)];
    }
  }
}

/** A copy of a part of a bitmap, if there is memory for one. @param {ImageBitmap} bitmap @param {Box} part */
const cutOut = (bitmap, { x, y, w, h }) => createImageBitmap(bitmap, x, y, w, h).catch(() => undefined);

/** @param {Downloads} downloads @param {Picture} picture @param {string} path @param {AbortSignal} signal */
async function loadFile(downloads, picture, path, signal) {
  const { size } = picture;
  const decode = await decoderFor(downloads, picture, path);
  const blob = await downloads.blob(path, { signal });
  const bitmap = await decode(blob).catch(() => undefined);
  if (!bitmap) throw new Fault(path, await causeOfFailure(blob, size));
  if (bitmap.width === size.w && bitmap.height === size.h) return bitmap;
  bitmap.close();
  throw new Fault(path, "mismatch");
}

/**
 * @param {Downloads} downloads @param {Picture} picture @param {string} path
 * @returns {Promise<(blob: Blob) => Promise<ImageBitmap>>}
 */
async function decoderFor(downloads, picture, path) {
  if (!picture.data) return picture.maybeData ? decodeStraight : createImageBitmap;
  const decoder = await exactDecoder(formatOf(path));
  if (decoder) return decoder;
  const fault = new Fault(path, "inexact");
  if (pathsOf(picture).length > 1) throw fault;
  downloads.report("fallback", fault, " Using it all the same.");
  return decodeStraight;
}

/**
 * Browsers reject a damaged file and a failed allocation alike. The file is at fault only if it does
 * not decode to one pixel either, while a blank bitmap of its size can be made.
 * @param {Blob} blob @param {Size} size
 */
async function causeOfFailure(blob, size) {
  if (await canMakeBitmap(blob, { w: 1, h: 1 })) return "memory";
  const hasMemory = await canMakeBitmap(new ImageData(1, 1), size);
  return hasMemory ? "corrupt" : "memory";
}

/** @param {ImageBitmapSource} source @param {Size} size */
async function canMakeBitmap(source, { w, h }) {
  const bitmap = await createImageBitmap(source, { resizeWidth: w, resizeHeight: h }).catch(() => undefined);
  bitmap?.close();
  return Boolean(bitmap);
}
