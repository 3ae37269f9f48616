// A game on another origin, under the real `kiln serve`.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { LOSSLESS, Project, picture } from "./support/art.js";
import { assertPixels, engineTest, gameTest } from "./support/page.js";
import { serve, until } from "./support/serve.js";

const HALL = "buildings/elf/hall";
const GEM = "artwork/gem";
const [RED, GREEN, BLUE] = [
  [250, 0, 0, 255],
  [0, 250, 0, 255],
  [0, 0, 250, 255],
];
const block = (colour, side = 100) => picture(side, side, () => colour);
const newProject = () => new Project({ [`${HALL}.png`]: block(RED), [`${GEM}.png`]: block(GREEN, 20) }, LOSSLESS);

/** The hall's sheet is 128 px a side, and a second one does not fit beside it. */
const TIGHT = 128 * 128 * 4 + 20_000;
/** An upload to the GPU holds a picture twice for a moment. */
const TIGHT_FOR_TEXTURES = TIGHT + 128 * 128 * 4;

const seesHall = (inPage, colour, art = "art") =>
  until(
    "the hall",
    () =>
      inPage(
        async ([art, name]) => [...(await game.shot(1, 1, (canvas, x, y) => game[art].draw(canvas, name, x, y))).data],
        [art, HALL],
      ),
    (seen) => `${seen}` === `${colour}`,
  );

gameTest("saved art changes on a canvas under a tight ceiling", newProject, async (test) => {
  const { t, project, inPage } = test;
  const { url } = await serve(t, project.dir);
  await inPage(
    async ([url, ceiling]) => {
      game.url = url;
      await game.start({ ceiling }, { factions: ["elf"] });
    },
    [url, TIGHT],
  );
  await inPage((name) => game.sprite(name), GEM);
  await seesHall(inPage, RED);
  for (const colour of [BLUE, RED]) {
    project.write({ [`${HALL}.png`]: block(colour) });
    await seesHall(inPage, colour);
  }
  const { ledger } = await inPage(() => game.books());
  assert.ok(ledger.peak <= TIGHT, `${ledger.peak} bytes`);
  assert.deepEqual(await inPage(() => game.heard()), []);
});

gameTest("only a game that has not pinned a release or opted out follows the server", newProject, async (test) => {
  const { t, project, inPage } = test;
  const { url } = await serve(t, project.dir);
  const pinned = url + (await fetch(`${url}manifest.json`)).headers.get("Spritekiln-Live");
  await inPage(
    async ([url, pinned]) => {
      game.streams = [];
      globalThis.EventSource = class extends EventSource {
        constructor(address) {
          super(address);
          game.streams.push(this);
        }
      };
      game.pinned = await game.open(pinned);
      game.optedOut = await game.open(url, { live: false });
      // Each with a connection of its own, these would leave the browser none for the art.
      game.following = await Promise.all(Array.from({ length: 7 }, () => game.open(url)));
      game.art = game.following[6];
    },
    [url, pinned],
  );
  for (const art of ["pinned", "optedOut", "art"]) await seesHall(inPage, RED, art);
  project.write({ [`${HALL}.png`]: block(BLUE) });
  await seesHall(inPage, BLUE);
  for (const art of ["pinned", "optedOut"]) await seesHall(inPage, RED, art);
  const states = await inPage(() => {
    for (const art of game.following) art.close();
    return game.streams.map((stream) => stream.readyState === EventSource.CLOSED);
  });
  assert.deepEqual(states, [true]);
});

gameTest(
  "a game on a CDN fetches nothing for live reload",
  () => newProject().build(),
  async ({ cdn, inPage }) => {
    await inPage(() => game.start({}, { factions: ["elf"] }));
    await seesHall(inPage, RED);
    const fetched = await inPage(() => performance.getEntriesByType("resource").map(({ name }) => name));
    assert.ok(fetched.some((name) => name.endsWith("/memory.js")));
    assert.deepEqual(
      [...fetched, ...cdn.requests].filter((name) => /live|update|events/.test(name)),
      [],
    );
  },
);

engineTest("saved art changes in an object on the stage, under a tight ceiling", newProject, async (test) => {
  const { t, project, inPage } = test;
  const { url } = await serve(t, project.dir);
  await inPage(
    async ([url, ceiling, name]) => {
      game.url = url;
      await stage.start({ ceiling }, { factions: ["elf"] });
      game.hall = stage.make("sprite", name);
    },
    [url, TIGHT_FOR_TEXTURES, HALL],
  );
  for (const [colour, side] of [
    [RED, 100],
    [BLUE, 120],
    [GREEN, 90],
  ]) {
    project.write({ [`${HALL}.png`]: block(colour, side) });
    await inPage((colour) => stage.until(() => `${stage.colourAt(10, 10)}` === `${colour}`), colour);
    assert.equal(await inPage(() => game.hall.width), side);
  }
  const { peak, textures } = await inPage(() => stage.held());
  assert.ok(peak <= TIGHT_FOR_TEXTURES, `${peak} bytes`);
  assert.equal(textures, 1);
});

const WALK = "icons/ui/walk";
const PANEL = "icons/ui/panel";
const doomed = {
  [`${PANEL}.png`]: block(RED, 30),
  [`${PANEL}.png.toml`]: "borders = [4, 4, 4, 4]\n",
  [`${WALK}_1.png`]: block(RED, 30),
  [`${WALK}_2.png`]: block(RED, 30),
  [`${HALL}.png`]: block(RED, 30),
  "animations/elf/scout/unit.json": { animations: { idle: { columns: 2, rows: 1 } } },
  "animations/elf/scout/idle.png": picture(60, 30, () => RED),
};

engineTest(
  "objects whose art is removed draw nothing, until it is back",
  () => new Project({ ...doomed, "icons/ui/kept.png": block(GREEN, 20) }, LOSSLESS),
  async ({ t, project, inPage }) => {
    const { url } = await serve(t, project.dir);
    const things = [
      ["nineSlice", PANEL, 36, 70],
      ["sequence", WALK],
      ["sprite", HALL],
      ["unit", "elf/scout"],
    ];
    const before = await inPage(
      async ([url, things]) => {
        game.url = url;
        await stage.start({}, { factions: ["elf"] });
        game.objects = things.map((thing, i) => Object.assign(stage.make(...thing), { x: 40 * i, y: 40 }));
        for (const object of game.objects) stage.setPivot(object, 0, 0);
        await stage.until(() => `${game.objects.map(({ shown }) => shown)}` === "sprite,sprite,sprite,frame");
        return stage.shot();
      },
      [url, things],
    );
    for (const path of Object.keys(doomed)) rmSync(join(project.dir, path));
    const gone = await inPage(async () => {
      await stage.until(() => game.objects.every((object) => !object.view));
      stage.step(100);
      return { shot: stage.shot(), shown: game.objects.map(({ shown }) => shown) };
    });
    assert.deepEqual(gone.shown, [false, false, false, false]);
    assert.equal(gone.shot.data.some(Boolean), false);

    project.write(doomed);
    const after = await inPage(async () => {
      await stage.until(() => `${game.objects.map(({ shown }) => shown)}` === "sprite,sprite,sprite,frame");
      return stage.shot();
    });
    assertPixels(after, before, "the stage");
    await inPage(() => game.art.close());
    assert.equal((await inPage(() => stage.held())).textures, 0);
  },
);

const fallen = {
  [`${HALL}.png`]: block(RED, 30),
  "animations/elf/scout/unit.json": { animations: { die: { columns: 2, rows: 1 } } },
  "animations/elf/scout/die.png": picture(60, 30, (x) => (x < 30 ? RED : BLUE)),
  "animations/elf/scout/die.png.toml": "loop = false\n",
};
const fallenProject = () => new Project(fallen, LOSSLESS).build();

gameTest("a corpse outlasts an update, and takes its new pivot", fallenProject, async ({ inPage, project }) => {
  await inPage(
    async (ceiling) => {
      await game.start();
      game.corpse = () => game.art.unitView("elf/scout", { animation: "die", time: 60 });
      await game.until(() => game.corpse()?.picture);
      await game.settle(game.corpse);
      game.art.lowerCeiling(ceiling);
    },
    2 * 30 * 30 * 4,
  );
  project.write({ "animations/elf/scout/die.png.toml": "loop = false\nanchor = [0.5, 1]\n" }).build();
  const got = await inPage(async () => {
    const { update } = await import("./spritekiln/update.js");
    const before = game.corpse().picture;
    await update(game.art);
    const { picture, anchor } = game.corpse();
    return [picture === before, picture?.width, anchor];
  });
  assert.deepEqual(got, [true, 30, [0.5, 1]]);
});

gameTest("a preload that begins during an update is not lost", fallenProject, async ({ inPage, project }) => {
  await inPage(async (name) => {
    await game.start();
    await game.art.image(name);
  }, HALL);
  project.write({ [`${HALL}.png`]: block(BLUE, 30) }).build();
  const got = await inPage(async () => {
    const { update } = await import("./spritekiln/update.js");
    const gate = Promise.withResolvers();
    game.ledger.gate = gate.promise;
    const updated = update(game.art);
    await game.until(() => game.ledger.decoding);
    const preloaded = game.art.preload({ factions: ["elf"] });
    gate.resolve();
    await Promise.all([updated, preloaded]);
    return Boolean(game.art.unit("elf/scout"));
  });
  assert.equal(got, true);
  await seesHall(inPage, BLUE);
});
