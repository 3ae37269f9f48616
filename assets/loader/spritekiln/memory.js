/** @import { Downloads, Emitter, Picture, TextureStore } from "./types.js" */
import { loadBitmaps } from "./decode.js";
import { sleep } from "./download.js";
import { sum } from "./timing.js";

export const MAX_LOADS = 6;

/** @param {Picture} picture */
export const decodedBytes = ({ size }) => size.w * size.h * 4;

/** What loading a picture brings into memory. @param {Picture} picture @returns {Picture[]} */
const partsOf = (picture) => (picture.last && !picture.last.held ? [picture, picture.last] : [picture]);

/** @param {Picture} picture */
const isSheet = ({ role }) => role === "sheet";

/** @param {Picture} a @param {Picture} b */
const oldestFirst = (a, b) => (a.usedAt ?? 0) - (b.usedAt ?? 0);

/** Sprites and stills load before sheets, and the newest request first. @param {Picture} a @param {Picture} b */
const loadOrder = (a, b) => Number(isSheet(a)) - Number(isSheet(b)) || oldestFirst(b, a);

/** Holds pictures under a ceiling. A load reserves its bytes before it starts. */
export class Memory {
  residentBytes = 0;
  reservedBytes = 0;
  evictions = 0;
  lowered = false;
  manualFrames = false;
  /** Set while pictures are held as an engine's textures. @type {TextureStore | undefined} */
  textures;
  /** While this is set, it collects what is touched. @type {Picture[] | undefined} */
  touched;
  /** @type {Set<Picture>} */
  resident = new Set();
  /** @type {Map<Picture, AbortController>} */
  #loading = new Map();
  /** @type {Set<Picture>} */
  #waiting = new Set();
  /** @type {Picture[]} */
  #evictAfterFrame = [];
  #clock = 0;
  #frameStart = 0;
  #drawing = false;

  /** @param {number} ceiling @param {Downloads} downloads @param {Emitter} events */
  constructor(ceiling, downloads, events) {
    this.ceiling = ceiling;
    this.downloads = downloads;
    this.events = events;
  }

  /** What a picture takes, or would take if it were loaded now. @param {Picture} picture @returns {number} */
  bytesOf = (picture) => (picture.held ? picture.heldBytes : this.textures?.bytesOf(picture)) ?? decodedBytes(picture);

  beginFrame() {
    this.#frameStart = this.#clock;
    for (const picture of this.#evictAfterFrame.splice(0)) this.#evict(picture);
  }

  /** Gives the game time to draw a frame. If it has stopped drawing, its last frame ends. */
  async nextFrame() {
    const start = this.#frameStart;
    await sleep(200);
    if (!this.manualFrames && !this.#drawing && start === this.#frameStart) this.beginFrame();
  }

  /** Keeps pictures from eviction during some work. @param {Picture[]} pictures @param {() => unknown} work */
  async pin(pictures, work) {
    for (const picture of pictures) picture.pins = (picture.pins ?? 0) + 1;
    try {
      await work();
    } finally {
      for (const picture of pictures) picture.pins = (picture.pins ?? 1) - 1;
    }
  }

  /** @param {Picture} picture */
  touch(picture) {
    this.#clock++;
    picture.usedAt = this.#clock;
    this.touched?.push(picture);
  }

  /** Returns the bitmap or texture to draw now, or asks for it to be loaded. @param {Picture} picture */
  use(picture) {
    if (!this.#drawing) {
      // One task's draws are a frame. Loads start after it, when all that it needs is known.
      this.#drawing = true;
      if (!this.manualFrames) this.beginFrame();
      setTimeout(() => {
        this.#drawing = false;
        this.#startLoads();
      });
    }
    this.request(picture);
    return picture.held;
  }

  /** Resolves when the picture has loaded, failed or been refused. @param {Picture} picture */
  request(picture) {
    this.touch(picture);
    if (picture.held || Date.now() < (picture.retryAt ?? 0)) return;
    if (this.lowered && isSheet(picture)) return;
    picture.request ??= new Promise((resolve) => {
      picture.resolveRequest = resolve;
      this.#waiting.add(picture);
    });
    if (!this.#drawing) queueMicrotask(() => this.#startLoads());
    return picture.request;
  }

  /** Cancels the picture's load, or frees what it holds. @param {Picture} picture */
  drop(picture) {
    if (this.#waiting.has(picture)) this.#endRequest(picture);
    this.#loading.get(picture)?.abort();
    const { held } = picture;
    if (!held) return;
    this.residentBytes -= this.bytesOf(picture);
    this.resident.delete(picture);
    picture.held = undefined;
    if (held instanceof ImageBitmap) {
      this.events.emit("evict", held);
      held.close();
    } else {
      this.textures?.destroy(held);
    }
  }

  /** @param {number} bytes */
  lowerCeiling(bytes) {
    this.lowered = true;
    this.ceiling = Math.min(this.ceiling, bytes);
    for (const picture of this.#evictionOrder()) {
      if (this.residentBytes > this.ceiling) this.#evict(picture);
    }
    const overCeiling = this.residentBytes + this.reservedBytes > this.ceiling;
    for (const picture of this.#loading.keys()) {
      if (overCeiling || isSheet(picture)) this.drop(picture);
    }
    for (const picture of this.#waiting) {
      if (isSheet(picture)) this.drop(picture);
    }
  }

  /** @param {Picture} picture */
  #inUse(picture) {
    return Boolean(picture.pins) || (picture.usedAt ?? 0) > this.#frameStart;
  }

  /** What is not in use, then sheets, then sprites, then stills. */
  #evictionOrder() {
    /** @param {Picture} picture */
    const rank = (picture) => {
      if (picture.role === "still") return 3;
      if (!this.#inUse(picture)) return 0;
      return isSheet(picture) ? 1 : 2;
    };
    return [...this.resident].sort((a, b) => rank(a) - rank(b) || oldestFirst(a, b));
  }

  /**
   * The first candidates that must go for a picture to fit, or undefined if all are not enough.
   * @param {Picture} picture @param {Picture[]} candidates
   */
  #evictionsFor(picture, candidates) {
    // A picture is held twice while it is uploaded, and one is uploaded at a time.
    const upload = this.textures ? Math.max(...[picture, ...this.#loading.keys()].map(this.bytesOf)) : 0;
    let excess =
      this.residentBytes + this.reservedBytes + sum(partsOf(picture).map(this.bytesOf)) + upload - this.ceiling;
    const chosen = [];
    for (const candidate of candidates) {
      if (excess <= 0) break;
      // A sheet's last frame would be cut out again, so evicting that makes no room.
      if (!candidate.held || candidate === picture.last) continue;
      chosen.push(candidate);
      excess -= this.bytesOf(candidate);
    }
    return excess > 0 ? undefined : chosen;
  }

  #startLoads() {
    if (this.#drawing || !this.#waiting.size || this.#loading.size >= MAX_LOADS) return;
    const order = this.#evictionOrder();
    const unused = order.filter((other) => !this.#inUse(other));
    const unusedButStills = unused.filter((other) => other.role !== "still");
    const unusedOrSheets = order.filter((other) => (isSheet(other) ? !other.pins : !this.#inUse(other)));
    for (const picture of [...this.#waiting].sort(loadOrder)) {
      if (this.#loading.size >= MAX_LOADS) return;
      const evictions = this.#evictionsFor(picture, isSheet(picture) ? unusedButStills : unused);
      if (evictions) {
        for (const other of evictions) this.#evict(other);
        this.#load(picture);
      } else if (!this.#loading.size) {
        // A sprite has no still to show, so sheets in use make way for it once this frame ends.
        const later = isSheet(picture) ? [] : this.#evictionsFor(picture, unusedOrSheets);
        this.#evictAfterFrame.push(...(later ?? []));
        this.textures?.refused(picture);
        this.drop(picture);
      }
    }
  }

  /** @param {Picture} picture */
  async #load(picture) {
    const parts = partsOf(picture);
    const bytes = sum(parts.map(this.bytesOf));
    const controller = new AbortController();
    const { signal } = controller;
    this.#waiting.delete(picture);
    this.#loading.set(picture, controller);
    this.reservedBytes += bytes;
    const { images = [], fault } = await (this.textures?.load(parts, signal) ??
      loadBitmaps(this.downloads, parts, signal));
    // A decode cannot be stopped, so a cancelled one keeps its reservation until here.
    this.reservedBytes -= bytes;
    this.#loading.delete(picture);
    for (const [i, image] of images.entries()) {
      if (signal.aborted) image?.close();
      else if (image) this.#hold(parts[i], image);
    }
    if (fault?.cause === "memory") this.freeBytes(bytes);
    // A picture whose GPU file has failed is larger now, so it waits its turn for that much room.
    if (this.textures?.finish(parts, signal)) this.#waiting.add(picture);
    else this.#endRequest(picture);
    this.#startLoads();
  }

  /** @param {Picture} picture @param {unknown} image */
  #hold(picture, image) {
    if (picture.cut) this.touch(picture);
    picture.heldBytes = this.bytesOf(picture);
    picture.held = image;
    this.resident.add(picture);
    this.residentBytes += picture.heldBytes;
  }

  /** Evicts what is not in use, so that a failed allocation can succeed next time. @param {number} bytes */
  freeBytes(bytes) {
    const target = this.residentBytes - bytes;
    for (const picture of this.#evictionOrder()) {
      if (this.residentBytes <= target) return;
      if (!this.#inUse(picture) && picture.role !== "still") this.#evict(picture);
    }
  }

  /** @param {Picture} picture */
  #endRequest(picture) {
    this.#waiting.delete(picture);
    picture.resolveRequest?.();
    picture.request = undefined;
  }

  /** @param {Picture} picture */
  #evict(picture) {
    if (picture.held) this.evictions++;
    this.drop(picture);
  }
}
