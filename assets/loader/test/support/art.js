// Pictures whose every pixel is known, and projects of them built by the real kiln.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";

export const KILN = process.env.KILN ?? fileURLToPath(new URL("../../../../bin/kiln", import.meta.url));
export const LOSSLESS = '[[rules]]\npath = "**"\nlossless = true\n';
const CLEAR = [0, 0, 0, 0];

const root = mkdtempSync(join(tmpdir(), "spritekiln-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

export const scratch = () => mkdtempSync(join(root, "test-"));
export const kiln = (...args) => execFileSync(KILN, args, { encoding: "utf8", stdio: "pipe" });

export function picture(width, height, colourAt) {
  const data = Buffer.alloc(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) data.set(colourAt(x, y) ?? CLEAR, (y * width + x) * 4);
  }
  return { width, height, data };
}

/** No two pixels are alike, and the clear margins are uneven, so any shift shows. */
export const sprite = (seed, w = 40, h = 48) =>
  picture(w, h, (x, y) => {
    const inside = x >= 3 + (seed % 4) && y >= 7 && x < w - 2 && y < h - 1 - (seed % 3);
    return inside ? [(seed * 37) % 256, x * 4, y * 4, 255] : CLEAR;
  });

/** Soft and grainy, so that a lossy encode wins. */
export const painting = (seed, w, h) =>
  picture(w, h, (x, y) => {
    const grain = Math.abs(Math.sin(x * 12.9898 + y * 78.233) * 43758.5453) % 3;
    return [...[23, 31, 47].map((wave) => 120 + 90 * Math.sin((x + 2 * y) / wave + seed) + grain), 255];
  });

/** Smooth, of many colours, and fading to clear at its edges: it is lossy art that large GPU blocks can hold. */
export const mist = (seed, w, h) =>
  picture(w, h, (x, y) => {
    const alpha = 290 * Math.sin((Math.PI * x) / w) * Math.sin((Math.PI * y) / h) - 20;
    const colour = [19, 23, 29].map((wave, i) => 128 + 100 * Math.sin((x + i * y) / wave + seed * (i + 1)));
    return alpha >= 1 ? [...colour, Math.min(alpha, 255)] : CLEAR;
  });

/** A baked sheet. `boxOf(frame)` gives that frame's one box, or nothing for a blank. */
export const baked = ({ columns, rows, w, h }, boxOf) =>
  picture(columns * w, rows * h, (x, y) => {
    const box = boxOf(Math.floor(y / h) * columns + Math.floor(x / w));
    const [u, v] = [(x % w) - box?.x, (y % h) - box?.y];
    return u >= 0 && v >= 0 && u < box.w && v < box.h ? box.colour : CLEAR;
  });

export const png = (image) => PNG.sync.write(image, { deflateLevel: 1, filterType: 0 });

/** A project folder. Each file is a picture, text, bytes or JSON. */
export class Project {
  dir = scratch();
  dist = join(this.dir, "dist");

  constructor(files, settings = "") {
    this.files = files;
    this.write({ "spritekiln.toml": `effort = "fast"\n${settings}`, ...files });
  }

  write(files) {
    for (const [path, content] of Object.entries(files)) {
      const raw = typeof content === "string" || Buffer.isBuffer(content);
      mkdirSync(dirname(join(this.dir, path)), { recursive: true });
      writeFileSync(join(this.dir, path), raw ? content : content.width ? png(content) : JSON.stringify(content));
    }
    return this;
  }

  build(...flags) {
    kiln("build", this.dir, ...flags);
    return this;
  }

  read(path) {
    return readFileSync(join(this.dist, path));
  }

  json(path) {
    return JSON.parse(this.read(path));
  }

  indexPath(group) {
    return this.json("manifest.json").groups[group];
  }

  index(group) {
    return this.json(this.indexPath(group));
  }

  /** Each sheet of a group: its coordinates, their path, and the paths of its winner and original. */
  sheets(group) {
    return this.index(group).atlases.map(({ coordinates: path }) => {
      const coordinates = this.json(path);
      const file = (format) => coordinates.image.replace(/png$/, `${coordinates.imageHashes[format]}.${format}`);
      const best = Object.keys(coordinates.imageHashes).find((format) => format !== "png") ?? "png";
      return { ...coordinates, path, winner: file(best), original: file("png") };
    });
  }
}
