// Holds a match's pictures as a renderer's textures, under the loader's ceiling.

/** @import { Form, Picture, Session, TextureStore } from "./spritekiln/types.js" */
/** @import { Renderer } from "./spritekiln-textures.js" */
import { pathsOf } from "./spritekiln/decode.js";
import { Fault, RETRY_MS } from "./spritekiln/download.js";
import { bytesOf } from "./spritekiln/memory.js";
import { sessions } from "./spritekiln/session.js";
import { unitView } from "./spritekiln/units.js";
import { spriteView } from "./spritekiln/views.js";

/** @type {Form} */
const itself = (picture) => picture;

/** @type {typeof import("./spritekiln-textures.js").holdTextures} */
export function holdTextures(art, renderer) {
  const session = sessions.get(art);
  if (!session) throw new TypeError("The first argument must be the art that `await open(url)` gave.");
  if (session.memory.textures) throw new Error("This art is attached to another renderer. Open it again for this one.");
  const store = new Store(session, renderer);
  art.on("close", () => store.detach());
  return {
    view: (name, moment, peek) => spriteView(session.release, itself, name, moment, peek || store.detached),
    unitView: (name, pose, peek) => unitView(session.release, itself, name, pose, peek || store.detached),
    detach: () => store.detach(),
  };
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

  /** @param {Session} session @param {Renderer<any>} renderer */
  constructor({ memory, downloads }, renderer) {
    this.memory = memory;
    this.downloads = downloads;
    this.renderer = renderer;
    const { signal } = this.#listening;
    renderer.gl?.canvas.addEventListener("webglcontextlost", (event) => this.#loseContext(event), { signal });
    renderer.gl?.canvas.addEventListener("webglcontextrestored", () => this.#restoreContext(), { signal });
    memory.textures = this;
    this.upload([...memory.resident]);
  }

  /** A game may also draw on a canvas. That takes a bitmap, which is loaded and counted apart. @type {Form} */
  twinOf(picture) {
    const { size, files, data, role, useSingles } = picture;
    const twin = this.#twins.get(picture) ?? { size, files, data, role, useSingles, twin: true };
    this.#twins.set(picture, twin);
    return twin;
  }

  /** @param {AbortSignal} signal @returns {Promise<void> | undefined} */
  ready(signal) {
    if (signal.aborted || !this.#isLost()) return;
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      signal.addEventListener("abort", () => resolve());
    });
  }

  /** @param {Picture[]} pictures */
  upload(pictures) {
    const { memory } = this;
    for (const picture of pictures) {
      if (!picture.held || picture.twin) continue;
      // A picture from before the renderer may lack room for its copy, or not be premultiplied.
      const fits = memory.residentBytes + memory.reservedBytes + bytesOf(picture) <= memory.ceiling;
      const texture = fits && !picture.maybeData && !this.#isLost() && this.#textureOf(picture);
      picture.maybeData = false;
      if (texture) {
        picture.held.close();
        picture.held = texture;
      } else {
        memory.drop(picture);
      }
    }
  }

  /** A canvas might draw a picture that can never be uploaded, so the game is told why. @param {Picture} picture */
  refused(picture) {
    if (picture.twin || !picture.request || 2 * bytesOf(picture) <= this.memory.ceiling) return;
    this.#giveUp(picture, " Its upload would take more than the ceiling.");
  }

  /** @param {unknown} texture */
  destroy(texture) {
    this.renderer.destroy(texture);
  }

  detach() {
    if (this.detached) return;
    this.detached = true;
    this.#listening.abort();
    for (const picture of this.memory.resident) this.memory.drop(picture);
    this.memory.textures = undefined;
    this.#resume();
  }

  /** Returns nothing, and reports it, if the GPU cannot take the picture. @param {Picture} picture */
  #textureOf(picture) {
    const { gl } = this.renderer;
    const { w, h } = picture.size;
    if (gl && Math.max(w, h) > gl.getParameter(gl.MAX_TEXTURE_SIZE)) {
      return this.#giveUp(picture, ` At ${w} x ${h} it is larger than this GPU's textures.`);
    }
    try {
      const texture = this.renderer.upload(picture.held, Boolean(picture.data));
      if (!gl || gl.getError() !== gl.OUT_OF_MEMORY) return texture;
      this.destroy(texture);
      this.memory.freeBytes(bytesOf(picture));
      this.#fail(picture, " The GPU has no room for it.");
    } catch (error) {
      this.#fail(picture, ` Its upload failed: ${error}`);
    }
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
    for (const picture of lost) {
      if (!picture.cut) this.memory.request(picture);
    }
    this.#resume();
  }

  #resume() {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
