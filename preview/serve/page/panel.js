// The figures beside the match. Names from the release only ever go in as text.

/** @import { Status } from "./spritekiln/live.js" */
/** @import { Report, Stats } from "./spritekiln.js" */
/** @import { GPUStats } from "./spritekiln-textures.js" */
import { placeOf } from "./spritekiln/live.js";

const SAMPLES = 150;
const MAX_REPORTS = 200;
/** @type {Record<string, string>} */
const FORMATS = { avif: "AVIF", webp: "WebP", png: "PNG", jpg: "JPEG", gz: "GPU", json: "JSON" };

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {number} bytes */
export function sizeText(bytes) {
  if (bytes > 0 && bytes < 1000) return `${bytes} B`;
  if (bytes < 999_500) return `${Math.round(bytes / 1e3)} KB`;
  const maximumFractionDigits = bytes < 100e6 ? 1 : 0;
  return `${(bytes / 1e6).toLocaleString("en", { maximumFractionDigits })} MB`;
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** @param {HTMLElement} bar @param {number} part @param {number} whole */
function setBarWidth(bar, part, whole) {
  bar.style.width = `${(100 * part) / (whole || 1)}%`;
}

/** The ceiling that one press of the button sets. @param {Stats} stats */
export const loweredCeiling = (stats) => Math.floor(stats.residentBytes / 2);

/** @param {Status} status */
export function showBuildErrors({ errors, errorCount }) {
  const rows = errors.map((error) => {
    const words = element("p", "", error.text, " ", element("span", "note", error.fix ?? ""));
    return element("li", "failed", element("strong", "", placeOf(error)), words);
  });
  if (errorCount > errors.length) rows.push(element("li", "failed", `And ${errorCount - errors.length} more.`));
  byId("build-errors").replaceChildren(...rows);
  byId("build").hidden = !errorCount;
}

/** Shows one match's figures. */
export class Panel {
  /** @type {Stats[]} */
  #history = [];

  constructor() {
    byId("reports").replaceChildren();
    byId("preloaded").textContent = "…";
    byId("waited").textContent = "…";
    byId("no-reports").hidden = false;
    byId("absent").hidden = true;
  }

  /** @param {Report} report */
  report({ kind, cause, message }) {
    if (cause === "absent") byId("absent").hidden = false;
    const list = byId("reports");
    list.prepend(element("li", kind, message));
    list.children[MAX_REPORTS]?.remove();
    byId("no-reports").hidden = true;
  }

  /** @param {Stats} stats @param {number} stills how many units the last frame drew as stills @param {GPUStats} [gpu] */
  show(stats, stills, gpu) {
    const texts = {
      resident: sizeText(stats.residentBytes),
      ceiling: sizeText(stats.ceiling),
      images: stats.residentImages,
      tier: stats.tier === 1 ? "Full" : `${Math.round(stats.tier * 100)}%`,
      stills,
      evictions: stats.evictions,
      fallbacks: stats.fallbacks,
      "gpu-note": gpu ? gpuText(gpu, stats) : "",
      lower: `Lower the ceiling to ${sizeText(loweredCeiling(stats))}`,
      "lower-note": stats.lowered
        ? "Lowered. No more animations load until the next match."
        : "What a game does when memory runs short. Units fall back to their stills.",
    };
    for (const [id, text] of Object.entries(texts)) {
      // Replacing a button's text between press and release can lose the click.
      if (byId(id).textContent !== `${text}`) byId(id).textContent = `${text}`;
    }
    setBarWidth(byId("resident-bar"), stats.residentBytes, stats.ceiling);
    setBarWidth(byId("reserved-bar"), stats.reservedBytes, stats.ceiling);
    byId("preload-limit").hidden = stats.lowered;
    byId("gpu").hidden = !gpu;
    showDownloads(stats.downloaded);
    this.#history = [...this.#history.slice(1 - SAMPLES), stats];
    drawHistory(this.#history);
  }
}

/** @param {GPUStats} gpu @param {Stats} stats */
function gpuText({ formats, images, bytes, decodedBytes }, { residentImages }) {
  if (!formats.length) return "This browser cannot draw that format, so these are ordinary textures.";
  const names = formats.map((format) => format.toUpperCase()).join(", or else ");
  if (!images) return `No image in memory is ${names}. GPU formats are switched on in the settings.`;
  return `${names}: ${images} of ${residentImages} images, which take ${sizeText(bytes)} in place of ${sizeText(decodedBytes)}.`;
}

/** @param {Stats["downloaded"]} downloaded */
function showDownloads(downloaded) {
  const total = Object.values(downloaded).reduce((sum, bytes) => sum + bytes, 0);
  const rows = Object.entries(FORMATS).map(([format, label]) => {
    const bytes = downloaded[format] ?? 0;
    const bar = element("div", "");
    setBarWidth(bar, bytes, total);
    const gauge = element("div", "gauge", bar);
    return element("div", "format", element("span", "", label), gauge, element("span", "", sizeText(bytes)));
  });
  byId("downloads").replaceChildren(...rows);
  byId("download-total").textContent = sizeText(total);
}

/** Resident bytes as an area, under the ceiling as a line where that is in view. @param {Stats[]} history */
function drawHistory(history) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("history"));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { width, height } = canvas;
  const top = 1.3 * Math.max(1, ...history.map((stats) => stats.residentBytes));
  const step = width / SAMPLES;
  context.clearRect(0, 0, width, height);
  context.fillStyle = getComputedStyle(canvas).color;
  history.forEach(({ residentBytes, ceiling }, i) => {
    context.globalAlpha = 0.35;
    context.fillRect(i * step, height * (1 - residentBytes / top), step, height);
    context.globalAlpha = 1;
    context.fillRect(i * step, height * (1 - ceiling / top) - 3, step, 3);
  });
}
