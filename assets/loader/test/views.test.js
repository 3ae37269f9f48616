// The public core: views, the camera's angle, corpses, events and pinned manifests.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { colourOf, imagesAsked, SHEET, STILL, sharedArmy } from "./support/army.js";
import { baked, LOSSLESS, Project, picture, sprite } from "./support/art.js";
import { mists, previews, tierOf } from "./support/mists.js";
import { assertPixels, gameTest, lazily } from "./support/page.js";

const block = (w, h) => picture(w, h, (x, y) => (x >= 4 && y >= 8 ? [9, 9, 9, 255] : undefined));
const marked = lazily(() => {
  const files = {
    "icons/ui/gun@2x.png": block(40, 24),
    "icons/ui/gun@2x.png.toml": "anchor = [0.5, 1]\npoints = {muzzle = [38, 10]}\nboxes = {hit = [4, 8, 20, 10]}\n",
    "animations/elf/scout/unit.json": { shrink: 16, animations: { walk: { columns: 2, rows: 1 } } },
    "animations/elf/scout/walk.png": baked({ columns: 2, rows: 1, w: 32, h: 32 }, () => ({
      x: 8,
      y: 8,
      w: 16,
      h: 16,
      colour: [1, 2, 3, 255],
    })),
    "animations/elf/scout/walk.png.toml":
      "anchor = [0.5, 0.75]\npoints = {hand = [4, 4]}\n[frames.2]\npoints = {hand = [6, 8]}\n",
    "animations/elf/scout/still.png": block(16, 16),
    "animations/elf/scout/still.png.toml": "anchor = [0.25, 1]\n",
  };
  return new Project(files, `[animations]\nshrink = true\n${LOSSLESS}`).build();
});

for (const from of ["its sheet", "its single file"]) {
  gameTest(`a sprite's view from ${from} is in drawn pixels`, marked, async ({ inPage, cdn, project }) => {
    if (from !== "its sheet") cdn.faults[project.sheets("icons/ui")[0].path] = 404;
    const { size, anchor, scale, points, boxes, to } = await inPage(async () => {
      await game.start();
      return game.until(() => game.art.view("icons/ui/gun@2x", undefined, true));
    });
    assert.deepEqual([size, anchor, scale], [{ w: 20, h: 12 }, [0.5, 1], 2]);
    assert.deepEqual([points, boxes], [{ muzzle: { x: 19, y: 5 } }, { hit: { x: 2, y: 4, w: 10, h: 5 } }]);
    assert.deepEqual([to.x + to.w, to.y + to.h, imagesAsked(cdn)], [20, 12, []]);
  });
}

gameTest("a still stands on its frame's pivot, and has its points", marked, async ({ inPage }) => {
  const [still, frame] = await inPage(async () => {
    await game.start({}, { factions: ["elf"] });
    const view = () => ({ ...game.art.unitView("elf/scout", { animation: "walk", frame: 1 }) });
    const frame = view();
    game.art.lowerCeiling(16 * 16 * 4);
    return [view(), frame];
  });
  assert.deepEqual([frame.kind, frame.scale, frame.from], ["frame", 0.5, { x: 16, y: 0, w: 16, h: 16 }]);
  assert.deepEqual([still.kind, still.to], ["still", { x: 8, y: -8, w: 32, h: 32 }]);
  for (const { anchor, points, size, index, duration } of [still, frame]) {
    assert.deepEqual([anchor, points, size], [[0.5, 0.75], { hand: { x: 6, y: 8 } }, { w: 32, h: 32 }]);
    assert.deepEqual([index, duration], [1, 0.2]);
  }
});

/** Runs in the page. */
function defineColour() {
  game.colour = (pose, unit = "dwarf/u0") => {
    const canvas = new OffscreenCanvas(32, 32).getContext("2d");
    return [game.art.drawUnit(canvas, unit, 0, 0, pose), ...canvas.getImageData(8, 8, 1, 1).data];
  };
}

gameTest("a preload takes only the match's angles and units", sharedArmy, async ({ inPage, cdn }) => {
  await inPage(() => game.start({}, { factions: ["dwarf"], angles: [45], units: ["dwarf/u1", "dwarf/gone"] }));
  const asked = imagesAsked(cdn).map((path) => path.replace(/\..*/, "").replace("animations/dwarf/", ""));
  assert.deepEqual(asked.sort(), ["atlases/units-dwarf-0", "u1/idle_45", "u1/still", "u1/walk_45"]);
  assert.deepEqual(await inPage(() => game.heard()), ["unknown name dwarf/gone"]);
});

gameTest("turning the camera loads the new angle behind the nearest that is resident", sharedArmy, async (t) => {
  await t.inPage(defineColour);
  const got = await t.inPage(async () => {
    await game.start({}, { factions: ["dwarf"], angles: ["30", "45"] });
    const first = game.colour({ frame: 3 });
    game.art.angle = 58;
    return [first, game.colour({ frame: 3 }), await game.settle(() => game.colour({ frame: 3 }))];
  });
  assert.deepEqual(
    got,
    ["30", "45", "60"].map((angle) => ["frame", ...colourOf("dwarf/u0", { angle, frame: 3 })]),
  );
});

gameTest("a corpse lets its sheet go, and never stands up", sharedArmy, async ({ inPage, cdn }) => {
  await inPage(defineColour);
  const got = await inPage(
    async (ceiling) => {
      await game.start({ ceiling }, { factions: ["dwarf"], units: [] });
      const corpse = () => game.colour({ animation: "die", time: 60 });
      const drawn = new Set();
      await game.until(() => drawn.add(corpse()[0]).has("frame"));
      // There is room for one sheet, which another unit takes while the corpse is on screen.
      const [after] = await game.until(() => {
        const both = [corpse(), game.colour({ animation: "walk" }, "dwarf/u1")];
        return both[1][0] === "frame" && both;
      });
      game.art.lowerCeiling(32 * 32 * 4);
      game.art.lowerCeiling(0);
      return { drawn: [...drawn], after, gone: corpse()[0] };
    },
    SHEET + 8 * STILL,
  );
  const after = ["frame", ...colourOf("dwarf/u0", { animation: "die", frame: 15 })];
  assert.deepEqual(got, { drawn: [false, "frame"], after, gone: false });
  assert.equal(imagesAsked(cdn).filter((path) => path.includes("/die_")).length, 1);
});

gameTest("a sheet finds no room in evicting its own corpse", sharedArmy, async ({ inPage }) => {
  await inPage(defineColour);
  const ceiling = SHEET + 2 * STILL - 1;
  const { peak } = await inPage(async (ceiling) => {
    await game.start({ ceiling });
    const corpse = () => game.colour({ animation: "die", time: 60 })[0];
    await game.until(corpse);
    // The still takes the sheet's place. Then the sheet is wanted again, and the corpse is not.
    await game.until(() => corpse() && game.colour({ animation: "unbaked" })[0]);
    await game.settle(() => game.colour({ animation: "die", loop: true }));
    return game.ledger;
  }, ceiling);
  assert.ok(peak <= ceiling, `${peak} bytes`);
});

gameTest("a pose may play once, or repeat, whatever was published", sharedArmy, async ({ inPage }) => {
  const indexes = await inPage(async () => {
    await game.start({}, { factions: ["dwarf"], units: [] });
    const poses = [{ animation: "walk" }, { animation: "walk", loop: false }, { animation: "die", loop: true }];
    return poses.map((pose) => game.art.unitView("dwarf/u0", { ...pose, time: 1.85 }, true).index);
  });
  assert.deepEqual(indexes, [2, 15, 2]);
});

gameTest("an eviction is told before the bitmap closes, and a faulty listener harms nothing", sharedArmy, async (t) => {
  const got = await t.inPage(async () => {
    await game.start({}, { factions: ["dwarf"], angles: [30], units: ["dwarf/u0"] });
    const widths = [];
    const stop = game.art.on("evict", () => {
      stop();
      throw new Error("the game's own");
    });
    game.art.on("evict", ({ width }) => widths.push(width));
    const { residentImages } = game.art.stats();
    game.art.close();
    return [widths.filter(Boolean).length - residentImages, game.ledger.bytes, uncaught.splice(0).length];
  });
  assert.deepEqual(got, [0, 0, 1]);
});

gameTest("a pinned manifest is read in place of the live one, or not at all", marked, async (t) => {
  t.cdn.faults["manifest.0123456789.json"] = t.project.read("manifest.json");
  const open = (name) => t.inPage(async (name) => (await game.open(game.url + name)).factions, name);
  assert.deepEqual(await open("manifest.0123456789.json?v=2"), ["elf"]);
  await assert.rejects(open("manifest.aaaaaaaaaa.json"), /manifest\.aaaaaaaaaa\.json is not on the server/);
  assert.ok(!t.cdn.requests.includes("manifest.json"));
});

/** Runs in the page. The game's own part of the manual's example. */
function defineQuad() {
  const gl = Object.assign(document.createElement("canvas"), { width: 64, height: 64 }).getContext("webgl2");
  const program = gl.createProgram();
  const vertex = `uniform vec4 from, to; out vec2 at; void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    at = from.xy + corner * from.zw;
    gl_Position = vec4(((to.xy + corner * to.zw) / 32. - 1.) * vec2(1, -1), 0, 1); }`;
  const fragment = `precision highp float; uniform sampler2D sheet; in vec2 at; out vec4 colour;
    void main() { colour = texelFetch(sheet, ivec2(at), 0); }`;
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  function drawQuad(from, to) {
    for (const [name, { x, y, w, h }] of Object.entries({ from, to })) {
      gl.uniform4f(gl.getUniformLocation(program, name), x, y, w, h);
    }
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
  Object.assign(globalThis, { gl, drawQuad });
}

/** Runs in the page. Opens a match, and gives the example's `drawUnit` a global of that name. */
async function runExample(example) {
  await game.start();
  globalThis.art = game.art;
  const source = `${example.replace("./vendor/", `${location.origin}/`)}\nglobalThis.drawUnit = drawUnit;`;
  await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

async function startExample(inPage) {
  const manual = readFileSync(new URL("../../../docs/engines.md", import.meta.url), "utf8");
  const [, example] = /```js\n(import { holdTextures }.*?)```/s.exec(manual);
  await inPage(defineQuad);
  await inPage(runExample, example);
}

gameTest("the manual's WebGL example draws a unit", sharedArmy, async ({ inPage }) => {
  await startExample(inPage);
  const { got, want, bitmaps } = await inPage(async () => {
    const pose = { animation: "walk", frame: 6 };
    await game.settle(() => drawUnit("dwarf/u0", 10, 20, pose));
    const got = await game.until(() => drawUnit("dwarf/u0", 10, 20, pose) === "frame" && game.copy(gl.canvas, 64, 64));
    await game.settle(() => {});
    const bitmaps = game.ledger.bytes;
    const want = await game.shot(
      64,
      64,
      (canvas, x, y) => art.drawUnit(canvas, "dwarf/u0", x + 10, y + 20, pose) === "frame",
    );
    return { got, want, bitmaps };
  });
  assertPixels(got, want, "the unit");
  assert.equal(bitmaps, 0);
});

gameTest("the manual's WebGL example draws from a GPU file, where there is BC7", mists, async ({ t, inPage }) => {
  await startExample(inPage);
  if (!(await inPage(() => Boolean(gl.getExtension("EXT_texture_compression_bptc"))))) return t.skip("it has no BC7");
  const { got, made } = await inPage(async () => {
    const got = await game.until(() => drawUnit("elf/ghost", 0, 0) === "frame" && game.copy(gl.canvas, 51, 47));
    return { got, made: game.ledger.made };
  });
  const { width, data } = previews().get(tierOf("idle").gpu.bc7.file);
  const alphaOf = (data, width) => picture(51, 47, (x, y) => [0, 0, 0, data[4 * (y * width + x) + 3]]);
  assertPixels(alphaOf(got.data, 51), alphaOf(data, width), "the unit's alpha", 1);
  assert.equal(made, 0);
});

const spread = lazily(() => {
  const files = Object.fromEntries([1, 2, 3].map((n) => [`icons/fx/pop_${n}.png`, sprite(n, 120, 120)]));
  const project = new Project(files, `[pack]\nsheet_size = 128\n${LOSSLESS}`).build();
  assert.equal(project.sheets("icons/fx").length, 3);
  return project;
});

gameTest("a sequence on several sheets loads ahead, and a late frame has a stand-in", spread, async ({ inPage }) => {
  const shown = await inPage(async () => {
    await game.start();
    const show = (moment) => {
      const view = game.art.view("icons/fx/pop", moment);
      return view?.picture ? view.index : "nothing";
    };
    await game.until(() => show({ frame: 0 }) === 0);
    await game.settle(() => show({ frame: 0 }));
    const first = [{ frame: 1 }, { frame: 2 }, { frame: 2, loop: false }].map(show);
    return [...first, await game.settle(() => show({ frame: 2 }))];
  });
  assert.deepEqual(shown, [1, 1, "nothing", 2]);
});
