// What kiln export writes as json, sparrow and css, drawn by PixiJS, Phaser and Chromium.

import assert from "node:assert/strict";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";
import { browsers, launch, TIMEOUT } from "./support/browsers.js";
import { contentOf, listen } from "./support/cdn.js";
import {
  animations,
  assertPlayed,
  BORDERS,
  DOUBLE,
  exportAs,
  named,
  panel,
  pivots,
  stills,
  UNIT,
  UNIT_PIVOT,
} from "./support/exported.js";
import { assertPixels, lazily, pageTest } from "./support/page.js";

const MODULES = fileURLToPath(new URL("../node_modules", import.meta.url));
const json = lazily(() => exportAs("json"));
const PAGES = /(?<!\.anims)\.json$/;

const serve = (t, exported) =>
  listen(t, (path, response) => {
    if (path.endsWith(".css")) response.setHeader("Content-Type", "text/css");
    if (path.endsWith(".xml")) response.setHeader("Content-Type", "application/xml");
    const page = '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; line-height: 0">';
    const content = path === "index.html" ? page : contentOf([exported.dir, MODULES], path);
    if (content === 404) response.writeHead(404).end();
    else response.end(content);
  });

const sizes = Object.entries(stills).map(([name, { width, height }]) => ({ name, width, height }));

function assertStills(shots) {
  for (const [name, image] of Object.entries(stills)) assertPixels(shots[name], image, name);
}

function assertAnimations(played) {
  for (const name of Object.keys(animations)) assertPlayed(name, played[name]);
}

/** Runs in the page. */
function defineCopy() {
  globalThis.copy = (source, width, height) => {
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.drawImage(source, 0, 0);
    return { width, height, data: canvas.getImageData(0, 0, width, height).data };
  };
}

function exportTest(name, exportOf, run) {
  async function inChromium({ t, goto, inPage }) {
    const exported = exportOf();
    await goto(`${await serve(t, exported)}index.html`);
    await inPage(defineCopy);
    await run(exported, inPage);
  }
  pageTest(name, inChromium, "chromium");
}

exportTest("PixiJS draws and plays the json export", json, async (exported, inPage) => {
  assert.ok(exported.files(/^atlases.*-2\.json$/).length, "the test needs several pages");
  const first = exported.files(PAGES).filter((path) => !/^atlases.*-[1-9]\.json$/.test(path));
  const got = await inPage(
    async ([paths, names, special]) => {
      const { Application, Assets, NineSliceSprite, Sprite, Texture } = await import("./pixi.js/dist/pixi.min.mjs");
      const app = new Application();
      await app.init({ width: 64, height: 64, backgroundAlpha: 0, preference: "webgl", autoStart: false });
      const sheets = Object.values(await Assets.load(paths));
      function draw(object) {
        object.anchor.set(0);
        app.stage.removeChildren();
        app.stage.addChild(object);
        app.render();
        return copy(app.canvas, object.width, object.height);
      }
      const shot = (name) => draw(Sprite.from(name));
      const played = {};
      for (const { sequences = {}, timing } of sheets.map((sheet) => sheet.data.meta)) {
        for (const [name, frames] of Object.entries(sequences)) {
          const { fps, durations = frames.map(() => 1000 / fps), loop = true } = timing[name];
          played[name] = { frames: frames.map(shot), millis: durations, loop };
        }
      }
      const { leftWidth, topHeight, rightWidth, bottomHeight } = new NineSliceSprite(Texture.from(special.panel));
      return {
        shots: Object.fromEntries(names.map((name) => [name, shot(name)])),
        played,
        own: sheets.flatMap((sheet) => Object.keys(sheet.animations)),
        pivots: special.pivots.map((name) => Sprite.from(name).anchor).map(({ x, y }) => [x, y]),
        borders: [leftWidth, topHeight, rightWidth, bottomHeight],
        double: shot(special.double),
      };
    },
    [
      first,
      Object.keys(stills),
      { panel: named("panel"), double: DOUBLE.name, pivots: [...Object.keys(pivots), `${UNIT}/die/0002`] },
    ],
  );
  assertStills(got.shots);
  assertAnimations(got.played);
  assertPixels(got.double, DOUBLE.drawn, DOUBLE.name);
  assert.ok(got.own.includes(`${UNIT}/die`) && !got.own.includes(named("fly")), `${got.own}`);
  assert.deepEqual(got.pivots, [...Object.values(pivots), UNIT_PIVOT]);
  assert.deepEqual(got.borders, Object.values(BORDERS));
});

/** Runs in the page. It leaves `scene`, `keyOf` a frame's texture, and `shot`. */
async function startPhaser([method, paths, anims]) {
  const Phaser = await import("./phaser/dist/phaser.esm.min.js");
  globalThis.scene = await new Promise((resolve) => {
    const scene = {
      preload() {
        for (const path of paths) {
          const key = path.replace(/\.\w+$/, "");
          this.load[method](key, `${key}.png`, path);
        }
        for (const path of anims) this.load.animation(path, path);
      },
      create() {
        resolve(this);
      },
    };
    new Phaser.Game({ type: Phaser.WEBGL, width: 64, height: 64, transparent: true, audio: { noAudio: true }, scene });
  });
  scene.game.loop.stop();
  globalThis.keyOf = (name) => scene.textures.getTextureKeys().find((key) => scene.textures.get(key).has(name));
  globalThis.shot = (name, width, height) => {
    const image = scene.add.image(0, 0, keyOf(name), name).setOrigin(0);
    scene.game.step(0, 0);
    const drawn = copy(scene.game.canvas, width ?? image.width, height ?? image.height);
    image.destroy();
    return drawn;
  };
}

exportTest("Phaser draws and plays the json export", json, async (exported, inPage) => {
  await inPage(startPhaser, ["atlas", exported.files(PAGES), exported.files(/\.anims\.json$/)]);
  const got = await inPage(
    ([names, animations, pivots, panel]) => {
      const play = (name) => {
        const { frames, msPerFrame, repeat } = scene.add.sprite(-500, 0).play(name).anims.currentAnim;
        const millis = frames.map(({ duration }) => duration || msPerFrame);
        return { frames: frames.map(({ frame }) => shot(frame.name)), millis, loop: repeat === -1 };
      };
      const slices = scene.add.nineslice(-500, 0, keyOf(panel), panel);
      return {
        shots: Object.fromEntries(names.map((name) => [name, shot(name)])),
        played: Object.fromEntries(animations.map((name) => [name, play(name)])),
        pivots: pivots.map((name) => scene.add.image(-500, 0, keyOf(name), name)).map((o) => [o.originX, o.originY]),
        borders: [slices.leftWidth, slices.topHeight, slices.rightWidth, slices.bottomHeight],
      };
    },
    [Object.keys(stills), Object.keys(animations), Object.keys(pivots), named("panel")],
  );
  assertStills(got.shots);
  assertAnimations(got.played);
  assert.deepEqual(got.pivots, Object.values(pivots));
  assert.deepEqual(got.borders, Object.values(BORDERS));
});

exportTest(
  "Phaser draws the sparrow export",
  () => exportAs("sparrow"),
  async (exported, inPage) => {
    const paths = exported.files(/\.xml$/);
    await inPage(startPhaser, ["atlasXML", paths, []]);
    const frames = animations[`${UNIT}/walk_ne_45`].frames;
    const baked = frames.map(({ width, height }, i) => ({ name: `${UNIT}/walk_ne_45/000${i + 1}`, width, height }));
    // Phaser draws a trimmed frame at its offset, but misreads its whole size and has no use for a pivot.
    const { shots, rest } = await inPage(
      ([sizes, texts]) => {
        const elements = texts.flatMap((text) => [
          ...new DOMParser().parseFromString(text, "text/xml").querySelectorAll("SubTexture"),
        ]);
        const read = (element) =>
          ["frameWidth", "frameHeight", "pivotX", "pivotY"].map((key) => Number(element.getAttribute(key)));
        return {
          shots: Object.fromEntries(sizes.map(({ name, width, height }) => [name, shot(name, width, height)])),
          rest: Object.fromEntries(elements.map((element) => [element.getAttribute("name"), read(element)])),
        };
      },
      [[...sizes, ...baked], paths.map(exported.text)],
    );
    assertStills(shots);
    baked.forEach(({ name }, i) => {
      assertPixels(shots[name], frames[i], name);
    });
    assert.deepEqual(rest[named("tower")], [44, 60, 11, 60]);
    assert.deepEqual(rest[baked[0].name], [32, 24, 16, 18]);
  },
);

/** Runs in the page. It lays the elements out, each stopped at its time, and says where they are. */
async function layOut([sheets, wanted]) {
  const loaded = (element) => new Promise((onload, onerror) => Object.assign(element, { onload, onerror }));
  for (const href of sheets) {
    await loaded(document.head.appendChild(Object.assign(document.createElement("link"), { rel: "stylesheet", href })));
  }
  const elements = wanted.map(({ data, style = "", time }) => {
    const element = document.body.appendChild(document.createElement("span"));
    Object.assign(element.dataset, data);
    element.style.cssText = style;
    for (const animation of element.getAnimations()) {
      animation.pause();
      animation.currentTime = time;
    }
    return element;
  });
  for (const { backgroundImage, borderImageSource } of elements.map((element) => getComputedStyle(element))) {
    const src = JSON.parse(`${backgroundImage} ${borderImageSource}`.match(/".*"/)[0]);
    await Object.assign(new Image(), { src }).decode();
  }
  return elements.map((element) => ({
    ...element.getBoundingClientRect().toJSON(),
    origin: getComputedStyle(element).transformOrigin,
  }));
}

const chromium = browsers.find(({ name }) => name === "chromium");

it("Chromium draws and plays the css export", { skip: !chromium || chromium.skip, timeout: TIMEOUT }, async (t) => {
  const wanted = Object.entries(stills).map(([sprite, image]) => ({ data: { sprite }, image }));
  wanted.push({ data: { sprite: DOUBLE.name }, image: DOUBLE.drawn });
  const stretched = "width: 40px; height: 30px";
  wanted.push({ data: { sprite: named("panel") }, style: stretched, image: panel(40, 30) });
  for (const [animation, { frames, millis, loop }] of Object.entries(animations)) {
    let time = 0;
    frames.forEach((image, i) => {
      wanted.push(...[time + 1, time + millis[i] - 1].map((time) => ({ data: { animation }, time, image })));
      time += millis[i];
    });
    wanted.push({ data: { animation }, time: time + 1, image: frames.at(loop ? 0 : -1) });
  }
  const exported = exportAs("css");
  const { tab, stop } = launch(chromium);
  t.after(stop);
  const page = await tab;
  await page.goto(`${await serve(t, exported)}index.html`);
  const elements = wanted.map(({ data, style, time }) => ({ data, style, time }));
  const places = await page.evaluate(`(${layOut})(${JSON.stringify([exported.files(/\.css$/), elements])})`);
  const screen = PNG.sync.read(Buffer.from(await page.screenshot({ omitBackground: true })));
  places.forEach(({ x, y, width, height }, i) => {
    const drawn = new PNG({ width, height, fill: true });
    PNG.bitblt(screen, drawn, x, y, width, height, 0, 0);
    assertPixels(drawn, wanted[i].image, `${Object.values(wanted[i].data)} at ${wanted[i].time}`);
  });
  assert.equal(places[Object.keys(stills).indexOf(named("tower"))].origin, "11px 60px");
});
