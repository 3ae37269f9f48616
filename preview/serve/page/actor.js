// One place in a side's ranks. Its occupant waits, marches, acts and marches
// home, and then the next of the roster steps in, so that all the art is seen.

/** @import { Animation, Art, Pose, Unit } from "./spritekiln.js" */
/** @import { Part } from "./cast.js" */

/** When each act of a tour ends, in seconds. */
const [WAITED, ARRIVED, ACTED, HOME] = [2, 6, 10, 14];
const PACKED_FPS = 8;
const [EAST, WEST] = [/^[ns]?e$|east|right/i, /^[ns]?w$|west|left/i];

/** A repeatable number from 0 up to 1. @param {number} seed */
export const noise = (seed) => Math.abs(Math.sin(seed * 12.9898 + 1) * 43758.5453) % 1;

/** @template T @param {T[]} list @param {number} n */
export const nth = (list, n) => list[Math.floor(n) % list.length];

/** Draws a picture no larger than a box, standing on the origin. @param {Art} art @param {CanvasRenderingContext2D} context @param {string} name @param {number} box */
export function stand(art, context, name, box) {
  const size = art.size(name);
  if (!size) return;
  const scale = Math.min(1.25, box / Math.max(size.w, size.h));
  context.scale(scale, scale);
  art.draw(context, name, -size.w / 2, -size.h);
}

/**
 * A sheet that faces the way of travel, or else any other, mirrored if need be. One that does not say is taken to face east.
 * @param {Animation} animation @param {boolean} east @param {number} turn
 */
function facing({ sheets }, east, turn) {
  const ahead = sheets.filter(({ direction }) => (east ? EAST : WEST).test(direction));
  const sheet = nth(ahead.length ? ahead : sheets, turn);
  return { ...sheet, mirrored: WEST.test(sheet.direction) === east };
}

/** @param {Unit} unit @param {"idle" | "walk" | "act"} act @param {number} turn */
function animationFor(unit, act, turn) {
  const all = Object.keys(unit.animations);
  const fitting = all.filter((name) => (act === "act" ? !/^(idle|walk)$/i.test(name) : name.toLowerCase() === act));
  return nth(fitting.length ? fitting : all, turn);
}

export class Actor {
  /** @param {Part[]} roster @param {number} rank its number among those who share the roster @param {number} ranks @param {number} seed */
  constructor(roster, rank, ranks, seed) {
    this.roster = roster;
    this.rank = rank;
    this.ranks = ranks;
    this.seed = seed;
  }

  /** Where it is at a time: `advance` runs from 0 at home to 1 at the front. @param {number} time */
  at(time) {
    const clock = time + noise(this.seed) * HOME;
    const t = clock % HOME;
    const tour = Math.floor(clock / HOME);
    const advance = Math.max(0, Math.min(1, (t - WAITED) / (ARRIVED - WAITED), (HOME - t) / (HOME - ACTED)));
    /** @type {"idle" | "walk" | "act"} */
    const act = t < WAITED ? "idle" : t >= ARRIVED && t < ACTED ? "act" : "walk";
    const opacity = Math.min(1, t * 3, (HOME - t) * 3);
    const part = nth(this.roster, this.rank + tour * (this.ranks + 1));
    return { part, act, advance, opacity, outward: t < ACTED, turn: tour + this.seed, time };
  }

  /** Draws it standing on the origin. @param {Art} art @param {CanvasRenderingContext2D} context @param {ReturnType<Actor["at"]>} now @param {boolean} east */
  draw(art, context, { part, act, turn, time }, east) {
    if (part.frames) {
      context.scale(east ? 1 : -1, 1);
      if (part.frames.length === 1 && act !== "idle") context.translate(0, -3 * Math.abs(Math.sin(time * 7 + turn)));
      return stand(art, context, nth(part.frames, act === "idle" ? 0 : time * PACKED_FPS), 84);
    }
    const unit = art.unit(part.name);
    const name = unit && animationFor(unit, act, turn);
    if (!unit || !name) return;
    const animation = unit.animations[name];
    const { direction, angle, mirrored } = facing(animation, east, turn);
    const { w, h } = animation.source;
    const scale = Math.min(1.25, (70 + 35 * Math.min(unit.tiles, 3)) / Math.max(w, h));
    context.scale(mirrored ? -scale : scale, scale);
    /** @type {Pose} */
    const pose = { animation: name, direction, angle, time };
    return art.drawUnit(context, part.name, -w / 2, -h, pose);
  }
}
