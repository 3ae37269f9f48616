// Phaser 3 and 4 game objects whose textures live under the loader's ceiling.
// It takes Phaser's classes from the scene, so it suits a Phaser that is imported or from a <script>.

/** @import * as Phaser from "phaser" */
/** @import { Art, View } from "./spritekiln.js" */
/** @import { PhaserArt } from "./spritekiln-phaser.js" */
/** @import { TextureOptions, Textures } from "./spritekiln-textures.js" */
/** @typedef {{ texture: Phaser.Textures.Texture, frames: Map<View<Sheet>, Phaser.Textures.Frame> }} Sheet */
import { Clock, factoryOf, PLAYER, remembered, withPlayer } from "./spritekiln/player.js";
import { holdTextures } from "./spritekiln-textures.js";

/** Phaser's own clear texture. */
const BLANK = "__DEFAULT";

/** @type {WeakMap<Phaser.Game, Engine>} */
const engines = new WeakMap();
let uploads = 0;

/** @type {typeof import("./spritekiln-phaser.js").attach} */
export function attach(art, scene, options) {
  const game = scene?.sys?.game;
  if (!(game?.renderer && "gl" in game.renderer && game.renderer.gl)) {
    throw new Error("Spritekiln needs a scene that has started, in a game of `type: Phaser.WEBGL`.");
  }
  const engine = remembered(engines, game, () => new Engine(scene));
  const match = remembered(engine.matches, art, () => ({ textures: engine.hold(art, options), scenes: new WeakMap() }));
  return remembered(match.scenes, scene, () => adapterOf(art, scene, engine, match.textures));
}

/** @param {Art} art @param {Phaser.Scene} scene @param {Engine} engine @param {Textures<Sheet>} textures @returns {PhaserArt} */
function adapterOf(art, scene, engine, textures) {
  const { events } = scene.sys;
  const clock = new Clock();
  const tick = (/** @type {number} */ _, /** @type {number} */ ms) => clock.tick(ms);
  events.on("update", tick);
  art.on("close", () => events.off("update", tick));
  const newSprite = () => scene.sys.add.existing(new engine.Sprite(scene, 0, 0, BLANK));
  // Without borders at the top and bottom it would be a three-slice for good.
  const newNineSlice = (/** @type {number} */ width, /** @type {number} */ height) =>
    scene.sys.add.existing(new engine.NineSlice(scene, 0, 0, BLANK, undefined, width, height, 1, 1, 1, 1));
  return {
    ...factoryOf(art, textures, clock, newSprite, newNineSlice),
    frame(name) {
      const view = textures.view(name);
      return view?.picture && engine.frameOf(view);
    },
  };
}

/** What the scenes of one game share. */
class Engine {
  /** @type {WeakMap<Art, { textures: Textures<Sheet>, scenes: WeakMap<Phaser.Scene, PhaserArt> }>} */
  matches = new WeakMap();
  /** @type {WeakMap<View<Sheet>, Phaser.Textures.Frame>} */
  #blanks = new WeakMap();

  /** @param {Phaser.Scene} scene */
  constructor({ sys }) {
    this.game = sys.game;
    this.blank = sys.textures.getFrame(BLANK);
    const sprite = sys.make.sprite({ key: BLANK }, false);
    const nineSlice = sys.make.nineslice({ key: BLANK }, false);
    this.Sprite = spriteClass(sprite.constructor, this);
    this.NineSlice = nineSliceClass(nineSlice.constructor, this);
    sprite.destroy();
    nineSlice.destroy();
  }

  /** @param {Art} art @param {TextureOptions} [options] */
  hold(art, options) {
    const { events } = this.game;
    const textures = holdTextures(art, uploaderOf(this.game), options);
    events.once("destroy", textures.detach);
    art.on("close", () => events.off("destroy", textures.detach));
    return textures;
  }

  /** A view with nothing to draw still has its size. @param {View<Sheet> | undefined} view */
  frameOf(view) {
    if (!view) return this.blank;
    if (view.picture && view.from.w) return remembered(view.picture.frames, view, this.#newFrame);
    return remembered(this.#blanks, view, this.#newBlank);
  }

  /** @param {View<Sheet>} view */
  #newFrame = (view) => this.#cut(/** @type {Sheet} */ (view.picture).texture, view);

  /** @param {View<Sheet>} view */
  #newBlank = (view) => {
    const from = { x: 0, y: 0, w: 1, h: 1 };
    return this.#cut(this.blank.texture, { ...view, from, to: { x: 0, y: 0, ...view.size } });
  };

  /**
   * The frame is not listed in its texture, so a hidden object can still be measured after an eviction.
   * @param {Phaser.Textures.Texture} texture @param {View<Sheet>} view
   */
  #cut(texture, { from, to, size, anchor }) {
    const Frame = /** @type {typeof Phaser.Textures.Frame} */ (this.blank.constructor);
    const frame = new Frame(texture, "", 0, 0, 0, 1, 1);
    // Phaser draws a frame at its own size, so this one sees its source in drawn pixels.
    const scaleX = to.w / from.w;
    const scaleY = to.h / from.h;
    const width = frame.source.width * scaleX;
    const height = frame.source.height * scaleY;
    // Phaser 4 expects the bottom row first, but WebGL cannot flip a bitmap. So rows count from the other edge.
    const flipped = frame.v0 > frame.v1;
    const source = Object.create(Object.getPrototypeOf(frame.source));
    frame.source = Object.assign(source, frame.source, { width, height: flipped ? -height : height });
    frame.setSize(to.w, to.h, from.x * scaleX, from.y * scaleY - (flipped ? height : 0));
    frame.setTrim(size.w, size.h, to.x, to.y, to.w, to.h);
    // With a pivot, a flip turns about it.
    if (anchor) Object.assign(frame, { customPivot: true, pivotX: anchor[0], pivotY: anchor[1] });
    return frame;
  }
}

/** @param {Phaser.Game} game @returns {import("./spritekiln-textures.js").Renderer<Sheet>} */
function uploaderOf(game) {
  const { gl } = rendererOf(game);
  return {
    gl,
    upload: (bitmap, data, mipmaps) =>
      newSheet(game, bitmap, !data, () => {
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
        if (!mipmaps) return;
        gl.generateMipmap(gl.TEXTURE_2D);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
      }),
    uploadBlocks: ({ internalFormat, width, height, data }) =>
      newSheet(game, { width, height }, true, () =>
        gl.compressedTexImage2D(gl.TEXTURE_2D, 0, internalFormat, width, height, 0, data),
      ),
    destroy: ({ texture }) => game.textures.remove(texture),
  };
}

/** @param {Phaser.Game} game */
const rendererOf = (game) => /** @type {Phaser.Renderer.WebGL.WebGLRenderer} */ (game.renderer);

/**
 * Phaser would keep the bitmap or the blocks to upload them again, and Phaser 3 would add mipmaps unasked.
 * So it is given a texture with no levels, which `fill` finds bound.
 * @param {Phaser.Game} game @param {{ width: number, height: number }} size
 * @param {boolean} premultiplied @param {() => void} fill @returns {Sheet}
 */
function newSheet(game, { width, height }, premultiplied, fill) {
  const renderer = rendererOf(game);
  const { gl } = renderer;
  const filter = game.config.antialias ? gl.LINEAR : gl.NEAREST;
  const clamp = gl.CLAMP_TO_EDGE;
  const empty = { compressed: true, mipmaps: [], width, height };
  const wrapper = renderer.createTexture2D(
    0,
    filter,
    filter,
    clamp,
    clamp,
    gl.RGBA,
    empty,
    width,
    height,
    premultiplied,
    false,
    false,
  );
  // That call has set how pixels are unpacked. Phaser remembers which texture is bound.
  const bound = gl.getParameter(gl.TEXTURE_BINDING_2D);
  gl.bindTexture(gl.TEXTURE_2D, wrapper.webGLTexture);
  fill();
  gl.bindTexture(gl.TEXTURE_2D, bound);
  uploads++;
  const texture = /** @type {Phaser.Textures.Texture} */ (game.textures.addGLTexture(`spritekiln-${uploads}`, wrapper));
  return { texture, frames: new Map() };
}

/** Phaser's types leave out how its objects render, and so these classes are untyped. @param {any} Base @returns {any} */
function displayClass(Base) {
  const render = Base.prototype.renderWebGL;
  return class extends withPlayer(Base) {
    /**
     * Phaser 4 calls this without `this`.
     * @param {unknown} renderer @param {any} object @param {unknown} camera @param {unknown} parent
     */
    renderWebGL(renderer, object, camera, parent) {
      object[PLAYER].refresh();
      render.call(object, renderer, object, camera, parent);
    }

    getPivot() {
      return { x: this.originX, y: this.originY };
    }

    /** @param {number} x @param {number} y */
    setPivot(x, y) {
      super.setOrigin(x, y);
    }

    /** Phaser's constructor calls this too, before there is a player. @param {number} [x] @param {number} [y] */
    setOrigin(x, y) {
      const player = Reflect.get(this, PLAYER);
      if (player) player.keepsPivot = true;
      return super.setOrigin(x, y);
    }

    isGone() {
      return !this.scene;
    }
  };
}

/** @param {any} Base @param {Engine} engine @returns {any} */
const spriteClass = (Base, engine) =>
  class extends displayClass(Base) {
    /** @param {View<Sheet> | undefined} view */
    showView(view) {
      const frame = engine.frameOf(view);
      const size = view?.size;
      // Most changes are to the next frame of one sheet, which needs nothing more.
      if (frame.texture === this.texture && size?.w === this.width && size?.h === this.height && !this.isCropped) {
        this.frame = frame;
        return;
      }
      this.setFrame(frame, true, false);
      this.updateDisplayOrigin();
    }

    /** Phaser's own animations do not drive it, so it stays off the scene's update list. */
    addedToScene() {}
  };

/** @param {any} Base @param {Engine} engine @returns {any} */
const nineSliceClass = (Base, engine) =>
  class extends displayClass(Base) {
    /** @param {View<Sheet> | undefined} view */
    showView(view) {
      const { left = 0, top = 0, right = 0, bottom = 0 } = view?.borders ?? {};
      this.setFrame(engine.frameOf(view), false, false);
      this.setSlices(this.width, this.height, left, right, top, bottom, true);
      this.setSize(this.width, this.height);
    }
  };
