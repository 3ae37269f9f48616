import assert from "node:assert/strict";
import { LOSSLESS, Project, sprite } from "./support/art.js";
import { assertPixels, gameTest, lazily } from "./support/page.js";

const GROUP = "units/élf #1+2";
const numbered = (name, count, make) => Array.from({ length: count }, (_, i) => [`${name}_${i + 1}`, make(i)]);
const sprites = Object.fromEntries(
  [
    ["hall 100%", sprite(1, 60, 56)],
    ["tower", sprite(2, 44, 62)],
    ...numbered("walk", 3, (i) => sprite(3 + i, 30, 30)),
    ...numbered("fly", 11, (i) => sprite(6 + i, 60, 60)),
  ].map(([name, image]) => [`${GROUP}/${name}`, image]),
);
const framesOf = (name) => Object.keys(sprites).filter((sprite) => sprite.startsWith(`${GROUP}/${name}_`));
const ANCHORED = `${GROUP}/tower`;

const exported = lazily(() => {
  const files = Object.fromEntries(Object.entries(sprites).map(([name, image]) => [`${name}.png`, image]));
  const anchor = '[[rules]]\npath = "**/tower.png"\nanchor = [0.25, 1]\n';
  const settings = `[pack]\nsheet_size = 128\n[export]\npixi = true\nphaser = true\nfps = 12\n${LOSSLESS}${anchor}`;
  const project = new Project(files, settings).build();
  assert.ok(project.sheets(GROUP).length >= 3, "the test needs several sheets");
  return project;
});

/** Where each sprite is placed so that, with the engine's own anchor or the rule's, its top left is at 0, 0. */
const placesFor = (anchor) =>
  Object.entries(sprites).map(([name, { width, height }]) => {
    const [x, y] = name === ANCHORED ? [0.25, 1] : anchor;
    return { name, width, height, x: x * width, y: y * height };
  });

function assertAllDrawn(shots, cdn, project) {
  Object.entries(sprites).forEach(([name, image], i) => {
    assertPixels(shots[i], image, name);
  });
  const winners = project.sheets(GROUP).map((sheet) => sheet.winner);
  assert.deepEqual(cdn.requests.filter((path) => !path.endsWith(".json")).sort(), winners.sort());
}

gameTest("PixiJS 8 draws a group of several sheets from its export", exported, async ({ inPage, cdn, project }) => {
  const { shots, walk, fly } = await inPage(
    async ([group, places]) => {
      const { AnimatedSprite, Application, Assets, Sprite } = await import("./pixi.js/dist/pixi.min.mjs");
      const app = new Application();
      await app.init({ width: 64, height: 64, backgroundAlpha: 0, preference: "webgl", autoStart: false });
      await game.start();
      const sheet = await Assets.load((await game.art.list(group)).pixi);

      const shots = places.map(({ name, x, y, width, height }) => {
        app.stage.removeChildren();
        app.stage.addChild(Sprite.from(name)).position.set(x, y);
        app.render();
        return game.copy(app.canvas, width, height);
      });
      const walk = [sheet, ...sheet.linkedSheets].flatMap((page) => page.animations[`${group}/walk`] ?? []);
      const fly = AnimatedSprite.fromFrames(sheet.data.meta.sequences[`${group}/fly`]).textures;
      return { shots, walk: walk.map(({ label }) => label), fly: fly.map(({ label }) => label) };
    },
    [GROUP, placesFor([0, 0])],
  );
  assertAllDrawn(shots, cdn, project);
  assert.deepEqual([walk, fly], [framesOf("walk"), framesOf("fly")]);
});

for (const order of ["first to last", "last to first"]) {
  gameTest(`PixiJS 8 can be given all of a group's pages, ${order}`, exported, async ({ inPage, cdn, project }) => {
    const urls = project
      .index(GROUP)
      .exports.pixi.map((path) => cdn.url + path.split("/").map(encodeURIComponent).join("/"));
    if (order === "last to first") urls.reverse();
    const sizes = await inPage(
      async ([urls, names]) => {
        const { Assets, Sprite } = await import("./pixi.js/dist/pixi.min.mjs");
        await Assets.load(urls);
        return names.map((name) => Sprite.from(name)).map(({ width, height }) => [width, height]);
      },
      [urls, Object.keys(sprites)],
    );
    assert.deepEqual(
      sizes,
      Object.values(sprites).map(({ width, height }) => [width, height]),
    );
  });
}

for (const renderer of ["WEBGL", "CANVAS"]) {
  gameTest(`Phaser draws a group of several sheets from its export, on ${renderer}`, exported, async (t) => {
    const { shots, anims } = await t.inPage(
      async ([group, places, renderer]) => {
        const Phaser = await import("./phaser/dist/phaser.esm.min.js");
        await game.start();
        const { phaser, phaserAnims } = await game.art.list(group);
        const key = group.replace("/", "-");
        const scene = await new Promise((resolve) => {
          const scene = {
            preload() {
              this.load.multiatlas(key, phaser, game.url);
              this.load.animation(`${key}-anims`, phaserAnims);
            },
            create() {
              resolve(this);
            },
          };
          const audio = { noAudio: true };
          new Phaser.Game({ type: Phaser[renderer], width: 64, height: 64, transparent: true, audio, scene });
        });

        const shots = [];
        for (const { name, x, y, width, height } of places) {
          const image = scene.add.image(x, y, key, name);
          shots.push(
            await new Promise((resolve) => {
              scene.game.events.once("postrender", () => resolve(game.copy(scene.game.canvas, width, height)));
            }),
          );
          image.destroy();
        }
        const anims = ["walk", "fly"].map((name) => {
          const { frames, frameRate } = scene.add.sprite(0, 0).play(`${group}/${name}`).anims.currentAnim;
          return [frameRate, ...frames.map(({ frame }) => frame.name)];
        });
        scene.game.loop.stop();
        return { shots, anims };
      },
      [GROUP, placesFor([0.5, 0.5]), renderer],
    );
    assertAllDrawn(shots, t.cdn, t.project);
    assert.deepEqual(anims, [
      [12, ...framesOf("walk")],
      [12, ...framesOf("fly")],
    ]);
  });
}
