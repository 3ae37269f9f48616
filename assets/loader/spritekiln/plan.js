/** @import { GroupPlan, Picture, Sheet } from "./types.js" */
/** @typedef {{ faction: string, picture: Picture }[]} Round */
import { bytesOf } from "./memory.js";

const PRELOADED_ANIMATIONS = ["idle", "walk"];

/** @param {number} [gb] */
export const ceilingOf = (gb) => Math.round(Math.min(Math.max((gb || 4) * 150e6, 400e6), 1100e6));

/** @param {Sheet} sheet @param {number} scale */
export const tierOf = ({ tiers }, scale) => tiers.find((tier) => tier.scale <= scale) ?? tiers[tiers.length - 1];

/** Chooses the largest scale that fits, and the pictures to preload. @param {GroupPlan[]} groups @param {number} ceiling */
export function plan(groups, ceiling) {
  const limit = Math.floor((ceiling * 4) / 5);
  const scales = scalesOf(groups);
  const scale = scales.find((scale) => totalBytes(roundsAt(groups, scale)) <= limit) ?? Math.min(...scales);
  return { scale, pictures: fill(roundsAt(groups, scale), limit) };
}

/** Largest first. @param {GroupPlan[]} groups */
function scalesOf(groups) {
  const scales = groups
    .flatMap(({ units }) => Object.values(units ?? {}))
    .flatMap(({ animations }) => Object.values(animations))
    .flatMap(({ sheets }) => sheets)
    .flatMap(({ tiers }) => tiers.map((tier) => tier.scale));
  return [...new Set([1, ...scales])].sort((a, b) => b - a);
}

/** @param {Round[]} rounds */
const totalBytes = (rounds) => rounds.flat().reduce((sum, { picture }) => sum + bytesOf(picture), 0);

/** Atlases, stills, idles, walks. @param {GroupPlan[]} groups @param {number} scale */
function roundsAt(groups, scale) {
  /** @type {Round[]} */
  const rounds = [[], [], [], []];
  const [atlasRound, stillRound, ...animationRounds] = rounds;
  for (const { faction, atlases, units } of groups) {
    for (const picture of atlases) atlasRound.push({ faction, picture });
    for (const { still, animations } of Object.values(units ?? {})) {
      if (still) stillRound.push({ faction, picture: still });
      for (const [name, { sheets }] of Object.entries(animations)) {
        const round = animationRounds[PRELOADED_ANIMATIONS.indexOf(name.toLowerCase())];
        for (const sheet of sheets) round?.push({ faction, picture: tierOf(sheet, scale) });
      }
    }
  }
  return rounds;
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
