/** @import { Match, Memory, Picture, Release } from "./types.js" */
import { factionsOf, groupsOf } from "./factions.js";
import { MAX_LOADS } from "./memory.js";
import { plan } from "./plan.js";
import { keyOf } from "./release.js";

/** A name may also be the category of a known name. @param {string[]} names @param {string[]} known */
function checkNames(names, known) {
  for (const name of names) {
    const found = known.some((other) => `${other}/`.startsWith(`${keyOf(name)}/`));
    if (!found) throw new Error(`${name} is not in this release, which has: ${known.join(", ")}.`);
  }
}

/** @param {Release} release @param {Memory} memory @param {Match} match */
export async function preload(release, memory, { factions = [], shared, onProgress }) {
  const { groupNames } = release;
  checkNames(factions, factionsOf(groupNames));
  checkNames(shared ?? [], groupNames);
  const chosen = groupsOf(groupNames, factions, shared);
  const groups = await Promise.all(chosen.map(({ name }) => release.group(name)));
  for (;;) {
    const planned = groups.map(({ atlases, index }, i) => ({
      faction: chosen[i].faction,
      atlases,
      units: index.units,
    }));
    const { scale, pictures } = plan(planned, memory.ceiling);
    release.scale = scale;
    const progress = await loadAll(memory, pictures, onProgress);
    // Single sprites that took the place of an atlas need a plan of their own.
    if (groups.every(({ atlases }, i) => atlases === planned[i].atlases)) return progress;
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
      if (picture.bitmap) loaded++;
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
  total = pictures.filter((picture) => picture.bitmap).length;
  if (total !== loaded) onProgress?.({ loaded: total, total });
  return { loaded: total, total };
}
