/** @import { Baked, Coordinates, Downloads, Drawing, Frame, Group, Index, Manifest, Memory, Picture, Sequence, Sprite } from "./types.js" */
import { pathsOf } from "./decode.js";
import { Fault, RETRY_MS } from "./download.js";

/** A name's form for comparing, whatever its case and Unicode form. @param {string} name */
export const keyOf = (name) => name.normalize().toLowerCase();

/** Whether a name is another, or is in a folder of that name. @param {string} name @param {string} folder */
export const isIn = (name, folder) => keyOf(`${name}/`).startsWith(keyOf(`${folder}/`));

/** @param {string} name @param {Map<string, string>} places */
function groupOf(name, places) {
  let place = keyOf(name);
  while (place && !places.has(place)) place = place.replace(/[^/]*\/?$/, "");
  const group = places.get(place);
  if (group) return group;
  const [category, folder, file] = keyOf(name).split("/");
  if (!folder) return "common";
  return `${category}/${file ? folder : "common"}`;
}

/** A picture, and then its smaller copies. @param {Picture & { tiers?: Picture[] }} picture @returns {Picture[]} */
const tiersOf = (picture) => [{ ...picture, scale: 1 }, ...(picture.tiers ?? [])];

/** @param {Drawing & Pick<Picture, "size">} image @returns {Frame} */
const frameOf = ({ size, anchor, borders, scale, points, boxes }) => ({
  x: 0,
  y: 0,
  ...size,
  anchor,
  borders,
  scale,
  points,
  boxes,
});

export class Release {
  /** @type {Map<string, Sprite>} */
  sprites = new Map();
  /** @type {Map<string, Sequence>} */
  sequences = new Map();
  /** @type {Map<string, Baked>} */
  units = new Map();
  /** @type {Map<string, string>} */
  media = new Map();
  scale = 1;
  /** @type {string | number | undefined} */
  angle;
  /** @type {Promise<unknown>[]} */
  preloads = [];
  /** @type {Map<string, Promise<Group>>} */
  #groups = new Map();
  /** @type {Set<string>} */
  readGroups = new Set();
  /** @type {Set<string>} */
  #reportedNames = new Set();

  /** @param {Manifest} manifest @param {Downloads} downloads @param {Memory} memory */
  constructor({ groups: indexPaths, places = {} }, downloads, memory) {
    this.places = new Map(Object.entries(places));
    this.indexPaths = indexPaths;
    this.groupNames = Object.keys(indexPaths);
    this.downloads = downloads;
    this.memory = memory;
  }

  /** @param {string} name */
  group(name) {
    let group = this.#groups.get(name);
    if (!group) {
      group = this.#readGroup(name);
      this.#groups.set(name, group);
      group.catch((fault) => {
        this.downloads.report(fault.cause === "name" ? "unknown" : "failed", fault);
        if (fault.cause === "network") setTimeout(() => this.#groups.delete(name), RETRY_MS);
      });
    }
    return group;
  }

  /** @param {string} name */
  sprite(name) {
    return this.#findNow(this.sprites, name, "");
  }

  /** @param {string} name */
  sequence(name) {
    const found = this.sequences.get(name) ?? this.sequences.get(keyOf(name));
    if (found) return found;
    // Its frames are beside its name, or in a folder of that name.
    const groups = [`${name}_1`, `${name}/1`].map((frame) => groupOf(frame, this.places));
    const unread = groups.filter((group) => this.groupNames.includes(group) && !this.readGroups.has(group));
    for (const group of unread) this.group(group);
    if (!unread.length) this.reportUnknown(name);
  }

  /** @param {string} name */
  unit(name) {
    return this.#findNow(this.units, name, "animations/");
  }

  /** @template T @param {Map<string, T>} map @param {string} name */
  async find(map, name) {
    await this.group(groupOf(name, this.places));
    const found = map.get(keyOf(name));
    if (!found) throw new Fault(name, "name");
    return found;
  }

  /** @param {string} name */
  async list(name) {
    const { index, sprites } = await this.group(name);
    const urls = Object.entries(index.exports).map(([key, path]) => [key, this.downloads.url([path].flat()[0])]);
    return {
      sprites,
      sequences: index.sequences,
      timing: index.timing,
      images: Object.keys(index.images),
      media: Object.keys(index.media),
      units: Object.keys(index.units),
      ...Object.fromEntries(urls),
    };
  }

  /** @param {string} name */
  reportUnknown(name) {
    if (this.#reportedNames.has(name)) return;
    this.#reportedNames.add(name);
    this.downloads.report("unknown", new Fault(name, "name"));
  }

  /**
   * Looks a name up without waiting, and reads its group for next time.
   * @template T @param {Map<string, T>} map @param {string} name @param {string} folder
   */
  #findNow(map, name, folder) {
    const found = map.get(name) ?? map.get(keyOf(name));
    if (found) return found;
    const group = groupOf(folder + name, this.places);
    if (this.readGroups.has(group)) this.reportUnknown(name);
    else this.group(group);
  }

  /** @param {string} name */
  async #readGroup(name) {
    if (!this.groupNames.includes(name)) throw new Fault(name, "name");
    const published = await this.downloads.json(this.indexPaths[name]);
    /** @type {Index} */
    const index = { atlases: [], sequences: {}, images: {}, media: {}, units: {}, exports: {}, ...published };
    /** @type {Group} */
    const group = { index, units: index.units, atlases: [], sprites: [] };
    const pages = await Promise.all(index.atlases.map((atlas) => this.#readCoordinates(atlas.coordinates)));
    for (const page of pages) {
      if (!(page instanceof Fault)) this.#addAtlas(group, page);
    }
    for (const page of pages) {
      if (page instanceof Fault) this.#useSingles(group, page);
    }
    for (const [name, picture] of Object.entries(index.images)) {
      this.#addSprite(name, tiersOf(picture), frameOf(picture));
      this.media.set(keyOf(name), pathsOf(picture)[0]);
    }
    for (const [name, frames] of Object.entries(index.sequences)) {
      this.sequences.set(keyOf(name), { frames: frames.map(keyOf), timing: index.timing?.[name] });
    }
    for (const [name, path] of Object.entries(index.media)) this.media.set(keyOf(name), path);
    for (const [name, unit] of Object.entries(index.units)) this.#addUnit(name, unit);
    this.readGroups.add(name);
    return group;
  }

  /** Returns a fault that single sprites can make up for. @param {string} path @returns {Promise<Coordinates | Fault>} */
  async #readCoordinates(path) {
    try {
      const page = await this.downloads.json(path);
      return page.frames && page.imageHashes ? page : new Fault(path, "corrupt");
    } catch (fault) {
      if (fault instanceof Fault && fault.cause !== "network") return fault;
      throw fault;
    }
  }

  /** @param {string} name @param {Baked} unit */
  #addUnit(name, unit) {
    this.units.set(keyOf(name), unit);
    unit.record = structuredClone(unit);
    unit.poses = [new Map(), new Map()];
    unit.stillViews = new Map();
    if (unit.still) unit.still.role = "still";
    for (const { sheets, fps, loop } of Object.values(unit.animations)) {
      for (const sheet of sheets) Object.assign(sheet, { fps, loop });
      for (const tier of sheets.flatMap(({ tiers }) => tiers)) tier.role = "sheet";
    }
  }

  /** @param {string} name @param {Picture[]} tiers @param {Frame} frame */
  #addSprite(name, tiers, frame) {
    this.sprites.set(keyOf(name), { tiers, frame, views: new Map() });
  }

  /** @param {Group} group @param {Coordinates} page */
  #addAtlas(group, page) {
    /** @type {Picture["files"]} */
    const files = {};
    // Only the coordinates name the sheet, so the two are of one build.
    for (const [format, hash] of Object.entries(page.imageHashes)) {
      files[format] = `${page.image.replace(/\.\w+$/, "")}.${hash}.${format}`;
    }
    const tiers = tiersOf({ ...page, files });
    for (const tier of tiers) tier.useSingles = group.index.sprites && ((fault) => this.#useSingles(group, fault));
    group.atlases.push({ tiers });
    for (const [name, frame] of Object.entries(page.frames)) {
      group.sprites.push(name);
      this.#addSprite(name, tiers, frame);
    }
  }

  /** @param {Group} group @param {Fault} fault */
  #useSingles(group, fault) {
    const singles = group.index.sprites;
    if (!singles) {
      this.downloads.report("failed", fault);
      return;
    }
    this.downloads.report("fallback", fault, " Loading its group one sprite at a time.");
    for (const picture of group.atlases.flatMap(({ tiers }) => tiers)) this.memory.drop(picture);
    group.sprites = Object.keys(singles);
    group.atlases = [];
    for (const [name, single] of Object.entries(singles)) {
      const packed = this.sprites.get(keyOf(name));
      const { data, maybeData } = packed?.tiers[0] ?? { data: single.data, maybeData: !this.memory.textures };
      const tiers = tiersOf({ size: single.size, files: { png: single.file }, data, maybeData });
      this.#addSprite(name, tiers, frameOf({ anchor: packed?.frame.anchor, ...single }));
      group.atlases.push({ tiers });
    }
  }
}
