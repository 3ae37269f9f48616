// Smaller copies of atlases and loose images, and mipmaps over wide gutters.

import assert from "node:assert/strict";
import { imagesAsked } from "./support/army.js";
import { LOSSLESS, Project, picture } from "./support/art.js";
import { assertPixels, engineTest, gameTest, lazily } from "./support/page.js";

/** Shaded, so that it is not pixel art and a shift shows, within uneven clear margins. */
const shaded = (seed, w, h, margin = 0) =>
  picture(w, h, (x, y) => {
    const inside = x >= margin && y >= 2 * margin && x < w - margin && y < h - margin;
    return inside ? [60 * seed, 10 + (230 * x) / w, 10 + (230 * y) / h, 255] : undefined;
  });

const files = {
  "buildings/elf/hall.png": shaded(1, 91, 77, 5),
  "buildings/elf/panel.png": shaded(2, 61, 51),
  "buildings/elf/fire/0001.png": shaded(3, 45, 45, 3),
  "buildings/elf/fire/0002.png": shaded(4, 45, 45, 2),
  "artwork/title@2x.png": shaded(0, 202, 150),
};
const settings = `[pack]\ntiers = [1, 0.5]
[[rules]]\npath = "**/hall.png"\nanchor = [0.25, 1]
[[rules]]\npath = "**/panel.png"\nborders = [9, 11, 13, 15]\n`;
const release = lazily(() => new Project(files, settings).build());
const sheet = () => release().sheets("buildings/elf")[0];
const decoded = ({ size }) => size.w * size.h * 4;
const MATCH = { factions: ["elf"] };
/** The full-size sheet fits in this, but is more than a preload may take. */
const ceiling = () => Math.floor(1.2 * decoded(sheet()));

const THINGS = [
  ["sprite", "buildings/elf/hall"],
  ["sprite", "artwork/title@2x"],
  ["sequence", "buildings/elf/fire", { frame: 1 }],
  ["nineSlice", "buildings/elf/panel", 120, 90],
];

/** The box of the pixels that are more than half opaque. */
function boundsOf({ width, height, data }) {
  const solid = [...Array(width * height).keys()].filter((i) => data[4 * i + 3] > 127);
  const columns = solid.map((i) => i % width);
  return [Math.min(...columns), Math.floor(solid[0] / width), Math.max(...columns), Math.floor(solid.at(-1) / width)];
}

/** A smaller copy is softer, but has the same edges and, inside them, the same shading. */
function assertAlike(got, want, name) {
  const [left, top, right, bottom] = boundsOf(want);
  assert.deepEqual(boundsOf(got), [left, top, right, bottom], `the edges of ${name}`);
  const inner = ({ width, data }) =>
    picture(right - left - 3, bottom - top - 3, (x, y) => {
      const at = 4 * ((top + 2 + y) * width + left + 2 + x);
      return data.subarray(at, at + 4);
    });
  assertPixels(inner(got), inner(want), name, 10);
}

/** Runs in the page. */
async function onCanvas([art, [call, name, ...args]]) {
  const { drawPanel } = await import("./spritekiln-panel.js");
  game.full ??= await game.open(game.url);
  return game.shot(160, 160, (canvas, x, y) => {
    if (call === "nineSlice") return drawPanel(game[art], canvas, name, x + 20, y + 30, ...args);
    return game[art].draw(canvas, call === "sprite" ? name : `${name}/0002`, x + 20, y + 30);
  });
}

gameTest("atlases and loose images follow the match's tier, at the same size", release, async ({ inPage, cdn }) => {
  await inPage(([ceiling, match]) => game.start({ ceiling }, match), [ceiling(), MATCH]);
  const { tier, residentBytes } = await inPage(() => game.art.stats());
  assert.deepEqual([tier, residentBytes], [0.5, decoded(sheet().tiers[0])]);
  const small = [];
  for (const thing of THINGS) small.push(await inPage(onCanvas, ["art", thing]));
  assert.deepEqual(
    imagesAsked(cdn).map((path) => path.includes("@0.5x")),
    [true, true],
  );
  for (const [i, thing] of THINGS.entries()) assertAlike(small[i], await inPage(onCanvas, ["full", thing]), thing[1]);

  for (const [, name] of THINGS.filter(([call]) => call !== "sequence")) {
    const views = await inPage((name) => [game.art, game.full].map((art) => art.view(name, undefined, true)), name);
    const [own, full] = views.map(({ from, scale, ...rest }) => rest);
    assert.deepEqual(own, full);
    assert.ok(Math.abs(views[0].scale / views[1].scale - 0.5) < 0.01);
  }
  const whole = await inPage(async (name) => [(await game.art.image(name)).width, game.art.frame(name)], THINGS[0][1]);
  assert.deepEqual(whole, [sheet().size.w, sheet().frames[THINGS[0][1]]]);
  assert.deepEqual(await inPage(() => game.heard()), []);
});

gameTest("a picture stands in while its smaller tier loads", release, async ({ inPage }) => {
  const scales = await inPage(
    async ([ceiling, match]) => {
      await game.start({ ceiling: ceiling + 202 * 150 * 4 });
      await game.sprite("artwork/title@2x");
      game.art.lowerCeiling(ceiling);
      await game.art.preload(match);
      const first = game.art.view("artwork/title@2x");
      const seen = [Boolean(first.picture), first.scale];
      await game.until(() => game.art.view("artwork/title@2x").scale === 1);
      return seen;
    },
    [ceiling(), MATCH],
  );
  assert.deepEqual(scales, [true, 2]);
});

gameTest("single sprites replace a tier that cannot be used", release, async ({ inPage, cdn }) => {
  for (const path of Object.values(sheet().tiers[0].files)) cdn.faults[path] = 404;
  const { total } = await inPage(([ceiling, match]) => game.start({ ceiling }, match), [ceiling(), MATCH]);
  assert.equal(total, 4);
  const hall = await inPage(() => game.sprite("buildings/elf/hall"));
  assertPixels(hall, files["buildings/elf/hall.png"], "the hall");
});

engineTest("objects are the same size on a smaller tier", release, async ({ inPage }) => {
  const { bytes, tier } = await inPage(
    async ([ceiling, match]) => {
      stage.smooth();
      await stage.start({ ceiling }, match);
      return { ...stage.held(), ...game.art.stats() };
    },
    [ceiling(), MATCH],
  );
  assert.deepEqual([tier, bytes], [0.5, decoded(sheet().tiers[0])]);
  for (const thing of THINGS) {
    const got = await inPage(async (thing) => {
      stage.clear();
      const object = Object.assign(stage.make(...thing), { x: 20, y: 30 });
      stage.setPivot(object, 0, 0);
      await stage.until(() => object.shown);
      return stage.shot();
    }, thing);
    assertAlike(got, await inPage(onCanvas, ["full", thing]), thing[1]);
  }
});

const tile = (colour) => picture(64, 64, () => colour);
const tiles = (padding) =>
  lazily(() => {
    const files = { "terrain/red.png": tile([255, 0, 0, 255]), "terrain/green.png": tile([0, 255, 0, 255]) };
    return new Project(files, `[pack]\npadding = ${padding}\n${LOSSLESS}`).build();
  });

for (const [padding, bleeds] of [
  [2, true],
  [8, false],
]) {
  engineTest(
    `mipmaps are counted, and ${bleeds ? "bleed" : "do not bleed"} with a padding of ${padding}`,
    tiles(padding),
    async ({ t, inPage, project }) => {
      const { shot, bytes, peak, residentBytes } = await inPage(async () => {
        stage.smooth();
        await stage.start({}, {}, { mipmaps: true });
        // Off the pixel grid, its edges are sampled as far out as they ever are.
        for (const at of [8.45, 24.55]) {
          const red = Object.assign(stage.make("sprite", "terrain/red"), { x: at, y: at });
          stage.setPivot(red, 0, 0);
          if (red.setScale) red.setScale(1 / 8);
          else red.scale = 1 / 8;
        }
        await stage.settle();
        return { shot: stage.shot(), ...stage.held(), ...game.art.stats() };
      });
      const most = (channel) =>
        shot.data.reduce((most, level, i) => (i % 4 === channel ? Math.max(most, level) : most), 0);
      t.diagnostic(`${most(1)} levels of green`);
      assert.deepEqual([most(0), most(1) > 0], [255, bleeds]);
      const plain = decoded(project.sheets("terrain/common")[0]);
      assert.deepEqual([residentBytes, Math.round((100 * bytes) / plain), peak], [bytes, 133, bytes + plain]);
    },
    bleeds ? { engines: ["Pixi 8"] } : {},
  );
}
