/** @import { Moment, Timing } from "./types.js" */

const FPS = 10;

/** The index of the frame that shows at a moment. @param {number} frames @param {Moment} moment @param {Timing} timing */
export function indexOf(frames, { frame, time = 0, loop }, { fps = FPS, durations, loop: published } = {}) {
  const index = Math.floor(frame ?? (durations ? indexAt(time * 1000, durations) : time * fps)) || 0;
  if ((loop ?? published) === false) return Math.min(Math.max(index, 0), frames - 1);
  return ((index % frames) + frames) % frames || 0;
}

/** What a view says of its animation. @param {number} index @param {number} frames @param {Timing} timing */
export function timingOf(index, frames, { fps = FPS, durations, loop = true } = {}) {
  const secondsOf = (/** @type {number} */ count) => (durations ? sum(durations.slice(0, count)) / 1000 : count / fps);
  return { index, start: secondsOf(index), end: secondsOf(index + 1), duration: secondsOf(frames), loop };
}

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Counts on through each repeat. @param {number} time in milliseconds @param {number[]} durations */
function indexAt(time, durations) {
  const total = sum(durations);
  const count = Math.floor(time / total);
  let left = time - count * total;
  let index = 0;
  while (left >= durations[index]) left -= durations[index++];
  return count * durations.length + index;
}
