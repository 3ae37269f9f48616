/** @import { Art, Context, Form, Session, View } from "./spritekiln/types.js" */
import { Downloads, MANIFEST } from "./spritekiln/download.js";
import { factionsOf } from "./spritekiln/factions.js";
import { Memory } from "./spritekiln/memory.js";
import { ceilingOf } from "./spritekiln/plan.js";
import { preload } from "./spritekiln/preload.js";
import { keyOf, Release } from "./spritekiln/release.js";
import { Emitter, sessions } from "./spritekiln/session.js";
import { indexOf } from "./spritekiln/timing.js";
import { unitView } from "./spritekiln/units.js";
import { spriteView } from "./spritekiln/views.js";

const IMAGE_ATTEMPTS = 3;
/** A release's root, and the manifest if the URL names one. */
const ADDRESS = /^(.*?)\/?(manifest(?:\.[\da-f]{10})?\.json)?(?:[?#].*)?$/;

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
  const [, root, manifest = MANIFEST] = ADDRESS.exec(new Request(url).url) ?? [];
  const downloads = new Downloads(`${root}/`, onReport, manifest);
  const events = new Emitter();
  const memory = new Memory(ceiling, downloads, events);
  const release = new Release(await downloads.readManifest(), downloads, memory);
  const session = { release, memory, downloads, events };
  const art = artOf(session);
  sessions.set(art, session);
  if (downloads.live && options.live !== false) {
    const { follow } = await import("./spritekiln/live.js");
    follow(art, downloads.root, downloads.live);
  }
  return art;
}

/** @param {Context} context @param {View | undefined} view @param {number} x @param {number} y */
function drawView(context, view, x, y) {
  if (!view?.picture) return false;
  const { picture, from, to } = view;
  if (from.w) context.drawImage(picture, from.x, from.y, from.w, from.h, x + to.x, y + to.y, to.w, to.h);
  return view.kind;
}

/** @param {Session} session @returns {Art} */
function artOf(session) {
  const { memory, downloads, events } = session;
  /** @type {Form} */
  const asBitmap = (picture) => memory.textures?.twinOf(picture) ?? picture;
  /** @type {Art["view"]} */
  const view = (name, moment, peek) => spriteView(session.release, asBitmap, name, moment, peek);
  /** @type {Art["unitView"]} */
  const posed = (name, pose, peek) => unitView(session.release, asBitmap, name, pose, peek);
  return {
    get groups() {
      return session.release.groupNames;
    },
    get factions() {
      return factionsOf(session.release.groupNames);
    },
    get angle() {
      return session.release.angle;
    },
    set angle(angle) {
      session.release.angle = angle;
    },
    preload(match) {
      const done = preload(session.release, memory, match);
      session.release.preloads.push(done);
      return done;
    },
    view,
    unitView: posed,
    draw: (context, name, x, y) => Boolean(drawView(context, view(name), x, y)),
    drawUnit: (context, name, x, y, pose) =>
      /** @type {"frame" | "still" | false} */ (drawView(context, posed(name, pose), x, y)),
    size(name) {
      const { size, anchor } = view(name, undefined, true) ?? {};
      return size && { ...size, anchor };
    },
    frame: (name) => session.release.sprite(name)?.frame,
    frameAt: (frames, time, timing) => frames[indexOf(frames.length, { time }, timing)],
    unit: (name) => session.release.unit(name)?.record,
    list: (name) => session.release.list(keyOf(name)),
    async image(name) {
      for (let attempt = 0; attempt < IMAGE_ATTEMPTS; attempt++) {
        const { release } = session;
        const sprite = await release.find(release.sprites, name);
        const picture = asBitmap(sprite.tiers[0]);
        await memory.pin([picture], () => memory.request(picture));
        if (picture.held) return picture.held;
        await memory.nextFrame();
      }
      throw new Error(`${name} could not be loaded, or does not fit.`);
    },
    url: async (name) => downloads.url(await session.release.find(session.release.media, name)),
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
      tier: session.release.scale,
    }),
    on: (type, listener) => events.on(type, listener),
    close() {
      memory.lowerCeiling(0);
      events.emit("close");
    },
  };
}
