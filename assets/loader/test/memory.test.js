import assert from "node:assert/strict";
import { baked, kiln, LOSSLESS, Project, sprite } from "./support/art.js";
import { gameTest, lazily } from "./support/page.js";

const GRID = { columns: 4, rows: 4, w: 32, h: 32 };
const SHEET = 128 * 128 * 4;
const STILL = 32 * 32 * 4;
const FACTIONS = ["dwarf", "goblin"];
const UNITS = FACTIONS.flatMap((faction) => [0, 1, 2, 3].map((n) => `${faction}/u${n}`));
const POSES = ["idle", "walk", "attack", "die"].flatMap((animation) =>
  ["n", "s"].map((direction) => ({ animation, direction })),
);
const CEILING = (UNITS.length * POSES.length * SHEET) / 10;

const army = lazily(() => {
  const files = { "units/dwarf/flag.png": sprite(1), "units/goblin/flag.png": sprite(2) };
  const grid = { columns: GRID.columns, rows: GRID.rows };
  UNITS.forEach((unit, u) => {
    files[`animations/${unit}/unit.json`] = { animations: { idle: grid, walk: grid, attack: grid, die: grid } };
    POSES.forEach(({ animation, direction }, p) => {
      const box = { x: 4, y: 4, w: 20, h: 20, colour: [u * 30, p * 30, 9, 255] };
      files[`animations/${unit}/${animation}_${direction}.png`] = baked(GRID, () => box);
    });
  });
  for (const name of "abcd") files[`artwork/${name}.png`] = sprite(name.charCodeAt(0), 128, 128);
  const phone = `[[devices]]\nname = "Tiny"\nceiling_mb = ${CEILING / 1e6}\n`;
  return new Project(files, LOSSLESS + phone).build();
});

/** The loader's own figures must agree with the page's count of bitmaps. */
async function audit(inPage) {
  const books = await inPage(() => game.books());
  assert.equal(books.reservedBytes, 0);
  assert.equal(books.ledger.made - books.ledger.closed, books.residentImages);
  assert.equal(books.ledger.bytes, books.residentBytes);
  return books;
}

/** Plays frames of these units' idles until nothing more loads, and returns how each was drawn. */
const show = (inPage, ...units) =>
  inPage((units) => game.settle((canvas) => units.map((n) => game.art.drawUnit(canvas, `dwarf/u${n}`, 0, 0))), units);

/** Starts with the dwarves' stills in memory, and room for a number of sheets. */
const startWithRoom = (inPage, sheets) =>
  inPage(
    async (ceiling) => {
      await game.start({ ceiling, onReport() {} });
      await game.art.list("animations/dwarf");
      await game.settle((canvas) =>
        [0, 1, 2, 3].map((n) => game.art.drawUnit(canvas, `dwarf/u${n}`, 0, 0, { animation: "none" })),
      );
    },
    sheets * SHEET + 4 * STILL,
  );

gameTest("the ceiling follows from the device, unless the game sets it", army, async ({ inPage }) => {
  const ceilings = await inPage(async () => {
    const ceiling = async (value, options) => {
      Object.defineProperty(navigator, "deviceMemory", { value, configurable: true });
      return (await game.open(game.url, options)).stats().ceiling / 1e6;
    };
    return [
      await ceiling(undefined),
      await ceiling(1),
      await ceiling(32),
      await ceiling(8, { deviceMemory: 3 }),
      await ceiling(8, { ceiling: 250e6 }),
    ];
  });
  assert.deepEqual(ceilings, [600, 400, 1100, 450, 250]);
  await assert.rejects(
    inPage(() => game.open(game.url, { ceiling: "300 MB" })),
    /300 MB is not a number of bytes/,
  );
});

gameTest("the preload is the budget's plan, and all of it is there at the start", army, async (t) => {
  const steps = await t.inPage(
    async ([ceiling, factions]) => {
      const steps = [];
      await game.start({ ceiling }, { factions, onProgress: (step) => steps.push(step) });
      return steps;
    },
    [CEILING, FACTIONS],
  );
  const { preload } = JSON.parse(
    kiln("budget", t.project.dir, "--match", FACTIONS.join(), "--device", "Tiny", "--json"),
  );
  const total = preload.sheets.length;
  assert.deepEqual(
    steps,
    Array.from({ length: total + 1 }, (_, loaded) => ({ loaded, total })),
  );
  const fetched = t.cdn.requests.filter((path) => !path.endsWith(".json")).map((path) => path.replace(/\..*/, ".png"));
  assert.deepEqual(fetched.sort(), preload.sheets.sort());
  const { residentBytes, residentImages, evictions, ledger } = await audit(t.inPage);
  assert.deepEqual([residentBytes, residentImages, evictions, ledger.closed], [preload.bytes, total, 0, 0]);
});

gameTest("a preload runs in bounded batches, whose bytes are reserved first", army, async ({ inPage, cdn }) => {
  const held = await inPage(async (factions) => {
    const gate = Promise.withResolvers();
    game.ledger.gate = gate.promise;
    const started = game.start({}, { factions });
    await game.until(() => game.ledger.made >= 6);
    await game.sleep(200);
    const held = { ...game.art.stats(), decoded: game.ledger.bytes };
    gate.resolve();
    await started;
    return held;
  }, FACTIONS);
  assert.deepEqual([held.residentBytes, held.reservedBytes], [0, held.decoded]);
  const { ledger, residentImages } = await audit(inPage);
  assert.deepEqual([ledger.mostDecoding, residentImages], [6, 2 + UNITS.length * 5]);
  assert.equal(new Set(cdn.requests).size, cdn.requests.length);
});

gameTest("a match ten times the ceiling never goes above it", army, async ({ inPage }) => {
  const played = await inPage(
    async ([ceiling, factions, units, poses]) => {
      await game.start({ ceiling }, { factions });
      const waiting = units.flatMap((unit) => poses.map((pose) => ({ unit, pose })));
      const played = { blanks: 0, most: 0 };
      // Each frame shows the next four sheets that have not been seen, and two at random, which churn.
      let seed = 1;
      const any = (list) => {
        seed = (seed * 48271) % 2147483647;
        return list[seed % list.length];
      };
      await game.until((canvas) => {
        const cast = [...waiting.slice(0, 4), ...[0, 1].map(() => ({ unit: any(units), pose: any(poses) }))];
        for (const actor of cast) {
          const drawn = game.art.drawUnit(canvas, actor.unit, 0, 0, actor.pose);
          if (!drawn) played.blanks++;
          if (drawn === "frame" && waiting.includes(actor)) waiting.splice(waiting.indexOf(actor), 1);
        }
        const { residentBytes, reservedBytes } = game.art.stats();
        played.most = Math.max(played.most, residentBytes + reservedBytes);
        return !waiting.length;
      });
      await game.settle(() => {});
      return played;
    },
    [CEILING, FACTIONS, UNITS, POSES],
  );
  const { ledger, evictions } = await audit(inPage);
  assert.ok(ledger.peak <= CEILING && ledger.peak > CEILING - SHEET, `${ledger.peak} bytes under ${CEILING}`);
  assert.ok(played.most <= CEILING);
  assert.ok(evictions >= UNITS.length * POSES.length - 6);
  assert.deepEqual([played.blanks, ledger.closedInUse, ledger.closed], [0, 0, evictions]);
});

gameTest("what was drawn longest ago is evicted, not what was loaded longest ago", army, async ({ inPage }) => {
  await startWithRoom(inPage, 3);
  for (const unit of [0, 1, 2, 0, 3]) assert.deepEqual(await show(inPage, unit), ["frame"]);
  const drawn = await inPage(() => [0, 1, 2, 3].map((n) => game.art.drawUnit(game.context, `dwarf/u${n}`, 0, 0)));
  assert.deepEqual(drawn, ["frame", "still", "frame", "frame"]);
  assert.equal((await audit(inPage)).evictions, 1);
});

gameTest("a newcomer shows its still until a sheet leaves the screen", army, async ({ inPage }) => {
  await startWithRoom(inPage, 2);
  await show(inPage, 0, 1);
  assert.deepEqual(await show(inPage, 2, 0, 1), ["still", "frame", "frame"]);
  assert.equal((await audit(inPage)).evictions, 0);
  assert.deepEqual(await show(inPage, 2, 1), ["frame", "frame"]);
  assert.equal((await audit(inPage)).ledger.closedInUse, 0);
});

gameTest("a frame that is spread over several tasks is kept whole by beginFrame", army, async ({ inPage }) => {
  await startWithRoom(inPage, 2);
  await inPage(() => game.art.beginFrame());
  for (const unit of [0, 1]) await show(inPage, unit);
  assert.deepEqual(await show(inPage, 2), ["still"]);
  await inPage(() => game.art.beginFrame());
  assert.deepEqual(await show(inPage, 2), ["frame"]);
});

gameTest("a picture with no still takes a sheet's place between frames", army, async ({ inPage }) => {
  await startWithRoom(inPage, 2);
  await show(inPage, 0, 1);
  const drawn = await inPage(() =>
    game.until((canvas) => {
      const units = [0, 1].map((n) => game.art.drawUnit(canvas, `dwarf/u${n}`, 0, 0));
      return game.art.draw(canvas, "artwork/a", 0, 0) && units;
    }),
  );
  assert.deepEqual(drawn.sort(), ["frame", "still"]);
  const { ledger, ceiling } = await audit(inPage);
  assert.deepEqual([ledger.closedInUse, ledger.peak], [0, ceiling]);
});

gameTest("images asked for in turn replace each other, and one too large is refused", army, async ({ inPage }) => {
  await inPage(async (ceiling) => {
    await game.start({ ceiling });
    for (const name of "abcd") game.context.drawImage(await game.art.image(`artwork/${name}`), 0, 0);
  }, 2 * SHEET);
  const { evictions, ledger } = await audit(inPage);
  assert.deepEqual([evictions, ledger.peak], [2, 2 * SHEET]);
  await assert.rejects(
    inPage(async (ceiling) => (await game.open(game.url, { ceiling })).image("artwork/a"), SHEET - 1),
    /does not fit/,
  );
});

gameTest("a failed allocation evicts what is off screen, and then succeeds", army, async ({ inPage }) => {
  await startWithRoom(inPage, 10);
  await show(inPage, 0, 1);
  await inPage(() => {
    game.ledger.limit = game.ledger.bytes;
  });
  await show(inPage, 1, 2);
  await inPage(() => game.skipRetryWait());
  assert.deepEqual(await show(inPage, 1, 2), ["frame", "frame"]);
  const { evictions, fallbacks, ledger } = await audit(inPage);
  assert.deepEqual([evictions, fallbacks, ledger.closedInUse], [1, 0, 0]);
});

gameTest("the valve evicts at once, stops sheets loading, and does not recover", army, async ({ inPage, cdn }) => {
  await startWithRoom(inPage, 4);
  await show(inPage, 0, 1, 2);
  const ceiling = SHEET + 4 * STILL;
  const atOnce = await inPage((bytes) => {
    game.art.lowerCeiling(bytes);
    return game.ledger.bytes;
  }, ceiling);
  assert.equal(atOnce, ceiling);
  const requests = cdn.requests.length;
  assert.deepEqual(await show(inPage, 0, 1, 2, 3), ["still", "still", "frame", "still"]);
  await inPage(() => game.art.lowerCeiling(1e9));
  assert.deepEqual(await show(inPage, 3), ["still"]);
  const books = await audit(inPage);
  assert.deepEqual([books.ceiling, books.lowered, cdn.requests.length], [ceiling, true, requests]);
});

for (const [cause, stop, left] of [
  ["the valve", () => game.art.lowerCeiling(1e9), 4],
  ["the end of the match", () => game.art.close(), 0],
]) {
  gameTest(`a decode that ends after ${cause} cancelled it is closed`, army, async ({ inPage }) => {
    await startWithRoom(inPage, 4);
    await inPage(async () => {
      game.gate = Promise.withResolvers();
      game.ledger.gate = game.gate.promise;
      await game.until((canvas) => game.art.drawUnit(canvas, "dwarf/u0", 0, 0) && game.ledger.made === 5);
    });
    await inPage(stop);
    assert.equal(await inPage(() => game.art.stats().reservedBytes), SHEET);
    await inPage(() => game.gate.resolve());
    await show(inPage, 0);
    const { ledger, residentImages } = await audit(inPage);
    assert.deepEqual([ledger.made, residentImages], [5, left]);
  });
}
