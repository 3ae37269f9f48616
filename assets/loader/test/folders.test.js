import assert from "node:assert/strict";
import { LOSSLESS, Project, sprite } from "./support/art.js";
import { assertPixels, gameTest, lazily } from "./support/page.js";

const files = {
  "hero.png": sprite(1),
  "Assets/gfx/UI/ok.png": sprite(2),
  "Assets/gfx/chars/imp/walk_1.png": sprite(3),
  "Assets/gfx/sky.png": sprite(4),
  "sprites/elf/units/archer.png": sprite(5),
  "sprites/orc/units/grunt.png": sprite(6),
  "sprites/orc/flag.png": sprite(7),
  "units/orc/heroes/chief.png": sprite(8),
  "constructor.png": sprite(9),
};
const rules = [
  'path = "hero"\nfaction = "elf"',
  'path = "assets/gfx/*/"\npack = true',
  'path = "units/orc/heroes"\npack = true',
  'path = "sprites/<faction>/units"\ncategory = "units"',
].map((rule) => `[[rules]]\n${rule}\n`);
const mapped = lazily(() => new Project(files, LOSSLESS + rules.join("")).build());

gameTest("art that rules have moved is drawn by its path", mapped, async ({ inPage }) => {
  await inPage(() => game.start());
  for (const path of Object.keys(files)) {
    assertPixels(await inPage((name) => game.sprite(name), path.slice(0, -4)), files[path], path);
  }
  assert.deepEqual(await inPage(() => game.heard()), []);
});

gameTest("a match preloads mapped factions and deep groups", mapped, async ({ inPage, cdn, project }) => {
  const factions = await inPage(async () => {
    await game.start({}, { factions: ["elf"], shared: ["assets/gfx/ui"] });
    return game.art.factions;
  });
  assert.deepEqual(factions, ["elf", "orc"]);
  const wanted = ["units/elf", "assets/gfx/ui"].flatMap((group) => [
    project.indexPath(group),
    ...project.sheets(group).flatMap((sheet) => [sheet.path, sheet.winner]),
  ]);
  assert.deepEqual(cdn.requests.sort(), ["manifest.json", ...wanted].sort());
});
