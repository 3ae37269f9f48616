// Runs in the page. It gives a test the globals `stage`, an engine that is stepped by hand, and `gpu`.

import { ENGINES } from "./engines.js";
import { gpu } from "./gpu.js";

const SIDE = 160;

export async function start(name) {
  const engine = await ENGINES[name](SIDE, SIDE);
  engine.step(0);
  gpu.startCounting();
  const objects = [];
  const stage = {
    ...engine,
    /** Opens a match, attaches the engine and preloads. */
    async start(options, match, textureOptions) {
      await game.start(options);
      stage.art = engine.attach(game.art, textureOptions);
      return match && game.art.preload(match);
    },
    /** Makes an object by the adapter's call of this name, and puts it on the stage. */
    make(call, ...args) {
      const object = engine.add(stage.art[call](...args));
      objects.push(object);
      return object;
    },
    clear() {
      for (const object of objects.splice(0)) object.destroy(true);
    },
    /** Renders frames in which no time passes, until the check is true. */
    until: (check) => game.until(() => engine.step(0) ?? check()),
    settle: () => game.settle(() => engine.step(0)),
    shot() {
      engine.step(0);
      return game.copy(engine.gl.canvas, SIDE, SIDE);
    },
    colourAt(x, y) {
      const at = (y * SIDE + x) * 4;
      return [...stage.shot().data.slice(at, at + 4)];
    },
    /** What a 2D canvas of the stage's size shows, once `draw` returns true. */
    reference: (draw) =>
      game.shot(SIDE, SIDE, (canvas, x, y) => {
        canvas.imageSmoothingEnabled = false;
        canvas.translate(x, y);
        return draw(canvas);
      }),
    held: () => ({ textures: gpu.textures.length, bytes: gpu.bytes, bitmaps: game.ledger.bytes, peak: gpu.peak }),
  };
  Object.assign(globalThis, { stage, gpu });
}
