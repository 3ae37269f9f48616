// Timing, scale, borders and normal maps, in the loader and in the engines.

import assert from "node:assert/strict";
import { baked, LOSSLESS, Project, picture, sprite } from "./support/art.js";
import { assertPixels, gameTest, lazily } from "./support/page.js";

/** A GIF of one pixel a frame, which are black, red, green and blue in turn. */
function gif(durations, loops) {
  const screen = [1, 0, 1, 0, 0x81, 0, 0, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255];
  const repeat = loops ? [0x21, 0xff, 11, ...Buffer.from("NETSCAPE2.0"), 3, 1, 0, 0, 0] : [];
  const frames = durations.flatMap((ms, colour) => {
    const control = [0x21, 0xf9, 4, 0, ms / 10, 0, 0, 0];
    return [...control, 0x2c, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44 | (colour << 3), 1, 0];
  });
  return Buffer.from([...Buffer.from("GIF89a"), ...screen, ...repeat, ...frames, 0x3b]);
}

const DURATIONS = [100, 500, 200];
const TIMES = [0, 0.099, 0.1, 0.599, 0.6, 0.799, 0.8, 0.95, -0.05];
const LOOPED = [0, 0, 1, 1, 2, 2, 0, 1, 2];
const HELD = [0, 0, 1, 1, 2, 2, 2, 2, 0];

/** Nine plain patches. `zoom` is its pixels to one drawn pixel. */
function panel(w, h, zoom = 1) {
  const part = (at, first, last) => Number(at >= first * zoom) + Number(at >= last * zoom);
  return picture(w * zoom, h * zoom, (x, y) => [100 * part(x, 2, w - 4), 100 * part(y, 3, h - 5), 50, 255]);
}
const coin = (zoom) =>
  baked({ columns: 1, rows: 1, w: 20 * zoom, h: 16 * zoom }, () => {
    const [x, y, w, h] = [4, 6, 10, 8].map((length) => length * zoom);
    return { x, y, w, h, colour: [250, 200, 0, 255] };
  });
const normals = picture(40, 40, () => [128, 128, 255, 255]);

const files = {
  "animations/elf/scout/walk.gif": gif(DURATIONS, true),
  "animations/elf/scout/die.gif": gif(DURATIONS, false),
  "icons/plain/spin.gif": gif(DURATIONS, true),
  "icons/plain/pop.gif": gif(DURATIONS, false),
  "icons/plain/panel.png": panel(12, 14),
  "icons/plain/bare.png": sprite(1),
  "icons/plain/wall.png": picture(40, 40, (x, y) => [x, y, 9, 255]),
  "icons/plain/wall_normal.png": normals,
  "icons/fine/panel@2x.png": panel(12, 14, 2),
  "icons/fine/coin@2x.png": coin(2),
  "artwork/coin@2x.png": coin(2),
};
const settings = `[export]\npixi = true\nphaser = true\n${LOSSLESS}
[[rules]]\npath = "**/panel.png"\nborders = [2, 3, 4, 5]
[[rules]]\npath = "**/panel@2x.png"\nborders = [4, 6, 8, 10]\n`;
const release = lazily(() => new Project(files, settings).build());

gameTest("units and sequences follow their durations, and may play once", release, async ({ inPage }) => {
  const shown = await inPage(async (times) => {
    await game.start();
    const { sequences, timing } = await game.art.list("icons/plain");
    const shown = { plain: [0.05, 0.15, 0.25].map((time) => game.art.frameAt([0, 1], time)) };
    for (const name of ["spin", "pop"]) {
      const frames = sequences[`icons/plain/${name}`];
      shown[name] = times.map((time) => frames.indexOf(game.art.frameAt(frames, time, timing[`icons/plain/${name}`])));
    }
    for (const animation of ["walk", "die"]) {
      shown[animation] = [];
      for (const pose of [...times.map((time) => ({ time })), { frame: 4 }]) {
        const draw = (canvas, x, y) => game.art.drawUnit(canvas, "elf/scout", x, y, { animation, ...pose }) === "frame";
        const { data } = await game.shot(1, 1, draw);
        shown[animation].push(data.slice(0, 3).indexOf(255) + 1);
      }
    }
    return shown;
  }, TIMES);
  assert.deepEqual(shown, { plain: [0, 1, 0], spin: LOOPED, pop: HELD, walk: [...LOOPED, 1], die: [...HELD, 2] });
});

for (const from of ["sheets", "single sprites"]) {
  gameTest(`scale and borders are drawn from ${from}`, release, async ({ inPage, cdn, project }) => {
    if (from !== "sheets") cdn.faults[project.sheets("icons/fine")[0].path] = 404;
    await inPage(() => game.start());
    for (const name of ["icons/fine/coin@2x", "artwork/coin@2x"]) {
      assertPixels(await inPage((name) => game.sprite(name), name), coin(1), name);
    }
    for (const [name, want] of [
      ["icons/plain/panel", panel(40, 30)],
      ["icons/fine/panel@2x", panel(40, 30)],
      ["icons/fine/coin@2x", coin(3)],
    ]) {
      const got = await inPage(
        async ([name, w, h]) => {
          const { drawPanel } = await import("./spritekiln-panel.js");
          return game.shot(w, h, (canvas, x, y) => {
            canvas.imageSmoothingEnabled = false;
            return drawPanel(game.art, canvas, name, x, y, w, h);
          });
        },
        [name, want.width, want.height],
      );
      assertPixels(got, want, name);
    }
  });
}

gameTest("PixiJS 8 takes scale, borders and timing from its export", release, async ({ inPage }) => {
  const got = await inPage(async () => {
    const { AnimatedSprite, Assets, NineSliceSprite, Sprite, Texture } = await import("./pixi.js/dist/pixi.min.mjs");
    await game.start();
    const sheet = await Assets.load((await game.art.list("icons/plain")).pixi);
    await Assets.load((await game.art.list("icons/fine")).pixi);
    const borders = ["icons/plain/panel", "icons/fine/panel@2x"].map((name) => {
      const { leftWidth, topHeight, rightWidth, bottomHeight } = new NineSliceSprite({ texture: Texture.from(name) });
      return [leftWidth, topHeight, rightWidth, bottomHeight];
    });
    const played = ["icons/plain/spin", "icons/plain/pop"].map((name) => {
      const { sequences, timing } = sheet.data.meta;
      const { durations, loop = true } = timing[name];
      const textures = sequences[name].map((frame, i) => ({ texture: Texture.from(frame), time: durations[i] }));
      const sprite = new AnimatedSprite({ textures, loop, autoPlay: true, autoUpdate: false });
      return [50, 500, 100, 200].map((ms) => {
        sprite.update({ deltaTime: ms * 0.06 });
        return sprite.currentFrame;
      });
    });
    const { width, height } = Sprite.from("icons/fine/coin@2x");
    return { borders, played: played.flat(), size: [width, height] };
  });
  const borders = [2, 3, 4, 5];
  assert.deepEqual(got, { borders: [borders, borders], played: [0, 1, 2, 0, 0, 1, 2, 2], size: [20, 16] });
});

gameTest("Phaser takes borders, timing and normal maps from its export", release, async ({ inPage }) => {
  const got = await inPage(async () => {
    const Phaser = await import("./phaser/dist/phaser.esm.min.js");
    await game.start();
    const plain = await game.art.list("icons/plain");
    const fine = await game.art.list("icons/fine");
    const scene = await new Promise((resolve) => {
      const scene = {
        preload() {
          this.load.multiatlas("icons-plain", plain.phaser, game.url);
          this.load.multiatlas("icons-fine", fine.phaser, game.url);
          this.load.animation("anims", plain.phaserAnims);
        },
        create() {
          resolve(this);
        },
      };
      new Phaser.Game({ type: Phaser.WEBGL, width: 64, height: 64, audio: { noAudio: true }, scene });
    });
    scene.game.loop.stop();
    const { leftWidth, topHeight, rightWidth, bottomHeight } = scene.add.nineslice(
      0,
      0,
      "icons-plain",
      "icons/plain/panel",
    );
    const played = ["icons/plain/spin", "icons/plain/pop"].map((name) => {
      const { anims } = scene.add.sprite(0, 0).play(name);
      return [50, 500, 100, 200].map((ms) => {
        anims.update(0, ms);
        return anims.currentFrame.index - 1;
      });
    });
    const [lit, bare] = ["wall", "bare"].map((name) => scene.add.image(0, 0, "icons-plain", `icons/plain/${name}`));
    const map = lit.texture.dataSource[lit.frame.sourceIndex]?.image;
    const { data } = map ? game.copy(map, lit.frame.cutX + 1, lit.frame.cutY + 1) : { data: [] };
    return {
      borders: [leftWidth, topHeight, rightWidth, bottomHeight],
      played: played.flat(),
      scale: scene.add.image(0, 0, "icons-fine", "icons/fine/coin@2x").frame.customData.scale,
      normal: [...data.slice(-4)],
      bareHasMap: bare.frame.sourceIndex in bare.texture.dataSource,
    };
  });
  assert.deepEqual(got, {
    borders: [2, 3, 4, 5],
    played: [0, 1, 2, 0, 0, 1, 2, 2],
    scale: 2,
    normal: [128, 128, 255, 255],
    bareHasMap: false,
  });
});
