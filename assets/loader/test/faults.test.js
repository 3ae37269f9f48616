import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { LOSSLESS, Project, painting, png, scratch, sprite } from "./support/art.js";
import { assertPixels, gameTest, lazily } from "./support/page.js";

const MINER = "units/dwarf/miner";
const TITLE = "artwork/title";
const MATCH = { factions: ["dwarf", "goblin"] };
const sprites = {
  "units/dwarf/miner.png": sprite(1),
  "units/dwarf/guard.png": sprite(2),
  "units/dwarf/king.png": sprite(3, 56, 56),
  "units/goblin/thief.png": sprite(4),
};
const title = painting(1, 320, 200);
const settings = (pack = "") => `[pack]\nsheet_size = 64\n${pack}\n[[rules]]\npath = "units"\nlossless = true\n`;
const release = lazily(() => new Project({ ...sprites, [`${TITLE}.png`]: title }, settings()).build());

const sheetOf = (project, name) => project.sheets("units/dwarf").find(({ frames }) => frames[name]);
const titleOf = (project) => project.index("artwork/common").images[TITLE].files;
const count = (cdn, path) => cdn.requests.filter((request) => request === path).length;
const start = (inPage) => inPage((match) => game.start({}, match), MATCH);

async function assertSprites(inPage, want = sprites) {
  for (const [path, image] of Object.entries(want)) {
    assertPixels(await inPage((name) => game.sprite(name), path.slice(0, -4)), image, path);
  }
}

async function assertHeard(inPage, ...want) {
  assert.deepEqual(await inPage(() => game.heard()), want);
  const { fallbacks, residentImages, residentBytes, ledger } = await inPage(() => game.books());
  assert.equal(fallbacks, want.filter((report) => report.startsWith("fallback")).length);
  assert.deepEqual([ledger.made - ledger.closed, ledger.bytes], [residentImages, residentBytes]);
}

gameTest("a lossy winner is used, and looks like its source", release, async ({ inPage, cdn, project }) => {
  await inPage(() => game.start());
  assertPixels(await inPage((name) => game.sprite(name), TITLE), title, TITLE, 24);
  assert.deepEqual(cdn.requests.slice(2), [titleOf(project).avif]);
  await assertHeard(inPage);
});

gameTest("formats are tried as AVIF, WebP, original", release, async ({ inPage, cdn, project }) => {
  const index = project.index("artwork/common");
  const { avif, png } = titleOf(project);
  const webp = `${TITLE}.0123456789.webp`;
  index.images[TITLE].files = { png, webp, avif };
  cdn.faults = { [project.indexPath("artwork/common")]: JSON.stringify(index), [avif]: 404 };
  await inPage(() => game.start());
  assertPixels(await inPage((name) => game.sprite(name), TITLE), title, TITLE);
  assert.deepEqual(cdn.requests.slice(2), [avif, webp, png]);
  await assertHeard(inPage, `fallback absent ${avif}`, `fallback absent ${webp}`);
});

for (const [fault, cause, answer] of [
  ["missing", "absent", () => 404],
  ["hidden by S3", "absent", () => 403],
  ["cut short", "corrupt", (bytes) => bytes.subarray(0, 20)],
  ["a web page", "corrupt", () => "<!doctype html>"],
]) {
  gameTest(`a winner that is ${fault} falls back, alone`, release, async ({ inPage, cdn, project }) => {
    const { winner, original } = sheetOf(project, MINER);
    cdn.faults[winner] = answer(project.read(winner));
    await start(inPage);
    await assertSprites(inPage);
    assert.deepEqual(
      cdn.requests.filter((path) => path.endsWith(".png")),
      [original],
    );
    await assertHeard(inPage, `fallback ${cause} ${winner}`);
  });
}

gameTest("a fallback reaches the console when the game does not listen", release, async (t) => {
  const { avif, png } = titleOf(t.project);
  t.cdn.faults[avif] = 404;
  const warnings = await t.inPage(async (name) => {
    const warnings = [];
    console.warn = (message) => warnings.push(message);
    const art = await game.open(game.url);
    await art.image(name);
    return warnings;
  }, TITLE);
  assert.deepEqual(warnings, [`${avif} is not on the server. Using ${png}.`]);
});

gameTest("passing faults are retried, with no fallback", release, async ({ inPage, cdn, project }) => {
  const [first, second] = project.sheets("units/dwarf");
  const faults = {
    "manifest.json": [500],
    [project.indexPath("units/dwarf")]: ["cut"],
    [first.path]: ["drop"],
    [first.winner]: [503, "drop", "cut"],
    [second.winner]: [429],
  };
  for (const [path, answers] of Object.entries(faults)) {
    cdn.faults[path] = ({ method }) => (method === "GET" ? answers.shift() : undefined);
  }
  await start(inPage);
  await assertSprites(inPage);
  assert.deepEqual(Object.values(faults).flat(), []);
  assert.equal(cdn.sent.png, undefined);
  await assertHeard(inPage);
});

gameTest("an outage is reported, and the winner loads after it", release, async ({ inPage, cdn, project }) => {
  const { winner, original } = sheetOf(project, MINER);
  cdn.faults[winner] = 503;
  assert.deepEqual(await start(inPage), { loaded: 3, total: 3 });
  cdn.faults = {};
  await inPage(() => game.skipRetryWait());
  await assertSprites(inPage);
  assert.deepEqual([count(cdn, winner), count(cdn, original)], [5, 0]);
  await assertHeard(inPage, `failed network ${winner}`);
});

gameTest("a file that an <img> showed first can still be loaded", release, async ({ inPage, cdn }) => {
  cdn.cacheable = true;
  await inPage(async (name) => {
    await game.start();
    const image = new Image();
    image.src = await game.art.url(name);
    document.body.append(image);
    await image.decode();
    await game.art.image(name);
  }, TITLE);
  assert.equal(cdn.sent.png, undefined);
  await assertHeard(inPage);
});

gameTest("a 404 without CORS headers falls back", release, async ({ inPage, cdn, project }) => {
  const { winner } = project.sheets("units/goblin")[0];
  const coordinates = sheetOf(project, MINER).path;
  cdn.corsOnErrors = false;
  cdn.faults = { [winner]: 404, [coordinates]: 404 };
  assert.deepEqual(await start(inPage), { loaded: 4, total: 4 });
  await assertSprites(inPage);
  await assertHeard(inPage, `fallback absent ${coordinates}`, `fallback absent ${winner}`);
});

for (const [outage, faultsOf] of [
  ["the whole server", (avif) => ({ [avif]: 503, "manifest.json": 503 })],
  ["one file's connection", (avif) => ({ [avif]: "drop" })],
]) {
  gameTest(`a failure of ${outage} is not taken for a 404 without CORS headers`, release, async (t) => {
    const { avif } = titleOf(t.project);
    await t.inPage(() => game.start());
    t.cdn.corsOnErrors = false;
    t.cdn.faults = faultsOf(avif);
    await t.inPage((name) => game.until((canvas) => game.art.draw(canvas, name, 0, 0) || game.reports.length), TITLE);
    await assertHeard(t.inPage, `failed network ${avif}`);
  });
}

gameTest("a failed allocation keeps its format, and is tried again", release, async ({ inPage, cdn, project }) => {
  const { avif } = titleOf(project);
  const loading = inPage(async (name) => {
    await game.start();
    game.ledger.limit = 1000;
    await game.art.image(name);
  }, TITLE);
  await assert.rejects(loading, /could not be loaded/);
  await inPage(() => {
    game.ledger.limit = Infinity;
    game.skipRetryWait();
  });
  assertPixels(await inPage((name) => game.sprite(name), TITLE), title, TITLE, 24);
  assert.deepEqual(new Set(cdn.requests.slice(2)), new Set([avif]));
  assert.deepEqual(new Set(await inPage(() => game.heard())), new Set([`failed memory ${avif}`]));
});

gameTest("a sheet that finds no memory at all is not replaced by singles", release, async (t) => {
  await t.inPage(() => {
    game.ledger.limit = 0;
  });
  assert.deepEqual(await start(t.inPage), { loaded: 0, total: 0 });
  assert.equal(t.cdn.sent.png, undefined);
  const kinds = await t.inPage(() => game.reports.map(({ kind, cause }) => `${kind} ${cause}`));
  assert.deepEqual(kinds, Array(4).fill("failed memory"));
});

gameTest("an image with no file left fails once, and is not asked for again", release, async (t) => {
  const { avif, png } = titleOf(t.project);
  t.cdn.faults = { [avif]: "broken", [png]: 404 };
  await t.inPage(() => game.start());
  await assert.rejects(
    t.inPage((name) => game.art.image(name), TITLE),
    /could not be loaded/,
  );
  assert.equal(await t.inPage((name) => game.settle((canvas) => game.art.draw(canvas, name, 0, 0)), TITLE), false);
  assert.deepEqual(t.cdn.requests.slice(2), [avif, png]);
  await assertHeard(t.inPage, `fallback corrupt ${avif}`, `failed absent ${png}`);
});

const stale = png(painting(2, 32, 128));
for (const [fault, faultsOf, heardOf] of [
  ["a sheet of another size", ({ winner }) => ({ [winner]: stale }), ({ winner }) => [`fallback mismatch ${winner}`]],
  ["missing coordinates", ({ path }) => ({ [path]: 404 }), ({ path }) => [`fallback absent ${path}`]],
  ["corrupt coordinates", ({ path }) => ({ [path]: '{"fra' }), ({ path }) => [`fallback corrupt ${path}`]],
  [
    "a sheet with no file left",
    ({ winner, original }) => ({ [winner]: 404, [original]: "broken" }),
    ({ winner, original }) => [`fallback absent ${winner}`, `fallback corrupt ${original}`],
  ],
]) {
  gameTest(`with ${fault}, that group alone loads sprite by sprite`, release, async ({ inPage, cdn, project }) => {
    const sheet = sheetOf(project, MINER);
    cdn.faults = faultsOf(sheet);
    assert.deepEqual(await start(inPage), { loaded: 4, total: 4 });
    const singles = Object.values(project.index("units/dwarf").sprites).map(({ file }) => file);
    assert.deepEqual(cdn.requests.filter((path) => path.startsWith("units/")).sort(), singles.sort());
    await assertSprites(inPage);
    await assertHeard(inPage, ...heardOf(sheet));
  });
}

gameTest("a stale sheet met during play is replaced too", release, async ({ inPage, cdn, project }) => {
  const { winner } = sheetOf(project, "units/dwarf/king");
  cdn.faults[winner] = stale;
  await inPage(() => game.start());
  await assertSprites(inPage);
  await assertSprites(inPage);
  await assertHeard(inPage, `fallback mismatch ${winner}`);
});

const noSingles = lazily(() => new Project(sprites, settings("single_sprites = false")).build());
gameTest("without single sprites, a stale sheet is still never drawn", noSingles, async ({ inPage, cdn, project }) => {
  const { winner, original } = sheetOf(project, MINER);
  cdn.faults = { [winner]: stale, [original]: stale };
  await start(inPage);
  assert.equal(await inPage((name) => game.settle((canvas) => game.art.draw(canvas, name, 0, 0)), MINER), false);
  await assertHeard(inPage, `fallback mismatch ${winner}`, `failed mismatch ${original}`);
});

const repackable = () => new Project(sprites, LOSSLESS).build();
gameTest("old coordinates still draw rightly after a repack", repackable, async ({ inPage, cdn, project }) => {
  const before = sheetOf(project, MINER);
  const earlier = scratch();
  cpSync(project.dist, earlier, { recursive: true });
  cdn.folders.push(earlier);
  await inPage(async () => {
    await game.start();
    await game.art.list("units/dwarf");
  });

  const changes = { "units/dwarf/anvil.png": sprite(7, 50, 60), "units/dwarf/guard.png": sprite(8) };
  const after = sheetOf(project.write(changes).build("--repack"), MINER);
  assert.equal(after.image, before.image);
  assert.notDeepEqual(after.frames[MINER], before.frames[MINER]);
  await assertSprites(inPage);
  assert.deepEqual([count(cdn, before.winner), count(cdn, after.winner)], [1, 0]);

  await inPage(() => game.start());
  await assertSprites(inPage, { ...sprites, ...changes });
  assert.deepEqual(await inPage(() => game.heard()), []);
});

gameTest("a manifest or index that cannot be used is refused with the cause", release, async (t) => {
  for (const [answer, message] of [
    [404, /manifest.json is not on the server/],
    ["<html>", /manifest.json could not be decoded/],
    ['{"name": "a web app"}', /manifest.json could not be decoded/],
    ['{"version": 2}', /format version 2. Update the loader/],
  ]) {
    t.cdn.faults["manifest.json"] = answer;
    await assert.rejects(start(t.inPage), message);
  }
  t.cdn.faults = { [t.project.indexPath("units/goblin")]: 404 };
  await assert.rejects(start(t.inPage), /indexes\/units-goblin\.\w+\.json is not on the server/);
});
