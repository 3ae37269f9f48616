import assert from "node:assert/strict";
import { LOSSLESS, Project, painting, picture, sprite } from "./support/art.js";
import { assertPixels, gameTest, lazily } from "./support/page.js";

const files = {
  "units/dwarf/miner.png": sprite(1),
  "units/dwarf/walk_2.png": sprite(2),
  "units/dwarf/walk_10.png": sprite(3),
  "units/dwarf/walk_3.png": picture(40, 48, () => {}),
  "units/dwarf/shout.ogg": "OggS shout",
  "buildings/dwarf/hall.png": sprite(4, 60, 50),
  "units/goblin/thief.png": sprite(5),
  "units/elf/archer.png": sprite(6),
  "portraits/elf/queen.png": sprite(7),
  "animations/elf/ent/idle.png": sprite(8),
  "animations/elf/ent/unit.json": { animations: { idle: { columns: 1, rows: 1 } } },
  "terrain/sand/dune.png": sprite(9),
  "terrain/snow/drift.png": sprite(10),
  "icons/dot.png": picture(1, 1, () => [1, 2, 3, 255]),
  "artwork/title.png": painting(1, 96, 64),
  "logo.png": sprite(11),
  "blend/hills.png": sprite(12),
};
const anchored = '[[rules]]\npath = "buildings"\nanchor = [0.5, 1]\n';
const small = lazily(() => new Project(files, LOSSLESS + anchored).build());

gameTest("sprites and loose images are drawn by their untrimmed top left", small, async ({ inPage }) => {
  await inPage(() => game.start());
  for (const path of Object.keys(files).filter((path) => /^(?!animations|blend).*png$/.test(path))) {
    assertPixels(await inPage((name) => game.sprite(name), path.slice(0, -4)), files[path], path);
  }
  assert.deepEqual(await inPage(() => game.heard()), []);
});

gameTest("a match fetches no byte of another faction, and only winners", small, async ({ inPage, cdn, project }) => {
  const drawn = await inPage(async () => {
    await game.start({}, { factions: ["dwarf", "Goblin"] });
    return ["units/dwarf/miner", "units/goblin/thief"].map((name) => game.art.draw(game.context, name, 0, 0));
  });
  assert.deepEqual(drawn, [true, true]);
  const packed = ["units/dwarf", "buildings/dwarf", "units/goblin", "terrain/sand", "terrain/snow", "icons/common"];
  const wanted = [
    "manifest.json",
    ...[...packed, "artwork/common", "blend/common", "common"].map((group) => project.indexPath(group)),
    ...packed.flatMap((group) => project.sheets(group)).flatMap((sheet) => [sheet.path, sheet.winner]),
  ];
  assert.deepEqual(cdn.requests.sort(), wanted.sort());
  assert.deepEqual(await inPage(() => game.art.stats().downloaded), cdn.sent);
});

gameTest("a match can name the shared groups that it needs", small, async ({ inPage, cdn }) => {
  await inPage(() => game.start({}, { factions: ["goblin"], shared: ["terrain/snow", "icons"] }));
  const groups = cdn.requests.flatMap((path) => /^indexes\/([^.]+)/.exec(path)?.[1] ?? []);
  assert.deepEqual(groups.sort(), ["icons-common", "terrain-snow", "units-goblin"]);
});

gameTest("a group can be listed and measured without fetching an image", small, async ({ inPage, cdn }) => {
  const got = await inPage(async () => {
    await game.start();
    const { art } = game;
    const [{ sequences, media }] = await Promise.all([art.list("units/dwarf"), art.list("buildings/dwarf")]);
    return { factions: art.factions, sequences, media, size: art.size("buildings/dwarf/hall") };
  });
  assert.deepEqual(got, {
    factions: ["dwarf", "elf", "goblin"],
    sequences: { "units/dwarf/walk": ["units/dwarf/walk_2", "units/dwarf/walk_3", "units/dwarf/walk_10"] },
    media: ["units/dwarf/shout.ogg"],
    size: { w: 60, h: 50, anchor: [0.5, 1] },
  });
  assert.deepEqual(Object.keys(cdn.sent), ["json"]);
});

gameTest("a renderer of one's own gets bitmaps, frames and URLs", small, async ({ inPage }) => {
  const [miner, sound] = await inPage(async () => {
    await game.start();
    const sheet = await game.art.image("units/dwarf/miner");
    const { x, y, w, h, offset, source } = game.art.frame("units/dwarf/miner");
    const cut = await game.shot(source.w, source.h, (canvas, left, top) => {
      canvas.drawImage(sheet, x, y, w, h, left + offset.x, top + offset.y, w, h);
      return true;
    });
    return [cut, await (await fetch(await game.art.url("units/dwarf/shout.ogg"))).text()];
  });
  assertPixels(miner, files["units/dwarf/miner.png"], "the miner");
  assert.equal(sound, "OggS shout");
});

gameTest("a wrong name is reported once, and a wrong faction is refused", small, async ({ inPage }) => {
  await inPage(async () => {
    await game.start({}, { factions: ["dwarf"] });
    await game.settle((canvas) => ["units/dwarf/minr", "units/orc/chief"].map((n) => game.art.draw(canvas, n, 0, 0)));
  });
  assert.deepEqual((await inPage(() => game.heard())).sort(), [
    "unknown name units/dwarf/minr",
    "unknown name units/orc",
  ]);
  await assert.rejects(
    inPage(() => game.art.preload({ factions: ["dwarves"] })),
    /dwarves is not in this release, which has: dwarf, elf, goblin/,
  );
  await assert.rejects(
    inPage(() => game.art.image("artwork/titel")),
    /artwork\/titel is not in this release/,
  );
});

gameTest("the release's address can be given as people type it", small, async ({ inPage }) => {
  const counts = await inPage(() => {
    const urls = [game.url.slice(0, -1), `${game.url}manifest.json`, `${game.url}?v=2`, new URL(game.url)];
    return Promise.all(urls.map(async (url) => (await game.open(url)).factions.length));
  });
  assert.deepEqual(counts, [3, 3, 3, 3]);
});

const awkward = {
  "Units/Dwarf/Big Axe.PNG": sprite(1),
  "units/50% #1?/a+b & c=d.png": sprite(2),
  "units/e\u0301lfes/e\u0301pe\u0301e.png": sprite(3),
  "units/ΟΔΟΣ/İz.png": sprite(4),
  "units/龍/戦士 🐉.png": sprite(5),
  "artwork/what? 100%25 #2.v1.png": sprite(6),
  "artwork/<b>'\";.png": sprite(7),
  "icons/__proto__/constructor.png": sprite(8),
};
const awkwardGame = lazily(() => new Project({ ...awkward, "sounds/Hit #1?.OGG": "OggS hit" }, LOSSLESS).build());

for (const from of ["sheets", "single sprites"]) {
  gameTest(`awkward names are fetched and drawn from ${from}`, awkwardGame, async ({ inPage, cdn, project }) => {
    const groups = Object.keys(project.json("manifest.json").groups).filter((group) => project.index(group).atlases);
    if (from !== "sheets") for (const group of groups) cdn.faults[project.sheets(group)[0].path] = 404;
    await inPage(() => game.start({}, { factions: ["Dwarf", "50% #1?", "e\u0301lfes", "ΟΔΟΣ", "龍"] }));
    for (const [path, image] of Object.entries(awkward)) {
      for (const form of ["NFC", "NFD"]) {
        assertPixels(await inPage((name) => game.sprite(name), path.slice(0, -4).normalize(form)), image, path);
      }
    }
    const sound = await inPage(async () => (await fetch(await game.art.url("sounds/Hit #1?.OGG"))).text());
    assert.equal(sound, "OggS hit");
    assert.equal((await inPage(() => game.reports)).length, from === "sheets" ? 0 : groups.length);
  });
}
