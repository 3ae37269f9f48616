/** @import { Report, Slot } from "./types.js" */

const ATTEMPTS = 4;
const FAULTS = {
  absent: "is not on the server",
  corrupt: "could not be decoded",
  mismatch: "is not the size on record",
  network: "could not be fetched (check the connection and CORS)",
  name: "is not in this release",
};

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Fault extends Error {
  /** @param {string} path @param {Report["cause"]} cause */
  constructor(path, cause) {
    super(`${path} ${FAULTS[cause]}.`);
    this.path = path;
    this.cause = cause;
  }
}

/** @param {Slot} image @returns {string[]} paths, best first */
export const pathsOf = ({ files }) => ["avif", "webp", "png", "jpg"].flatMap((format) => files[format] ?? []);

export class Downloads {
  /** @type {Record<string, number>} */
  bytes = {};
  fallbacks = 0;

  /** @param {string} root @param {(report: Report) => void} onReport */
  constructor(root, onReport) {
    this.root = root;
    this.onReport = onReport;
  }

  /** @param {string} path */
  url(path) {
    return this.root + path.split("/").map(encodeURIComponent).join("/");
  }

  /** @param {Report["kind"]} kind @param {Fault} fault */
  report(kind, { path, cause, message }, advice = "") {
    if (kind === "fallback") this.fallbacks++;
    queueMicrotask(() => this.onReport({ kind, path, cause, message: message + advice }));
  }

  /** @param {string} path @param {AbortSignal} [signal] @param {RequestCache} [cache] */
  async blob(path, signal, cache) {
    for (let attempt = 1; !signal?.aborted; attempt++) {
      const request = new AbortController();
      const abort = () => request.abort();
      const timer = setTimeout(abort, 30000 * attempt);
      if (signal) signal.onabort = abort;
      const response = await fetch(this.url(path), { signal: request.signal, cache }).catch(() => {});
      const blob = await response?.blob().catch(() => {});
      clearTimeout(timer);
      if (blob && response?.ok) {
        const format = path.replace(/.*\./, "");
        this.bytes[format] = (this.bytes[format] ?? 0) + blob.size;
        return blob;
      }
      // S3 answers 403 for a key that it lacks.
      if (response && [403, 404, 410].includes(response.status)) throw new Fault(path, "absent");
      if (attempt === ATTEMPTS || signal?.aborted) break;
      await pause(100 * 2 ** attempt);
    }
    throw new Fault(path, "network");
  }

  /** @param {string} path @param {RequestCache} [cache] */
  async json(path, cache) {
    const text = await (await this.blob(path, undefined, cache)).text();
    try {
      return JSON.parse(text) ?? {};
    } catch {
      throw new Fault(path, "corrupt");
    }
  }

  /** @param {string} path @param {Slot} slot @param {AbortSignal} signal */
  async #decode(path, { data, size }, signal) {
    const blob = await this.blob(path, signal);
    const bitmap = await createImageBitmap(
      blob,
      data ? { premultiplyAlpha: "none", colorSpaceConversion: "none" } : {},
    ).catch(() => {
      throw new Fault(path, "corrupt");
    });
    if (bitmap.width === size.w && bitmap.height === size.h) return bitmap;
    bitmap.close();
    throw new Fault(path, "mismatch");
  }

  /** @param {Slot} slot @param {AbortSignal} signal */
  async image(slot, signal) {
    for (;;) {
      const [path, next] = pathsOf(slot);
      try {
        return await this.#decode(path, slot, signal);
      } catch (error) {
        const fault = /** @type {Fault} */ (error);
        if (signal.aborted) return;
        const passing = fault.cause === "network";
        if (passing || !next || (slot.replace && fault.cause === "mismatch")) {
          slot.retryAt = passing ? Date.now() + 5000 : Infinity;
          if (passing || !slot.replace) this.report("failed", fault);
          else slot.replace(fault);
          return;
        }
        this.report("fallback", fault, ` Using ${next}.`);
        delete slot.files[path.replace(/.*\./, "")];
      }
    }
  }
}
