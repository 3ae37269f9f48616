// Games keep the loader that they shipped with. first-loader is a copy of the first one released.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { baked, LOSSLESS, Project, painting, sprite } from "./support/art.js";
import { assertPixels, gameTest, lazily } from "./support/page.js";

const firstLoader = fileURLToPath(new URL("first-loader", import.meta.url));

const GRID = { columns: 2, rows: 1, w: 32, h: 24 };
const boxOf = (frame) => ({ x: 4 + 8 * frame, y: 6, w: 10, h: 12, colour: [200, 60 * frame, 40, 255] });
const pictures = {
  "units/dwarf/miner": sprite(1),
  "buildings/dwarf/hall": sprite(2, 60, 50),
  "artwork/title": painting(1, 96, 64),
};
const files = {
  ...Object.fromEntries(Object.entries(pictures).map(([name, picture]) => [`${name}.png`, picture])),
  "animations/dwarf/guard/idle.png": baked(GRID, boxOf),
  "animations/dwarf/guard/unit.json": { animations: { idle: { columns: 2, rows: 1 } } },
};
const project = lazily(() => new Project(files, `[animations]\ntight = true\ntiers = [1, 0.5]\n${LOSSLESS}`).build());

gameTest(
  "the first loader draws today's release",
  project,
  async ({ inPage }) => {
    await inPage(() => game.start({}, { factions: ["dwarf"] }));
    for (const [name, picture] of Object.entries(pictures)) {
      assertPixels(await inPage((name) => game.sprite(name), name), picture, name);
    }
    const second = await inPage(() =>
      game.shot(
        32,
        24,
        (canvas, x, y) => game.art.drawUnit(canvas, "dwarf/guard", x, y, { animation: "idle", frame: 1 }) === "frame",
      ),
    );
    assertPixels(
      second,
      baked({ ...GRID, columns: 1 }, () => boxOf(1)),
      "the second frame",
    );
    assert.deepEqual(await inPage(() => game.heard()), []);
  },
  firstLoader,
);
