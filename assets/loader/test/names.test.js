// Gives what `kiln types` writes to the real tsc.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { kiln, LOSSLESS, Project, scratch, sprite } from "./support/art.js";
import { lazily } from "./support/page.js";

const MODULES = fileURLToPath(new URL("../node_modules", import.meta.url));
const AWKWARD = `icons/x/"; } declare const a = '\${b}' \` é 😀 <script>\u2028`;
const oneFrame = { columns: 1, rows: 1 };

const project = lazily(
  () =>
    new Project(
      {
        "units/dwarves/fighter.png": sprite(1),
        "units/dwarves/walk_1.png": sprite(2),
        "units/dwarves/walk_2.png": sprite(3),
        "units/common/scout.png": sprite(4),
        "portraits/dwarves/king.png": sprite(5),
        "artwork/bridge.png": sprite(6),
        [`${AWKWARD}.png`]: sprite(7),
        "sounds/hit.ogg": "OggS",
        "animations/dwarves/guard/unit.json": { animations: { idle: oneFrame, walk: oneFrame } },
        "animations/dwarves/guard/idle_ne_45.png": sprite(8),
        "animations/dwarves/guard/walk_sw_60.png": sprite(9),
        "animations/Elves/ent/unit.json": { animations: { sway: oneFrame } },
        "animations/Elves/ent/sway.png": sprite(10),
      },
      LOSSLESS,
    ),
);

const PRELUDE = [
  'import { open } from "./spritekiln.js";',
  'import { drawPanel } from "./spritekiln-panel.js";',
  'import { attach as attachPhaser } from "./spritekiln-phaser.js";',
  'import { attach as attachPixi } from "./spritekiln-pixi.js";',
  'const art = await open("/");',
  "declare const context: CanvasRenderingContext2D;",
  "declare const pixi: ReturnType<typeof attachPixi>;",
  "declare const phaser: ReturnType<typeof attachPhaser>;",
];

/** Returns the lines that tsc refuses. An error anywhere else fails the test. */
function refusedAmong(dir, lines) {
  const game = scratch();
  kiln("loader", game);
  kiln("types", dir, "--out", join(game, "names.ts"));
  symlinkSync(MODULES, join(game, "node_modules"));
  const all = [...PRELUDE, ...lines];
  writeFileSync(join(game, "game.ts"), all.join("\n"));
  const flags = ["--strict", "--noEmit", "--skipLibCheck", "--module", "preserve", "--target", "es2022"];
  const options = { cwd: game, encoding: "utf8" };
  const { stdout } = spawnSync(join(MODULES, ".bin/tsc"), [...flags, "game.ts", "names.ts"], options);
  const errors = stdout.split("\n").filter((line) => /^\S/.test(line));
  return [...new Set(errors.map((error) => all[/^game\.ts\((\d+),/.exec(error)?.[1] - 1] ?? assert.fail(error)))];
}

test("a name that the release lacks fails to compile, in the core and in the adapters", () => {
  const right = [
    'art.draw(context, "units/dwarves/fighter", 0, 0);',
    `art.draw(context, ${JSON.stringify(AWKWARD).replace("\u2028", "\\u2028")}, 0, 0);`,
    'art.size("artwork/bridge");',
    'art.url("sounds/hit.ogg");',
    'art.preload({ factions: art.factions, shared: ["icons", "units/common"], angles: ["45", 60], units: ["elves/ent"] });',
    'art.drawUnit(context, "dwarves/guard", 0, 0, { animation: "walk", direction: "ne", angle: 45 });',
    'art.drawUnit(context, "elves/ent", 0, 0, { animation: "sway", direction: "any", angle: 10 });',
    "for (const name of (await art.list(art.groups[0])).sprites) drawPanel(art, context, name, 0, 0, 9, 9);",
    'art.draw(context, art.frameAt((await art.list("units/dwarves")).sequences["units/dwarves/walk"], 1), 0, 0);',
    ...["pixi", "phaser"].flatMap((engine) => [
      `${engine}.sprite("artwork/bridge");`,
      `${engine}.sequence("units/dwarves/walk");`,
      `${engine}.unit("dwarves/guard", { direction: "sw" }).play({ animation: "idle" });`,
    ]),
  ];
  const wrong = [
    'art.draw(context, "units/dwarfs/figter", 0, 0);',
    'art.draw(context, "units/dwarves/walk", 0, 0);',
    'drawPanel(art, context, "icons/panel", 0, 0, 9, 9);',
    'art.url("sounds/hit.mp3");',
    'art.list("units/orcs");',
    'art.preload({ factions: ["common"] });',
    'art.preload({ shared: ["portraits/dwarves"] });',
    'art.preload({ angles: ["30"] });',
    'art.drawUnit(context, "dwarves/gaurd", 0, 0);',
    'art.drawUnit(context, "dwarves/guard", 0, 0, { animation: "sway" });',
    'art.drawUnit(context, "dwarves/guard", 0, 0, { direction: "n" });',
    'art.drawUnit(context, "dwarves/guard", 0, 0, { angle: 30 });',
    ...["pixi", "phaser"].flatMap((engine) => [
      `${engine}.sprite("units/dwarfs/figter");`,
      `${engine}.nineSlice("icons/panel", 9, 9);`,
      `${engine}.sequence("units/dwarves/fighter");`,
      `${engine}.unit("dwarves/guard").play({ animation: "sway" });`,
      `${engine}.unit("dwarves/guard").pose.direction = "n";`,
    ]),
  ];
  assert.deepEqual(refusedAmong(project().dir, [...right, ...wrong]), wrong);
});

test("a project with no art has no names", () => {
  const lines = ['art.size("units/dwarves/fighter");'];
  assert.deepEqual(refusedAmong(new Project({}).dir, lines), lines);
});

test("the names are those that the built release lists", () => {
  const built = project().build();
  const file = join(scratch(), "names.d.ts");
  kiln("types", built.dir, "--out", file);
  const union = (key) => {
    const [, members] = new RegExp(`^    ${key}:\\n((?: {6}\\| .*\\n)+)`, "m").exec(readFileSync(file, "utf8"));
    return members.match(/".*"/g).map((literal) => JSON.parse(literal));
  };
  const groups = Object.keys(built.json("manifest.json").groups);
  assert.deepEqual(union("group"), groups);
  for (const key of ["sprite", "image", "sequence", "media", "unit"]) {
    const listed = groups.flatMap((group) => Object.keys(built.index(group)[key === "media" ? key : `${key}s`] ?? {}));
    assert.deepEqual(union(key).sort(), listed.sort(), key);
  }
});
