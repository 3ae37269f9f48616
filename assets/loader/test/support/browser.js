// Runs the loader, as `kiln loader` writes it, in Chromium against a CDN that can be made to fail.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { kiln, scratch } from "./art.js";

const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
const TYPES = { js: "text/javascript", mjs: "text/javascript", json: "application/json", html: "text/html" };
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const skip = !process.env.CI && !existsSync(CHROMIUM) && `${CHROMIUM} is missing; set CHROMIUM to your own`;
let launched;
let loader;
after(async () => (await launched)?.context().browser().close());

async function listen(t, handle) {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname).slice(1);
    const extension = extname(path).slice(1);
    response.setHeader("Content-Type", TYPES[extension] ?? `image/${extension}`);
    handle(path, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

const contentOf = (folders, path) => {
  const file = folders.map((folder) => join(folder, path)).find(existsSync);
  return file ? readFileSync(file) : 404;
};

/**
 * Serves a project's release under a prefix, on an origin of its own. `faults` maps a path to what is
 * sent in its place: a status, bytes, "drop", "cut", or a function that may return one of these.
 */
async function startCDN(t, project) {
  const cdn = { folders: [project.dist], faults: {}, requests: [], sent: {}, inFlight: 0, mostInFlight: 0 };
  const origin = await listen(t, async (prefixed, response) => {
    const path = prefixed.replace(/^game\//, "");
    cdn.requests.push(path);
    cdn.mostInFlight = Math.max(cdn.mostInFlight, ++cdn.inFlight);
    const fault = cdn.faults[path];
    const answer = (typeof fault === "function" ? await fault() : fault) ?? contentOf(cdn.folders, path);
    cdn.inFlight--;
    // Chromium retries by itself when a reused connection drops.
    const headers = { "Access-Control-Allow-Origin": "*", "Cache-Control": "no-store", Connection: "close" };
    if (answer === "drop") response.destroy();
    else if (answer === "cut") response.writeHead(200, headers).write("half", () => response.destroy());
    else if (typeof answer === "number") response.writeHead(answer, headers).end();
    else {
      const format = extname(path).slice(1);
      cdn.sent[format] = (cdn.sent[format] ?? 0) + answer.length;
      response.writeHead(200, headers).end(answer);
    }
  });
  return Object.assign(cdn, { url: `${origin}game/` });
}

async function launch() {
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: [
      "--enable-unsafe-swiftshader",
      "--disable-accelerated-2d-canvas",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  return page;
}

/** A test with a page, in which nothing may throw unheard. */
export function pageTest(name, run) {
  test(name, { skip, timeout: 300_000 }, async (t) => {
    launched ??= launch();
    const page = await launched;
    const errors = [];
    page.removeAllListeners("pageerror");
    page.on("pageerror", (error) => errors.push(error.stack));
    await run(page, t);
    assert.deepEqual(errors, []);
  });
}

/** A test whose page has the globals of game.js. `inPage(fn, arg)` runs a function there. */
export function gameTest(name, projectOf, run) {
  pageTest(name, async (page, t) => {
    if (!loader) {
      loader = scratch();
      kiln("loader", loader);
    }
    const project = projectOf();
    const cdn = await startCDN(t, project);
    const folders = [loader, here("."), here("../../node_modules")];
    const site = await listen(t, (path, response) => {
      const content = contentOf(folders, path);
      if (content === 404) response.writeHead(404).end();
      else response.end(content);
    });
    await page.goto(`${site}game.html?${cdn.url}`);
    await run({ page, project, cdn, inPage: page.evaluate.bind(page) });
  });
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
  const [x, y] = [(at >> 2) % want.width, Math.floor(at / 4 / want.width)];
  assert.equal(at, -1, `${name} has level ${got.data[at]} for ${want.data[at]} at ${x}, ${y}`);
}
