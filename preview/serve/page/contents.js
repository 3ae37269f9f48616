// Finds what a release has for a mock match to draw.

/** @import { Art, Listing, Timing } from "./spritekiln.js" */
import { groupsOf } from "./spritekiln/factions.js";

/**
 * A baked unit, or a packed one with the names of its frames.
 * @typedef {{ name: string, frames?: string[], timing?: Timing }} FieldUnit
 * @typedef {{ title: string, baked: FieldUnit[], packed: FieldUnit[], buildings: string[] }} Side
 * @typedef {{ sides: Side[], terrain: string[], toolbar: string[], panel?: string, angles: string[] }} Contents
 * @typedef {ReturnType<typeof groupsOf>} Groups
 */

const MAX_TERRAIN_TILES = 10;
const UNIT_CATEGORIES = ["animations", "units"];
const NOT_IN_TOOLBAR = [...UNIT_CATEGORIES, "buildings", "terrain", "blend"];

/** The release's factions, those with both baked and packed units first. @param {Art} art */
export function factionsByUnits(art) {
  const unitGroups = groupsOf(art.groups, art.factions).filter(({ category }) => UNIT_CATEGORIES.includes(category));
  /** @param {string} name */
  const countOf = (name) => unitGroups.filter(({ faction }) => faction === name).length;
  return art.factions.toSorted((a, b) => countOf(b) - countOf(a));
}

/** @param {Art} art @param {string[]} factions @returns {Promise<Contents>} */
export async function contentsOf(art, factions) {
  const groups = groupsOf(art.groups, factions);
  const toolbarGroups = groups.filter(({ category }) => !NOT_IN_TOOLBAR.includes(category));
  // A project with no factions has one side, of its shared units and buildings.
  const playing = factions.length ? factions : [""];
  const [sides, terrainListings, toolbarListings] = await Promise.all([
    Promise.all(playing.map((faction) => sideOf(art, groups, faction))),
    listCategory(art, groups, "terrain"),
    Promise.all(toolbarGroups.map(({ name }) => art.list(name))),
  ]);
  // Whole tiles have the shortest names: "sand", not "sand-n-ne".
  const tiles = namesIn(terrainListings.slice(0, 1)).sort((a, b) => a.length - b.length);
  const panel = namesIn(toolbarListings).find((name) => art.frame(name)?.borders);
  const sprites = toolbarListings.flatMap((listing) => listing.sprites);
  const [packed, all] = [sprites, namesIn(toolbarListings)].map((names) => names.filter((name) => name !== panel));
  return {
    sides,
    terrain: tiles.slice(0, MAX_TERRAIN_TILES),
    toolbar: packed.length ? packed : all,
    panel,
    angles: anglesOf(art, sides),
  };
}

/** @param {Art} art @param {Side[]} sides */
function anglesOf(art, sides) {
  const units = sides.flatMap((side) => side.baked);
  const animations = units.flatMap(({ name }) => Object.values(art.unit(name)?.animations ?? {}));
  const angles = new Set(animations.flatMap(({ sheets }) => sheets.map((sheet) => sheet.angle)));
  angles.delete("");
  return [...angles].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

/** @param {Art} art @param {Groups} groups @param {string} faction @returns {Promise<Side>} */
async function sideOf(art, groups, faction) {
  const own = groups.filter((group) => group.faction === faction);
  const [animations, units, buildings] = await Promise.all([
    listCategory(art, own, "animations"),
    listCategory(art, own, "units"),
    listCategory(art, own, "buildings"),
  ]);
  return {
    title: faction || "common",
    baked: animations.flatMap((listing) => listing.units).map((name) => ({ name })),
    packed: units.flatMap(packedUnitsIn),
    buildings: namesIn(buildings),
  };
}

/** @param {Art} art @param {Groups} groups @param {string} category */
function listCategory(art, groups, category) {
  const chosen = groups.filter((group) => group.category === category);
  return Promise.all(chosen.map(({ name }) => art.list(name)));
}

/** @param {Listing[]} listings */
function namesIn(listings) {
  return listings.flatMap(({ sprites, images }) => [...sprites, ...images]);
}

/** Each sequence is one unit, and so is each sprite that is in none. @param {Listing} listing */
function packedUnitsIn(listing) {
  const inSequence = new Set(Object.values(listing.sequences).flat());
  const alone = namesIn([listing]).filter((name) => !inSequence.has(name));
  return [
    ...Object.entries(listing.sequences).map(([name, frames]) => ({ name, frames, timing: listing.timing?.[name] })),
    ...alone.map((name) => ({ name, frames: [name] })),
  ];
}
