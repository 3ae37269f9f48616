// What GPU textures show in the engines, against the pixels that the window's preview decodes.

import assert from "node:assert/strict";
import { imagesAsked } from "./support/army.js";
import { picture } from "./support/art.js";
import { atlas, cloud, FRAME, ghost, MATCH, mists, previews, tierOf } from "./support/mists.js";
import { assertPixels, engineTest, gameTest } from "./support/page.js";

const BACKGROUND = [0x30, 0x90, 0xc0];
const SIDE = 160;
const AT = { x: 7, y: 11 };

/** The stage, with a part of a GPU file over the background. */
function expected({ gpu }, format, { x, y, w, h, offset = { x: 0, y: 0 } }) {
  const { width, data } = previews().get(gpu[format].file);
  return picture(SIDE, SIDE, (stageX, stageY) => {
    const [u, v] = [stageX - AT.x - offset.x, stageY - AT.y - offset.y];
    if (u < 0 || v < 0 || u >= w || v >= h) return [...BACKGROUND, 255];
    const at = 4 * ((y + v) * width + x + u);
    const over = (level, i) => Math.min(255, Math.round(data[at + i] + level * (1 - data[at + 3] / 255)));
    return [...BACKGROUND.map(over), 255];
  });
}

/** Runs in the page. */
async function shotOf({ thing, shown, at }) {
  stage.clear();
  const object = Object.assign(stage.make(...thing), at);
  stage.setPivot(object, 0, 0);
  await stage.until(() => object.shown === shown);
  return stage.shot();
}

const cellOf = (frame) => ({ x: (frame % 3) * FRAME.w, y: Math.floor(frame / 3) * FRAME.h, ...FRAME });

for (const format of ["astc", "bc7"]) {
  async function compare({ inPage, cdn }) {
    const { formats } = await inPage(
      async ([match, format]) => {
        stage.setBackground(0x3090c0);
        await stage.start({}, match, { gpu: [format] });
        return stage.art.gpuStats();
      },
      [MATCH, format],
    );
    assert.deepEqual(formats, [format]);
    async function assertShows(thing, shown, image, part) {
      const got = await inPage(shotOf, { thing, shown, at: AT });
      assertPixels(got, expected(image, format, part), JSON.stringify(thing), 2);
    }
    await assertShows(["sprite", "artwork/cloud"], "sprite", cloud(), { x: 0, y: 0, ...cloud().size });
    for (const [name, frame] of Object.entries(atlas().frames)) {
      await assertShows(["sprite", name], "sprite", atlas(), frame);
    }
    await assertShows(["unit", "elf/ghost", { animation: "walk", frame: 5 }], "frame", tierOf("walk"), cellOf(5));
    const corpse = ["unit", "elf/ghost", { animation: "die", frame: 5 }];
    await assertShows(corpse, "frame", tierOf("die"), cellOf(5));

    // This leaves only the still, and the last frame's blocks that were cut from its sheet.
    const { residentImages } = await inPage(async () => {
      await stage.settle();
      game.art.lowerCeiling(2 * 14 * 13 * 16);
      return game.art.stats();
    });
    assert.equal(residentImages, 2);
    await assertShows(corpse, "frame", tierOf("die"), cellOf(5));
    await assertShows(["unit", "elf/ghost", { animation: "walk" }], "still", ghost().still, cellOf(0));

    assert.deepEqual(await inPage(() => [game.heard(), game.ledger.made, stage.gl.getError()]), [[], 0, 0]);
    assert.ok(imagesAsked(cdn).every((path) => path.endsWith(".ktx.gz")));
  }
  engineTest(`${format} draws the preview's pixels, soft edges included`, mists, compare);
}

gameTest("the GPU fixture has large blocks, and a 2D canvas takes none of them", mists, async ({ inPage, cdn }) => {
  const blocks = [cloud(), atlas(), tierOf("walk"), tierOf("die")].map(({ gpu }) => gpu.astc.block);
  assert.ok(
    blocks.some(({ w, h }) => w * h > 16),
    JSON.stringify(blocks),
  );
  const { residentBytes } = await inPage(async () => {
    await game.start();
    await game.sprite("artwork/cloud");
    return game.art.stats();
  });
  assert.equal(residentBytes, 141 * 117 * 4);
  assert.ok(imagesAsked(cdn).every((path) => Object.values(cloud().files).includes(path)));
});

engineTest(
  "a browser draws from GPU files if it has a format, and otherwise from the winners",
  mists,
  async ({ t, inPage, browser }) => {
    const { formats } = await inPage(async (match) => {
      stage.setBackground(0x3090c0);
      await stage.start({}, match);
      return stage.art.gpuStats();
    }, MATCH);
    t.diagnostic(`${browser} has ${formats.join(" and ") || "no GPU format"}`);
    const got = await inPage(shotOf, { thing: ["sprite", "artwork/cloud"], shown: "sprite", at: AT });
    const want = expected(cloud(), formats[0] ?? "bc7", { x: 0, y: 0, ...cloud().size });
    assertPixels(got, want, "the cloud", formats.length ? 2 : 40);
    assert.deepEqual(await inPage(() => game.heard()), []);
  },
  { everyBrowser: true, engines: ["Pixi 8"] },
);
