import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { kiln, scratch } from "./support/art.js";

const SOURCE = fileURLToPath(new URL("..", import.meta.url));
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

test("the loader is under 10 KB with each module gzipped by itself, comments and all", (t) => {
  const dir = scratch();
  kiln("loader", dir);
  const modules = readdirSync(dir, { recursive: true }).filter((name) => name.endsWith(".js"));
  assert.ok(modules.includes("spritekiln.js"));
  const bytes = modules.reduce((sum, name) => sum + gzipSync(readFileSync(join(dir, name))).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 10_000, `${bytes} bytes`);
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

  const lines = [
    'import { type Art, open } from "spritekiln";',
    'const art: Art = await open("/art/", { ceiling: 3e8, onReport: ({ message }) => alert(message) });',
    'await art.preload({ factions: ["dwarf"], onProgress: ({ loaded, total }) => loaded / total });',
    'art.draw(new OffscreenCanvas(1, 1).getContext("2d")!, "units/dwarf/miner", 0, 0);',
    'await art.preload({ factions: "dwarf" });',
  ];
  writeFileSync(join(game, "game.mts"), lines.join("\n"));
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "--pretty", "false"];
  const tsc = join(SOURCE, "node_modules/.bin/tsc");
  const { stdout } = spawnSync(tsc, [...flags, "game.mts"], { cwd: game, encoding: "utf8" });
  assert.match(stdout, /^game\.mts\(5,\d+\): error TS2322: [^\n]*\n$/);
});

test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync(join(SOURCE, "package-lock.json"), "utf8"), /"resolved"/);
});
