// Swaps a newer release in under a running game. Only a game that is being developed loads this.

/** @import { Art, Memory, Picture } from "./types.js" */
import { pathsOf } from "./decode.js";
import { tierOf } from "./plan.js";
import { Release } from "./release.js";
import { sessions } from "./session.js";
import { lastFrameOf } from "./units.js";

/** @type {WeakMap<Art, Promise<unknown>>} */
const running = new WeakMap();

/**
 * Reads the manifest again and, if it has changed, draws from the new release. Returns whether it had.
 * If it rejects, the old release is still whole. Calls take turns.
 * @param {Art} art
 */
export function update(art) {
  const next = () => swap(art);
  const done = (running.get(art) ?? Promise.resolve()).then(next, next);
  running.set(art, done);
  return done;
}

/** @param {Art} art */
async function swap(art) {
  const session = sessions.get(art);
  if (!session) throw new TypeError("The argument must be the art that `await open(url)` gave.");
  const { release: old, memory, downloads, events } = session;
  const fresh = new Release(await downloads.readManifest(), downloads, memory);
  const describe = (/** @type {Release} */ { indexPaths, places }) => JSON.stringify([indexPaths, [...places]]);
  if (describe(fresh) === describe(old)) return false;

  // The game runs on meanwhile, and what it preloads or reads must be in the new release too.
  const asked = () => old.preloads.length + old.readGroups.size;
  for (let answered = -1; answered !== asked(); ) {
    answered = asked();
    await catchUp(fresh, old, memory);
  }

  fresh.angle = old.angle;
  const kept = new Map(picturesOf(old).map((picture) => [contentOf(picture), picture]));
  for (const picture of picturesOf(fresh)) handOver(memory, kept.get(contentOf(picture)), picture);
  handOverCorpses(memory, kept, fresh);
  const current = new Set(picturesOf(fresh).flatMap((picture) => [picture, picture.last]));
  for (const picture of [...picturesOf(old), ...memory.resident]) {
    if (!current.has(picture)) memory.drop(picture);
  }
  session.release = fresh;
  events.emit("update");
  return true;
}

/** @param {Release} fresh @param {Release} old @param {Memory} memory */
async function catchUp(fresh, old, memory) {
  // A preload would go on filling memory with the old release's pictures.
  await Promise.allSettled(old.preloads);
  await Promise.all([...old.readGroups].filter((name) => name in fresh.indexPaths).map((name) => fresh.group(name)));
  fresh.scale = old.scale;
  await loadChanged(memory, usesOf(old), usesOf(fresh));
}

/** An original's path holds the hash of its pixels, and a GPU file's that of its blocks. @param {Picture} picture */
const contentOf = (picture) => JSON.stringify([pathsOf(picture).at(-1), picture.data, picture.gpu]);

/** @param {Release} release */
const picturesOf = (release) => [...new Set(usesOf(release).values())];

/** The picture that each sprite, still and sheet is drawn from. @param {Release} release */
function usesOf(release) {
  /** @type {Map<string, Picture>} */
  const uses = new Map();
  for (const [name, sprite] of release.sprites) uses.set(`sprite ${name}`, tierOf(sprite, release.scale));
  for (const [name, { still, animations }] of release.units) {
    if (still) uses.set(`still ${name}`, still);
    for (const [animation, { sheets }] of Object.entries(animations)) {
      for (const sheet of sheets) {
        uses.set(`sheet ${name} ${animation} ${sheet.direction} ${sheet.angle}`, tierOf(sheet, release.scale));
      }
    }
  }
  return uses;
}

/**
 * Loads what replaces a resident picture, where it fits, while the old one is still drawn.
 * @param {Memory} memory @param {Map<string, Picture>} before @param {Map<string, Picture>} after
 */
function loadChanged(memory, before, after) {
  const known = new Set([...before.values()].map(contentOf));
  const changed = [...after].filter(([use, picture]) => before.get(use)?.held && !known.has(contentOf(picture)));
  const pictures = [...new Set(changed.map(([, picture]) => picture))];
  return memory.pin(pictures, () => Promise.all(pictures.map((picture) => memory.request(picture))));
}

/** Moves a bitmap or a texture to the new release's record of it. @param {Memory} memory @param {Picture | undefined} from @param {Picture} to */
function handOver(memory, from, to) {
  if (!from?.held || to.held) return;
  to.held = from.held;
  to.heldBytes = from.heldBytes;
  to.usedAt = from.usedAt;
  from.held = undefined;
  memory.resident.delete(from);
  memory.resident.add(to);
}

/** A corpse is apart from its sheet, which may be gone for good. @param {Memory} memory @param {Map<string, Picture>} kept @param {Release} fresh */
function handOverCorpses(memory, kept, fresh) {
  const animations = [...fresh.units.values()].flatMap((unit) => Object.values(unit.animations));
  for (const sheet of animations.flatMap(({ sheets }) => sheets)) {
    const tier = tierOf(sheet, fresh.scale);
    const from = kept.get(contentOf(tier))?.last;
    const to = from?.held && lastFrameOf(sheet, tier, tier);
    if (!to || to.held || JSON.stringify(to.cut) !== JSON.stringify(from.cut)) continue;
    // Cut from blocks, it does not start at its texture's corner.
    to.view.from = from.view.from;
    handOver(memory, from, to);
  }
}
