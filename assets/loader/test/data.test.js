import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { kiln, LOSSLESS, Project, picture, scratch } from "./support/art.js";
import { assertPixels, gameTest, lazily } from "./support/page.js";

/** Every alpha, with colour under all of them, and no symmetry. */
const heights = picture(300, 200, (x, y) => [x % 251, y, 90, (3 * y + x) % 256]);
/** So few colours that kiln writes its sheet as an indexed PNG. */
const mask = picture(12, 10, (x, y) => [200 - x, 17 * y, 90, (x + y) % 5]);
const files = { "blend/hills.png": heights, "blend/dunes.png": mask, "terrain/masks/edge.png": mask };
const settings = `${LOSSLESS}[[rules]]\npath = "terrain/masks"\ndata = true\n`;
const release = lazily(() => new Project(files, settings).build());

const encodes = lazily(() => {
  const folder = scratch();
  kiln("compare", join(release().dir, "blend/hills.png"), "--alpha-data", "--out", folder);
  return (format) => readFileSync(join(folder, `${format}-lossless.${format}`));
});

async function assertExact(inPage, name, want) {
  assertPixels(await inPage((name) => game.texture(name), name), want, name);
}

/** Makes a format the winner of blend/hills, and returns the paths of the winner and the original. */
function serveWinner({ cdn, project }, format) {
  const index = project.index("blend/common");
  const original = index.images["blend/hills"].files.png;
  const winner = `blend/hills.0123456789.${format}`;
  index.images["blend/hills"].files = { [format]: winner, png: original };
  cdn.faults[project.indexPath("blend/common")] = JSON.stringify(index);
  cdn.faults[winner] = encodes()(format);
  return { winner, original };
}

/** Debian 12's Chromium misreads an AVIF's alpha, and WebKitGTK drops a WebP's colour under alpha 0. */
const MAY_BE_INEXACT = { avif: "chromium", webp: "webkit" };

for (const format of ["avif", "webp"]) {
  gameTest(`a data image whose winner is ${format} reaches WebGL unchanged`, release, async (test) => {
    const { winner, original } = serveWinner(test, format);
    await test.inPage(() => game.start());
    await assertExact(test.inPage, "blend/hills", heights);
    const heard = await test.inPage(() => game.heard());
    const passedOver = heard.length > 0 && test.browser === MAY_BE_INEXACT[format];
    assert.deepEqual(heard, passedOver ? [`fallback inexact ${winner}`] : []);
    assert.deepEqual(test.cdn.requests.slice(2), [passedOver ? original : winner]);
  });
}

gameTest("a data image reaches WebGL unchanged from its original", release, async (test) => {
  for (const format of ["avif", "webp"]) {
    const { winner, original } = serveWinner(test, format);
    test.cdn.faults[winner] = "broken";
    await test.inPage(() => game.start());
    await assertExact(test.inPage, "blend/hills", heights);
    assert.equal(test.cdn.requests.at(-1), original);
  }
});

gameTest("data images that load together each keep their own values", release, async ({ inPage }) => {
  const [hills, dunes] = await inPage(async () => {
    await game.start();
    return Promise.all(["blend/hills", "blend/dunes"].map(game.texture));
  });
  assertPixels(hills, heights, "the hills");
  assertPixels(dunes, mask, "the dunes");
  const { ledger, residentBytes } = await inPage(() => game.books());
  assert.equal(ledger.bytes, residentBytes);
});

for (const from of ["its sheet", "its sheet's original", "its single sprite"]) {
  gameTest(`a packed data image is unchanged from ${from}`, release, async ({ inPage, cdn, project }) => {
    const [{ winner, original }] = project.sheets("terrain/masks");
    if (from !== "its sheet") cdn.faults[winner] = 404;
    if (from === "its single sprite") cdn.faults[original] = 404;
    await inPage(() => game.start());
    await assertExact(inPage, "terrain/masks/edge", mask);
  });
}

gameTest("where no format can be exact, the original is used and reported", release, async (test) => {
  const { winner, original } = serveWinner(test, "webp");
  const size = await test.inPage(async () => {
    // This is how WebKit behaves in a worker.
    const decode = createImageBitmap;
    globalThis.createImageBitmap = (source) => decode(source);
    globalThis.Image = undefined;
    await game.start();
    const { width, height } = await game.art.image("blend/hills");
    return [width, height];
  });
  assert.deepEqual(size, [heights.width, heights.height]);
  assert.deepEqual(await test.inPage(() => game.heard()), [
    `fallback inexact ${winner}`,
    `fallback inexact ${original}`,
  ]);
});
