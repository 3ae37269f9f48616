/** @import { Context, Pose, Release, Sheet, Tier, Timing } from "./types.js" */
import { tierOf } from "./plan.js";
import { keyOf } from "./release.js";

/** @param {Release} release @param {Context} context @param {string} name @param {number} x @param {number} y */
export function drawSprite(release, context, name, x, y) {
  const sprite = release.sprite(name);
  const bitmap = sprite && release.memory.use(sprite.picture);
  if (!bitmap) return false;
  const { frame } = sprite;
  const { w, h, offset = { x: 0, y: 0 }, scale = 1 } = frame;
  context.drawImage(bitmap, frame.x, frame.y, w, h, x + offset.x / scale, y + offset.y / scale, w / scale, h / scale);
  return true;
}

/** The index of the frame that a pose shows. @param {number} frames @param {Pose} pose @param {Timing} timing */
export function indexOf(frames, { frame, time = 0 }, { fps = 10, durations, loop } = {}) {
  const index = Math.floor(frame ?? (durations ? indexAt(time * 1000, durations) : time * fps));
  return loop === false ? Math.min(Math.max(index, 0), frames - 1) : ((index % frames) + frames) % frames;
}

/** Counts on through each repeat. @param {number} time in milliseconds @param {number[]} durations */
function indexAt(time, durations) {
  const total = durations.reduce((sum, time) => sum + time, 0);
  const count = Math.floor(time / total);
  let left = time - count * total;
  let index = 0;
  while (left >= durations[index]) left -= durations[index++];
  return count * durations.length + index;
}

/**
 * @param {Release} release @param {Context} context @param {string} name @param {number} x @param {number} y
 * @param {Pose} pose
 */
export function drawUnit(release, context, name, x, y, pose) {
  const unit = release.unit(name);
  if (!unit) return false;
  const { still } = unit;
  const animation = keyOf(pose.animation ?? "idle");
  const found = Object.entries(unit.animations).find(([name]) => keyOf(name) === animation);
  const { sheets = [], fps, loop } = found?.[1] ?? {};
  const [sheet] = matching(matching(sheets, "direction", pose), "angle", pose);
  if (!sheet) release.reportUnknown([name, animation, pose.direction, pose.angle].join(" ").trim());
  if (still) release.memory.touch(still);

  const tier = sheet && tierOf(sheet, release.scale);
  if (tier && release.memory.use(tier)) {
    drawFrame(context, sheet, tier, x, y, indexOf(sheet.frames, pose, { fps, durations: sheet.durations, loop }));
    return "frame";
  }
  const bitmap = still && release.memory.use(still);
  if (!bitmap) return false;
  const { w, h } = still.source;
  const { source } = sheet ?? still;
  context.drawImage(bitmap, x + (source.w - w) / 2, y + (source.h - h) / 2, w, h);
  return "still";
}

/**
 * A sheet with no direction or angle matches any.
 * @param {Sheet[]} sheets @param {"direction" | "angle"} key @param {Pose} pose
 */
function matching(sheets, key, pose) {
  const wanted = keyOf(`${pose[key] ?? ""}`);
  const exact = sheets.filter((sheet) => sheet[key].toLowerCase() === wanted || Number(sheet[key]) === pose[key]);
  return exact.length ? exact : sheets.filter((sheet) => !wanted || !sheet[key]);
}

/**
 * @param {Context} context @param {Sheet} sheet @param {Tier} tier @param {number} x @param {number} y
 * @param {number} index
 */
function drawFrame(context, { columns, source }, { bitmap, cells, frame: size }, x, y, index) {
  const cell = cells?.[index] ?? [(index % columns) * size.w, Math.floor(index / columns) * size.h, size.w, size.h];
  const [left, top, w, h, offsetX = 0, offsetY = 0] = cell;
  if (!bitmap || !w) return;
  const scaleX = source.w / size.w;
  const scaleY = source.h / size.h;
  context.drawImage(bitmap, left, top, w, h, x + offsetX * scaleX, y + offsetY * scaleY, w * scaleX, h * scaleY);
}
