/** @import { Match, Memory, Release, Slot } from "./types.js" */
import { IN_FLIGHT } from "./memory.js";
import { factionsOf, groupsOf, plan } from "./plan.js";
import { fold } from "./release.js";

/** @param {string[]} names @param {string[]} known */
function check(names, known) {
  const missing = names.find((name) => !known.some((k) => `${k}/`.startsWith(`${fold(name)}/`)));
  if (missing !== undefined) throw new Error(`${missing} is not in this release, which has: ${known.join(", ")}.`);
  return names;
}

/** @param {Release} release @param {Memory} memory @param {Match} match */
export async function preload(release, memory, { factions = [], shared, onProgress }) {
  const all = release.names;
  const chosen = groupsOf(all, check(factions, factionsOf(all)), shared && check(shared, all));
  const groups = await Promise.all(chosen.map(({ name }) => release.group(name)));
  for (;;) {
    const wants = groups.map(({ atlases, index }, i) => ({ owner: chosen[i].owner, atlases, units: index.units }));
    const { scale, images } = plan(wants, memory.ceiling);
    release.scale = scale;
    const progress = await loadAll(memory, images, onProgress);
    // Single sprites that took the place of an atlas need a plan of their own.
    if (groups.every(({ atlases }, i) => atlases === wants[i].atlases)) return progress;
  }
}

/** @param {Memory} memory @param {Slot[]} slots @param {Match["onProgress"]} onProgress */
async function loadAll(memory, slots, onProgress) {
  let loaded = 0;
  let total = slots.length;
  const queue = slots.values();
  const work = async () => {
    for (const slot of queue) {
      await memory.request(slot);
      if (slot.bitmap) loaded++;
      else total--;
      onProgress?.({ loaded, total });
    }
  };
  memory.beginFrame();
  onProgress?.({ loaded, total });
  await memory.pin(slots, () => Promise.all(Array.from({ length: IN_FLIGHT }, work)));
  // They count as drawn until the first frame; what was planned last goes first.
  for (const slot of slots.reverse()) memory.touch(slot);
  total = slots.filter((slot) => slot.bitmap).length;
  if (total !== loaded) onProgress?.({ loaded: total, total });
  return { loaded: total, total };
}
