/** @import { Downloads, Slot } from "./types.js" */
import { pause } from "./download.js";

export const IN_FLIGHT = 6;

/** @param {Slot} slot */
export const bytesOf = ({ size }) => size.w * size.h * 4;

/** Holds bitmaps under a ceiling. A load reserves its bytes before it starts. */
export class Memory {
  resident = 0;
  reserved = 0;
  evictions = 0;
  lowered = false;
  manualFrames = false;
  /** @type {Set<Slot>} */
  held = new Set();
  /** @type {Set<Slot>} */
  #loading = new Set();
  /** @type {Map<Slot, () => void>} */
  #waiting = new Map();
  /** Sheets that give way, when this frame ends, to an image with no still. @type {Slot[]} */
  #yielding = [];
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
    for (const slot of this.#yielding.splice(0)) this.#evict(slot);
  }

  /** Gives the game time to draw a frame. If it has stopped, its last one ends. */
  async nextFrame() {
    const start = this.#frameStart;
    await pause(200);
    if (!this.manualFrames && !this.#drawing && start === this.#frameStart) this.beginFrame();
  }

  /** @param {Slot[]} slots @param {() => unknown} work */
  async pin(slots, work) {
    for (const slot of slots) slot.pins = (slot.pins ?? 0) + 1;
    try {
      await work();
    } finally {
      for (const slot of slots) slot.pins = (slot.pins ?? 1) - 1;
    }
  }

  /** @param {Slot} slot */
  touch(slot) {
    slot.used = ++this.#clock;
  }

  /** @param {Slot} slot */
  use(slot) {
    if (!this.#drawing) {
      // One task's draws are a frame. Loads start after it, when all that it needs is known.
      this.#drawing = true;
      if (!this.manualFrames) this.beginFrame();
      setTimeout(() => {
        this.#drawing = false;
        this.#admit();
      });
    }
    this.request(slot);
    return slot.bitmap;
  }

  /** Settles when the slot has loaded, failed or been refused. @param {Slot} slot */
  request(slot) {
    this.touch(slot);
    if (slot.bitmap || Date.now() < (slot.retryAt ?? 0) || (this.lowered && slot.role === "sheet")) return;
    slot.pending ??= new Promise((settle) => this.#waiting.set(slot, settle));
    queueMicrotask(() => this.#drawing || this.#admit());
    return slot.pending;
  }

  /** @param {Slot} slot */
  #current = (slot) => Boolean(slot.pins) || (slot.used ?? 0) > this.#frameStart;

  #evictionOrder() {
    /** @param {Slot} s */
    const rank = (s) => (s.role === "still" ? 3 : !this.#current(s) ? 0 : s.role ? 1 : 2);
    return [...this.held].sort((a, b) => rank(a) - rank(b) || (a.used ?? 0) - (b.used ?? 0));
  }

  /** @param {Slot[]} slots @param {Slot} newcomer */
  #victims(slots, newcomer) {
    let excess = this.resident + this.reserved + bytesOf(newcomer) - this.ceiling;
    let count = 0;
    while (excess > 0 && count < slots.length) excess -= bytesOf(slots[count++]);
    return excess > 0 ? undefined : slots.slice(0, count);
  }

  #admit() {
    if (!this.#waiting.size || this.#loading.size >= IN_FLIGHT) return;
    const queue = [...this.#waiting].sort(
      ([a], [b]) => +(a.role === "sheet") - +(b.role === "sheet") || (b.used ?? 0) - (a.used ?? 0),
    );
    const order = this.#evictionOrder();
    const idle = order.filter((s) => !this.#current(s));
    for (const [slot, settle] of queue) {
      if (this.#loading.size >= IN_FLIGHT) return;
      const sheet = slot.role === "sheet";
      const spare = idle.filter((s) => s.bitmap && !(sheet && s.role === "still"));
      const victims = this.#victims(spare, slot);
      if (victims) {
        for (const victim of victims) this.#evict(victim);
        this.#load(slot, settle);
      } else if (!this.#loading.size) {
        if (!sheet) {
          const able = order.filter((s) => s.bitmap && (s.role === "sheet" ? !s.pins : !this.#current(s)));
          this.#yielding.push(...(this.#victims(able, slot) ?? []));
        }
        this.drop(slot);
      }
    }
  }

  /** @param {Slot} slot @param {() => void} settle */
  async #load(slot, settle) {
    const bytes = bytesOf(slot);
    slot.loading = new AbortController();
    const { signal } = slot.loading;
    this.#waiting.delete(slot);
    this.#loading.add(slot);
    this.reserved += bytes;
    const bitmap = await this.downloads.image(slot, signal);
    // A decode cannot be stopped, so a cancelled one keeps its reservation until here.
    this.reserved -= bytes;
    this.#loading.delete(slot);
    slot.loading = slot.pending = undefined;
    if (signal.aborted) bitmap?.close();
    else if (bitmap) {
      slot.bitmap = bitmap;
      this.held.add(slot);
      this.resident += bytes;
    }
    settle();
    if (!this.#drawing) this.#admit();
  }

  /** @param {Slot} slot */
  #evict(slot) {
    if (slot.bitmap) this.evictions++;
    this.drop(slot);
  }

  /** @param {Slot} slot */
  drop(slot) {
    this.#waiting.get(slot)?.();
    if (this.#waiting.delete(slot)) slot.pending = undefined;
    slot.loading?.abort();
    slot.bitmap?.close();
    slot.bitmap = undefined;
    if (this.held.delete(slot)) this.resident -= bytesOf(slot);
  }

  /** @param {number} bytes */
  lower(bytes) {
    this.lowered = true;
    this.ceiling = Math.min(this.ceiling, bytes);
    for (const slot of this.#evictionOrder()) if (this.resident > this.ceiling) this.#evict(slot);
    const over = this.resident + this.reserved > this.ceiling;
    for (const slot of this.#loading) if (over || slot.role === "sheet") this.drop(slot);
    for (const slot of this.#waiting.keys()) if (slot.role === "sheet") this.drop(slot);
  }
}
