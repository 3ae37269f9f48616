// Chooses and loads a picture's GPU file, and gives up one that cannot be used.

/** @import { Downloads, GPUFile, Loaded, Picture } from "./types.js" */
/** @import { GPUFormat } from "../spritekiln-textures.js" */
import { checkFormats, enableFormats, formatsByPreference, gpuFileOf } from "./blocks.js";
import { pathsOf } from "./decode.js";
import { Fault, RETRY_MS } from "./download.js";
import { readKTX } from "./ktx.js";

export class GPUFiles {
  /** Those that the device has and the game allows, best first. @type {GPUFormat[]} */
  #offered = [];

  /** @param {Downloads} downloads @param {boolean | GPUFormat[]} allowed */
  constructor(downloads, allowed) {
    this.downloads = downloads;
    this.allowed = allowed === true ? formatsByPreference(navigator) : checkFormats(allowed || []);
  }

  /** A restored context has lost its extensions, and may be on another GPU. @param {WebGLRenderingContext} gl */
  enable(gl) {
    this.#offered = enableFormats(gl, this.allowed);
  }

  get formats() {
    return typeof DecompressionStream === "function" ? this.#offered : [];
  }

  /** @param {Picture} picture */
  fileOf(picture) {
    return gpuFileOf(picture, this.formats);
  }

  /** Reports a file that is passed over only because this browser cannot inflate it. @param {Picture} picture */
  passOver(picture) {
    const file = gpuFileOf(picture, this.#offered);
    if (file) this.refuse(picture, file, "needs DecompressionStream, which this browser lacks");
  }

  /** @param {Picture[]} parts @param {GPUFile} file @param {AbortSignal} signal @returns {Promise<Loaded>} */
  async load(parts, file, signal) {
    const [picture] = parts;
    try {
      const blob = await this.downloads.blob(file.path, { signal });
      const blocks = await readKTX(blob, file, picture);
      return { images: parts.map(({ cut }) => (cut ? blocks.cutOut(cut) : blocks)) };
    } catch (error) {
      if (signal.aborted) return {};
      // Anything else that is thrown is a failed allocation.
      const fault = error instanceof Fault ? error : new Fault(file.path, "memory");
      if (fault.cause === "network" || fault.cause === "memory") {
        picture.retryAt = Date.now() + RETRY_MS;
        this.downloads.report("failed", fault);
      } else {
        this.#fallBack(picture, fault);
      }
      return { fault };
    }
  }

  /** @param {Picture} picture @param {GPUFile} file @param {string} reason */
  refuse(picture, { path }, reason) {
    const fault = new Fault(path, "unsupported");
    fault.message = `${path} ${reason}.`;
    this.#fallBack(picture, fault);
  }

  /** @param {Picture} picture @param {Fault} fault */
  #fallBack(picture, fault) {
    // The record is emptied in place, as a sheet's last frame shares it.
    const { gpu = {} } = picture;
    for (const format of Object.keys(gpu)) delete gpu[format];
    this.downloads.report("fallback", fault, ` Using ${pathsOf(picture)[0]}.`);
  }
}
