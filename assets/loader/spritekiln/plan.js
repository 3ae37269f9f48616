/** @import { GroupPlan, Picture, Sheet } from "./types.js" */
/** @typedef {{ faction: string, round: string, tiers: Picture[], angle?: string }} Want */
/** @typedef {{ angles?: (string | number)[], units?: string[] }} Uses */
import { isIn, keyOf } from "./release.js";
import { sum } from "./timing.js";

/** The order of loading. The slash keeps an animation called "still" apart from the stills. */
const ROUNDS = ["atlas", "still", "/idle", "/walk"];

/** @param {number} [gb] */
export const ceilingOf = (gb) => Math.round(Math.min(Math.max((gb || 4) * 150e6, 400e6), 1100e6));

/**
 * The largest tier that is no larger, or else the smallest. One that saves nothing gives way to a larger one.
 * @template {Picture} T @param {{ tiers: T[] }} sheet @param {number} scale
 */
export function tierOf({ tiers }, scale) {
  let [chosen] = tiers;
  for (const tier of tiers) {
    if (!tier.heavy) chosen = tier;
    if (Number(tier.scale) <= scale) break;
  }
  return chosen;
}

/** "045", 45 and -315 are one angle. @param {string} own @param {string | number} angle */
const isAngle = (own, angle) => own === keyOf(`${angle}`) || (+own - +angle) % 360 === 0;

/**
 * Orders the sheets of one direction for a camera: its own angle, then a sheet with no angle, then the
 * nearest round the circle. Equals keep their order.
 * @param {Sheet[]} sheets @param {string | number} angle
 */
export function nearestFirst(sheets, angle) {
  /** @param {Sheet} sheet */
  function gap({ angle: own }) {
    if (!own) return 0;
    if (isAngle(own, angle)) return -1;
    const turn = Math.abs(+own - +angle) % 360;
    return Math.min(turn, 360 - turn) || 360;
  }
  return [...sheets].sort((a, b) => gap(a) - gap(b));
}

/**
 * The units and angles that a match asks for and its groups lack, each with those that there are.
 * @param {(GroupPlan & { sprites: string[] })[]} groups @param {Uses} uses @returns {[string, string[]][]}
 */
export function unknownIn(groups, { angles = [], units = [] }) {
  const baked = groups.flatMap(({ units }) => Object.keys(units));
  // A packed unit is on its faction's atlases, so naming it changes nothing and is no mistake.
  const packed = groups.flatMap(({ faction, sprites }) =>
    sprites.flatMap((sprite) => sprite.split("/").map((part) => `${faction}/${part}`)),
  );
  const known = [...baked, ...packed];
  const own = [...new Set(wantsOf(groups, {}).flatMap(({ angle }) => angle || []))];
  /** @type {[string, string[]][]} */
  const unknown = [];
  for (const name of units) {
    if (!known.some((unit) => isIn(unit, name))) unknown.push([name, baked]);
  }
  for (const angle of angles) {
    if (own.length && !own.some((other) => isAngle(other, angle))) unknown.push([`${angle}`, own]);
  }
  return unknown;
}

/**
 * Chooses the largest scale that fits, and the pictures to preload.
 * @param {GroupPlan[]} groups @param {number} ceiling @param {Uses} uses @param {(picture: Picture) => number} bytesOf
 */
export function plan(groups, ceiling, uses, bytesOf) {
  let freeBytes = Math.floor((ceiling * 4) / 5);
  const wants = wantsOf(groups, uses);
  const own = new Set([1]);
  // A smaller tier may lack a GPU texture, or need finer blocks, and so save nothing.
  for (const { tiers } of wants) {
    let least = Infinity;
    for (const tier of tiers) {
      own.add(tier.scale ?? 1);
      tier.heavy = bytesOf(tier) >= least;
      if (!tier.heavy) least = bytesOf(tier);
    }
  }
  const rounds = ROUNDS.map((name) => wants.filter(({ round }) => round === name));
  let scale = 1;
  for (scale of [...own].sort((a, b) => b - a)) {
    if (sum(rounds.flat().map((want) => bytesOf(tierOf(want, scale)))) <= freeBytes) break;
  }

  // The faction with the fewest bytes in a round goes next. A round that leaves a picture out is the last.
  const pictures = [];
  for (const round of rounds) {
    const wanted = pictures.length + round.length;
    const queues = [...new Set(round.map(({ faction }) => faction))].map((name) => ({
      bytes: 0,
      waiting: round.filter(({ faction }) => faction === name),
    }));
    while (queues.length) {
      queues.sort((a, b) => a.bytes - b.bytes || round.indexOf(a.waiting[0]) - round.indexOf(b.waiting[0]));
      const [queue] = queues;
      const picture = tierOf(queue.waiting[0], scale);
      queue.waiting.shift();
      if (!queue.waiting.length) queues.shift();
      if (bytesOf(picture) > freeBytes) continue;
      freeBytes -= bytesOf(picture);
      queue.bytes += bytesOf(picture);
      pictures.push(picture);
    }
    if (pictures.length < wanted) break;
  }
  return { scale, pictures };
}

/** All that a match may draw, in the order of the indexes. @param {GroupPlan[]} groups @param {Uses} uses */
function wantsOf(groups, { angles, units: playing }) {
  /** @type {Want[]} */
  const wants = [];
  for (const { faction, atlases, units } of groups) {
    for (const { tiers } of atlases) wants.push({ faction, round: "atlas", tiers });
    for (const [unit, { still, animations }] of Object.entries(units)) {
      if (playing && !playing.some((name) => isIn(unit, name))) continue;
      if (still) wants.push({ faction, round: "still", tiers: [still] });
      for (const [name, { sheets }] of Object.entries(animations)) {
        for (const sheet of sheets) {
          const rivals = sheets.filter(({ direction }) => direction === sheet.direction);
          if (angles?.length && !angles.some((angle) => nearestFirst(rivals, angle)[0] === sheet)) continue;
          wants.push({ faction, round: `/${name.toLowerCase()}`, ...sheet });
        }
      }
    }
  }
  return wants;
}
