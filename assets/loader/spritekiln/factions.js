import { isIn, keyOf } from "./release.js";

const FACTION_GROUP = /^(?:units|buildings|animations)\/(?!common(?:\/|$))([^/]+)/;

/** @param {string[]} groups */
export function factionsOf(groups) {
  const names = groups.flatMap((group) => FACTION_GROUP.exec(group)?.[1] ?? []);
  return [...new Set(names)].sort();
}

/**
 * The groups of a match. A shared group's faction is "".
 * @param {string[]} groups @param {string[]} playing @param {string[]} [shared]
 */
export function groupsOf(groups, playing, shared) {
  const factions = factionsOf(groups);
  const playingKeys = playing.map(keyOf);
  return groups.flatMap((name) => {
    const [category, folder] = name.split("/");
    if (factions.includes(folder)) return playingKeys.includes(folder) ? { name, category, faction: folder } : [];
    const wanted = !shared || shared.some((folder) => isIn(name, folder));
    return wanted ? { name, category, faction: "" } : [];
  });
}
