/** @import { Match, Memory, Picture, Release } from "./types.js" */
import { Fault } from "./download.js";
import { factionsOf, groupsOf } from "./factions.js";
import { MAX_LOADS } from "./memory.js";
import { plan, unknownIn } from "./plan.js";
import { isIn } from "./release.js";
import { sum } from "./timing.js";

/** A name may also be the category of a known name. @param {string[]} names @param {string[]} known */
function checkNames(names, known) {
  for (const name of names) {
    const found = known.some((other) => isIn(other, name));
    if (!found) throw new Error(`${name} is not in this release, which has: ${known.join(", ")}.`);
  }
}

/** @param {Release} release @param {Memory} memory @param {Match} match */
export async function preload(release, memory, { factions = [], shared, angles, units, onProgress }) {
  const { groupNames } = release;
  checkNames(factions, factionsOf(groupNames));
  checkNames(shared ?? [], groupNames);
  const chosen = groupsOf(groupNames, factions, shared);
  const groups = await Promise.all(chosen.map(({ name }) => release.group(name)));
  const plans = () => groups.map((group, i) => ({ ...group, ...chosen[i] }));
  // Art is published apart from the game, so a unit that has gone must not stop a match.
  for (const [name, known] of unknownIn(plans(), { angles, units })) {
    release.downloads.report("unknown", new Fault(name, "name"), ` The match has: ${known.join(", ")}.`);
  }
  release.angle = angles?.[0] ?? release.angle;
  for (;;) {
    const planned = plans();
    const { scale, pictures } = plan(planned, memory.ceiling, { angles, units }, memory.bytesOf);
    release.scale = scale;
    const progress = await loadAll(memory, pictures, onProgress);
    // Single sprites that took the place of an atlas need a plan of their own, and so do
    // pictures that outgrew the ceiling when their GPU files failed.
    const sameAtlases = groups.every(({ atlases }, i) => atlases === planned[i].atlases);
    if (sameAtlases && (memory.lowered || sum(pictures.map(memory.bytesOf)) <= memory.ceiling)) return progress;
  }
}

/** @param {Memory} memory @param {Picture[]} pictures @param {Match["onProgress"]} onProgress */
async function loadAll(memory, pictures, onProgress) {
  let loaded = 0;
  let total = pictures.length;
  const queue = pictures.values();
  async function loadFromQueue() {
    for (const picture of queue) {
      await memory.request(picture);
      if (picture.held) loaded++;
      else total--;
      onProgress?.({ loaded, total });
    }
  }
  memory.beginFrame();
  onProgress?.({ loaded, total });
  await memory.pin(pictures, () => Promise.all(Array.from({ length: MAX_LOADS }, loadFromQueue)));
  // They count as drawn until the first frame. What was planned last is evicted first.
  pictures.reverse();
  for (const picture of pictures) memory.touch(picture);
  total = pictures.filter((picture) => picture.held).length;
  if (total !== loaded) onProgress?.({ loaded: total, total });
  return { loaded: total, total };
}
