import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { kiln, scratch } from "./support/art.js";

const SOURCE = fileURLToPath(new URL("..", import.meta.url));
const TSC = join(SOURCE, "node_modules/.bin/tsc");
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** The gzipped size of what a game's bundler makes of these modules, without what they import on demand. */
function bundledBytes(folder, ...names) {
  const contents = names.map((name) => `export * from "./${name}";`).join("");
  const options = { bundle: true, minify: true, splitting: true, format: "esm", external: ["pixi.js"] };
  const stdin = { contents, resolveDir: folder };
  const { outputFiles } = buildSync({ ...options, stdin, outdir: scratch(), chunkNames: "[name]", write: false });
  const atStart = outputFiles.filter(({ path }) => /(stdin|chunk)\.js$/.test(path));
  return gzipSync(Buffer.concat(atStart.map(({ contents }) => contents))).length;
}

test("the core is under 10 KB, minified and gzipped", (t) => {
  const shipped = scratch();
  kiln("loader", shipped);
  const [core, pixi, phaser] = [[], ["spritekiln-pixi.js"], ["spritekiln-phaser.js"]].map((adapter) =>
    bundledBytes(shipped, "spritekiln.js", ...adapter),
  );
  t.diagnostic(`${core} bytes, ${pixi} with the PixiJS adapter, and ${phaser} with Phaser's`);
  assert.ok(core > 5000 && core < 10_000, `${core} bytes`);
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
  symlinkSync(join(SOURCE, "node_modules/pixi.js"), join(game, "node_modules/pixi.js"), "junction");
  for (const [name, call] of Object.entries({
    panel: "drawPanel",
    textures: "holdTextures",
    pixi: "attach",
    phaser: "attach",
  })) {
    // PixiJS looks for a browser as it loads.
    const optional = `globalThis.navigator ??= {}; ${script.replace("spritekiln", `spritekiln/${name}`)}`;
    assert.equal(run(game, process.execPath, "--input-type=module", "-e", optional), `${call}\n`);
  }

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
