// One project with some of everything, and what any engine should make of its exports.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { baked, kiln, Project, picture, scratch, sprite } from "./art.js";
import { assertPixels, lazily } from "./page.js";

const GROUP = "units/élf #1";
export const named = (name) => `${GROUP}/${name}`;
const numbered = (name, images) => images.map((image, i) => [named(`${name}_${i + 1}`), image]);

/** Nine plain patches, with these borders. */
export const BORDERS = { left: 2, top: 3, right: 4, bottom: 5 };
export function panel(w, h) {
  const part = (at, first, last) => Number(at >= first) + Number(at >= last);
  return picture(w, h, (x, y) => [100 * part(x, 2, w - 4), 100 * part(y, 3, h - 5), 50, 255]);
}

/** A GIF that plays once, of one pixel a frame, which are black, red and green. */
function gif(durations) {
  const screen = [1, 0, 1, 0, 0x81, 0, 0, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255];
  const frames = durations.flatMap((ms, colour) => {
    const control = [0x21, 0xf9, 4, 0, ms / 10, 0, 0, 0];
    return [...control, 0x2c, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44 | (colour << 3), 1, 0];
  });
  return Buffer.from([...Buffer.from("GIF89a"), ...screen, ...frames, 0x3b]);
}

const walk = [3, 4, 5].map((seed) => sprite(seed, 30, 30));
const fly = [6, 7, 8, 9, 10].map((seed) => sprite(seed, 64, 64));
const pop = [0, 1, 2].map((i) => picture(1, 1, () => [255 * (i === 1), 255 * (i === 2), 0, 255]));

const FRAME = { w: 32, h: 24 };
/** The second frame is blank. */
const figure = (i) => (i === 1 ? undefined : { x: 2 + i, y: 5, w: 9, h: 6 + i, colour: [40 * i, 200, 90, 255] });
const filled = (i) => ({ x: 0, y: 0, ...FRAME, colour: [40 * i, 20, 190, 255] });
const framesOf = (boxOf) => [0, 1, 2, 3].map((i) => baked({ columns: 1, rows: 1, ...FRAME }, () => boxOf(i)));
const coin = (zoom) =>
  picture(20 * zoom, 16 * zoom, (x, y) => (x >= 4 * zoom && y >= 6 * zoom ? [250, 200, 0, 255] : undefined));

/** Each picture by its name. */
export const stills = Object.fromEntries([
  [named(` "a", <b> & c's *`), sprite(1)],
  [named("x*/ 100%; {日本語}"), sprite(2)],
  [named("tower"), sprite(11, 44, 60)],
  [named("panel"), panel(12, 14)],
  [named("walk"), sprite(12)],
  [named("nothing"), picture(8, 9, () => undefined)],
  ["artwork/title #2", sprite(13)],
  ...numbered("walk", walk),
  ...numbered("fly", fly),
]);
export const DOUBLE = { name: named("coin@2x"), image: coin(2), drawn: coin(1) };

/** The pivots, as fractions. */
export const pivots = { [named("tower")]: [0.25, 1], "artwork/title #2": [0.5, 0.25] };
export const UNIT = "animations/elf/scout";
export const UNIT_PIVOT = [0.5, 0.75];

export const animations = {
  [named("walk")]: { frames: walk, millis: [200, 200, 200], loop: true },
  [named("fly")]: { frames: fly, millis: [200, 200, 200, 200, 200], loop: true },
  [named("pop")]: { frames: pop, millis: [100, 500, 200], loop: false },
  [`${UNIT}/walk_ne_45`]: { frames: framesOf(figure), millis: [125, 125, 125, 125], loop: true },
  [`${UNIT}/die`]: { frames: framesOf(filled), millis: [125, 125, 125, 125], loop: false },
};

const SETTINGS = `
rules = [
  {path = "**/tower.png", anchor = [0.25, 1], points = {hand = [3, 4]}},
  {path = "artwork", anchor = [0.5, 0.25]},
  {path = "**/panel.png", borders = [2, 3, 4, 5]},
  {path = "${UNIT}", grid = {columns = 2, rows = 2}, fps = 8, anchor = [0.5, 0.75]},
  {path = "${UNIT}/die.png", loop = false},
]
pack.sheet_size = 128
animations.tight = true
export.fps = 5
`;

const project = lazily(() => {
  const files = Object.entries({
    ...stills,
    [DOUBLE.name]: DOUBLE.image,
    [`${UNIT}/walk_ne_45`]: baked({ columns: 2, rows: 2, ...FRAME }, figure),
    [`${UNIT}/die`]: baked({ columns: 2, rows: 2, ...FRAME }, filled),
  }).map(([name, image]) => [`${name}.png`, image]);
  return new Project({ ...Object.fromEntries(files), [named("pop.gif")]: gif([100, 500, 200]) }, SETTINGS);
});

/** Runs kiln export, into a folder some way down a game's. */
export function exportAs(format) {
  const game = scratch();
  const dir = join(game, "deep", "art");
  kiln("export", project().dir, "--format", format, "--out", dir);
  const all = readdirSync(dir, { recursive: true }).filter((path) => !path.startsWith("."));
  return {
    game,
    dir,
    files: (pattern) => all.filter((path) => pattern.test(path)).sort(),
    text: (path) => readFileSync(join(dir, path), "utf8"),
    image: (path) => PNG.sync.read(readFileSync(join(dir, path))),
  };
}

/** Draws a part of a sheet at an offset in a clear picture. */
export function untrimmed(sheet, { x, y, w, h }, offset, size) {
  return picture(size.w, size.h, (across, down) => {
    const [u, v] = [across - offset.x, down - offset.y];
    const at = ((y + v) * sheet.width + x + u) * 4;
    return u >= 0 && v >= 0 && u < w && v < h && sheet.data[at + 3] ? sheet.data.subarray(at, at + 4) : undefined;
  });
}

/** Compares what an engine played with one of `animations`. */
export function assertPlayed(name, { frames, millis, loop }) {
  const want = animations[name];
  assert.deepEqual([frames.length, millis, loop], [want.frames.length, want.millis, want.loop], name);
  want.frames.forEach((image, i) => {
    assertPixels(frames[i], image, `frame ${i + 1} of ${name}`);
  });
}
