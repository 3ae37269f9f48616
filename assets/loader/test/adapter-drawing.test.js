// What the adapters' objects show, against the canvas calls and the artist's pixels.

import assert from "node:assert/strict";
import { colourOf, sharedArmy } from "./support/army.js";
import { baked, LOSSLESS, Project, picture, sprite } from "./support/art.js";
import { assertPixels, engineTest, lazily } from "./support/page.js";

const GRID = { columns: 3, rows: 2, w: 128, h: 96 };
/** Frame 3 is blank. Edges fall on multiples of 4, so that a half-size sheet keeps them. */
const boxOf = (n) =>
  n === 3 ? undefined : { x: 16 + 12 * n, y: 40 - 8 * n, w: 32 + 4 * n, h: 40, colour: [9, 40 * n, 200, 255] };
const double = ({ width, height, data }) =>
  picture(2 * width, 2 * height, (x, y) => data.subarray(((y >> 1) * width + (x >> 1)) * 4).slice(0, 4));
const patch = (at, first, last) => 100 * (Number(at >= first) + Number(at >= last));
const panel = picture(12, 14, (x, y) => [patch(x, 2, 8), patch(y, 3, 9), 50, 255]);
const heights = picture(16, 16, (x, y) => [200, 16 * x, 16 * y, (x * y) % 5]);

const files = {
  "icons/ui/trimmed.png": sprite(1),
  "icons/ui/pivoted.png": sprite(2),
  "icons/ui/soft.png": picture(16, 16, (x) => [255, 255, 255, 16 * x]),
  "icons/ui/panel.png": panel,
  "icons/fine/panel@2x.png": double(panel),
  "icons/fine/coin@2x.png": double(sprite(3)),
  "artwork/title.png": sprite(4, 64, 64),
  "blend/hills.png": heights,
  "animations/dwarf/miner/unit.json": { shrink: 64, animations: { idle: { columns: 3, rows: 2 } } },
  "animations/dwarf/miner/idle.png": baked(GRID, boxOf),
  "animations/dwarf/guard/unit.json": { shrink: false, animations: { idle: { columns: 3, rows: 2 } } },
  "animations/dwarf/guard/idle.png": baked(GRID, boxOf),
};
for (const n of [1, 2, 3]) files[`icons/fire/000${n}.png`] = sprite(4 + n);
const settings = `[animations]\ntight = true\nshrink = true\n${LOSSLESS}
[[rules]]\npath = "**/pivoted.png"\nanchor = [0.25, 1]
[[rules]]\npath = "icons/fire"\nfps = 4\nloop = false
[[rules]]\npath = "**/panel.png"\nborders = [2, 3, 4, 5]
[[rules]]\npath = "**/panel@2x.png"\nborders = [4, 6, 8, 10]\n`;
const release = lazily(() => new Project(files, settings).build());

/** Runs in the page. Draws one thing with its top left at 20, 30, in the engine and on a canvas. */
async function drawBoth([call, name, ...args]) {
  const { drawPanel } = await import("./spritekiln-panel.js");
  game.plain ??= await game.open(game.url, { onReport() {} });
  const { plain } = game;
  const kind = call === "unit" ? (args[0].animation ? "still" : "frame") : "sprite";
  stage.clear();
  const object = Object.assign(stage.make(call, name, ...args), { x: 20, y: 30 });
  stage.setPivot(object, 0, 0);
  await stage.until(() => object.shown === kind);
  const draw = {
    sprite: (canvas) => plain.draw(canvas, name, 20, 30),
    sequence: (canvas) => plain.draw(canvas, `${name}/000${args[0].frame + 1}`, 20, 30),
    nineSlice: (canvas) => drawPanel(plain, canvas, name, 20, 30, ...args),
    unit: (canvas) => plain.drawUnit(canvas, name, 20, 30, ...args) === kind,
  };
  const got = stage.shot();
  return { got, want: await stage.reference(draw[call]), size: [object.width, object.height] };
}

async function assertAsCanvas(inPage, thing, size) {
  const drawn = await inPage(drawBoth, thing);
  assert.deepEqual(drawn.size, size, `the size of ${thing}`);
  assert.equal(drawn.want.data.some(Boolean), thing[2]?.frame !== 3, "only the blank frame is blank");
  assertPixels(drawn.got, drawn.want, JSON.stringify(thing), 1);
}

engineTest(
  "pixels land where the canvas puts them",
  release,
  async ({ inPage }) => {
    await inPage(() => stage.start({ onReport() {} }));
    for (const [thing, size] of [
      [
        ["sprite", "icons/ui/trimmed"],
        [40, 48],
      ],
      [
        ["sprite", "icons/ui/soft"],
        [16, 16],
      ],
      [
        ["sprite", "icons/fine/coin@2x"],
        [40, 48],
      ],
      [
        ["sprite", "artwork/title"],
        [64, 64],
      ],
      [
        ["sequence", "icons/fire", { frame: 1 }],
        [40, 48],
      ],
      [
        ["nineSlice", "icons/ui/panel", 60, 40],
        [60, 40],
      ],
      [
        ["nineSlice", "icons/fine/panel@2x", 60, 40],
        [60, 40],
      ],
    ]) {
      await assertAsCanvas(inPage, thing, size);
    }
    for (const unit of ["dwarf/guard", "dwarf/miner"]) {
      for (const pose of [{ frame: 0 }, { frame: 3 }, { frame: 4 }, { animation: "unbaked" }]) {
        await assertAsCanvas(inPage, ["unit", unit, pose], [128, 96]);
      }
    }
  },
  { everyBrowser: true },
);

engineTest("an object takes its picture's pivot, unless the game sets another", release, async ({ inPage }) => {
  const { got, want, pivots, engines } = await inPage(async () => {
    await stage.start();
    const [own, moved, usual] = [0, 1, 2].map(() => stage.make("sprite", "icons/ui/pivoted"));
    Object.assign(usual, { x: -500 });
    stage.setPivot(usual, ...stage.pivotOf(usual));
    const engines = stage.pivotOf(usual);
    Object.assign(own, { x: 50, y: 70 });
    Object.assign(moved, { x: -500 });
    stage.setPivot(moved, 1, 1);
    await stage.until(() => own.shown);
    const got = stage.shot();
    const want = await stage.reference((canvas) => game.art.draw(canvas, "icons/ui/pivoted", 40, 22));
    return { got, want, pivots: [own, moved, usual].flatMap(stage.pivotOf), engines };
  });
  assertPixels(got, want, "the sprite at its pivot");
  assert.deepEqual(pivots, [0.25, 1, 1, 1, ...engines]);
});

engineTest(
  "a frame can be flipped and cropped",
  release,
  async ({ inPage }) => {
    const { got, want } = await inPage(async () => {
      await stage.start();
      const coin = (x) => stage.make("sprite", "icons/fine/coin@2x").setOrigin(0).setPosition(x, 0);
      const coins = [coin(0), coin(50).setFlipX(true)];
      await stage.until(() => coins[0].shown);
      coins[0].setCrop(0, 0, 20, 30);
      const got = stage.shot();
      const want = await stage.reference((canvas) => {
        game.art.draw(canvas, "icons/fine/coin@2x", 0, 0);
        canvas.clearRect(20, 0, 30, 50);
        canvas.clearRect(0, 30, 30, 50);
        canvas.scale(-1, 1);
        return game.art.draw(canvas, "icons/fine/coin@2x", -90, 0);
      });
      return { got, want };
    });
    assertPixels(got, want, "the coins");
  },
  { engines: ["Phaser 3", "Phaser 4"] },
);

engineTest(
  "scenes share textures, and a paused scene's units wait",
  sharedArmy,
  async ({ inPage }) => {
    const got = await inPage(async () => {
      await stage.start();
      const hud = stage.scene.game.scene.add("hud", {}, true);
      const units = [stage.make("unit", "dwarf/u0"), stage.attach(game.art, {}, hud).unit("dwarf/u0")];
      await stage.settle();
      await stage.until(() => units.every(({ shown }) => shown === "frame"));
      hud.sys.pause();
      stage.step(500);
      return [units[0].texture === units[1].texture, ...units.map(({ time }) => time)];
    });
    assert.deepEqual(got, [true, 0.5, 0]);
  },
  { engines: ["Phaser 3", "Phaser 4"] },
);

engineTest(
  "a mask, and a container cached as a texture, get their pictures",
  release,
  async ({ inPage }) => {
    const alphas = await inPage(async () => {
      await stage.start();
      stage.group(stage.make("sprite", "icons/ui/trimmed")).cacheAsTexture(true);
      const masked = stage.add(
        new stage.Pixi.Sprite({ texture: stage.Pixi.Texture.WHITE, x: 80, width: 80, height: 80 }),
      );
      const mask = Object.assign(stage.make("sprite", "artwork/title"), { x: 80 });
      masked.mask = mask;
      await stage.until(() => mask.shown);
      await stage.settle();
      return [stage.colourAt(20, 20), stage.colourAt(100, 20), stage.colourAt(100, 2)].map(
        ([, , , alpha]) => alpha > 0,
      );
    });
    assert.deepEqual(alphas, [true, true, false]);
  },
  { engines: ["Pixi 8"] },
);

engineTest(
  "a data image's texture keeps every value",
  release,
  async ({ inPage }) => {
    const data = await inPage(async () => {
      await stage.start();
      const texture = await game.until(() => stage.textureOf(stage.art, "blend/hills"));
      const { gl } = stage;
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      const data = new Uint8Array(16 * 16 * 4);
      gl.readPixels(0, 0, 16, 16, gl.RGBA, gl.UNSIGNED_BYTE, data);
      return data;
    });
    assertPixels({ width: 16, height: 16, data }, heights, "the heights");
  },
  { everyBrowser: true },
);

engineTest("a missing winner and a sheet of the wrong size fall back", release, async ({ inPage, cdn, project }) => {
  const [ui] = project.sheets("icons/ui");
  const [fine] = project.sheets("icons/fine");
  assert.notEqual(ui.winner, ui.original);
  cdn.faults[ui.winner] = 404;
  cdn.faults[fine.winner] = project.read(ui.original);
  await inPage(() => stage.start());
  await assertAsCanvas(inPage, ["sprite", "icons/ui/soft"], [16, 16]);
  await assertAsCanvas(inPage, ["nineSlice", "icons/fine/panel@2x", 60, 40], [60, 40]);
  const heard = await inPage(() => game.heard());
  assert.deepEqual(heard, [`fallback absent ${ui.winner}`, `fallback mismatch ${fine.winner}`]);
});

engineTest("a picture too large for the GPU is reported once", release, async ({ inPage }) => {
  const got = await inPage(async () => {
    await stage.start();
    const { gl } = stage;
    const get = gl.getParameter;
    gl.getParameter = (name) => (name === gl.MAX_TEXTURE_SIZE ? 32 : get.call(gl, name));
    stage.make("sprite", "artwork/title");
    await stage.until(() => game.reports.length);
    game.skipRetryWait();
    await stage.settle();
    return [game.reports.map(({ message }) => message.replace(/.*\. At/, "At")), stage.held().bytes, game.ledger.bytes];
  });
  assert.deepEqual(got, [["At 64 x 64 it is larger than this GPU's textures."], 0, 0]);
});

engineTest("an atlas with no room for its upload gives way to single sprites", release, async ({ inPage, project }) => {
  const [{ size, winner }] = project.sheets("icons/ui");
  const ceiling = 2 * size.w * size.h * 4 - 1;
  const { heard, peak } = await inPage(async (ceiling) => {
    await stage.start({ ceiling });
    const object = stage.make("sprite", "icons/ui/trimmed");
    await stage.until(() => object.shown);
    return { heard: game.heard(), peak: gpu.peak };
  }, ceiling);
  assert.deepEqual([heard, peak], [[`fallback memory ${winner}`], 2 * 40 * 48 * 4]);
});

engineTest("a sequence plays once by itself, and ends once", release, async ({ inPage }) => {
  const got = await inPage(async () => {
    await stage.start();
    const fire = stage.make("sequence", "icons/fire");
    let ends = 0;
    fire.on("end", () => ends++);
    await stage.until(() => fire.shown);
    const after = (ms) => stage.step(ms) ?? `${fire.view.index}:${ends}`;
    const first = [200, 100, 400, 100, 5000].map(after);
    fire.play();
    fire.timeScale = 0.5;
    return [...first, ...[600, 1000].map(after)];
  });
  assert.deepEqual(got, ["0:0", "1:0", "2:0", "2:1", "2:1", "1:1", "2:2"]);
});

engineTest("a unit turns in mid-step, and its unseen attack still ends", sharedArmy, async ({ inPage }) => {
  const got = await inPage(async () => {
    await stage.start({}, { factions: ["dwarf"], angles: ["45"] });
    const unit = stage.make("unit", "dwarf/u0", { animation: "walk" });
    const colours = [250, 1600].map((ms) => stage.step(ms) ?? stage.colourAt(8, 8));
    game.art.angle = "60";
    colours.push(stage.colourAt(8, 8));
    await stage.settle();
    colours.push(stage.colourAt(8, 8));
    unit.play({ animation: "attack", loop: false }).once("end", () => unit.play({ animation: "walk" }));
    unit.visible = false;
    for (const ms of [1500, 150, 150]) stage.step(ms);
    unit.visible = true;
    return [...colours, stage.colourAt(8, 8)];
  });
  const walk = (angle, frame) => colourOf("dwarf/u0", { animation: "walk", angle, frame });
  assert.deepEqual(got, [walk("45", 2), walk("45", 2), walk("45", 2), walk("60", 2), walk("60", 1)]);
});

engineTest("an object shows the frame that is due in every render, whatever changes", sharedArmy, async (t) => {
  const { wrong, seen } = await t.inPage(async () => {
    await stage.start({}, { factions: ["dwarf"], units: ["dwarf/u0"] });
    const unit = stage.make("unit", "dwarf/u0");
    let seed = 1;
    const any = (...list) => {
      seed = (seed * 48271) % 2147483647;
      return list[seed % list.length];
    };
    const changes = [
      () => Object.assign(unit.pose, { animation: any("idle", "walk") }),
      () => Object.assign(unit.pose, { angle: any("30", "45", undefined) }),
      () => Object.assign(unit.pose, { frame: any(3, undefined, undefined) }),
      () => Object.assign(unit.pose, { loop: any(false, undefined) }),
      () => Object.assign(unit, { time: any(0, 0.3, 1.55, -0.05) }),
      () => Object.assign(unit, { timeScale: any(1, 1, -1, 0) }),
      () => Object.assign(game.art, { angle: any("45", "60") }),
    ];
    const seen = new Set();
    let wrong = 0;
    for (let i = 0; i < 600; i++) {
      if (i % 4 === 0) any(...changes)();
      stage.step(any(0, 10, 25, 50));
      // The engine's own record of the frame must go with the view that a fresh look-up gives.
      const shown = unit.frame ?? unit.texture;
      shown.view ??= unit.view;
      if (shown.view !== unit.view) wrong++;
      seen.add(shown);
    }
    return { wrong, seen: seen.size };
  });
  assert.ok(wrong === 0 && seen > 30, `${wrong} wrong renders, of ${seen} frames`);
});

const before = { "icons/ui/a.png": sprite(1), "artwork/kept.png": sprite(2) };

engineTest(
  "objects follow a newer release, and unchanged pictures stay",
  () => new Project(before, LOSSLESS).build(),
  async ({ inPage, project, cdn }) => {
    await inPage(async () => {
      await stage.start();
      game.objects = [
        stage.make("sprite", "icons/ui/a"),
        Object.assign(stage.make("sprite", "artwork/kept"), { x: 100 }),
      ];
      await stage.until(() => game.objects.every(({ shown }) => shown));
    });
    const anchored = `effort = "fast"\n${LOSSLESS}[[rules]]\npath = "icons"\nanchor = [0, 0]\n`;
    project.write({ "icons/ui/a.png": sprite(5, 60, 50), "spritekiln.toml": anchored }).build();
    const asked = cdn.requests.length;
    const got = await inPage(async () => {
      const { update } = await import("./spritekiln/update.js");
      let changed;
      let blanks = 0;
      update(game.art).then((outcome) => {
        changed = outcome;
      });
      await stage.until(() => {
        blanks += game.objects.filter(({ shown }) => !shown).length;
        return changed;
      });
      stage.step(0);
      const facts = [blanks, stage.held().textures, game.objects[0].width, await update(game.art)];
      return { facts, shot: stage.step(0) ?? game.copy(stage.gl.canvas, 60, 50) };
    });
    assert.deepEqual(got.facts, [0, 2, 60, false]);
    assertPixels(got.shot, sprite(5, 60, 50), "the new sprite");
    assert.ok(!cdn.requests.slice(asked).some((path) => path.startsWith("artwork/")));
  },
);
