// A release of soft art with GPU files, at sizes that are no multiple of a block.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { mist, Project, picture } from "./art.js";
import { lazily } from "./page.js";

export const FRAME = { w: 51, h: 47 };
export const ANIMATIONS = ["idle", "walk", "attack", "die"];
export const MATCH = { factions: ["elf"] };

function sheet(seed) {
  const frames = [0, 1, 2, 3, 4, 5].map((n) => mist(seed + n / 2, FRAME.w, FRAME.h));
  return picture(3 * FRAME.w, 2 * FRAME.h, (x, y) => {
    const { data } = frames[3 * Math.floor(y / FRAME.h) + Math.floor(x / FRAME.w)];
    const at = 4 * ((y % FRAME.h) * FRAME.w + (x % FRAME.w));
    return data.subarray(at, at + 4);
  });
}

const files = {
  "artwork/cloud.png": mist(1, 141, 117),
  "buildings/elf/hall.png": mist(2, 70, 61),
  "buildings/elf/well.png": mist(3, 43, 50),
  "animations/elf/ghost/unit.json": {
    animations: Object.fromEntries(ANIMATIONS.map((name) => [name, { columns: 3, rows: 2 }])),
  },
  ...Object.fromEntries(ANIMATIONS.map((name, i) => [`animations/elf/ghost/${name}.png`, sheet(4 * i)])),
};
const settings = `[gpu]\nformats = ["astc", "bc7"]\n[animations]\ntiers = [1, 0.5]
[[rules]]\npath = "**/die.png"\nloop = false\n`;

export const mists = lazily(() => new Project(files, settings).build());

export const ghost = () => mists().index("animations/elf").units["elf/ghost"];
export const tierOf = (animation, index = 0) => ghost().animations[animation].sheets[0].tiers[index];
export const cloud = () => mists().index("artwork/common").images["artwork/cloud"];
export const atlas = () => mists().sheets("buildings/elf")[0];

/** The premultiplied pixels of each GPU file, by its path, as the window's preview decodes them. */
export const previews = lazily(() => {
  const { dist } = mists();
  const paths = readdirSync(dist, { recursive: true }).filter((path) => path.endsWith(".ktx.gz"));
  const cwd = fileURLToPath(new URL("../../../../packaging/gpupixels", import.meta.url));
  const args = ["run", "-tags", "nodynamic", ".", ...paths.map((path) => join(dist, path))];
  const decoded = JSON.parse(execFileSync("go", args, { cwd, maxBuffer: Infinity }));
  return new Map(decoded.map(({ width, data }, i) => [paths[i], { width, data: Buffer.from(data, "base64") }]));
});
