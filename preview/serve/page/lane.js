// One side's row of the field. A unit waits, walks out, acts and walks back,
// and then the next unit takes the row, so that all the art is seen.

/** @import { Animation, Art, Unit } from "./spritekiln.js" */
/** @import { FieldUnit } from "./contents.js" */
/** @import { Painter } from "./painter.js" */
/** @typedef {"idle" | "walk" | "act"} Activity */

// When each step of a trip ends, in seconds.
const WAIT_END = 2;
const WALK_OUT_END = 6;
const ACT_END = 10;
const TRIP_END = 14;

const MAX_SCALE = 1.25;
const EAST = /^[ns]?e$|east|right/i;
const WEST = /^[ns]?w$|west|left/i;

/** A repeatable number from 0 up to 1. @param {number} seed */
export const random = (seed) => Math.abs(Math.sin(seed * 12.9898 + 1) * 43758.5453) % 1;

/** The index wraps round. @template T @param {T[]} list @param {number} index */
export const itemAt = (list, index) => list[Math.floor(index) % list.length];

/**
 * Draws a picture no larger than a square, with the middle of its foot at the origin.
 * @param {Art} art @param {Painter} painter @param {string} name @param {number} maxSide
 */
export function drawFitted(art, painter, name, maxSide) {
  const size = art.size(name);
  if (!size) return;
  const scale = Math.min(MAX_SCALE, maxSide / Math.max(size.w, size.h));
  painter.context.scale(scale, scale);
  painter.sprite(name, -size.w / 2, -size.h);
}

/**
 * A sheet that faces the way of travel, or else any other, mirrored if need be.
 * One with no direction is taken to face east.
 * @param {Animation} animation @param {boolean} east @param {number} choice
 */
function sheetFacing({ sheets }, east, choice) {
  const ahead = sheets.filter(({ direction }) => (east ? EAST : WEST).test(direction));
  const sheet = itemAt(ahead.length ? ahead : sheets, choice);
  return { ...sheet, mirrored: WEST.test(sheet.direction) === east };
}

/** @param {string} animation @returns {Activity} */
function activityOf(animation) {
  const name = animation.toLowerCase();
  return name === "idle" || name === "walk" ? name : "act";
}

/**
 * What a unit is doing, and for how long it has been, so that an animation that plays once is seen from its start.
 * @param {number} seconds since the trip began @returns {{ activity: Activity, time: number }}
 */
function activityAt(seconds) {
  if (seconds < WAIT_END) return { activity: "idle", time: seconds };
  if (seconds < WALK_OUT_END) return { activity: "walk", time: seconds - WAIT_END };
  if (seconds < ACT_END) return { activity: "act", time: seconds - WALK_OUT_END };
  return { activity: "walk", time: seconds - ACT_END };
}

/** @param {Unit} unit @param {Activity} activity @param {number} choice */
function animationFor(unit, activity, choice) {
  const all = Object.keys(unit.animations);
  const fitting = all.filter((name) => activityOf(name) === activity);
  return itemAt(fitting.length ? fitting : all, choice);
}

export class Lane {
  /**
   * @param {FieldUnit[]} units
   * @param {number} first the index of the unit that makes the first trip
   * @param {number} step how far that index moves on after each trip
   * @param {number} seed
   */
  constructor(units, first, step, seed) {
    this.units = units;
    this.first = first;
    this.step = step;
    this.seed = seed;
  }

  /** `advance` runs from 0 at the side's edge to 1 at the middle. @param {number} time */
  stateAt(time) {
    const clock = time + random(this.seed) * TRIP_END;
    const trip = Math.floor(clock / TRIP_END);
    const seconds = clock % TRIP_END;
    const walkedOut = (seconds - WAIT_END) / (WALK_OUT_END - WAIT_END);
    const leftToWalkBack = (TRIP_END - seconds) / (TRIP_END - ACT_END);
    return {
      unit: itemAt(this.units, this.first + trip * this.step),
      ...activityAt(seconds),
      advance: Math.max(0, Math.min(1, walkedOut, leftToWalkBack)),
      opacity: Math.min(1, seconds * 3, (TRIP_END - seconds) * 3),
      outward: seconds < ACT_END,
      choice: trip + this.seed,
    };
  }
}

/**
 * Draws a lane's unit with its feet at the origin, and returns whether it was a still.
 * @param {Art} art @param {Painter} painter @param {ReturnType<Lane["stateAt"]>} state
 * @param {boolean} east
 */
export function drawLaneUnit(art, painter, { unit, activity, choice, time }, east) {
  const { context } = painter;
  if (unit.frames) {
    const moving = activity !== "idle";
    context.scale(east ? 1 : -1, 1);
    if (moving && unit.frames.length === 1) context.translate(0, -3 * Math.abs(Math.sin(time * 7 + choice)));
    drawFitted(art, painter, art.frameAt(unit.frames, moving ? time : 0, unit.timing), 84);
    return false;
  }
  const record = art.unit(unit.name);
  const animation = record && animationFor(record, activity, choice);
  if (!record || !animation) return false;
  const { direction, angle, mirrored } = sheetFacing(record.animations[animation], east, choice);
  const { w, h } = record.animations[animation].source;
  const maxSide = 70 + 35 * Math.min(record.tiles, 3);
  const scale = Math.min(MAX_SCALE, maxSide / Math.max(w, h));
  context.scale(mirrored ? -scale : scale, scale);
  return painter.unit(unit.name, -w / 2, -h, { animation, direction, angle: art.angle ?? angle, time });
}
