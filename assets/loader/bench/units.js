// Times 2,000 animated units beside each engine's own animated sprites. See docs/performance.md.

import { sharedArmy } from "../test/support/army.js";
import { gameTest } from "../test/support/page.js";

const { UNITS = 2000, ROUNDS = 11 } = process.env;

/** Runs in the page. Both crowds show the same frames of the same sheets, in the same places. */
async function measure({ name, count, rounds, index }) {
  const { ENGINES } = await import("./engines.js");
  const engine = await ENGINES[name](160, 90);
  const { Pixi, scene, gl } = engine;
  await game.start();
  const adapter = engine.attach(game.art);
  await game.art.preload({ factions: ["dwarf"], angles: ["45"] });

  const kinds = [];
  for (const [unit, { animations }] of Object.entries(index.units)) {
    for (const animation of ["idle", "walk"]) {
      const [{ files }] = animations[animation].sheets.find(({ angle }) => angle === "45").tiers;
      const image = Object.assign(new Image(), { crossOrigin: "", src: game.url + files.png });
      await image.decode();
      kinds.push({ unit, animation, own: Pixi ? pixiSprites(image) : phaserSprites(image, unit + animation) });
    }
  }
  function pixiSprites(image) {
    const { source } = Pixi.Texture.from(image);
    const frameOf = (i) => new Pixi.Rectangle(32 * (i % 4), 32 * (i >> 2), 32, 32);
    const textures = Array.from({ length: 16 }, (_, i) => new Pixi.Texture({ source, frame: frameOf(i) }));
    return (time) => {
      const sprite = new Pixi.AnimatedSprite({ textures, animationSpeed: 10 / 60, autoUpdate: false });
      sprite.gotoAndPlay(time * 10);
      // It would otherwise listen to the shared ticker, which runs by itself.
      engine.app.ticker.add(sprite.update, sprite);
      return sprite.once("destroyed", () => engine.app.ticker.remove(sprite.update, sprite));
    };
  }
  function phaserSprites(image, key) {
    scene.textures.addSpriteSheet(key, image, { frameWidth: 32, frameHeight: 32 });
    scene.anims.create({ key, frames: scene.anims.generateFrameNumbers(key), frameRate: 10, repeat: -1 });
    return (time) => {
      const sprite = scene.add.sprite(0, 0, key).play({ key, startFrame: Math.floor(time * 10) });
      sprite.anims.accumulator = (time * 1000) % 100;
      return sprite;
    };
  }

  /** The clock is too coarse for a median, and a mean would count the frames that another program interrupted. */
  function middleMean(numbers) {
    const middle = numbers.sort((a, b) => a - b).slice(numbers.length / 4, -numbers.length / 4);
    return middle.reduce((sum, number) => sum + number) / middle.length;
  }

  const makers = {
    own: (kind, time) => kind.own(time),
    ours: ({ unit, animation }, time) => adapter.unit(unit, { animation, time }),
  };
  const times = { own: { script: [], frame: [] }, ours: { script: [], frame: [] } };
  const pixel = new Uint8Array(4);
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 ? ["own", "ours"] : ["ours", "own"]) {
      const crowd = Array.from({ length: count }, (_, i) => {
        const object = engine.add(makers[side](kinds[i % kinds.length], ((i * 37) % 150) / 100));
        // They are drawn small, or a software GPU's time on pixels would hide any difference.
        return Object.assign(object, { x: (i * 53) % 157, y: (i * 29) % 87, scale: 1 / 8 });
      });
      const samples = { script: [], frame: [] };
      for (let frame = -12; frame < 36; frame++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        engine.step(1000 / 60);
        const sent = performance.now();
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
        if (frame < 0) continue;
        samples.script.push(sent - start);
        samples.frame.push(performance.now() - start);
      }
      if (side === "ours" && crowd.some(({ shown }) => shown !== "frame")) throw new Error("A unit was not animated.");
      for (const [key, list] of Object.entries(samples)) times[side][key].push(middleMean(list));
      for (const object of crowd) object.destroy();
    }
  }
  return times;
}

const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

for (const name of ["Pixi 8", "Phaser 3", "Phaser 4"]) {
  gameTest(name, sharedArmy, async ({ inPage, project, browser }) => {
    const options = { name, count: Number(UNITS), rounds: Number(ROUNDS), index: project.index("animations/dwarf") };
    const { own, ours } = await inPage(measure, options);
    for (const [key, label] of Object.entries({ frame: "whole frame", script: "script alone" })) {
      const ratio = median(ours[key].map((time, round) => time / own[key][round]));
      const [a, b] = [ours, own].map((side) => median(side[key]).toFixed(2));
      console.log(`${name}, ${browser}, ${label}: ${a} ms against the engine's own ${b} ms, ${ratio.toFixed(2)} times`);
    }
  });
}
