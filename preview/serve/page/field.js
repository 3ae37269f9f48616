// Paints the mock match: two camps, their units, and the shared art round them.

/** @import { Art } from "./spritekiln.js" */
/** @import { Cast, Side } from "./cast.js" */
import { Actor, noise, nth, stand } from "./actor.js";

/** The field is laid out at this height, and scaled to the canvas. */
const HEIGHT = 720;
const LEAST_WIDTH = 900;
const LANES = 8;
const [TOP_LANE, BOTTOM_LANE] = [240, 550];
const COLOURS = ["#ff8a3d", "#6db8ff"];
/** Buildings and shared pictures change this often, in seconds. */
const TURN = 14;

/** Baked units take most lanes, as they are what fills memory. @param {Side} side @param {number} number */
function actorsOf({ baked, packed }, number) {
  const rosters = Array.from({ length: LANES }, (_, lane) =>
    packed.length && (lane % 3 === 1 || !baked.length) ? packed : baked,
  );
  return rosters.flatMap((roster, lane) => {
    const rank = rosters.slice(0, lane).filter((other) => other === roster).length;
    const ranks = rosters.filter((other) => other === roster).length;
    return roster.length ? { lane, actor: new Actor(roster, rank, ranks, lane + number * LANES) } : [];
  });
}

export class Field {
  /** How many units the last frame drew as stills. */
  stills = 0;
  #canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("field"));
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #width = LEAST_WIDTH;

  /** @param {Art} art @param {Cast} cast */
  constructor(art, cast) {
    this.art = art;
    this.cast = cast;
    this.ranks = cast.sides.map(actorsOf);
    const lists = [...this.ranks, ...cast.sides.map((side) => side.buildings), cast.scenery, cast.gallery];
    this.empty = lists.every((list) => !list.length);
  }

  /** @param {AbortSignal} ended */
  run(ended) {
    const start = performance.now();
    const frame = () => {
      if (ended.aborted) return;
      this.#paint((performance.now() - start) / 1000);
      requestAnimationFrame(frame);
    };
    frame();
  }

  /** @param {number} time */
  #paint(time) {
    this.#ground();
    this.#scenery(0, 136, 160);
    this.#scenery(100, 625, 645);
    this.stills = 0;
    this.cast.sides.forEach((side, number) => {
      this.#camp(side, number, time);
    });
    for (let lane = 0; lane < LANES; lane++) this.#lane(lane, time);
    this.#gallery(time);
  }

  /** @template T @param {number} x @param {number} y @param {() => T} draw */
  #at(x, y, draw) {
    this.#context.save();
    this.#context.translate(x, y);
    const drawn = draw();
    this.#context.restore();
    return drawn;
  }

  /** A distance from a side's own edge. @param {number} side @param {number} x */
  #from(side, x) {
    return side ? this.#width - x : x;
  }

  #ground() {
    const [canvas, context] = [this.#canvas, this.#context];
    const [w, h] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== w || canvas.height !== h) Object.assign(canvas, { width: w, height: h });
    const light = context.createRadialGradient(w / 2, h / 2, 0, w / 2, h / 2, Math.max(w, h) * 0.7);
    light.addColorStop(0, "#62784f");
    light.addColorStop(1, "#2c3a2e");
    context.resetTransform();
    context.fillStyle = light;
    context.fillRect(0, 0, w, h);
    const scale = Math.min(h / HEIGHT, w / LEAST_WIDTH) || 1;
    this.#width = w / scale;
    context.setTransform(scale, 0, 0, scale, 0, (h - HEIGHT * scale) / 2);
  }

  /** @param {number} seed @param {number} top @param {number} bottom */
  #scenery(seed, top, bottom) {
    const { scenery } = this.cast;
    const count = scenery.length && Math.floor(this.#width / 90);
    for (let i = 0; i < count; i++) {
      const name = nth(scenery, noise(seed + i) * scenery.length);
      const x = ((i + 0.5) * this.#width) / count;
      this.#at(x, i % 2 ? bottom : top, () => stand(this.art, this.#context, name, 92));
    }
  }

  /** @param {Side} side @param {number} number @param {number} time */
  #camp({ faction, buildings }, number, time) {
    const context = this.#context;
    for (let i = 0; i < Math.min(3, buildings.length); i++) {
      const name = nth(buildings, i + (buildings.length > 3 ? 3 * Math.floor(time / TURN) : 0));
      this.#at(this.#from(number, i % 2 ? 100 : 80), 290 + 130 * i, () => stand(this.art, context, name, 140));
    }
    context.font = "600 20px system-ui, sans-serif";
    context.textAlign = number ? "right" : "left";
    context.fillStyle = "#fff";
    context.fillText(faction, this.#from(number, 36), 34, this.#width / 2 - 60);
    context.fillStyle = COLOURS[number];
    context.fillRect(this.#from(number, 22) - 3, 17, 6, 20);
  }

  /** @param {number} lane @param {number} time */
  #lane(lane, time) {
    const y = TOP_LANE + ((BOTTOM_LANE - TOP_LANE) * lane) / (LANES - 1);
    this.ranks.forEach((rank, side) => {
      const actor = rank.find((place) => place.lane === lane)?.actor;
      if (!actor) return;
      const now = actor.at(time);
      const home = 200 + 50 * (lane % 2);
      const x = this.#from(side, home + now.advance * (this.#width / 2 - 40 - 40 * (lane % 2) - home));
      const drawn = this.#at(x, y, () => {
        this.#context.globalAlpha = now.opacity;
        return actor.draw(this.art, this.#context, now, now.outward !== Boolean(side));
      });
      if (drawn === "still") this.#markStill(x, y);
    });
  }

  /** @param {number} x @param {number} y */
  #markStill(x, y) {
    const context = this.#context;
    this.stills++;
    context.fillStyle = "#000a";
    context.beginPath();
    context.roundRect(x - 20, y - 8, 40, 18, 9);
    context.fill();
    Object.assign(context, { fillStyle: "#fff", font: "12px system-ui, sans-serif", textAlign: "center" });
    context.fillText("still", x, y + 5);
  }

  /** Icons, portraits and the like, as a game's tool bar. @param {number} time */
  #gallery(time) {
    const { gallery } = this.cast;
    const context = this.#context;
    const count = Math.min(12, gallery.length);
    for (let i = 0; i < count; i++) {
      this.#at(this.#width / 2 + (i - (count - 1) / 2) * 62, HEIGHT - 16, () => {
        context.fillStyle = "#0006";
        context.beginPath();
        context.roundRect(-28, -52, 56, 56, 8);
        context.fill();
        stand(this.art, context, nth(gallery, i + count * Math.floor(time / TURN)), 48);
      });
    }
  }
}
