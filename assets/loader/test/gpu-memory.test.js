// The ceiling and the fallbacks with GPU textures. Bytes are counted by support/gpu.js.

import assert from "node:assert/strict";
import { gunzipSync } from "node:zlib";
import { imagesAsked } from "./support/army.js";
import { kiln, mist, Project } from "./support/art.js";
import { ANIMATIONS, atlas, cloud, ghost, MATCH, mists, tierOf } from "./support/mists.js";
import { engineTest } from "./support/page.js";

const PIXI = { engines: ["Pixi 8"] };
const decoded = ({ size }) => size.w * size.h * 4;
const winnerOf = ({ files }) => files.avif ?? files.webp;
const preloaded = () => [atlas(), ghost().still, tierOf("idle"), tierOf("walk")];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Runs in the page. */
async function preloadWith({ ceiling, match, options }) {
  game.art?.close();
  gpu.startCounting();
  const progress = await stage.start({ ceiling }, match, options);
  const counted = { ...stage.held(), arrays: gpu.arrayBytes, heard: game.heard() };
  return { ...counted, ...progress, stats: game.art.stats(), gpu: stage.art.gpuStats() };
}

engineTest("the tier and the bytes in WebGL are those of kiln budget --gpu", mists, async ({ inPage }) => {
  const tiers = new Set();
  for (const format of ["astc", "bc7"]) {
    for (const ceiling of [80_000, 45_000]) {
      const flags = ["--match", "elf", "--ceiling-mb", `${ceiling / 1e6}`, "--gpu", format, "--json"];
      const report = JSON.parse(kiln("budget", mists().dir, ...flags));
      const got = await inPage(preloadWith, { ceiling, match: MATCH, options: { gpu: [format] } });
      assert.deepEqual([got.stats.tier, got.bytes], [report.scale, report.preload.bytes], `${format} in ${ceiling}`);
      assert.deepEqual([got.stats.residentBytes, got.gpu.bytes, got.gpu.images], [got.bytes, got.bytes, 4]);
      assert.deepEqual([got.arrays, got.bitmaps, got.heard], [0, 0, []]);
      assert.ok(got.peak <= ceiling);
      tiers.add(got.stats.tier);
    }
  }
  assert.deepEqual([...tiers], [1, 0.5]);
});

engineTest("blocks that churn stay under the ceiling, and leave nothing", mists, async ({ inPage }) => {
  const ceiling = 45_000;
  const { stats, during, after } = await inPage(
    async ([ceiling, animations]) => {
      await stage.start({ ceiling });
      const unit = stage.make("unit", "elf/ghost");
      for (const animation of [...animations, ...animations]) {
        unit.play({ animation });
        await stage.until(() => unit.shown === "frame");
      }
      const counted = { stats: game.art.stats(), during: stage.held() };
      game.art.close();
      return { ...counted, after: [gpu.bytes, gpu.arrayBytes, game.heard()] };
    },
    [ceiling, ANIMATIONS],
  );
  assert.ok(during.peak <= ceiling && during.peak > ceiling / 2 && stats.evictions >= 6, JSON.stringify(during));
  assert.deepEqual([during.bytes, ...after], [stats.residentBytes, 0, 0, []]);
});

engineTest("a bad GPU file falls back to its winner, which is counted in full", mists, async ({ inPage, cdn }) => {
  const [sheet, still, idle, walk] = preloaded().map(({ gpu }) => gpu.bc7.file);
  cdn.faults[sheet] = 404;
  cdn.faults[still] = mists().read(still).subarray(0, 900);
  cdn.faults[idle] = mists().read(tierOf("idle").gpu.astc.file);
  cdn.faults[walk] = gunzipSync(mists().read(walk));
  const ceiling = 180_000;
  const got = await inPage(preloadWith, { ceiling, match: MATCH });
  const causes = [`fallback absent ${sheet}`, `fallback corrupt ${still}`, `fallback mismatch ${idle}`];
  assert.deepEqual(got.heard.sort(), causes);
  const bytes = sum(preloaded().slice(0, 3).map(decoded)) + 39 * 24 * 16;
  assert.deepEqual([got.bytes, got.stats.residentBytes, got.total, got.gpu.images], [bytes, bytes, 4, 1]);
  assert.ok(got.peak <= ceiling && got.stats.fallbacks === 3, `${got.peak} bytes`);
});

engineTest(
  "a match whose GPU files are all missing is planned again, under the ceiling",
  mists,
  async ({ inPage, cdn }) => {
    for (const { gpu } of [...preloaded(), tierOf("idle", 1), tierOf("walk", 1)]) cdn.faults[gpu.bc7.file] = 404;
    const ceiling = 110_000;
    const got = await inPage(preloadWith, { ceiling, match: MATCH });
    assert.deepEqual([got.stats.tier, got.total, got.gpu.images, got.bytes], [0.5, 4, 0, got.stats.residentBytes]);
    assert.ok(got.peak <= ceiling, `${got.peak} bytes`);
  },
  PIXI,
);

engineTest("blocks that WebGL refuses fall back, and the game's own errors do not count", mists, async (test) => {
  const got = await test.inPage(async () => {
    const { gl } = stage;
    await stage.start();
    gl.enable(-1);
    const hall = stage.make("sprite", "buildings/elf/hall");
    await stage.until(() => hall.shown);
    const upload = gl.compressedTexImage2D;
    gl.compressedTexImage2D = (target, level, _, ...rest) => upload.call(gl, target, level, gl.RGBA, ...rest);
    const corpse = stage.make("unit", "elf/ghost", { animation: "die", frame: 5 });
    await stage.until(() => corpse.shown === "frame");
    await stage.settle();
    return { heard: game.heard(), held: stage.held(), stats: game.art.stats(), arrays: gpu.arrayBytes };
  });
  assert.deepEqual(got.heard, [`fallback unsupported ${tierOf("die").gpu.bc7.file}`]);
  assert.deepEqual([got.held.bytes, got.arrays], [got.stats.residentBytes, 0]);
});

engineTest(
  "without DecompressionStream, or when told to, a match is planned and loaded as winners",
  mists,
  async ({ inPage, cdn }) => {
    const bytes = sum(preloaded().map(decoded));
    const off = await inPage(preloadWith, { match: MATCH, options: { gpu: false } });
    assert.deepEqual([off.bytes, off.heard], [bytes, []]);
    await inPage(() => delete globalThis.DecompressionStream);
    const old = await inPage(preloadWith, { match: MATCH });
    const reports = preloaded().map(({ gpu }) => `fallback unsupported ${gpu.bc7.file}`);
    assert.deepEqual([old.bytes, old.heard.sort(), old.gpu.formats], [bytes, reports.sort(), []]);
    assert.ok(!imagesAsked(cdn).some((path) => path.endsWith(".gz")));
  },
  PIXI,
);

engineTest(
  "a network fault is no reason to leave a GPU file",
  mists,
  async ({ inPage, cdn }) => {
    const { file } = cloud().gpu.bc7;
    cdn.faults[file] = 503;
    await inPage(async () => {
      await stage.start();
      game.cloud = stage.make("sprite", "artwork/cloud");
      await stage.until(() => game.reports.length);
    });
    delete cdn.faults[file];
    const heard = await inPage(async () => {
      game.skipRetryWait();
      await stage.until(() => game.cloud.shown);
      return game.heard();
    });
    assert.deepEqual([heard, [...new Set(imagesAsked(cdn))]], [[`failed network ${file}`], [file]]);
  },
  PIXI,
);

engineTest("GPU textures come back after a lost context", mists, async ({ inPage }) => {
  const { before, after } = await inPage(async (match) => {
    await stage.start({}, match, { gpu: ["astc"] });
    const unit = stage.make("unit", "elf/ghost", { frame: 2 });
    const look = () => ({ ...stage.art.gpuStats(), colour: stage.colourAt(20, 20), heard: game.heard() });
    await stage.settle();
    const before = look();
    const next = (type) => new Promise((resolve) => stage.gl.canvas.addEventListener(type, resolve, { once: true }));
    const control = stage.gl.getExtension("WEBGL_lose_context");
    control.loseContext();
    await next("webglcontextlost");
    await game.frame(() => stage.step(0));
    control.restoreContext();
    await next("webglcontextrestored");
    await stage.until(() => unit.shown === "frame");
    await stage.settle();
    return { before, after: look() };
  }, MATCH);
  assert.deepEqual([before.images, before.colour[3] > 0, after], [4, true, before]);
});

engineTest(
  "a preload before attach and a canvas beside it hold winners, and later loads are blocks",
  mists,
  async ({ inPage, cdn }) => {
    const { held, stats, blocks } = await inPage(async (match) => {
      await game.start({}, match);
      stage.art = stage.attach(game.art);
      const cloud = stage.make("sprite", "artwork/cloud");
      await stage.until(() => cloud.shown);
      await game.sprite("artwork/cloud");
      return { held: stage.held(), stats: game.art.stats(), blocks: stage.art.gpuStats() };
    }, MATCH);
    assert.deepEqual([blocks.images, blocks.bytes, held.bitmaps], [1, 36 * 30 * 16, decoded(cloud())]);
    assert.equal(held.bytes, sum(preloaded().map(decoded)) + blocks.bytes);
    assert.equal(stats.residentBytes, held.bytes + held.bitmaps);
    assert.deepEqual(imagesAsked(cdn).slice(4), [cloud().gpu.bc7.file, winnerOf(cloud())]);
  },
  PIXI,
);

engineTest(
  "blocks that arrive after their engine has gone are not taken for a bitmap",
  mists,
  async ({ inPage, cdn }) => {
    let letGo;
    const gate = new Promise((resolve) => {
      letGo = resolve;
    });
    cdn.faults[cloud().gpu.bc7.file] = () => gate;
    await inPage(async () => {
      await stage.start();
      stage.make("sprite", "artwork/cloud");
      await stage.until(() => game.art.stats().reservedBytes);
      stage.destroy();
    });
    letGo();
    const { residentBytes, reservedBytes } = await inPage(async () => {
      await game.sprite("artwork/cloud");
      return game.art.stats();
    });
    assert.deepEqual([residentBytes, reservedBytes], [decoded(cloud()), 0]);
  },
  PIXI,
);

const newProject = () =>
  new Project(
    { "artwork/kept.png": mist(1, 64, 64), "artwork/saved.png": mist(2, 64, 64) },
    '[gpu]\nformats = ["bc7"]\n',
  ).build();

engineTest(
  "a new release keeps the blocks that have not changed, and their count",
  newProject,
  async ({ inPage, cdn, project }) => {
    await inPage(async () => {
      await stage.start();
      game.objects = ["kept", "saved"].map((name) => stage.make("sprite", `artwork/${name}`));
      await stage.until(() => game.objects.every(({ shown }) => shown));
    });
    project.write({ "artwork/saved.png": mist(3, 96, 64) }).build();
    const got = await inPage(async () => {
      await (await import("./spritekiln/update.js")).update(game.art);
      await stage.settle();
      const during = [game.objects[1].width, gpu.bytes, stage.art.gpuStats().bytes, game.art.stats().residentBytes];
      game.art.close();
      return [...during, game.art.stats().residentBytes];
    });
    const bytes = 64 * 64 + 96 * 64;
    assert.deepEqual([...got, imagesAsked(cdn).length], [96, bytes, bytes, bytes, 0, 3]);
  },
  PIXI,
);
