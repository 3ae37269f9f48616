/** @import { Baked, Context, Pose, Release, Sheet, Size, Tier } from "./types.js" */
import { tierOf } from "./plan.js";
import { keyOf } from "./release.js";
import { indexOf, stepAt } from "./timing.js";

/**
 * @param {Release} release @param {Context} context @param {string} name @param {number} x @param {number} y
 * @param {Size} [size]
 */
export function drawSprite(release, context, name, x, y, size) {
  const sprite = release.sprite(name);
  const bitmap = sprite && release.memory.use(sprite.picture);
  if (!bitmap) return false;
  const { frame } = sprite;
  const { w, h, offset, source = frame, scale = 1, borders } = frame;
  if (size && borders) {
    for (const column of slicesOf(frame.x, w, borders.left, borders.right, x, size.w, scale)) {
      for (const row of slicesOf(frame.y, h, borders.top, borders.bottom, y, size.h, scale)) {
        context.drawImage(bitmap, column[0], row[0], column[1], row[1], column[2], row[2], column[3], row[3]);
      }
    }
    return true;
  }
  const scaleX = size ? size.w / source.w : 1 / scale;
  const scaleY = size ? size.h / source.h : 1 / scale;
  const { x: offsetX = 0, y: offsetY = 0 } = offset ?? {};
  context.drawImage(bitmap, frame.x, frame.y, w, h, x + offsetX * scaleX, y + offsetY * scaleY, w * scaleX, h * scaleY);
  return true;
}

/**
 * A nine-slice along one axis: each part's start and length on the bitmap, then as drawn.
 * Borders shrink where `size` has no room for both.
 * @param {number} from @param {number} length @param {number} first @param {number} last
 * @param {number} to @param {number} size @param {number} scale
 */
function slicesOf(from, length, first, last, to, size, scale) {
  const fit = Math.min(1 / scale, size / (first + last));
  return [
    [from, first, to, first * fit],
    [from + first, length - first - last, to + first * fit, size - (first + last) * fit],
    [from + length - last, last, to + size - last * fit, last * fit],
  ];
}

/**
 * @param {Release} release @param {Context} context @param {string} name @param {number} x @param {number} y
 * @param {Pose} pose
 */
export function drawUnit(release, context, name, x, y, pose) {
  const unit = release.unit(name);
  if (!unit) return false;
  const { memory } = release;
  const { still } = unit;
  const animation = keyOf(pose.animation ?? "idle");
  const { sheets = [], fps, loop } = animationOf(unit, animation) ?? {};
  const [sheet] = matching(matching(sheets, "direction", pose), "angle", pose);
  if (!sheet) release.reportUnknown([name, animation, pose.direction, pose.angle].join(" ").trim());
  if (still) memory.touch(still);

  const tier = sheet && tierOf(sheet, release.scale);
  if (tier && memory.use(tier)) {
    const step = pose.frame ?? stepAt(pose.time ?? 0, sheet.durations, fps);
    drawFrame(context, sheet, tier, x, y, indexOf(step, sheet.frames, loop));
    return "frame";
  }
  const bitmap = still && memory.use(still);
  if (!bitmap) return false;
  const { w, h } = still.source;
  const { source } = sheet ?? still;
  context.drawImage(bitmap, x + (source.w - w) / 2, y + (source.h - h) / 2, w, h);
  return "still";
}

/** @param {Baked} unit @param {string} key */
function animationOf({ animations }, key) {
  return Object.entries(animations).find(([name]) => keyOf(name) === key)?.[1];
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
