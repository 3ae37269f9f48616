import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { kiln, scratch } from "./support/art.js";

const SOURCE = fileURLToPath(new URL("..", import.meta.url));
const TSC = join(SOURCE, "node_modules/.bin/tsc");
/** Only a game that imports this downloads it. */
const OPTIONAL = "spritekiln-panel.js";
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

test("the loader's code is under 10 KB gzipped", (t) => {
  const shipped = scratch();
  const stripped = scratch();
  kiln("loader", shipped);
  const flags = ["--allowJs", "--noCheck", "--removeComments", "--target", "esnext", "--module", "preserve"];
  const names = readdirSync(shipped, { recursive: true })
    .filter((name) => name.endsWith(".js") && name !== OPTIONAL)
    .sort();
  assert.ok(names.includes("spritekiln.js"));
  run(shipped, TSC, ...flags, "--outDir", stripped, ...names);

  const modulesIn = (folder) => names.map((name) => readFileSync(join(folder, name)));
  const codeBytes = gzipSync(Buffer.concat(modulesIn(stripped))).length;
  const shippedBytes = modulesIn(shipped).reduce((sum, module) => sum + gzipSync(module).length, 0);
  t.diagnostic(`${codeBytes} bytes as one file without comments, ${shippedBytes} module by module with them`);
  assert.ok(codeBytes < 10_000, `${codeBytes} bytes`);
});

test("the npm package imports by name, and its types catch mistakes", () => {
  const game = scratch();
  const installed = join(game, "node_modules/spritekiln");
  mkdirSync(installed, { recursive: true });
  const [{ filename, version }] = JSON.parse(run(game, "npm", "pack", "--json", "--offline", SOURCE));
  run(game, "tar", "-xzf", filename, "--strip-components=1", "-C", installed);
  assert.ok(kiln("--version").includes(` ${version},`), `kiln is not version ${version}`);
  assert.equal(JSON.parse(readFileSync(join(installed, "package.json"))).dependencies, undefined);
  const script = 'console.log(Object.keys(await import("spritekiln")).join())';
  assert.equal(run(game, process.execPath, "--input-type=module", "-e", script), "open\n");
  const panel = script.replace("spritekiln", "spritekiln/panel");
  assert.equal(run(game, process.execPath, "--input-type=module", "-e", panel), "drawPanel\n");

  const lines = [
    'import { type Art, open } from "spritekiln";',
    'const art: Art = await open("/art/", { ceiling: 3e8, onReport: ({ message }) => alert(message) });',
    'await art.preload({ factions: ["dwarf"], onProgress: ({ loaded, total }) => loaded / total });',
    'art.draw(new OffscreenCanvas(1, 1).getContext("2d")!, "units/dwarf/miner", 0, 0);',
    'await art.preload({ factions: "dwarf" });',
  ];
  writeFileSync(join(game, "game.mts"), lines.join("\n"));
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "--pretty", "false"];
  const { stdout } = spawnSync(TSC, [...flags, "game.mts"], { cwd: game, encoding: "utf8" });
  assert.match(stdout, /^game\.mts\(5,\d+\): error TS2322: [^\n]*\n$/);
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync(join(SOURCE, "package-lock.json"), "utf8"), /"resolved"/);
});
