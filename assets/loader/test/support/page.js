// Runs a test in each browser, with the loader as `kiln loader` writes it.

import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { kiln, scratch } from "./art.js";
import { browsers, launch, TIMEOUT } from "./browsers.js";
import { contentOf, listen, startCDN } from "./cdn.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const launched = new Map();
after(() => Promise.all([...launched.values()].map(({ stop }) => stop())));

function tabOf(browser) {
  if (!launched.has(browser)) launched.set(browser, launch(browser));
  return launched.get(browser).tab;
}

/** Runs in the page. The outcome travels as JSON, so that every browser's driver gives the same. */
async function outcomeOf(run, argument) {
  const packBytes = (_, value) =>
    ArrayBuffer.isView(value)
      ? { base64: btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join("")) }
      : value;
  try {
    return JSON.stringify({ value: await run(argument) }, packBytes);
  } catch (error) {
    return JSON.stringify({ error: `${error}\n${error.stack}` });
  }
}

async function evaluate(tab, run, argument) {
  const json = await tab.evaluate(`(${outcomeOf})(${run}, ${JSON.stringify(argument)})`);
  const { value, error } = JSON.parse(json, (_, value) =>
    value?.base64 ? Buffer.from(value.base64, "base64") : value,
  );
  if (error) throw new Error(error);
  return value;
}

/** Runs in the page. */
function collectErrors() {
  globalThis.uncaught = [];
  addEventListener("error", ({ message }) => uncaught.push(message));
  addEventListener("unhandledrejection", ({ reason }) => uncaught.push(`${reason}`));
}

/**
 * A test with a page, in which nothing may throw uncaught. `inPage(fn, arg)` runs a function there.
 * The browsers run it side by side, because most of its time goes on waiting for frames and retries.
 */
export function pageTest(name, run, only) {
  describe(name, { concurrency: true }, () => {
    for (const browser of browsers.filter(({ name }) => !only || name === only)) {
      it(browser.name, { skip: browser.skip, timeout: TIMEOUT }, async (t) => {
        const tab = await tabOf(browser);
        const inPage = (run, argument) => evaluate(tab, run, argument);
        async function goto(url) {
          await tab.goto(url);
          await inPage(collectErrors);
        }
        await run({ t, browser: browser.name, goto, inPage });
        assert.deepEqual(await inPage(() => uncaught), []);
      });
    }
  });
}

const loaderFolder = lazily(() => {
  const folder = scratch();
  kiln("loader", folder);
  return folder;
});

async function openGame({ t, browser, goto, inPage }, project, loader = loaderFolder()) {
  const cdn = await startCDN(t, project);
  const folders = [loader, here("."), here("../../node_modules")];
  const site = await listen(t, (path, response) => {
    const content = contentOf(folders, path);
    if (content === 404) response.writeHead(404).end();
    else response.end(content);
  });
  await goto(`${site}game.html?${cdn.url}`);
  return { t, browser, project, cdn, inPage };
}

/** A test whose page has the globals of game.js, and a CDN for the project. `loader` stands in for today's. */
export function gameTest(name, projectOf, run, loader) {
  pageTest(name, async (page) => run(await openGame(page, projectOf(), loader)));
}

/** A game test in each engine, whose page also has the globals of stage.js. Most need only one browser. */
export function engineTest(name, projectOf, run, { everyBrowser, engines = ["Pixi 8", "Phaser 3", "Phaser 4"] } = {}) {
  for (const engine of engines) {
    async function inEngine(page) {
      const game = await openGame(page, projectOf());
      await page.inPage(async (engine) => (await import("./stage.js")).start(engine), engine);
      await run({ ...game, engine });
    }
    pageTest(`${engine}: ${name}`, inEngine, everyBrowser ? undefined : "chromium");
  }
}

/** Makes something on first use only, so that a skipped test builds nothing. */
export function lazily(make) {
  let made;
  return () => {
    made ??= make();
    return made;
  };
}

/** Compares what game.js's `shot` returned with a picture. */
export function assertPixels(got, want, name, tolerance = 0) {
  assert.deepEqual([got.width, got.height], [want.width, want.height], `the size of ${name}`);
  const at = want.data.findIndex((level, i) => Math.abs(level - got.data[i]) > tolerance);
  const x = (at >> 2) % want.width;
  const y = Math.floor(at / 4 / want.width);
  assert.equal(at, -1, `${name} has level ${got.data[at]} for ${want.data[at]} at ${x}, ${y}`);
}
