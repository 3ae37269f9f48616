// Draws the mock match: two sides, their units, and the shared art round them.

/** @import { Art } from "./spritekiln.js" */
/** @import { Contents, Side } from "./contents.js" */
/** @import { Painter } from "./painter.js" */
import { drawFitted, drawLaneUnit, itemAt, Lane, random } from "./lane.js";

/** The field is laid out at this height, and scaled to the canvas. */
const HEIGHT = 720;
const MIN_WIDTH = 900;
const LANES = 8;
const TOP_LANE_Y = 240;
const BOTTOM_LANE_Y = 550;
const BUILDINGS_SHOWN = 3;
const TOOLBAR_SHOWN = 12;
const SIDE_COLOURS = ["#ff8a3d", "#6db8ff"];
/** Buildings and the toolbar change this often. */
const CHANGE_SECONDS = 14;

/** Baked units take most lanes, as they are what fills memory. @param {Side} side @param {number} sideIndex */
function lanesOf({ baked, packed }, sideIndex) {
  if (!baked.length && !packed.length) return [];
  const unitsByRow = Array.from({ length: LANES }, (_, row) => {
    const takesPacked = packed.length && (row % 3 === 1 || !baked.length);
    return takesPacked ? packed : baked;
  });
  return unitsByRow.map((units, row) => {
    const sharingAbove = unitsByRow.slice(0, row).filter((other) => other === units).length;
    const sharing = unitsByRow.filter((other) => other === units).length;
    return new Lane(units, sharingAbove, sharing + 1, row + sideIndex * LANES);
  });
}

export class Field {
  /** How many units the last frame drew as stills. */
  stills = 0;
  empty = true;
  /** @type {Lane[][]} */
  lanesBySide = [];
  #context;
  #width = MIN_WIDTH;

  /** The ground and the words go on the painter's 2D canvas. @param {Art} art @param {Painter} painter @param {Contents} contents */
  constructor(art, painter, contents) {
    this.art = art;
    this.painter = painter;
    this.#context = painter.context;
    this.contents = contents;
    this.setContents(contents);
  }

  /** @param {Contents} contents */
  setContents(contents) {
    const { sides, terrain, toolbar, panel } = contents;
    this.contents = contents;
    this.lanesBySide = sides.map(lanesOf);
    const lists = [...this.lanesBySide, ...sides.map((side) => side.buildings), terrain, toolbar];
    this.empty = !panel && lists.every((list) => !list.length);
  }

  /** @param {AbortSignal} ended */
  run(ended) {
    const start = performance.now();
    const frame = () => {
      if (ended.aborted) return;
      this.#draw((performance.now() - start) / 1000);
      requestAnimationFrame(frame);
    };
    frame();
  }

  /** @param {number} time */
  #draw(time) {
    this.stills = 0;
    this.#drawGround();
    this.#drawTerrain(0, 136, 160);
    this.#drawTerrain(100, 625, 645);
    for (const [sideIndex, side] of this.contents.sides.entries()) {
      this.#drawBuildings(side, sideIndex, time);
      this.#drawTitle(side, sideIndex);
    }
    for (let row = 0; row < LANES; row++) this.#drawRow(row, time);
    this.#drawToolbar(time);
    this.painter.endFrame();
  }

  /** @template T @param {number} x @param {number} y @param {() => T} draw */
  #drawAt(x, y, draw) {
    this.#context.save();
    this.#context.translate(x, y);
    const result = draw();
    this.#context.restore();
    return result;
  }

  /** The x at a distance from a side's own edge. @param {number} sideIndex @param {number} distance */
  #fromEdge(sideIndex, distance) {
    return sideIndex ? this.#width - distance : distance;
  }

  #drawGround() {
    const context = this.#context;
    const { canvas } = context;
    const w = Math.round(canvas.clientWidth * devicePixelRatio);
    const h = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== w) canvas.width = w;
    if (canvas.height !== h) canvas.height = h;
    const gradient = context.createRadialGradient(w / 2, h / 2, 0, w / 2, h / 2, Math.max(w, h) * 0.7);
    gradient.addColorStop(0, "#62784f");
    gradient.addColorStop(1, "#2c3a2e");
    context.resetTransform();
    context.fillStyle = gradient;
    context.fillRect(0, 0, w, h);
    const scale = Math.min(h / HEIGHT, w / MIN_WIDTH) || 1;
    this.#width = w / scale;
    context.setTransform(scale, 0, 0, scale, 0, (h - HEIGHT * scale) / 2);
  }

  /** @param {number} seed @param {number} top @param {number} bottom */
  #drawTerrain(seed, top, bottom) {
    const { terrain } = this.contents;
    if (!terrain.length) return;
    const count = Math.floor(this.#width / 90);
    for (let i = 0; i < count; i++) {
      const name = itemAt(terrain, random(seed + i) * terrain.length);
      const x = ((i + 0.5) * this.#width) / count;
      this.#drawAt(x, i % 2 ? bottom : top, () => drawFitted(this.art, this.painter, name, 92));
    }
  }

  /** @param {Side} side @param {number} sideIndex @param {number} time */
  #drawBuildings({ buildings }, sideIndex, time) {
    const count = Math.min(BUILDINGS_SHOWN, buildings.length);
    const first = buildings.length > count ? count * Math.floor(time / CHANGE_SECONDS) : 0;
    for (let i = 0; i < count; i++) {
      const name = itemAt(buildings, first + i);
      const x = this.#fromEdge(sideIndex, i % 2 ? 100 : 80);
      this.#drawAt(x, 290 + 130 * i, () => drawFitted(this.art, this.painter, name, 140));
    }
  }

  /** @param {Side} side @param {number} sideIndex */
  #drawTitle({ title }, sideIndex) {
    const context = this.#context;
    context.font = "600 20px system-ui, sans-serif";
    context.textAlign = sideIndex ? "right" : "left";
    context.fillStyle = "#fff";
    context.fillText(title, this.#fromEdge(sideIndex, 36), 34, this.#width / 2 - 60);
    context.fillStyle = SIDE_COLOURS[sideIndex];
    context.fillRect(this.#fromEdge(sideIndex, 22) - 3, 17, 6, 20);
  }

  /** @param {number} row @param {number} time */
  #drawRow(row, time) {
    const y = TOP_LANE_Y + ((BOTTOM_LANE_Y - TOP_LANE_Y) * row) / (LANES - 1);
    const start = 200 + 50 * (row % 2);
    const end = this.#width / 2 - 40 - 40 * (row % 2);
    for (const [sideIndex, lanes] of this.lanesBySide.entries()) {
      const state = lanes[row]?.stateAt(time);
      if (!state) continue;
      const x = this.#fromEdge(sideIndex, start + state.advance * (end - start));
      const east = sideIndex ? !state.outward : state.outward;
      const isStill = this.#drawAt(x, y, () => {
        this.#context.globalAlpha = state.opacity;
        return drawLaneUnit(this.art, this.painter, state, east);
      });
      if (!isStill) continue;
      this.stills++;
      this.#drawStillLabel(x, y);
    }
  }

  /** @param {number} x @param {number} y */
  #drawStillLabel(x, y) {
    const context = this.#context;
    context.fillStyle = "#000a";
    context.beginPath();
    context.roundRect(x - 20, y - 8, 40, 18, 9);
    context.fill();
    context.fillStyle = "#fff";
    context.font = "12px system-ui, sans-serif";
    context.textAlign = "center";
    context.fillText("still", x, y + 5);
  }

  /**
   * Draws behind the toolbar, in whole canvas pixels so that no seam shows between the slices.
   * @param {string} name @param {number} width @param {number} height
   */
  #drawPanel(name, width, height) {
    const context = this.#context;
    this.#drawAt((this.#width - width) / 2, HEIGHT - 4 - height, () => {
      const { a: zoom, e: x, f: y } = context.getTransform();
      const [left, top, w, h] = [x, y, width * zoom, height * zoom].map(Math.round);
      context.resetTransform();
      this.painter.panel(name, left, top, w, h);
    });
  }

  /** Icons, portraits and the like, on a nine-slice if the release has one. @param {number} time */
  #drawToolbar(time) {
    const { toolbar, panel } = this.contents;
    const count = Math.min(TOOLBAR_SHOWN, toolbar.length);
    const first = count * Math.floor(time / CHANGE_SECONDS);
    if (panel) this.#drawPanel(panel, Math.max(count, 1) * 62 + 26, 88);
    for (let i = 0; i < count; i++) {
      const x = this.#width / 2 + (i - (count - 1) / 2) * 62;
      this.#drawAt(x, HEIGHT - 24, () => {
        this.painter.slot(-28, -52, 56);
        drawFitted(this.art, this.painter, itemAt(toolbar, first + i), 48);
      });
    }
  }
}
