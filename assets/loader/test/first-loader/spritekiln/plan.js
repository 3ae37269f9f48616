/** @import { Index, Sheet, Slot } from "./types.js" */
import { bytesOf } from "./memory.js";
import { fold } from "./release.js";

/** @param {number} [gb] */
export const ceilingOf = (gb) => Math.round(Math.min(Math.max((gb || 4) * 150e6, 400e6), 1100e6));

/** @param {Sheet} sheet @param {number} scale */
export const tierOf = ({ tiers }, scale) => tiers.find((tier) => tier.scale <= scale) ?? tiers[tiers.length - 1];

/** @param {string[]} groups */
export function factionsOf(groups) {
  const names = groups.flatMap((group) => /^(?:units|buildings|animations)\/(?!common$)(.+)/.exec(group)?.[1] ?? []);
  return [...new Set(names)].sort();
}

/** A match's groups, each with its faction or "". @param {string[]} groups @param {string[]} playing @param {string[]} [shared] */
export function groupsOf(groups, playing, shared) {
  const factions = factionsOf(groups);
  playing = playing.map(fold);
  shared = shared?.map(fold);
  return groups.flatMap((name) => {
    const [category, folder] = name.split("/");
    if (factions.includes(folder)) return playing.includes(folder) ? { name, owner: folder } : [];
    return !shared || shared.includes(name) || shared.includes(category) ? { name, owner: "" } : [];
  });
}

/** @param {{ owner: string, atlases: Slot[], units: Index["units"] }[]} groups @param {number} ceiling */
export function plan(groups, ceiling) {
  const limit = Math.floor((ceiling * 4) / 5);
  const scales = new Set([1]);
  /** Atlases, stills, idles, walks. @param {number} scale */
  const roundsAt = (scale) => {
    /** @type {{ owner: string, image: Slot }[][]} */
    const rounds = [[], [], [], []];
    for (const { owner, atlases, units } of groups) {
      for (const image of atlases) rounds[0].push({ owner, image });
      for (const { still, animations } of Object.values(units ?? {})) {
        if (still) rounds[1].push({ owner, image: still });
        for (const [name, { sheets }] of Object.entries(animations)) {
          const round = /^idle$/i.test(name) ? 2 : /^walk$/i.test(name) ? 3 : 4;
          for (const sheet of sheets) {
            for (const tier of sheet.tiers) scales.add(tier.scale);
            rounds[round]?.push({ owner, image: tierOf(sheet, scale) });
          }
        }
      }
    }
    return rounds;
  };
  let scale = 1;
  let rounds = roundsAt(1);
  for (scale of [...scales].sort((a, b) => b - a)) {
    rounds = roundsAt(scale);
    if (rounds.flat().reduce((sum, { image }) => sum + bytesOf(image), 0) <= limit) break;
  }
  return { scale, images: fill(rounds, limit) };
}

/**
 * Whoever has taken least in a round goes next. A round that leaves an image out is the last.
 * @param {{ owner: string, image: Slot }[][]} rounds @param {number} room
 */
function fill(rounds, room) {
  const images = [];
  for (const round of rounds) {
    const wanted = images.length + round.length;
    const queues = [...new Set(round.map(({ owner }) => owner))].map((name) => ({
      taken: 0,
      places: round.flatMap(({ owner }, place) => (owner === name ? place : [])),
    }));
    while (queues.length) {
      const [queue] = queues.sort((a, b) => a.taken - b.taken || a.places[0] - b.places[0]);
      const { image } = round[queue.places.shift() ?? 0];
      if (!queue.places.length) queues.shift();
      if (bytesOf(image) > room) continue;
      room -= bytesOf(image);
      queue.taken += bytesOf(image);
      images.push(image);
    }
    if (images.length < wanted) break;
  }
  return images;
}
