import assert from "node:assert/strict";
import { baked, LOSSLESS, Project } from "./support/art.js";
import { gameTest, lazily } from "./support/page.js";

const GRID = { columns: 3, rows: 2, w: 128, h: 96 };
const FRAMES = 5;
const BLANK = 3;
const SHEETS = ["idle", "walk_ne_30", "walk_ne_45", "walk_sw_30", "walk_sw_45", "attack_ne"];

/** The colour says which sheet and frame this is. */
function boxOf(sheet, frame) {
  if (frame === BLANK || frame >= FRAMES) return;
  const colour = [40 * SHEETS.indexOf(sheet), 50 * frame, 200, 255];
  return { x: 16 + 12 * frame, y: 40 - 8 * frame, w: 32 + 4 * frame, h: 40, colour };
}

function projectOf(settings, unit = {}) {
  const grid = { columns: GRID.columns, rows: GRID.rows, frames: FRAMES, fps: 4 };
  const files = {
    "animations/dwarf/Miner/unit.json": { ...unit, animations: { idle: grid, walk: grid, attack: grid } },
  };
  for (const sheet of SHEETS) files[`animations/dwarf/Miner/${sheet}.png`] = baked(GRID, (n) => boxOf(sheet, n));
  return new Project(files, `[animations]\n${settings}\n${LOSSLESS}`).build();
}

/** The box of what is more than half opaque, and the colour at its middle. */
function measure({ width, height, data }) {
  const solid = Array.from({ length: width * height }, (_, i) => i).filter((i) => data[i * 4 + 3] > 127);
  if (!solid.length) return;
  const [xs, ys] = [solid.map((i) => i % width), solid.map((i) => Math.floor(i / width))];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  const [w, h] = [Math.max(...xs) + 1 - x, Math.max(...ys) + 1 - y];
  const middle = ((y + (h >> 1)) * width + x + (w >> 1)) * 4;
  return { x, y, w, h, colour: [...data.slice(middle, middle + 4)] };
}

async function assertDrawn(inPage, pose, as, want, tolerance = 0) {
  const got = measure(
    await inPage(
      ({ pose, as }) =>
        game.shot(160, 128, (canvas, x, y) => game.art.drawUnit(canvas, "dwarf/miner", x, y, pose) === as),
      { pose, as },
    ),
  );
  const [a, b] = [got, want].map((box) => Object.values(box ?? {}).flat());
  const near = a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) <= tolerance);
  assert.ok(near, `${JSON.stringify(pose)} drew ${JSON.stringify(got)}, not ${JSON.stringify(want)}`);
}

const plain = lazily(() => projectOf(""));
const SHRUNK = { shrink: 64 };
const forms = [
  { name: "grid", make: plain, width: 128 },
  { name: "tight", make: () => projectOf("tight = true"), width: 128, tight: true },
  { name: "shrunk", make: () => projectOf("shrink = true", SHRUNK), width: 64 },
  { name: "tiered", make: () => projectOf("tiers = [1, 0.5]"), width: 64, tier: 0.5 },
  {
    name: "shrunk, tight and tiered",
    make: () => projectOf("shrink = true\ntight = true\ntiers = [1, 0.5]", SHRUNK),
    width: 32,
    tight: true,
    tier: 0.5,
  },
];

for (const { name, make, width, tight = false, tier = 1 } of forms) {
  gameTest(
    `${name} frames are drawn at the artist's size and place`,
    lazily(make),
    async ({ inPage, project, cdn }) => {
      const [{ still, animations }] = Object.values(project.index("animations/dwarf").units);
      const tiers = Object.values(animations).flatMap(({ sheets }) => sheets.flatMap((sheet) => sheet.tiers));
      const used = tiers.filter(({ scale }) => scale === tier);
      assert.deepEqual([used[0].frame.w, Boolean(used[0].cells)], [width, tight], "the form under test");
      const bytes = [still, ...used].reduce((sum, { size }) => sum + size.w * size.h * 4, 0);
      await inPage((ceiling) => game.start({ ceiling }, { factions: ["dwarf"] }), bytes * 1.25);
      assert.equal(await inPage(() => game.art.stats().tier), tier);

      for (const sheet of SHEETS) {
        const [animation, direction, angle] = sheet.split("_");
        for (let frame = 0; frame < FRAMES; frame++) {
          await assertDrawn(
            inPage,
            { animation, direction, angle, frame },
            "frame",
            boxOf(sheet, frame),
            width < 128 ? 2 : 0,
          );
        }
      }
      const unused = tiers.filter(({ scale }) => scale !== tier).flatMap(({ files }) => Object.values(files));
      assert.deepEqual(
        cdn.requests.filter((path) => unused.includes(path)),
        [],
      );
    },
  );
}

gameTest("a pose is found by time, by number and by whatever the sheets leave out", plain, async ({ inPage }) => {
  await inPage(() => game.start());
  await assertDrawn(inPage, undefined, "frame", boxOf("idle", 0));
  await assertDrawn(inPage, { time: 0.6, direction: "ne", angle: 45 }, "frame", boxOf("idle", 2));
  await assertDrawn(
    inPage,
    { animation: "Walk", direction: "SW", angle: 45, frame: 6 },
    "frame",
    boxOf("walk_sw_45", 1),
  );
  await assertDrawn(inPage, { animation: "attack", angle: 30, frame: -1 }, "frame", boxOf("attack_ne", 4));
  assert.deepEqual(await inPage(() => game.heard()), []);
});

gameTest("a sheet that was not preloaded loads at first sight, behind its still", plain, async (t) => {
  const [{ animations }] = Object.values(t.project.index("animations/dwarf").units);
  let arrive;
  const late = new Promise((resolve) => {
    arrive = resolve;
  });
  const paths = Object.values(animations.attack.sheets[0].tiers[0].files);
  for (const path of paths) t.cdn.faults[path] = () => late;
  await t.inPage(() => game.start({}, { factions: ["dwarf"] }));
  assert.ok(!t.cdn.requests.some((path) => paths.includes(path)));
  await assertDrawn(t.inPage, { animation: "attack", frame: 2 }, "still", boxOf("idle", 0));
  arrive();
  await assertDrawn(t.inPage, { animation: "attack", frame: 2 }, "frame", boxOf("attack_ne", 2));
});

gameTest("a pose that was never baked shows the still, and is reported", plain, async ({ inPage }) => {
  await inPage(() => game.start({}, { factions: ["dwarf"] }));
  await assertDrawn(inPage, { animation: "walk", direction: "up" }, "still", boxOf("idle", 0));
  assert.deepEqual(await inPage(() => game.heard()), ["unknown name dwarf/miner walk up"]);
});
