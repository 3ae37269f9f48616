/** @import { Art, Downloads, Events, Memory, Release } from "./types.js" */
/** @typedef {{ release: Release, memory: Memory, downloads: Downloads, events: Emitter }} Session */

/** What is behind each `art`, for the modules that a game imports only if it needs them. @type {WeakMap<Art, Session>} */
export const sessions = new WeakMap();

export class Emitter {
  /** @type {Set<[string, Function]>} */
  #listeners = new Set();

  /** @param {keyof Events} type @param {Function} listener */
  on(type, listener) {
    /** @type {[string, Function]} */
    const entry = [type, listener];
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  }

  /** A listener that throws must not leave the books half done. @param {keyof Events} type @param {unknown} [detail] */
  emit(type, detail) {
    for (const [own, listener] of this.#listeners) {
      try {
        if (own === type) listener(detail);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
