// Runs in the page. It starts each engine with its loop stopped, behind the same few calls.

async function startPixi(width, height) {
  const Pixi = await import("pixi.js");
  const { attach } = await import("./spritekiln-pixi.js");
  Pixi.TextureStyle.defaultOptions.scaleMode = "nearest";
  const app = new Pixi.Application();
  await app.init({ width, height, backgroundAlpha: 0, preference: "webgl", autoStart: false });
  app.ticker.minFPS = 0;
  app.ticker.lastTime = 0;
  let now = 0;
  return {
    Pixi,
    app,
    gl: app.renderer.gl,
    attach: (art, options) => attach(art, app, options),
    setBackground: (color) => Object.assign(app.renderer.background, { color, alpha: 1 }),
    smooth: () => Object.assign(Pixi.TextureStyle.defaultOptions, { scaleMode: "linear" }),
    step(ms) {
      now += ms;
      if (ms) app.ticker.update(now);
      else app.render();
    },
    add: (object) => app.stage.addChild(object),
    takeOff: (object) => object.removeFromParent(),
    group(...objects) {
      const group = app.stage.addChild(new Pixi.Container({ isRenderGroup: true }));
      group.addChild(...objects);
      return group;
    },
    setPivot: (object, x, y) => object.anchor.set(x, y),
    pivotOf: ({ anchor }) => [anchor.x, anchor.y],
    textureOf: (adapter, name) => {
      const texture = adapter.texture(name);
      return texture && app.renderer.texture.getGlSource(texture.source).texture;
    },
    destroy: () => app.destroy(true, true),
  };
}

async function startPhaser(folder, width, height) {
  const Phaser = await import(`./${folder}/dist/phaser.esm.min.js`);
  const { attach } = await import("./spritekiln-phaser.js");
  const scene = await new Promise((resolve) => {
    const scene = {
      create() {
        resolve(this);
      },
    };
    const options = { transparent: true, antialias: false, antialiasGL: false, banner: false };
    new Phaser.Game({ type: Phaser.WEBGL, width, height, ...options, audio: { noAudio: true }, scene });
  });
  scene.game.loop.stop();
  let now = 0;
  return {
    Phaser,
    scene,
    gl: scene.renderer.gl,
    attach: (art, options, other = scene) => attach(art, other, options),
    setBackground: (colour) => scene.cameras.main.setBackgroundColor(colour),
    smooth: () => Object.assign(scene.game.config, { antialias: true }),
    step(ms) {
      now += ms;
      scene.game.step(now, ms);
    },
    add: (object) => object.addToDisplayList(),
    takeOff: (object) => object.removeFromDisplayList(),
    group: (...objects) => scene.add.container(0, 0, objects),
    setPivot: (object, x, y) => object.setOrigin(x, y),
    pivotOf: ({ originX, originY }) => [originX, originY],
    textureOf: (adapter, name) => adapter.frame(name)?.glTexture.webGLTexture,
    destroy() {
      scene.game.destroy(true);
      scene.game.step(now, 0);
    },
  };
}

export const ENGINES = {
  "Pixi 8": startPixi,
  "Phaser 3": (width, height) => startPhaser("phaser", width, height),
  "Phaser 4": (width, height) => startPhaser("phaser4", width, height),
};
