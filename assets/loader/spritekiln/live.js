// Follows `kiln serve`. The loader imports this only when that is its server, so players never fetch it.

/** @import { Art } from "./types.js" */
import { RETRY_MS } from "./download.js";
import { update } from "./update.js";

/**
 * @typedef {{ path?: string, line?: number, text: string, fix?: string }} BuildError
 * @typedef {{ manifest: string, errors: BuildError[], errorCount: number }} Status
 */

/** A browser has six connections to a server, so a page's listeners share one, and a hidden page gives it up. */
class Stream {
  /** @type {Set<(status: Status) => void>} */
  listeners = new Set();
  /** @type {Status | undefined} */
  status;
  /** @type {EventSource | undefined} */
  #source;

  /** @param {string} root */
  constructor(root) {
    this.root = root;
    globalThis.document?.addEventListener("visibilitychange", () => this.connect());
  }

  /** Opens or closes the connection, as it is needed. The server starts each one with its status. */
  connect() {
    if (this.listeners.size && !globalThis.document?.hidden) {
      this.#source ??= new EventSource(`${this.root}events`);
      this.#source.onmessage = ({ data }) => this.#tell(JSON.parse(data));
    } else {
      this.#source?.close();
      this.#source = undefined;
      this.status = undefined;
    }
  }

  /** @param {Status} status */
  #tell(status) {
    this.status = status;
    for (const listener of this.listeners) listener(status);
  }
}

/** @type {Map<string, Stream>} */
const streams = new Map();

/**
 * Tells of the server's status, now and at each change, until the function that it returns is called.
 * @param {string} root @param {(status: Status) => void} listener
 */
export function watch(root, listener) {
  const stream = streams.get(root) ?? new Stream(root);
  streams.set(root, stream);
  stream.listeners.add(listener);
  stream.connect();
  if (stream.status) listener(stream.status);
  return () => {
    stream.listeners.delete(listener);
    stream.connect();
  };
}

/** @param {BuildError} error */
export const placeOf = ({ path, line }) => [path, line].filter(Boolean).join(":");

/**
 * Swaps each new release into `art`, until it is closed.
 * @param {Art} art @param {string} root @param {string} opened the immutable manifest of the release that it has
 */
export function follow(art, root, opened) {
  if (!globalThis.EventSource) return;
  let latest = opened;
  let closed = false;
  /** @type {string[]} */
  let told = [];

  async function catchUp() {
    try {
      if (!closed) await update(art);
    } catch (error) {
      console.warn("The art has changed, but could not be read.", error);
      setTimeout(catchUp, RETRY_MS);
    }
  }

  const stop = watch(root, ({ manifest, errors }) => {
    const lines = errors.map((error) => [placeOf(error), error.text, error.fix].filter(Boolean).join(" "));
    for (const line of lines) {
      if (!told.includes(line)) console.warn("The art does not build:", line);
    }
    told = lines;
    // A server that was started again on art with errors has no release yet.
    if (!manifest || manifest === latest) return;
    latest = manifest;
    catchUp();
  });
  art.on("close", () => {
    closed = true;
    stop();
  });
}
