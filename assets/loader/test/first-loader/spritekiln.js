/** @import { Art, Context, Pose, Sheet, Tier } from "./spritekiln/types.js" */
import { Downloads, Fault } from "./spritekiln/download.js";
import { Memory } from "./spritekiln/memory.js";
import { ceilingOf, factionsOf, tierOf } from "./spritekiln/plan.js";
import { preload } from "./spritekiln/preload.js";
import { fold, Release } from "./spritekiln/release.js";

/** @param {number} bytes */
function checked(bytes) {
  if (bytes >= 0) return bytes;
  throw new RangeError(`${bytes} is not a number of bytes.`);
}

/** @type {typeof import("./spritekiln.js").open} */
export async function open(url, options = {}) {
  const { deviceMemory = globalThis.navigator?.deviceMemory, onReport = (r) => console.warn(r.message) } = options;
  const ceiling = checked(options.ceiling ?? ceilingOf(deviceMemory));
  const downloads = new Downloads(new Request(url).url.replace(/\/?(manifest\.json)?([?#].*)?$/, "/"), onReport);
  const { version, groups } = await downloads.json("manifest.json", "no-cache");
  if (version > 1) throw new Error(`This release is in format version ${version}. Update the loader.`);
  if (!groups) throw new Fault("manifest.json", "corrupt");
  const memory = new Memory(ceiling, downloads);
  return artOf(new Release(groups, downloads, memory), memory, downloads);
}

/** A sheet with no direction or angle serves for all. @param {Sheet[]} sheets @param {"direction" | "angle"} key @param {Pose} pose */
function narrow(sheets, key, pose) {
  const wanted = fold(`${pose[key] ?? ""}`);
  const exact = sheets.filter((s) => s[key].toLowerCase() === wanted || +s[key] === pose[key]);
  return exact.length ? exact : sheets.filter((s) => !wanted || !s[key]);
}

/** @param {Context} context @param {Sheet} sheet @param {Tier} tier @param {number} x @param {number} y @param {number} frame @returns {"frame"} */
function drawFrame(context, { frames, columns, source }, { bitmap, cells, frame: { w, h } }, x, y, frame) {
  const n = ((Math.floor(frame) % frames) + frames) % frames;
  const [sx, sy, sw, sh, dx = 0, dy = 0] = cells?.[n] ?? [(n % columns) * w, Math.floor(n / columns) * h, w, h];
  const kx = source.w / w;
  const ky = source.h / h;
  if (bitmap && sw) context.drawImage(bitmap, sx, sy, sw, sh, x + dx * kx, y + dy * ky, sw * kx, sh * ky);
  return "frame";
}

/** @param {Release} release @param {Memory} memory @param {Downloads} downloads @returns {Art} */
function artOf(release, memory, downloads) {
  return {
    groups: release.names,
    factions: factionsOf(release.names),
    preload: (match) => preload(release, memory, match),
    draw(context, name, x, y) {
      const sprite = release.peek(release.sprites, name);
      const bitmap = sprite && memory.use(sprite.slot);
      if (!bitmap) return false;
      const { w, h, offset, x: sx, y: sy } = sprite.frame;
      context.drawImage(bitmap, sx, sy, w, h, x + (offset?.x ?? 0), y + (offset?.y ?? 0), w, h);
      return true;
    },
    drawUnit(context, name, x, y, pose = {}) {
      const unit = release.peek(release.units, name, "animations/");
      if (!unit) return false;
      const wanted = fold(pose.animation ?? "idle");
      const { sheets = [], fps = 0 } = Object.entries(unit.animations).find(([key]) => fold(key) === wanted)?.[1] ?? {};
      const [sheet] = narrow(narrow(sheets, "direction", pose), "angle", pose);
      if (!sheet) release.unknown([name, wanted, pose.direction, pose.angle].join(" ").trim());
      const { still } = unit;
      if (still) memory.touch(still);
      const tier = sheet && tierOf(sheet, release.scale);
      if (tier && memory.use(tier)) return drawFrame(context, sheet, tier, x, y, pose.frame ?? (pose.time ?? 0) * fps);
      const bitmap = still && memory.use(still);
      if (!bitmap) return false;
      const { w, h } = still.source;
      const { source } = sheet ?? still;
      context.drawImage(bitmap, x + (source.w - w) / 2, y + (source.h - h) / 2, w, h);
      return "still";
    },
    size(name) {
      const frame = release.peek(release.sprites, name)?.frame;
      return frame && { w: frame.w, h: frame.h, ...frame.source, anchor: frame.anchor };
    },
    frame: (name) => release.peek(release.sprites, name)?.frame,
    unit: (name) => release.peek(release.units, name, "animations/"),
    list: (name) => release.list(fold(name)),
    async image(name) {
      for (let tries = 3; tries--; await memory.nextFrame()) {
        const { slot } = await release.find(release.sprites, name);
        await memory.pin([slot], () => memory.request(slot));
        if (slot.bitmap) return slot.bitmap;
      }
      throw new Error(`${name} could not be loaded, or does not fit.`);
    },
    url: async (name) => downloads.url(await release.find(release.media, name)),
    beginFrame() {
      memory.manualFrames = true;
      memory.beginFrame();
    },
    lowerCeiling: (bytes) => memory.lower(checked(bytes)),
    stats: () => ({
      ceiling: memory.ceiling,
      lowered: memory.lowered,
      residentBytes: memory.resident,
      reservedBytes: memory.reserved,
      evictions: memory.evictions,
      residentImages: memory.held.size,
      downloaded: { ...downloads.bytes },
      fallbacks: downloads.fallbacks,
      tier: release.scale,
    }),
    close: () => memory.lower(0),
  };
}
