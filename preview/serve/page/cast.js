// Finds what a release has for a mock match to draw.

/** @import { Art, Listing } from "./spritekiln.js" */

/**
 * A baked unit, or the frames of a packed one.
 * @typedef {{ name: string, frames?: string[] }} Part
 * @typedef {{ faction: string, baked: Part[], packed: Part[], buildings: string[] }} Side
 * @typedef {{ sides: Side[], scenery: string[], gallery: string[] }} Cast
 */

const TILES = 10;

/** Each sequence is one part, and so is each sprite that is in none. @param {Listing} listing */
function partsOf({ sprites, images, sequences }) {
  const sequenced = new Set(Object.values(sequences).flat());
  const alone = [...sprites, ...images].filter((name) => !sequenced.has(name));
  return [
    ...Object.entries(sequences).map(([name, frames]) => ({ name, frames })),
    ...alone.map((name) => ({ name, frames: [name] })),
  ];
}

/** @param {Art} art @param {string[]} factions @returns {Promise<Cast>} */
export async function castOf(art, factions) {
  /** @param {(category: string, folder: string) => boolean} wanted */
  const listings = (wanted) =>
    Promise.all(
      art.groups
        .filter((group) => {
          const [category, folder] = group.split("/");
          return (factions.includes(folder) || !art.factions.includes(folder)) && wanted(category, folder);
        })
        .map((group) => art.list(group)),
    );
  /** @param {Listing[]} lists */
  const pictures = (lists) => lists.flatMap((list) => [...list.sprites, ...list.images]);

  /** @param {string} faction @returns {Promise<Side>} */
  async function sideOf(faction) {
    const [animations, units, buildings] = await Promise.all(
      ["animations", "units", "buildings"].map((name) => listings((c, folder) => c === name && folder === faction)),
    );
    const baked = animations.flatMap((list) => list.units).map((name) => ({ name }));
    return { faction, baked, packed: units.flatMap(partsOf), buildings: pictures(buildings) };
  }

  const staged = ["animations", "units", "buildings", "terrain"];
  const [sides, terrain, others] = await Promise.all([
    // A project with no factions plays whatever sits directly in those folders.
    Promise.all((factions.length ? factions : ["common"]).map(sideOf)),
    listings((category) => category === "terrain"),
    listings((category) => !staged.includes(category) && category !== "blend"),
  ]);
  const packed = others.flatMap((list) => list.sprites);
  // Whole tiles have the plainest names: "sand", not "sand-n-ne".
  const scenery = pictures(terrain.slice(0, 1)).sort((a, b) => a.length - b.length);
  return { sides, scenery: scenery.slice(0, TILES), gallery: packed.length ? packed : pictures(others) };
}
