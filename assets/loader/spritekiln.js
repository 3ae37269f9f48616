/** @import { Art } from "./spritekiln/types.js" */
import { Downloads, Fault, MANIFEST } from "./spritekiln/download.js";
import { drawSprite, drawUnit, indexOf } from "./spritekiln/draw.js";
import { factionsOf } from "./spritekiln/factions.js";
import { Memory } from "./spritekiln/memory.js";
import { ceilingOf } from "./spritekiln/plan.js";
import { preload } from "./spritekiln/preload.js";
import { keyOf, Release } from "./spritekiln/release.js";

const IMAGE_ATTEMPTS = 3;

/** @param {number} bytes */
function checkBytes(bytes) {
  if (bytes >= 0) return bytes;
  throw new RangeError(`${bytes} is not a number of bytes.`);
}

/** @type {typeof import("./spritekiln.js").open} */
export async function open(url, options = {}) {
  const { deviceMemory = globalThis.navigator?.deviceMemory } = options;
  const { onReport = (report) => console.warn(report.message) } = options;
  const ceiling = checkBytes(options.ceiling ?? ceilingOf(deviceMemory));
  const root = new Request(url).url.replace(/\/?(manifest\.json)?([?#].*)?$/, "/");
  const downloads = new Downloads(root, onReport);
  const { version, groups, places = {} } = await downloads.json(MANIFEST, "no-cache");
  if (version > 1) throw new Error(`This release is in format version ${version}. Update the loader.`);
  if (!groups) throw new Fault(MANIFEST, "corrupt");
  const memory = new Memory(ceiling, downloads);
  return artOf(new Release(groups, places, downloads, memory), memory, downloads);
}

/** @param {Release} release @param {Memory} memory @param {Downloads} downloads @returns {Art} */
function artOf(release, memory, downloads) {
  return {
    groups: release.groupNames,
    factions: factionsOf(release.groupNames),
    preload: (match) => preload(release, memory, match),
    draw: (context, name, x, y) => drawSprite(release, context, name, x, y),
    drawUnit: (context, name, x, y, pose = {}) => drawUnit(release, context, name, x, y, pose),
    size(name) {
      const frame = release.sprite(name)?.frame;
      if (!frame) return;
      const { source = frame, scale = 1 } = frame;
      return { w: source.w / scale, h: source.h / scale, anchor: frame.anchor };
    },
    frame: (name) => release.sprite(name)?.frame,
    frameAt: (frames, time, timing) => frames[indexOf(frames.length, { time }, timing)],
    unit: (name) => release.unit(name),
    list: (name) => release.list(keyOf(name)),
    async image(name) {
      for (let attempt = 0; attempt < IMAGE_ATTEMPTS; attempt++) {
        const { picture } = await release.find(release.sprites, name);
        await memory.pin([picture], () => memory.request(picture));
        if (picture.bitmap) return picture.bitmap;
        await memory.nextFrame();
      }
      throw new Error(`${name} could not be loaded, or does not fit.`);
    },
    url: async (name) => downloads.url(await release.find(release.media, name)),
    beginFrame() {
      memory.manualFrames = true;
      memory.beginFrame();
    },
    lowerCeiling: (bytes) => memory.lowerCeiling(checkBytes(bytes)),
    stats: () => ({
      ceiling: memory.ceiling,
      lowered: memory.lowered,
      residentBytes: memory.residentBytes,
      reservedBytes: memory.reservedBytes,
      evictions: memory.evictions,
      residentImages: memory.resident.size,
      downloaded: { ...downloads.bytes },
      fallbacks: downloads.fallbacks,
      tier: release.scale,
    }),
    close: () => memory.lowerCeiling(0),
  };
}
