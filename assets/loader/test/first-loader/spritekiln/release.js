/** @import { Baked, Coordinates, Downloads, Group, Index, Memory, Slot, Sprite } from "./types.js" */
import { Fault, pathsOf } from "./download.js";

/** @param {string} name */
export const fold = (name) => name.normalize().toLowerCase();

/** @param {string} name */
function groupOf(name) {
  const parts = fold(name).split("/");
  return parts.length < 2 ? "common" : `${parts[0]}/${parts.length > 2 ? parts[1] : "common"}`;
}

/** @param {Slot} slot @returns {Sprite} */
const whole = (slot) => ({ slot, frame: { x: 0, y: 0, ...slot.size } });

export class Release {
  /** @type {Map<string, Sprite>} */
  sprites = new Map();
  /** @type {Map<string, Baked>} */
  units = new Map();
  /** @type {Map<string, string>} */
  media = new Map();
  scale = 1;
  #ready = new Set();
  #reported = new Set();
  /** @type {Map<string, Promise<Group>>} */
  #groups = new Map();

  /** @param {Record<string, string>} indexes @param {Downloads} downloads @param {Memory} memory */
  constructor(indexes, downloads, memory) {
    this.indexes = indexes;
    this.names = Object.keys(indexes);
    this.downloads = downloads;
    this.memory = memory;
  }

  /** @param {string} name */
  group(name) {
    let group = this.#groups.get(name);
    if (!group) {
      group = this.#read(name);
      this.#groups.set(name, group);
      group.catch((fault) => {
        this.downloads.report(fault.cause === "name" ? "unknown" : "failed", fault);
        if (fault.cause === "network") setTimeout(() => this.#groups.delete(name), 5000);
      });
    }
    return group;
  }

  /** Looks a name up without waiting, and reads its group for next time. @template T @param {Map<string, T>} map @param {string} name */
  peek(map, name, folder = "") {
    const found = map.get(name) ?? map.get(fold(name));
    if (found) return found;
    const group = groupOf(folder + name);
    if (this.#ready.has(group)) this.unknown(name);
    else this.group(group);
  }

  /** @template T @param {Map<string, T>} map @param {string} name */
  async find(map, name) {
    await this.group(groupOf(name));
    return map.get(fold(name)) ?? Promise.reject(new Fault(name, "name"));
  }

  /** @param {string} name */
  async list(name) {
    const { index, sprites } = await this.group(name);
    const urls = Object.entries(index.exports ?? {}).map(([key, path]) => [key, this.downloads.url([path].flat()[0])]);
    const [images, media, units] = [index.images, index.media, index.units].map((map) => Object.keys(map ?? {}));
    return { sprites, sequences: index.sequences ?? {}, images, media, units, ...Object.fromEntries(urls) };
  }

  /** @param {string} name */
  unknown(name) {
    if (!this.#reported.has(name)) this.downloads.report("unknown", new Fault(name, "name"));
    this.#reported.add(name);
  }

  /** @param {string} name */
  async #read(name) {
    if (!this.names.includes(name)) throw new Fault(name, "name");
    /** @type {Index} */
    const index = await this.downloads.json(this.indexes[name]);
    /** @type {Group} */
    const group = { index, atlases: [], sprites: [] };
    const pages = await Promise.all((index.atlases ?? []).map((atlas) => this.#coordinates(atlas.coordinates)));
    for (const page of pages) if (!(page instanceof Fault)) this.#addAtlas(group, page);
    for (const page of pages) if (page instanceof Fault) this.#useSingles(group, page);
    for (const [key, image] of Object.entries(index.images ?? {})) {
      this.sprites.set(fold(key), whole(image));
      this.media.set(fold(key), pathsOf(image)[0]);
    }
    for (const [key, file] of Object.entries(index.media ?? {})) this.media.set(fold(key), file);
    for (const [key, unit] of Object.entries(index.units ?? {})) {
      this.units.set(fold(key), unit);
      if (unit.still) unit.still.role = "still";
      for (const { sheets } of Object.values(unit.animations)) {
        for (const tier of sheets.flatMap((sheet) => sheet.tiers)) tier.role = "sheet";
      }
    }
    this.#ready.add(name);
    return group;
  }

  /** @param {string} path @returns {Promise<Coordinates | Fault>} */
  #coordinates(path) {
    return this.downloads.json(path).then(
      (page) => (page.frames && page.imageHashes ? page : new Fault(path, "corrupt")),
      (fault) => (fault.cause === "network" ? Promise.reject(fault) : fault),
    );
  }

  /** @param {Group} group @param {Coordinates} page */
  #addAtlas(group, { image, imageHashes, size, data, frames }) {
    /** @type {Slot} */
    const slot = { size, data, files: {} };
    if (group.index.sprites) slot.replace = (fault) => this.#useSingles(group, fault);
    // Only the coordinates name the sheet, so the two are of one build.
    for (const [format, hash] of Object.entries(imageHashes)) {
      slot.files[format] = `${image.replace(/\.\w+$/, "")}.${hash}.${format}`;
    }
    group.atlases.push(slot);
    for (const [name, frame] of Object.entries(frames)) {
      group.sprites.push(name);
      this.sprites.set(fold(name), { slot, frame });
    }
  }

  /** @param {Group} group @param {Fault} fault */
  #useSingles(group, fault) {
    const singles = group.index.sprites;
    if (!singles) return this.downloads.report("failed", fault);
    this.downloads.report("fallback", fault, " Loading its group one sprite at a time.");
    for (const slot of group.atlases) this.memory.drop(slot);
    group.sprites = Object.keys(singles);
    group.atlases = Object.entries(singles).map(([name, { file, size }]) => {
      const packed = this.sprites.get(fold(name));
      const single = whole({ size, files: { png: file }, data: !packed || packed.slot.data });
      single.frame.anchor = packed?.frame.anchor;
      this.sprites.set(fold(name), single);
      return single.slot;
    });
  }
}
