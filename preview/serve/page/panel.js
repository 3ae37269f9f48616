// The figures beside the match. Names from the release only ever go in as text.

/** @import { Report, Stats } from "./spritekiln.js" */

const SAMPLES = 150;
const MOST_REPORTS = 200;
/** @type {Record<string, string>} */
const FORMATS = { avif: "AVIF", webp: "WebP", png: "PNG", jpg: "JPEG", json: "JSON" };

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {number} bytes */
export function sizeText(bytes) {
  if (bytes > 0 && bytes < 1000) return `${bytes} B`;
  const [value, unit] = bytes < 999_500 ? [bytes / 1e3, "KB"] : [bytes / 1e6, "MB"];
  return `${value.toLocaleString("en", { maximumFractionDigits: unit === "MB" && value < 100 ? 1 : 0 })} ${unit}`;
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {HTMLElement} bar @param {number} part @param {number} whole */
function fill(bar, part, whole) {
  bar.style.width = `${(100 * part) / (whole || 1)}%`;
  return bar;
}

/** The ceiling that one press of the valve sets. @param {Stats} stats */
export const valveTarget = (stats) => Math.floor(stats.residentBytes / 2);

/** Shows one match's figures. */
export class Panel {
  /** @type {Stats[]} */
  #history = [];

  constructor() {
    byId("reports").replaceChildren();
    byId("preloaded").textContent = "…";
    byId("calm").hidden = false;
    byId("absent").hidden = true;
  }

  /** @param {Report} report */
  report({ kind, cause, message }) {
    if (cause === "absent") byId("absent").hidden = false;
    const list = byId("reports");
    list.prepend(element("li", kind, message));
    list.children[MOST_REPORTS]?.remove();
    byId("calm").hidden = true;
  }

  /** @param {Stats} stats @param {number} stills how many units the last frame drew as stills */
  show(stats, stills) {
    const texts = {
      resident: sizeText(stats.residentBytes),
      ceiling: sizeText(stats.ceiling),
      images: stats.residentImages,
      tier: stats.tier === 1 ? "Full" : `${Math.round(stats.tier * 100)}%`,
      stills,
      evictions: stats.evictions,
      fallbacks: stats.fallbacks,
      valve: `Lower the ceiling to ${sizeText(valveTarget(stats))}`,
      "valve-note": stats.lowered
        ? "Lowered. No more animations load until the next match."
        : "What a game does when memory runs short. Units fall back to their stills.",
    };
    for (const [id, text] of Object.entries(texts)) {
      // Replacing a button's text between press and release can lose the click.
      if (byId(id).textContent !== `${text}`) byId(id).textContent = `${text}`;
    }
    fill(byId("held"), stats.residentBytes, stats.ceiling);
    fill(byId("reserved"), stats.reservedBytes, stats.ceiling);
    byId("line").hidden = stats.lowered;
    showDownloads(stats.downloaded);
    this.#history = [...this.#history.slice(1 - SAMPLES), stats];
    plot(this.#history);
  }
}

/** @param {Stats["downloaded"]} downloaded */
function showDownloads(downloaded) {
  const total = Object.values(downloaded).reduce((sum, bytes) => sum + bytes, 0);
  const rows = Object.entries(FORMATS).map(([format, label]) => {
    const bytes = downloaded[format] ?? 0;
    const gauge = element("div", "gauge", fill(element("div", ""), bytes, total));
    return element("div", "format", element("span", "", label), gauge, element("span", "", sizeText(bytes)));
  });
  byId("downloads").replaceChildren(...rows);
  byId("download-total").textContent = sizeText(total);
}

/** Resident bytes as an area, under the ceiling as a line where that is in view. @param {Stats[]} history */
function plot(history) {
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
