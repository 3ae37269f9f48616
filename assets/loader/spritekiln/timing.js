/** How many frames have been shown in full after some seconds. @param {number} time @param {number[]} [durations] */
export function stepAt(time, durations, fps = 10) {
  if (!durations) return time * fps;
  const total = durations.reduce((sum, duration) => sum + duration);
  const rounds = Math.floor((time * 1000) / total);
  let left = time * 1000 - rounds * total;
  let index = 0;
  while (left >= durations[index]) left -= durations[index++];
  return rounds * durations.length + index;
}

/** The frame to show at a step. @param {number} step @param {number} frames */
export function indexOf(step, frames, loop = true) {
  const index = Math.floor(step);
  return loop ? ((index % frames) + frames) % frames : Math.min(Math.max(index, 0), frames - 1);
}
