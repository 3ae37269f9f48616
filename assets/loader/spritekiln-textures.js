// Holds a match's pictures as a renderer's textures, under the loader's ceiling.

/** @import { Box, Form, Loaded, Picture, Session, Size, TextureStore } from "./spritekiln/types.js" */
/** @import { GPUStats, Renderer, TextureOptions } from "./spritekiln-textures.js" */
import { Blocks, blockBytes } from "./spritekiln/blocks.js";
import { loadBitmaps, pathsOf } from "./spritekiln/decode.js";
import { Fault, RETRY_MS } from "./spritekiln/download.js";
import { GPUFiles } from "./spritekiln/gpu-files.js";
import { decodedBytes } from "./spritekiln/memory.js";
import { sessions } from "./spritekiln/session.js";
import { sum } from "./spritekiln/timing.js";
import { unitView } from "./spritekiln/units.js";
import { spriteView } from "./spritekiln/views.js";

/** @type {Form} */
const itself = (picture) => picture;

/** @type {typeof import("./spritekiln-textures.js").holdTextures} */
export function holdTextures(art, renderer, options = {}) {
  const session = sessions.get(art);
  if (!session) throw new TypeError("The first argument must be the art that `await open(url)` gave.");
  if (session.memory.textures) throw new Error("This art is attached to another renderer. Open it again for this one.");
  const store = new Store(session, renderer, options);
  art.on("close", () => store.detach());
  return {
    view: (name, moment, peek) => spriteView(session.release, itself, name, moment, peek || store.detached),
    unitView: (name, pose, peek) => unitView(session.release, itself, name, pose, peek || store.detached),
    gpuStats: () => store.gpuStats(),
    detach: () => store.detach(),
  };
}

/** The bytes of a picture and all its mipmaps. @param {Size} size @returns {number} */
function mipmappedBytes({ w, h }) {
  const smaller = w > 1 || h > 1 ? mipmappedBytes({ w: w >> 1 || 1, h: h >> 1 || 1 }) : 0;
  return w * h * 4 + smaller;
}

/** @param {number} side */
const isPowerOfTwo = (side) => !(side & (side - 1));

/** Clears the errors that a context has noted, and returns them. @param {Renderer<any>["gl"]} gl */
function takeErrors(gl) {
  /** @type {number[]} */
  const errors = [];
  for (let error = gl?.getError(); error && !errors.includes(error); error = gl?.getError()) errors.push(error);
  return errors;
}

/** @implements {TextureStore} */
class Store {
  detached = false;
  #listening = new AbortController();
  /** @type {WeakMap<Picture, Picture>} */
  #twins = new WeakMap();
  /** What was resident when the context was lost, until it is restored. @type {Picture[] | undefined} */
  #lost;
  /** Loads that wait for the context. @type {(() => void)[]} */
  #waiting = [];
  /** Pictures whose GPU files are on their way. @type {Set<Picture>} */
  #loadingBlocks = new Set();
  /** The textures that hold blocks, each with its view's rectangle if it was cut from a sheet. @type {WeakMap<object, Box | undefined>} */
  #ofBlocks = new WeakMap();

  /** @param {Session} session @param {Renderer<any>} renderer @param {TextureOptions} options */
  constructor({ memory, downloads }, renderer, { mipmaps = false, gpu = !mipmaps }) {
    this.memory = memory;
    this.downloads = downloads;
    this.renderer = renderer;
    this.mipmaps = mipmaps;
    this.files = new GPUFiles(downloads, gpu);
    this.#enableFormats();
    const { signal } = this.#listening;
    renderer.gl?.canvas.addEventListener("webglcontextlost", (event) => this.#loseContext(event), { signal });
    renderer.gl?.canvas.addEventListener("webglcontextrestored", () => this.#restoreContext(), { signal });
    memory.textures = this;
    for (const picture of [...memory.resident]) this.#upload(picture);
  }

  /** A game may also draw on a canvas. That takes a bitmap, which is loaded and counted apart. @type {Form} */
  twinOf(picture) {
    const { size, files, data, role, useSingles } = picture;
    const twin = this.#twins.get(picture) ?? { size, files, data, role, useSingles, twin: true };
    this.#twins.set(picture, twin);
    return twin;
  }

  /** @param {Picture} picture */
  bytesOf(picture) {
    const file = this.files.fileOf(picture);
    return file ? blockBytes(picture, file.block) : this.#ordinaryBytes(picture);
  }

  /** @param {Picture[]} parts @param {AbortSignal} signal @returns {Promise<Loaded>} */
  async load(parts, signal) {
    const [picture] = parts;
    const file = this.files.fileOf(picture);
    if (file) this.#loadingBlocks.add(picture);
    else this.files.passOver(picture);
    const loaded = await (file ? this.files.load(parts, file, signal) : loadBitmaps(this.downloads, parts, signal));
    await this.#ready(signal);
    return loaded;
  }

  /** @param {Picture[]} parts @param {AbortSignal} signal */
  finish(parts, signal) {
    const [picture] = parts;
    const triedBlocks = this.#loadingBlocks.delete(picture);
    if (signal.aborted) return false;
    for (const part of parts) this.#upload(part);
    return triedBlocks && !picture.held && !this.files.fileOf(picture);
  }

  /** A canvas might draw a picture that can never be uploaded, so the game is told why. @param {Picture} picture */
  refused(picture) {
    if (picture.twin || !picture.request || 2 * this.bytesOf(picture) <= this.memory.ceiling) return;
    this.#giveUp(picture, " Its upload would take more than the ceiling.");
  }

  /** @param {object} held */
  destroy(held) {
    if (held instanceof Blocks) return held.close();
    // Next time it may be a bitmap, which starts at its corner.
    Object.assign(this.#ofBlocks.get(held) ?? {}, { x: 0, y: 0 });
    this.renderer.destroy(held);
  }

  /** @returns {GPUStats} */
  gpuStats() {
    const pictures = [...this.memory.resident].filter(({ held }) => this.#ofBlocks.has(held));
    return {
      formats: [...this.files.formats],
      images: pictures.length,
      bytes: sum(pictures.map(this.memory.bytesOf)),
      decodedBytes: sum(pictures.map(decodedBytes)),
    };
  }

  detach() {
    if (this.detached) return;
    this.detached = true;
    this.#listening.abort();
    for (const picture of [...this.memory.resident, ...this.#loadingBlocks]) this.memory.drop(picture);
    this.memory.textures = undefined;
    this.#resume();
  }

  #enableFormats() {
    const { gl, uploadBlocks } = this.renderer;
    if (gl && uploadBlocks) this.files.enable(gl);
  }

  /** WebGL 1 has mipmaps only for sides that are powers of two. @param {Picture} picture */
  #hasMipmaps({ size, twin }) {
    const { gl } = this.renderer;
    const anySize = !gl || "texStorage2D" in gl;
    return this.mipmaps && !twin && (anySize || (isPowerOfTwo(size.w) && isPowerOfTwo(size.h)));
  }

  /** @param {Picture} picture */
  #ordinaryBytes(picture) {
    return this.#hasMipmaps(picture) ? mipmappedBytes(picture.size) : decodedBytes(picture);
  }

  /** Resolves once pictures can be uploaded, or the load is cancelled. @param {AbortSignal} signal @returns {Promise<void> | undefined} */
  #ready(signal) {
    if (this.detached || signal.aborted || !this.#isLost()) return;
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      signal.addEventListener("abort", () => resolve());
    });
  }

  /** Turns a resident bitmap or blocks into a texture, or drops it. @param {Picture} picture */
  #upload(picture) {
    const { memory } = this;
    const image = picture.held;
    if (!image || picture.twin) return;
    const isBlocks = image instanceof Blocks;
    const bytes = isBlocks ? image.data.length : this.#ordinaryBytes(picture);
    this.#count(picture, isBlocks ? bytes : decodedBytes(picture));
    // A picture from before the renderer may lack room for its copy, or not be premultiplied.
    const fits = memory.residentBytes + memory.reservedBytes + bytes <= memory.ceiling;
    const texture = fits && !picture.maybeData && !this.#isLost() && this.#textureOf(picture);
    picture.maybeData = false;
    if (!texture) return memory.drop(picture);
    if (isBlocks) this.#ofBlocks.set(texture, picture.view && Object.assign(picture.view.from, image.origin));
    image.close();
    picture.held = texture;
    this.#count(picture, bytes);
  }

  /** @param {Picture} picture @param {number} bytes what it now takes */
  #count(picture, bytes) {
    this.memory.residentBytes += bytes - this.memory.bytesOf(picture);
    picture.heldBytes = bytes;
  }

  /** Returns nothing, and reports it, if the GPU cannot take the picture. @param {Picture} picture */
  #textureOf(picture) {
    const { renderer } = this;
    const { gl } = renderer;
    const { held, size, data } = picture;
    if (gl && Math.max(size.w, size.h) > gl.getParameter(gl.MAX_TEXTURE_SIZE)) {
      return this.#giveUp(picture, ` At ${size.w} x ${size.h} it is larger than this GPU's textures.`);
    }
    const isBlocks = held instanceof Blocks;
    // The game's own errors must not pass for a refusal.
    if (isBlocks) takeErrors(gl);
    try {
      const texture = isBlocks
        ? renderer.uploadBlocks?.(held)
        : renderer.upload(held, Boolean(data), this.#hasMipmaps(picture));
      const errors = takeErrors(gl);
      if (gl && errors.includes(gl.OUT_OF_MEMORY)) {
        renderer.destroy(texture);
        this.memory.freeBytes(this.memory.bytesOf(picture));
        return this.#fail(picture, " The GPU has no room for it.");
      }
      if (!isBlocks || !errors.length || this.#isLost()) return texture;
      renderer.destroy(texture);
      this.#refuseBlocks(picture, `WebGL error ${errors[0]}`);
    } catch (error) {
      if (isBlocks) this.#refuseBlocks(picture, `${error}`);
      else this.#fail(picture, ` Its upload failed: ${error}`);
    }
  }

  /** A last frame is cut out again when its sheet next loads. @param {Picture} picture @param {string} reason */
  #refuseBlocks(picture, reason) {
    if (!picture.cut) this.files.refuse(picture, picture.held.file, `was refused by the GPU (${reason})`);
  }

  /** An atlas's sprites may still fit one by one. @param {Picture} picture @param {string} reason */
  #giveUp(picture, reason) {
    if (!picture.useSingles) return this.#fail(picture, reason, Infinity);
    const fault = new Fault(pathsOf(picture)[0], "memory");
    fault.message += reason;
    picture.useSingles(fault);
  }

  /** @param {Picture} picture @param {string} reason */
  #fail(picture, reason, wait = RETRY_MS) {
    picture.retryAt = Date.now() + wait;
    if (!picture.cut) this.downloads.report("failed", new Fault(pathsOf(picture)[0], "memory"), reason);
  }

  #isLost() {
    return Boolean(this.#lost || this.renderer.gl?.isContextLost());
  }

  /** @param {Event} event */
  #loseContext(event) {
    // Without this the browser never restores it.
    event.preventDefault();
    this.#lost = [...this.memory.resident].filter((picture) => !picture.twin);
    for (const picture of this.#lost) this.memory.drop(picture);
  }

  #restoreContext() {
    const lost = this.#lost ?? [];
    this.#lost = undefined;
    this.#enableFormats();
    for (const picture of lost) {
      if (!picture.cut) this.memory.request(picture);
    }
    this.#resume();
  }

  #resume() {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
