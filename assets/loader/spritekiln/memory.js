/** @import { Downloads, Picture } from "./types.js" */
import { loadPicture } from "./decode.js";
import { sleep } from "./download.js";

export const MAX_LOADS = 6;

/** @param {Picture} picture */
export const bytesOf = ({ size }) => size.w * size.h * 4;

/** @param {Picture} picture */
const isSheet = ({ role }) => role === "sheet";

/** @param {Picture} a @param {Picture} b */
const oldestFirst = (a, b) => (a.usedAt ?? 0) - (b.usedAt ?? 0);

/** Sprites and stills load before sheets, and the newest request first. @param {Picture} a @param {Picture} b */
const loadOrder = (a, b) => Number(isSheet(a)) - Number(isSheet(b)) || oldestFirst(b, a);

/** Holds bitmaps under a ceiling. A load reserves its bytes before it starts. */
export class Memory {
  residentBytes = 0;
  reservedBytes = 0;
  evictions = 0;
  lowered = false;
  manualFrames = false;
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

  /** @param {number} ceiling @param {Downloads} downloads */
  constructor(ceiling, downloads) {
    this.ceiling = ceiling;
    this.downloads = downloads;
  }

  beginFrame() {
    this.#frameStart = this.#clock;
    for (const picture of this.#evictAfterFrame) this.#evict(picture);
    this.#evictAfterFrame = [];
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
  }

  /** Returns the bitmap to draw now, or asks for it to be loaded. @param {Picture} picture */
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
    return picture.bitmap;
  }

  /** Resolves when the picture has loaded, failed or been refused. @param {Picture} picture */
  request(picture) {
    this.touch(picture);
    if (picture.bitmap || Date.now() < (picture.retryAt ?? 0)) return;
    if (this.lowered && isSheet(picture)) return;
    picture.request ??= new Promise((resolve) => {
      picture.resolveRequest = resolve;
      this.#waiting.add(picture);
    });
    queueMicrotask(() => this.#startLoads());
    return picture.request;
  }

  /** Cancels the picture's load, or closes its bitmap. @param {Picture} picture */
  drop(picture) {
    if (this.#waiting.has(picture)) this.#endRequest(picture);
    this.#loading.get(picture)?.abort();
    if (!picture.bitmap) return;
    picture.bitmap.close();
    picture.bitmap = undefined;
    this.resident.delete(picture);
    this.residentBytes -= bytesOf(picture);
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
    let excess = this.residentBytes + this.reservedBytes + bytesOf(picture) - this.ceiling;
    const chosen = [];
    for (const candidate of candidates) {
      if (excess <= 0) break;
      if (!candidate.bitmap) continue;
      chosen.push(candidate);
      excess -= bytesOf(candidate);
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
        this.drop(picture);
      }
    }
  }

  /** @param {Picture} picture */
  async #load(picture) {
    const bytes = bytesOf(picture);
    const controller = new AbortController();
    this.#waiting.delete(picture);
    this.#loading.set(picture, controller);
    this.reservedBytes += bytes;
    const { bitmap, fault } = await loadPicture(this.downloads, picture, controller.signal);
    // A decode cannot be stopped, so a cancelled one keeps its reservation until here.
    this.reservedBytes -= bytes;
    this.#loading.delete(picture);
    if (controller.signal.aborted) {
      bitmap?.close();
    } else if (bitmap) {
      picture.bitmap = bitmap;
      this.resident.add(picture);
      this.residentBytes += bytes;
    } else if (fault?.cause === "memory") {
      this.#freeBytes(bytes);
    }
    this.#endRequest(picture);
    this.#startLoads();
  }

  /** Evicts what is not in use, so that a failed allocation can succeed next time. @param {number} bytes */
  #freeBytes(bytes) {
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
    if (picture.bitmap) this.evictions++;
    this.drop(picture);
  }
}
