// Finds the view of a unit in a pose: its frame, or what stands in for that.

/** @import { AnyView, Baked, Form, Picture, Pose, Release, Sheet, Tier } from "./types.js" */
import { nearestFirst, tierOf } from "./plan.js";
import { keyOf } from "./release.js";
import { indexOf, timingOf } from "./timing.js";
import { branch, newView, withPicture } from "./views.js";

/** A camera that turns smoothly gives a new angle in every frame. */
const MAX_REMEMBERED = 64;

/** @param {Release} release @param {Form} form @param {string} name @param {Pose} pose @param {boolean} [peek] */
export function unitView(release, form, name, pose = {}, peek = false) {
  const unit = release.unit(name);
  if (!unit) return;
  const { memory } = release;
  const sheets = sheetsFor(release, unit, name, pose);
  const wanted = sheets[0];
  const index = wanted ? indexOf(wanted.frames, pose, wanted) : 0;
  const due = wanted ? frameView(wanted, tierOf(wanted, release.scale), index) : stillView(unit);
  if (!due || peek) return due && withPicture(due);
  const still = unit.still && form(unit.still);
  if (still) memory.touch(still);

  const once = wanted && !(pose.loop ?? due.loop);
  const atLast = once && index === wanted.frames - 1;
  const over = atLast && (pose.frame !== undefined || Number(pose.time) >= due.duration);
  for (const sheet of sheets) {
    const tier = tierOf(sheet, release.scale);
    const picture = form(tier);
    const last = once ? lastFrameOf(sheet, tier, picture) : undefined;
    if (last?.held) memory.touch(last);
    if (last?.held && over) return withPicture(last.view, memory.use(last));
    const held = sheet === wanted || picture.held ? memory.use(picture) : undefined;
    if (held) return withPicture(sheet === wanted ? due : frameView(sheet, tier, index % sheet.frames), held);
  }
  // The still is of a unit that stands, so it must not take the place of a corpse.
  if (!still || over) return withPicture(due);
  return withPicture(stillView(unit, due) ?? due, memory.use(still));
}

/**
 * The sheet that a pose asks for, then those that may stand in for it.
 * @param {Release} release @param {Baked} unit @param {string} name @param {Pose} pose @returns {Sheet[]}
 */
function sheetsFor(release, unit, name, pose) {
  const { animation = "idle", direction, angle = release.angle } = pose;
  const hasCamera = release.angle !== undefined;
  const known = branch(branch(unit.poses[Number(hasCamera)], animation), direction);
  let sheets = known.get(angle);
  if (sheets) return sheets;

  const key = keyOf(animation ?? "idle");
  const found = Object.entries(unit.animations).find(([name]) => keyOf(name) === key);
  const facing = matching(found?.[1].sheets ?? [], "direction", direction);
  sheets = hasCamera ? nearestFirst(facing, angle ?? "") : matching(facing, "angle", angle).slice(0, 1);
  sheets = sheets.filter((/** @type {Sheet} */ sheet) => sheet.direction === sheets[0].direction);
  if (!sheets.length) release.reportUnknown([name, key, direction, pose.angle].join(" ").trim());
  if (known.size >= MAX_REMEMBERED) known.clear();
  known.set(angle, sheets);
  return sheets;
}

/**
 * A sheet with no direction or angle matches any.
 * @param {Sheet[]} sheets @param {"direction" | "angle"} key @param {string | number} [value]
 */
function matching(sheets, key, value) {
  const wanted = keyOf(`${value ?? ""}`);
  const exact = sheets.filter((sheet) => sheet[key].toLowerCase() === wanted || Number(sheet[key]) === value);
  return exact.length ? exact : sheets.filter((sheet) => !wanted || !sheet[key]);
}

/** @param {Sheet} sheet @param {Tier} tier @param {number} index */
function frameView(sheet, tier, index) {
  tier.views ??= [];
  if (tier.views[index]) return tier.views[index];
  const { columns, source: size } = sheet;
  const { cells, frame } = tier;
  const cell = cells?.[index] ?? [(index % columns) * frame.w, Math.floor(index / columns) * frame.h, frame.w, frame.h];
  const [x, y, w, h, offsetX = 0, offsetY = 0] = cell;
  const scaleX = size.w / frame.w;
  const scaleY = size.h / frame.h;
  const to = { x: offsetX * scaleX, y: offsetY * scaleY, w: w * scaleX, h: h * scaleY };
  const { anchor, points = {}, boxes = {} } = sheet.marks?.[index] ?? sheet;
  const rest = { size, scale: 1 / scaleX, anchor, points, boxes, ...timingOf(index, sheet.frames, sheet) };
  tier.views[index] = newView("frame", { x, y, w, h }, to, rest);
  return tier.views[index];
}

/**
 * The last frame of an animation that plays once is cut out when its sheet loads. A corpse then
 * outlasts its sheet, and does not keep it in memory.
 * @param {Sheet} sheet @param {Tier} tier @param {Picture} picture
 */
export function lastFrameOf(sheet, tier, picture) {
  if (picture.last || picture.data) return picture.last;
  const view = frameView(sheet, tier, sheet.frames - 1);
  const { w, h } = view.from;
  const own = { ...view, from: { x: 0, y: 0, w, h } };
  if (w) picture.last = { size: { w, h }, files: {}, twin: picture.twin, gpu: picture.gpu, cut: view.from, view: own };
  return picture.last;
}

/**
 * The still in the place of a frame, with their pivots, or else their middles, together.
 * @param {Baked} unit @param {AnyView} [frame]
 */
function stillView({ still, stillViews }, frame) {
  if (!still) return;
  if (frame?.kind === "still") return frame;
  const known = stillViews.get(frame);
  if (known) return known;
  const { source } = still;
  const size = frame?.size ?? source;
  const anchor = frame ? frame.anchor : still.anchor;
  const [x, y] = anchor ?? [0.5, 0.5];
  const [ownX, ownY] = (anchor && still.anchor) ?? [x, y];
  const to = { x: x * size.w - ownX * source.w, y: y * size.h - ownY * source.h, ...source };
  const view = newView("still", { x: 0, y: 0, ...still.size }, to, {
    ...frame,
    size,
    anchor,
    scale: still.size.w / source.w,
  });
  stillViews.set(frame, view);
  return view;
}
