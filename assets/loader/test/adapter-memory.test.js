// The ceiling in the engines. Bytes are counted by support/gpu.js, and bitmaps by support/game.js.

import assert from "node:assert/strict";
import { colourOf, FACTIONS, imagesAsked, POSES, SHEET, STILL, sharedArmy, unitsOf } from "./support/army.js";
import { engineTest } from "./support/page.js";

const MATCHES = FACTIONS.map((faction, i) => [faction, FACTIONS[(i + 1) % FACTIONS.length]]);
const CEILING = Math.floor((6 * POSES.length * SHEET) / 10);
const DWARVES = { factions: ["dwarf"], angles: ["30"] };

/** Runs in the page. Shows every sheet of the units in turn, with two more at random that churn. */
async function playMatch({ ceiling, factions, units, poses }) {
  const resident = new Set();
  const played = { blanks: 0, fetchedWhileResident: [] };
  const nameOf = (url) => new URL(url).pathname.replace(/\..*/, "");
  // Each file's bitmap, and then its texture, are followed from the fetch to the deletion.
  const fileOf = new Map();
  const wrap = (owner, name, around) => {
    const call = owner[name];
    owner[name] = function (...args) {
      return around.call(this, () => call.apply(this, args), ...args);
    };
    return () => Object.assign(owner, { [name]: call });
  };
  const { gl } = stage;
  const undo = [
    wrap(globalThis, "fetch", (call, url) => {
      if (resident.has(nameOf(url))) played.fetchedWhileResident.push(url);
      return call();
    }),
    wrap(Response.prototype, "blob", async function (call) {
      const blob = await call();
      return fileOf.set(blob, nameOf(this.url)) && blob;
    }),
    wrap(globalThis, "createImageBitmap", async (call, blob) => {
      const bitmap = await call();
      return fileOf.set(bitmap, blob instanceof Blob ? fileOf.get(blob) : undefined) && bitmap;
    }),
    wrap(gl, "texImage2D", (call, ...args) => {
      const file = fileOf.get(args.at(-1));
      fileOf.set(gl.getParameter(gl.TEXTURE_BINDING_2D), file);
      if (file) resident.add(file);
      played.mostResident = Math.max(played.mostResident ?? 0, resident.size);
      return call();
    }),
    wrap(gl, "deleteTexture", (call, texture) => {
      resident.delete(fileOf.get(texture));
      return call();
    }),
  ];

  await stage.start({ ceiling }, { factions });
  const waiting = units.flatMap((unit) => poses.map((pose) => ({ unit, pose })));
  let seed = 1;
  const any = (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
  await game.until(() => {
    stage.clear();
    // What is drawn last is loaded first.
    const cast = [...[0, 1].map(() => ({ unit: any(units), pose: any(poses) })), ...waiting.slice(0, 3)];
    const objects = cast.map(({ unit, pose }) => stage.make("unit", unit, pose));
    stage.make("sprite", `units/${factions[0]}/flag`);
    stage.step(16);
    for (const [i, actor] of cast.entries()) {
      if (!objects[i].shown) played.blanks++;
      if (objects[i].shown === "frame" && waiting.includes(actor)) waiting.splice(waiting.indexOf(actor), 1);
    }
    return !waiting.length;
  });
  await stage.settle();
  const during = { ...stage.held(), stats: game.art.stats() };
  game.art.close();
  // The objects are still on the stage.
  await stage.settle();
  for (const step of undo) step();
  return { ...played, during, after: stage.held(), error: gl.getError() };
}

engineTest("three matches of ten times the ceiling never pass it, and leave nothing", sharedArmy, async (t) => {
  for (const factions of MATCHES) {
    const match = { ceiling: CEILING, factions, units: factions.flatMap(unitsOf), poses: POSES };
    const { during, after, blanks, fetchedWhileResident, mostResident, error } = await t.inPage(playMatch, match);
    t.t.diagnostic(`${t.engine}: ${after.peak} bytes at most under ${CEILING}, ${during.stats.evictions} evictions`);
    assert.ok(after.peak <= CEILING && after.peak > CEILING - SHEET, `${after.peak} bytes under ${CEILING}`);
    assert.ok(during.stats.evictions >= 6 * POSES.length - 7 && mostResident > 6);
    assert.deepEqual([during.bitmaps, during.bytes], [0, during.stats.residentBytes]);
    assert.deepEqual([blanks, fetchedWhileResident, error], [0, [], 0]);
    assert.deepEqual([after.textures, after.bitmaps], [0, 0]);
  }
  assert.deepEqual(await t.inPage(() => game.heard()), []);
});

engineTest("only what is rendered is loaded and kept", sharedArmy, async ({ inPage, cdn }) => {
  const shown = await inPage(
    async (ceiling) => {
      await stage.start({ ceiling });
      await game.art.list("animations/dwarf");
      const make = (angle) => stage.make("unit", "dwarf/u0", { animation: "attack", angle });
      const [hidden, inHidden, off] = ["30", "45", "60"].map(make);
      hidden.visible = false;
      const group = stage.group(inHidden);
      group.visible = false;
      stage.takeOff(off);
      await stage.settle();
      const shown = [stage.held().bytes, hidden.width];
      // There is room for one sheet, which goes to whichever is seen.
      for (const [show, hide] of [
        [() => Object.assign(hidden, { visible: true }), () => Object.assign(hidden, { visible: false })],
        [() => Object.assign(group, { visible: true }), () => Object.assign(group, { visible: false })],
        [() => stage.add(off), () => stage.takeOff(off)],
        [() => Object.assign(hidden, { visible: true }), () => {}],
      ]) {
        show();
        await stage.settle();
        shown.push(stage.colourAt(8, 8));
        hide();
      }
      return [...shown, inHidden.getBounds().width];
    },
    2 * SHEET + STILL,
  );
  const colours = ["30", "45", "60", "30"].map((angle) => colourOf("dwarf/u0", { animation: "attack", angle }));
  assert.deepEqual(shown, [0, 32, ...colours, 32]);
  assert.equal(imagesAsked(cdn).length, 5);
});

engineTest("a sheet that a unit has left is evicted from under its batch", sharedArmy, async ({ inPage }) => {
  const got = await inPage(async (match) => {
    await stage.start({}, match);
    const [first] = ["idle", "walk"].map((animation) => stage.make("unit", "dwarf/u0", { animation }));
    await stage.settle();
    first.play({ animation: "walk" });
    await stage.settle();
    game.art.lowerCeiling(3 * 32 * 32 * 4 + 128 * 128 * 4);
    await stage.settle();
    return [stage.held().textures, stage.colourAt(8, 8), stage.gl.getError()];
  }, DWARVES);
  assert.deepEqual(got, [4, colourOf("dwarf/u0", { animation: "walk" }), 0]);
});

engineTest("the valve leaves stills, and a corpse lies where it fell", sharedArmy, async ({ inPage, cdn }) => {
  await inPage(async (match) => {
    await stage.start({}, match);
    game.walker = Object.assign(stage.make("unit", "dwarf/u0", { animation: "walk" }), { x: 64 });
    const corpse = stage.make("unit", "dwarf/u1", { animation: "die" });
    await stage.until(() => corpse.shown === "frame");
    stage.step(5000);
  }, DWARVES);
  const asked = cdn.requests.length;
  const got = await inPage(async (ceiling) => {
    game.art.lowerCeiling(ceiling);
    const atOnce = stage.held().bytes;
    await stage.settle();
    return [atOnce, game.walker.shown, stage.colourAt(72, 8), stage.colourAt(8, 8)];
  }, 4 * STILL);
  const corpse = colourOf("dwarf/u1", { animation: "die", frame: 15 });
  assert.deepEqual(got, [4 * STILL, "still", colourOf("dwarf/u0", {}), corpse]);
  assert.equal(cdn.requests.length, asked);
});

engineTest("pictures that were preloaded first become textures within the ceiling", sharedArmy, async (t) => {
  const { before, after, shown } = await t.inPage(
    async ([ceiling, match]) => {
      await game.start({ ceiling }, match);
      const before = stage.held();
      stage.art = stage.attach(game.art);
      const unit = stage.make("unit", "dwarf/u0");
      stage.step(0);
      return { before, after: stage.held(), shown: unit.shown };
    },
    [CEILING, DWARVES],
  );
  assert.deepEqual([after.bytes, after.bitmaps, shown], [before.bitmaps, 0, "frame"]);
  assert.ok(after.peak <= CEILING);
  assert.equal(new Set(t.cdn.requests).size, t.cdn.requests.length);
});

engineTest("a canvas can draw the same art, from a bitmap that is counted too", sharedArmy, async ({ inPage }) => {
  const { held, stats, width, left } = await inPage(async (match) => {
    await stage.start({}, match);
    await game.until((canvas) => game.art.drawUnit(canvas, "dwarf/u0", 0, 0) === "frame");
    const { width } = await game.art.image("units/dwarf/flag");
    await stage.settle();
    const counted = { held: stage.held(), stats: game.art.stats(), width };
    game.art.close();
    return { ...counted, left: stage.held() };
  }, DWARVES);
  assert.ok(width > 0 && held.bitmaps > SHEET);
  assert.deepEqual([held.bytes + held.bitmaps, left.bytes + left.bitmaps], [stats.residentBytes, 0]);
});

engineTest("a lost context recovers, with all that was resident", sharedArmy, async ({ inPage }) => {
  const { before, lost, after, colours } = await inPage(async (match) => {
    await stage.start({}, match);
    const unit = stage.make("unit", "dwarf/u0", { animation: "walk" });
    await stage.settle();
    const before = stage.held();
    const { canvas } = stage.gl;
    const next = (type) => new Promise((resolve) => canvas.addEventListener(type, resolve, { once: true }));
    const control = stage.gl.getExtension("WEBGL_lose_context");
    control.loseContext();
    await next("webglcontextlost");
    gpu.forget();
    const lost = game.art.stats().residentBytes;
    // The game goes on, and asks for more.
    const other = Object.assign(stage.make("unit", "dwarf/u1", { animation: "attack" }), { x: 64 });
    for (let i = 0; i < 5; i++) await game.frame(() => stage.step(0));
    canvas.addEventListener("webglcontextrestored", () => gpu.startCounting(), { capture: true });
    control.restoreContext();
    await next("webglcontextrestored");
    await stage.until(() => unit.shown === "frame" && other.shown === "frame");
    await stage.settle();
    const after = { ...game.art.stats(), bitmaps: game.ledger.bytes };
    return { before, lost, after, colours: [stage.colourAt(8, 8), stage.colourAt(72, 8)] };
  }, DWARVES);
  assert.deepEqual([lost, after.residentBytes, after.bitmaps], [0, before.bytes + SHEET, 0]);
  assert.deepEqual(colours, [
    colourOf("dwarf/u0", { animation: "walk" }),
    colourOf("dwarf/u1", { animation: "attack" }),
  ]);
  assert.deepEqual(await inPage(() => game.heard()), []);
});

engineTest("closing while the context is lost leaves no bitmap", sharedArmy, async ({ inPage }) => {
  const bytes = await inPage(async (match) => {
    await stage.start();
    stage.gl.getExtension("WEBGL_lose_context").loseContext();
    const preload = game.art.preload(match);
    await game.until(() => game.ledger.bytes);
    game.art.close();
    await preload;
    await game.settle(() => {});
    return game.ledger.bytes;
  }, DWARVES);
  assert.equal(bytes, 0);
});

engineTest("art outlives a destroyed engine", sharedArmy, async ({ inPage }) => {
  const got = await inPage(async (match) => {
    await stage.start({}, match);
    stage.make("unit", "dwarf/u0");
    await stage.settle();
    stage.destroy();
    const left = [game.art.stats().residentBytes, stage.held().textures];
    await game.until((canvas) => game.art.drawUnit(canvas, "dwarf/u0", 0, 0) === "frame");
    game.art.close();
    return left;
  }, DWARVES);
  assert.deepEqual(got, [0, 0]);
});
