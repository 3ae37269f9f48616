/** @import { GroupPlan, Picture, Sheet } from "./types.js" */
/** @typedef {{ faction: string, picture: Picture }[]} Round */
/** @typedef {{ faction: string, round: string } & ({ picture: Picture, sheet?: never } | { sheet: Sheet, picture?: never })} Want */
/** @typedef {{ angles?: (string | number)[], units?: string[] }} Uses */
import { bytesOf } from "./memory.js";
import { keyOf } from "./release.js";

/** The order of loading. The slash keeps an animation called "still" apart from the stills. */
const ROUNDS = ["atlas", "still", "/idle", "/walk"];

/** @param {number} [gb] */
export const ceilingOf = (gb) => Math.round(Math.min(Math.max((gb || 4) * 150e6, 400e6), 1100e6));

/** @param {Sheet} sheet @param {number} scale */
export const tierOf = ({ tiers }, scale) => tiers.find((tier) => tier.scale <= scale) ?? tiers[tiers.length - 1];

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

/** Whether a name is a unit's own, or its faction's. @param {string} name @param {string} unit */
const names = (name, unit) => keyOf(`${unit}/`).startsWith(keyOf(`${name}/`));

/**
 * The units and angles that a match asks for and its groups lack, each with those that there are.
 * @param {(GroupPlan & { sprites: string[] })[]} groups @param {Uses} uses @returns {[string, string[]][]}
 */
export function unknownIn(groups, { angles = [], units = [] }) {
  const baked = groups.flatMap(({ units }) => Object.keys(units ?? {}));
  // A packed unit is on its faction's atlases, so naming it changes nothing and is no mistake.
  const packed = groups.flatMap(({ faction, sprites }) =>
    sprites.flatMap((sprite) => sprite.split("/").map((part) => `${faction}/${part}`)),
  );
  const known = [...baked, ...packed];
  const own = [...new Set(wantsOf(groups, {}).flatMap(({ sheet }) => sheet?.angle || []))];
  /** @type {[string, string[]][]} */
  const unknown = [];
  for (const name of units) {
    if (!known.some((unit) => names(name, unit))) unknown.push([name, baked]);
  }
  for (const angle of angles) {
    if (own.length && !own.some((other) => isAngle(other, angle))) unknown.push([`${angle}`, own]);
  }
  return unknown;
}

/**
 * Chooses the largest scale that fits, and the pictures to preload.
 * @param {GroupPlan[]} groups @param {number} ceiling @param {Uses} uses
 */
export function plan(groups, ceiling, uses = {}) {
  const limit = Math.floor((ceiling * 4) / 5);
  const wants = wantsOf(groups, uses);
  const own = wants.flatMap(({ sheet }) => sheet?.tiers.map((tier) => tier.scale) ?? []);
  const scales = [...new Set([1, ...own])].sort((a, b) => b - a);
  const scale = scales.find((scale) => totalBytes(roundsAt(wants, scale)) <= limit) ?? Math.min(...scales);
  return { scale, pictures: fill(roundsAt(wants, scale), limit) };
}

/** All that a match may draw, in the order of the indexes. @param {GroupPlan[]} groups @param {Uses} uses */
function wantsOf(groups, { angles, units: playing }) {
  /** @type {Want[]} */
  const wants = [];
  for (const { faction, atlases, units } of groups) {
    for (const picture of atlases) wants.push({ faction, round: "atlas", picture });
    for (const [unit, { still, animations }] of Object.entries(units ?? {})) {
      if (playing && !playing.some((name) => names(name, unit))) continue;
      if (still) wants.push({ faction, round: "still", picture: still });
      for (const [name, { sheets }] of Object.entries(animations)) {
        for (const sheet of sheets) {
          const rivals = sheets.filter(({ direction }) => direction === sheet.direction);
          if (angles?.length && !angles.some((angle) => nearestFirst(rivals, angle)[0] === sheet)) continue;
          wants.push({ faction, round: `/${name.toLowerCase()}`, sheet });
        }
      }
    }
  }
  return wants;
}

/** @param {Round[]} rounds */
const totalBytes = (rounds) => rounds.flat().reduce((sum, { picture }) => sum + bytesOf(picture), 0);

/** @param {Want[]} wants @param {number} scale @returns {Round[]} */
function roundsAt(wants, scale) {
  return ROUNDS.map((name) =>
    wants
      .filter(({ round }) => round === name)
      .map(({ faction, picture, sheet }) => ({ faction, picture: sheet ? tierOf(sheet, scale) : picture })),
  );
}

/**
 * The faction with the fewest bytes in a round goes next. A round that leaves a picture out is the last.
 * @param {Round[]} rounds @param {number} freeBytes
 */
function fill(rounds, freeBytes) {
  const pictures = [];
  for (const round of rounds) {
    const wanted = pictures.length + round.length;
    const factions = new Set(round.map(({ faction }) => faction));
    const queues = [...factions].map((name) => ({
      bytes: 0,
      indexes: round.flatMap(({ faction }, index) => (faction === name ? index : [])),
    }));
    while (queues.length) {
      queues.sort((a, b) => a.bytes - b.bytes || a.indexes[0] - b.indexes[0]);
      const [queue] = queues;
      const { picture } = round[queue.indexes[0]];
      queue.indexes.shift();
      if (!queue.indexes.length) queues.shift();
      if (bytesOf(picture) > freeBytes) continue;
      freeBytes -= bytesOf(picture);
      queue.bytes += bytesOf(picture);
      pictures.push(picture);
    }
    if (pictures.length < wanted) break;
  }
  return pictures;
}
