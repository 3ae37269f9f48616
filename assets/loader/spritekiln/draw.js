/** @import { Baked, Context, Pose, Release, Sheet, Tier } from "./types.js" */
import { tierOf } from "./plan.js";
import { keyOf } from "./release.js";

/** @param {Release} release @param {Context} context @param {string} name @param {number} x @param {number} y */
export function drawSprite(release, context, name, x, y) {
  const sprite = release.sprite(name);
  const bitmap = sprite && release.memory.use(sprite.picture);
  if (!bitmap) return false;
  const { frame } = sprite;
  const { w, h, offset } = frame;
  context.drawImage(bitmap, frame.x, frame.y, w, h, x + (offset?.x ?? 0), y + (offset?.y ?? 0), w, h);
  return true;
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
  const { sheets = [], fps = 0 } = animationOf(unit, animation) ?? {};
  const [sheet] = matching(matching(sheets, "direction", pose), "angle", pose);
  if (!sheet) release.reportUnknown([name, animation, pose.direction, pose.angle].join(" ").trim());
  if (still) memory.touch(still);

  const tier = sheet && tierOf(sheet, release.scale);
  if (tier && memory.use(tier)) {
    drawFrame(context, sheet, tier, x, y, pose.frame ?? (pose.time ?? 0) * fps);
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
 * @param {number} frame
 */
function drawFrame(context, { frames, columns, source }, { bitmap, cells, frame: size }, x, y, frame) {
  const index = ((Math.floor(frame) % frames) + frames) % frames;
  const cell = cells?.[index] ?? [(index % columns) * size.w, Math.floor(index / columns) * size.h, size.w, size.h];
  const [left, top, w, h, offsetX = 0, offsetY = 0] = cell;
  if (!bitmap || !w) return;
  const scaleX = source.w / size.w;
  const scaleY = source.h / size.h;
  context.drawImage(bitmap, left, top, w, h, x + offsetX * scaleX, y + offsetY * scaleY, w * scaleX, h * scaleY);
}
