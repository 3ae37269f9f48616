// A sidecar's pivot, borders, points and boxes are in the artist's pixels, however small the picture is published.

import assert from "node:assert/strict";
import { LOSSLESS, Project, picture } from "./support/art.js";
import { engineTest, gameTest, lazily } from "./support/page.js";

const COLOUR = [200, 40, 90, 255];
const [SPRITE, LOOSE, PANEL] = ["icons/ui/gun", "artwork/gun", "icons/ui/panel"];
const MARKS = "scale = 0.5\nanchor = [0.25, 1]\npoints = {muzzle = [31, 12]}\nboxes = {hit = [8, 16, 25, 20]}\n";
const WANT = {
  size: { w: 48, h: 64 },
  anchor: [0.25, 1],
  points: { muzzle: { x: 31, y: 12 } },
  boxes: { hit: { x: 8, y: 16, w: 25, h: 20 } },
};

const gun = picture(48, 64, (x, y) => (x >= 16 && x < 40 && y >= 16 && y < 48 ? COLOUR : undefined));
const patch = (at, first, last) => 100 * (Number(at >= first) + Number(at >= last));
const panel = picture(48, 64, (x, y) => [patch(x, 8, 32), patch(y, 12, 44), 50, 255]);
const files = {
  [`${SPRITE}.png`]: gun,
  [`${SPRITE}.png.toml`]: MARKS,
  [`${LOOSE}.png`]: gun,
  [`${LOOSE}.png.toml`]: MARKS,
  [`${PANEL}.png`]: panel,
  [`${PANEL}.png.toml`]: `${MARKS}borders = [8, 12, 16, 20]\n`,
};
const release = lazily(() => new Project(files, `[export]\npixi = true\nphaser = true\n${LOSSLESS}`).build());

const marksOf = ({ size, anchor, points, boxes }) => ({ size, anchor, points, boxes });

/** The box round the pixels that pass a test. */
function boundsOf({ width, height, data }, passes = (pixel) => pixel[3] > 127) {
  const places = Array.from({ length: width * height }, (_, i) => i).filter((i) => passes(data.subarray(4 * i)));
  const xs = places.map((i) => i % width);
  const ys = places.map((i) => Math.floor(i / width));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
}

gameTest("a scaled picture keeps its size and marks on a canvas", release, async ({ inPage }) => {
  await inPage(() => game.start());
  for (const name of [SPRITE, LOOSE]) {
    const { shot, view } = await inPage(async (name) => {
      const shot = await game.shot(48, 64, (canvas, x, y) => game.art.draw(canvas, name, x, y));
      return { shot, view: game.art.view(name, undefined, true) };
    }, name);
    assert.equal(view.scale, 0.5);
    assert.deepEqual(marksOf(view), WANT);
    assert.deepEqual(boundsOf(shot), boundsOf(gun));
  }
});

engineTest("a scaled picture keeps its size, pivot, marks and borders", release, async ({ inPage }) => {
  await inPage(() => stage.start());
  const show = (...thing) =>
    inPage(async (thing) => {
      stage.clear();
      const object = Object.assign(stage.make(...thing), { x: 50, y: 120 });
      await stage.until(() => object.shown);
      return { shot: stage.shot(), view: object.view, size: [object.width, object.height] };
    }, thing);
  for (const name of [SPRITE, LOOSE]) {
    const { shot, view, size } = await show("sprite", name);
    assert.deepEqual(size, [48, 64]);
    assert.deepEqual(marksOf(view), WANT);
    assert.deepEqual(boundsOf(shot), [54, 72, 78, 104]);
  }

  const { shot, view } = await show("nineSlice", PANEL, 120, 100);
  assert.deepEqual(view.borders, { left: 8, top: 12, right: 16, bottom: 20 });
  assert.deepEqual(boundsOf(shot), [20, 20, 140, 120]);
  const drawn = await inPage(async (name) => {
    const { drawPanel } = await import("./spritekiln-panel.js");
    return stage.reference((canvas) => drawPanel(game.art, canvas, name, 20, 20, 120, 100));
  }, PANEL);
  const inMiddle = ([red, green]) => Math.abs(red - 100) < 50 && Math.abs(green - 100) < 50;
  assert.deepEqual(boundsOf(shot, inMiddle), [28, 32, 124, 100]);
  assert.deepEqual(boundsOf(drawn, inMiddle), [28, 32, 124, 100]);
});

const PUBLISHED = { points: { muzzle: { x: 15.5, y: 6 } }, boxes: { hit: { x: 4, y: 8, w: 12.5, h: 10 } } };

engineTest(
  "an export has points and boxes, in the published pixels",
  release,
  async ({ inPage }) => {
    const got = await inPage(
      async ([name, panel]) => {
        await game.start();
        const { pixi, phaser } = await game.art.list("icons/ui");
        if (stage.Pixi) {
          const { Assets, Sprite, Texture } = stage.Pixi;
          const { data } = await Assets.load(pixi);
          const { points, boxes } = data.frames[name];
          const { width, height } = Sprite.from(name);
          const { leftWidth } = new stage.Pixi.NineSliceSprite({ texture: Texture.from(panel) });
          return { points, boxes, scale: Number(data.meta.scale), size: [width, height], left: leftWidth };
        }
        const { load, add, textures } = stage.scene;
        load.multiatlas("icons-ui", phaser, game.url).start();
        await stage.until(() => textures.exists("icons-ui"));
        const image = add.image(0, 0, "icons-ui", name);
        const { points, boxes, scale } = image.frame.customData;
        image.setScale(1 / scale);
        const left = add.nineslice(0, 0, "icons-ui", panel).leftWidth / scale;
        return { points, boxes, scale, size: [image.displayWidth, image.displayHeight], left };
      },
      [SPRITE, PANEL],
    );
    assert.deepEqual(got, { ...PUBLISHED, scale: 0.5, size: [48, 64], left: 8 });
  },
  { engines: ["Pixi 8", "Phaser 3"] },
);
