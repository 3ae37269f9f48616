// Takes each example in docs/examples through a developer's day, with the real Vite, tsc and Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";
import { createServer } from "vite";
import { KILN, kiln, picture, png, scratch } from "./support/art.js";
import { browsers, launch, TIMEOUT } from "./support/browsers.js";
import { contentOf, listen, startCDN } from "./support/cdn.js";
import { lazily } from "./support/page.js";
import { serve, until } from "./support/serve.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const jsonAt = (path) => JSON.parse(readFileSync(path, "utf8"));
const chromium = browsers.find(({ name }) => name === "chromium");
const HALL = "buildings/dwarves/hall.png";
const [PINK, CYAN] = [
  [250, 0, 250, 255],
  [0, 250, 250, 255],
];
const block = (colour) => png(picture(100, 100, () => colour));

/** The sample is encoded once for both examples. Its first release has a pink hall. */
const sample = lazily(() => {
  const dir = join(scratch(), "art");
  kiln("init", dir, "--sample");
  const settings = join(dir, "spritekiln.toml");
  writeFileSync(settings, `effort = "fast"\n${readFileSync(settings, "utf8")}`);
  writeFileSync(join(dir, HALL), block(PINK));
  return { dir, manifest: JSON.parse(kiln("publish", dir, "--json")).manifest };
});

/** Copies an example. The loader's own packages stand in for an install, so they must be the same versions. */
function copyOf(engine) {
  const game = scratch();
  cpSync(here(`../../../docs/examples/${engine}`), game, { recursive: true });
  cpSync(sample().dir, join(game, "art"), { recursive: true });
  const { dependencies, devDependencies } = jsonAt(join(game, "package.json"));
  for (const [name, version] of Object.entries({ ...dependencies, ...devDependencies })) {
    assert.equal(jsonAt(here(`../node_modules/${name}/package.json`)).version, version, name);
  }
  symlinkSync(here("../node_modules"), join(game, "node_modules"));
  return game;
}

function npmRun(game, script, variables) {
  const PATH = `${dirname(KILN)}${delimiter}${process.env.PATH}`;
  // Vite's server sets NODE_ENV in this process, and a build would take it over.
  const env = { ...process.env, ...variables, PATH, NODE_ENV: undefined };
  const { status, stdout, stderr } = spawnSync("npm", ["run", script], { cwd: game, env, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

async function startTab(t) {
  const { tab, stop } = launch(chromium);
  t.after(stop);
  return tab;
}

/** Waits until the hall's 10,000 pixels are on screen in a colour. */
function seesHall(tab, colour) {
  async function count() {
    const { data } = PNG.sync.read(Buffer.from(await tab.screenshot()));
    let pixels = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (colour.every((level, i) => Math.abs(data[at + i] - level) < 8)) pixels++;
    }
    return pixels;
  }
  return until(`the pixels of ${colour}`, count, (pixels) => pixels > 9000);
}

async function startVite(t, game, artUrl) {
  writeFileSync(join(game, ".env.development.local"), `VITE_ART_URL=${artUrl}\n`);
  const server = { host: "127.0.0.1", port: 0 };
  const vite = await createServer({ root: game, cacheDir: scratch(), logLevel: "error", server });
  t.after(() => vite.close());
  await vite.listen();
  return vite.resolvedUrls.local[0];
}

for (const engine of ["pixi", "phaser"]) {
  describe(`the example for ${engine}`, { skip: !chromium || chromium.skip, timeout: 4 * TIMEOUT }, () => {
    const ready = lazily(() => {
      const game = copyOf(engine);
      const { status, output } = npmRun(game, "setup");
      assert.equal(status, 0, output);
      return game;
    });

    it("shows saved art with no reload, and its types follow", async (t) => {
      const game = ready();
      const types = join(game, "src/art.d.ts");
      const { url } = await serve(t, join(game, "art"), ["--types", types]);
      const tab = await startTab(t);
      await tab.goto(await startVite(t, game, url));
      await seesHall(tab, PINK);
      await tab.evaluate("globalThis.sameVisit = true");
      writeFileSync(join(game, "art", HALL), block(CYAN));
      writeFileSync(join(game, "art/buildings/dwarves/forge.png"), block(PINK));
      await seesHall(tab, CYAN);
      await until("the types", () => readFileSync(types, "utf8").includes('"buildings/dwarves/forge"'));
      assert.equal(await tab.evaluate("globalThis.sameVisit"), true);
    });

    it("builds against a pinned release, and keeps to it after a publish", async (t) => {
      const game = ready();
      const art = join(game, "art");
      writeFileSync(join(art, HALL), block(CYAN));
      assert.notEqual(JSON.parse(kiln("publish", art, "--json")).manifest, sample().manifest);
      const cdn = await startCDN(t, { dist: join(art, "published") });
      const { status, output } = npmRun(game, "build", { VITE_ART_URL: cdn.url + sample().manifest });
      assert.equal(status, 0, output);
      const fetched = [];
      const site = await listen(t, (path, response) => {
        fetched.push(path);
        response.end(`${contentOf([join(game, "dist")], path)}`);
      });
      const tab = await startTab(t);
      await tab.goto(`${site}index.html`);
      await seesHall(tab, PINK);
      const forDevelopment = [...fetched, ...cdn.requests].filter((path) => /live|events|manifest\.json/.test(path));
      assert.deepEqual(forDevelopment, []);
    });

    it("does not build with a misspelt name", () => {
      const main = join(ready(), "src/main.ts");
      writeFileSync(main, readFileSync(main, "utf8").replace("dwarves/hall", "dwarfs/hall"));
      const { status, output } = npmRun(ready(), "build");
      assert.notEqual(status, 0);
      assert.match(output, /error TS2345: .*"buildings\/dwarfs\/hall"/);
    });
  });
}
