import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { PNG } from "pngjs";
import { baked, KILN, LOSSLESS, Project, picture } from "./support/art.js";
import { pageTest } from "./support/browser.js";

const MARKUP = "<img src=x id=injected>";
const [RED, BLUE, PINK] = [
  [250, 0, 0, 255],
  [0, 0, 250, 255],
  [250, 0, 250, 255],
];
const block = (colour) => picture(60, 60, () => colour);
const unit = (folder, colour) => ({
  [`${folder}/unit.json`]: { animations: { idle: { columns: 4, rows: 4 } } },
  [`${folder}/idle.png`]: baked({ columns: 4, rows: 4, w: 64, h: 64 }, () => ({ x: 8, y: 8, w: 48, h: 48, colour })),
});
const files = {
  ...unit("animations/dwarf/miner", RED),
  ...unit(`animations/${MARKUP}/thief`, BLUE),
  "buildings/elf/hall.png": block(PINK),
};

async function serve(t, project) {
  const kiln = spawn(KILN, ["serve", project.dir, "--json"], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(kiln, "exit");
  t.after(() => kiln.kill() && ended);
  const [output] = await Promise.race([once(kiln.stdout, "data"), ended]);
  return JSON.parse(output).playUrl;
}

const reads = (page, id, text) => page.locator(`#${id}`).filter({ hasText: text }).waitFor();

/** Waits for the field to show each colour, and returns which of the three it shows then. */
async function shows(page, ...wanted) {
  for (;;) {
    const url = await page.evaluate(() => document.getElementById("field").toDataURL());
    const { data } = PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
    const shown = [RED, BLUE, PINK].filter((colour) => data.includes(Buffer.from(colour)));
    if (wanted.every((colour) => shown.includes(colour))) return shown;
  }
}

pageTest("the page plays a match, with its figures, pickers and valve", async (page, t) => {
  const project = new Project(files, `${LOSSLESS}[[devices]]\nname = "${MARKUP}"\nceiling_mb = 1\n`);
  await page.goto(await serve(t, project));
  assert.deepEqual(await shows(page, RED, BLUE), [RED, BLUE]);
  await reads(page, "resident", "557 KB"); // Two sheets of 256² and two stills of 64².
  await reads(page, "ceiling", "400 MB");
  await reads(page, "fallbacks", /^0$/);

  await page.selectOption("#device", { label: `${MARKUP} (1 MB)` });
  await reads(page, "ceiling", /^1 MB$/);
  await reads(page, "valve", "279 KB");
  await page.click("#valve");
  await reads(page, "resident", "33 KB");
  await reads(page, "evictions", /^2$/);
  await reads(page, "stills", /^16$/);

  await page.selectOption("#left", "elf");
  await shows(page, PINK, RED);
  await reads(page, "evictions", /^0$/);
  assert.equal(await page.locator("#injected").count(), 0);
});

pageTest("the page lists fallbacks, with file names as text", async (page, t) => {
  await page.route(/thief\/idle.*\.(webp|avif)$/, (route) => route.fulfill({ status: 404 }));
  t.after(() => page.unrouteAll());
  await page.goto(await serve(t, new Project(files, LOSSLESS)));
  await reads(page, "reports", `animations/${MARKUP}/thief/idle`);
  await reads(page, "fallbacks", /^1$/);
  await shows(page, RED, BLUE);
  assert.equal(await page.locator("#injected").count(), 0);
});

pageTest("the page says when there is no art, and when there is new art", async (page, t) => {
  const project = new Project({}, LOSSLESS);
  await page.goto(await serve(t, project));
  await reads(page, "status", "There is nothing to draw yet");
  project.write({ "icons/gem.png": block(PINK) });
  await page.locator("#rebuilt").waitFor();
  await page.click("#restart");
  assert.deepEqual(await shows(page, PINK), [PINK]);
});
