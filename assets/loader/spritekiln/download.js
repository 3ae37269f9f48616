/** @import { Manifest, Report } from "./types.js" */

export const MANIFEST = "manifest.json";
export const RETRY_MS = 5000;
const ATTEMPTS = 4;
const TIMEOUT_MS = 30000;
/** S3 answers 403 for a key that it lacks. */
const ABSENT = [403, 404, 410];
/** @type {Partial<Record<Report["cause"], string>>} */
const MESSAGES = {
  absent: "is not on the server",
  corrupt: "could not be decoded",
  inexact: "would not keep its exact values in this browser",
  memory: "could not be decoded for lack of memory",
  mismatch: "is not the size on record",
  network: "could not be fetched (check the connection and CORS)",
  name: "is not in this release",
};

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} path */
export const formatOf = (path) => path.replace(/.*\./, "");

export class Fault extends Error {
  /** @param {string} path @param {Report["cause"]} cause */
  constructor(path, cause) {
    super(`${path} ${MESSAGES[cause]}.`);
    this.path = path;
    this.cause = cause;
  }
}

export class Downloads {
  /** @type {Record<string, number>} */
  bytes = {};
  fallbacks = 0;
  /** From `kiln serve` alone, the name of the release that it first gave. @type {string | null} */
  live = null;

  /** @param {string} root @param {(report: Report) => void} onReport @param {string} manifest */
  constructor(root, onReport, manifest) {
    this.root = root;
    this.onReport = onReport;
    this.manifest = manifest;
  }

  /** A pinned manifest never changes, so it may come from the cache. @returns {Promise<Manifest>} */
  async readManifest() {
    const manifest = await this.json(this.manifest, this.manifest === MANIFEST ? "no-cache" : undefined);
    const { version, groups } = manifest;
    if (version > 1) throw new Error(`This release is in format version ${version}. Update the loader.`);
    if (!groups) throw new Fault(this.manifest, "corrupt");
    return manifest;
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

  /** @param {string} path @param {RequestCache} [cache] */
  async json(path, cache) {
    const blob = await this.blob(path, { cache });
    const text = await blob.text();
    try {
      return JSON.parse(text) ?? {};
    } catch {
      throw new Fault(path, "corrupt");
    }
  }

  /** @param {string} path @param {RequestInit} options */
  async blob(path, { signal, cache }) {
    let serverIsUp = false;
    for (let attempt = 1; !signal?.aborted; attempt++) {
      const { response, blob } = await this.#fetch(path, { signal, cache }, attempt * TIMEOUT_MS);
      if (blob && response?.ok) {
        this.live ??= response.headers.get("Spritekiln-Live");
        const format = formatOf(path);
        this.bytes[format] = (this.bytes[format] ?? 0) + blob.size;
        return blob;
      }
      // A 404 without CORS headers gives no response, just as a broken connection does.
      const absent = response ? ABSENT.includes(response.status) : serverIsUp;
      if (absent && !signal?.aborted) throw new Fault(path, "absent");
      if (attempt === ATTEMPTS || signal?.aborted) break;
      await sleep(100 * 2 ** attempt);
      // The cache may hold a copy without CORS headers, left by an <img>.
      cache = "reload";
      // Asking before the last attempt keeps an outage that has just ended from passing for a missing file.
      if (!response && attempt === ATTEMPTS - 1) serverIsUp = await this.#serverIsUp(path, signal);
    }
    throw new Fault(path, "network");
  }

  /**
   * Whether the manifest can be read, and the server gives some answer for this path.
   * @param {string} path @param {RequestInit["signal"]} signal
   */
  async #serverIsUp(path, signal) {
    const [manifest, file] = await Promise.all([
      this.#fetch(this.manifest, { signal, method: "HEAD", cache: "no-store" }),
      this.#fetch(path, { signal, method: "HEAD", cache: "no-store", mode: "no-cors" }),
    ]);
    return Boolean(manifest.response?.ok && file.response);
  }

  /** Never rejects: what did not arrive in time is undefined. @param {string} path @param {RequestInit} options */
  async #fetch(path, options, timeout = TIMEOUT_MS) {
    const request = new AbortController();
    const abort = () => request.abort();
    const timer = setTimeout(abort, timeout);
    options.signal?.addEventListener("abort", abort);
    const response = await fetch(this.url(path), { ...options, signal: request.signal }).catch(() => undefined);
    const blob = await response?.blob().catch(() => undefined);
    clearTimeout(timer);
    return { response, blob };
  }
}
