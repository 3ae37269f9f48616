// PixiJS 8 display objects whose textures live under the loader's ceiling.

/** @import { Container, Renderer, TEXTURE_FORMATS, TextureSource, Ticker, WebGLRenderer } from "pixi.js" */
/** @import { Player } from "./spritekiln/player.js" */
/** @import { Art, View } from "./spritekiln.js" */
/** @import { PixiArt } from "./spritekiln-pixi.js" */
/** @import { TextureOptions } from "./spritekiln-textures.js" */
/** @typedef {{ source: TextureSource, textures: Map<View<Sheet>, Texture> }} Sheet */
import { CompressedSource, ImageSource, NineSliceSprite, Rectangle, RendererType, Sprite, Texture } from "pixi.js";
import { Clock, factoryOf, PLAYER, remembered, withPlayer } from "./spritekiln/player.js";
import { holdTextures } from "./spritekiln-textures.js";

/** Visible, renderable and not culled. */
const DISPLAYED = 0b111;

/** @type {WeakMap<Renderer, Stage>} */
const stages = new WeakMap();
/** @type {WeakMap<View<Sheet>, Texture>} */
const blanks = new WeakMap();

/** @type {typeof import("./spritekiln-pixi.js").attach} */
export function attach(art, { renderer, ticker }, options) {
  if (!(renderer?.type & RendererType.BOTH)) {
    throw new Error("Spritekiln needs an application that has finished `await app.init()`, on WebGL or WebGPU.");
  }
  const stage = remembered(stages, renderer, () => new Stage(renderer, ticker));
  return remembered(stage.adapters, art, () => adapterOf(art, renderer, stage, options));
}

/** @param {Art} art @param {Renderer} renderer @param {Stage} stage @param {TextureOptions} [options] @returns {PixiArt} */
function adapterOf(art, renderer, stage, options) {
  const textures = holdTextures(art, uploaderOf(renderer, stage), options);
  stage.attached.add(textures);
  art.on("close", () => stage.attached.delete(textures));
  const newNineSlice = (/** @type {number} */ width, /** @type {number} */ height) =>
    new ArtNineSlice({ texture: Texture.EMPTY, width, height });
  return {
    ...factoryOf(art, textures, stage.clock, () => new ArtSprite(), newNineSlice),
    texture(name) {
      const view = textures.view(name);
      return view?.picture && textureOf(view);
    },
  };
}

/** @param {Renderer} renderer @param {Stage} stage @returns {import("./spritekiln-textures.js").Renderer<Sheet>} */
function uploaderOf(renderer, stage) {
  /** @param {TextureSource} source @returns {Sheet} */
  function sheetOf(source) {
    // Pixi would unload an idle texture, and upload it again from what has been freed.
    source.autoGarbageCollect = false;
    renderer.texture.initSource(source);
    return { source, textures: new Map() };
  }
  return {
    gl: /** @type {WebGLRenderer} */ (renderer).gl,
    upload(resource, data, autoGenerateMipmaps) {
      const alphaMode = data ? "no-premultiply-alpha" : "premultiply-alpha-on-upload";
      return sheetOf(new ImageSource({ resource, alphaMode, autoGenerateMipmaps, resolution: 1 }));
    },
    uploadBlocks({ format: name, block, width, height, data }) {
      const format = /** @type {TEXTURE_FORMATS} */ (
        name === "bc7" ? "bc7-rgba-unorm" : `astc-${block.w}x${block.h}-unorm`
      );
      const plain = { autoGenerateMipmaps: false, resolution: 1 };
      const source = new CompressedSource({
        resource: [data],
        format,
        width,
        height,
        alphaMode: "premultiplied-alpha",
        ...plain,
      });
      const sheet = sheetOf(source);
      // Pixi would keep the blocks beside the texture.
      source.resource = [];
      return sheet;
    },
    destroy({ source, textures }) {
      for (const texture of textures.values()) texture.destroy();
      source.destroy();
      stage.evictions++;
    },
  };
}

/** Just before each render, brings up to date the objects that it will draw. One serves all of a renderer's matches. */
class Stage {
  clock = new Clock();
  /** @type {WeakMap<Art, PixiArt>} */
  adapters = new WeakMap();
  /** @type {Set<{ detach(): void }>} */
  attached = new Set();
  evictions = 0;
  /** The count of evictions at which each render group was last built. @type {WeakMap<object, number>} */
  #builtAt = new WeakMap();

  /** @param {Renderer} renderer @param {Ticker} ticker */
  constructor(renderer, ticker) {
    renderer.runners.prerender.add(this);
    renderer.runners.destroy.add(this);
    ticker.add(({ deltaMS }) => this.clock.tick(deltaMS));
  }

  destroy() {
    for (const textures of this.attached) textures.detach();
  }

  /** @param {{ container: Container }} options */
  prerender({ container }) {
    /** @type {Container["renderGroup"][]} */
    const groups = [];
    refresh(container, groups);
    // A batch keeps binding a texture that no sprite shows any more, until it is built again.
    for (const group of groups) {
      if (this.#builtAt.get(group) !== this.evictions) group.structureDidChange = true;
      this.#builtAt.set(group, this.evictions);
    }
  }
}

/**
 * Refreshes what a container will draw, and lists its render groups. Returns whether any picture changed.
 * @param {Container & { [PLAYER]?: Player }} container @param {Container["renderGroup"][]} groups
 * @returns {boolean}
 */
function refresh(container, groups) {
  const { children, renderGroup } = container;
  let changed = container[PLAYER]?.refresh() ?? false;
  for (let i = 0; i < children.length; i++) {
    const child = children[i];
    if (child.localDisplayStatus === DISPLAYED) changed = refresh(child, groups) || changed;
  }
  // A mask is drawn although it is not renderable.
  const mask = /** @type {Container | undefined} */ (container.mask);
  if (mask?.children && !mask.renderable) changed = refresh(mask, groups) || changed;
  if (renderGroup) groups.push(renderGroup);
  if (changed && renderGroup?.isCachedAsTexture) container.updateCacheTexture();
  return changed;
}

/** A view with nothing to draw still has its size. @param {View<Sheet> | undefined} view */
function textureOf(view) {
  if (!view) return Texture.EMPTY;
  return view.picture && view.from.w
    ? remembered(view.picture.textures, view, newTexture)
    : remembered(blanks, view, newBlank);
}

/** @param {View<Sheet>} view */
function newTexture({ picture, from, to, size, anchor, borders }) {
  const whole = to.w === size.w && to.h === size.h && !to.x && !to.y;
  return new Texture({
    source: picture?.source,
    frame: new Rectangle(from.x, from.y, from.w, from.h),
    orig: new Rectangle(0, 0, size.w, size.h),
    trim: whole ? undefined : new Rectangle(to.x, to.y, to.w, to.h),
    defaultAnchor: anchor && { x: anchor[0], y: anchor[1] },
    defaultBorders: borders,
  });
}

/** @param {View<Sheet>} view */
function newBlank({ size }) {
  const { source } = Texture.EMPTY;
  const texture = new Texture({ source, orig: new Rectangle(0, 0, size.w, size.h) });
  // The shared source would keep every match's blanks alive.
  source.off("resize", texture.update, texture);
  return texture;
}

/** @template {new (...args: any[]) => Container & Pick<Sprite, "anchor">} T @param {T} Base */
const displayOf = (Base) =>
  class extends withPlayer(Base) {
    /** @param {any[]} args */
    constructor(...args) {
      super(...args);
      const { anchor } = this;
      const { set } = anchor;
      anchor.set = (x, y) => {
        this[PLAYER].keepsPivot = true;
        return set.call(anchor, x, y);
      };
    }

    getPivot() {
      return this.anchor;
    }

    /** @param {number} x @param {number} y */
    setPivot(x, y) {
      this.anchor.copyFrom({ x, y });
    }

    isGone() {
      return this.destroyed;
    }

    /** The texture is shared, and only eviction destroys it. @param {import("pixi.js").DestroyOptions} [options] */
    destroy(options) {
      super.destroy({ children: typeof options === "object" ? options.children : options });
    }
  };

class ArtSprite extends displayOf(Sprite) {
  /** @param {View<Sheet> | undefined} view */
  showView(view) {
    this.texture = textureOf(view);
  }
}

class ArtNineSlice extends displayOf(NineSliceSprite) {
  /** @param {View<Sheet> | undefined} view */
  showView(view) {
    const { left = 0, top = 0, right = 0, bottom = 0 } = view?.borders ?? {};
    this.texture = textureOf(view);
    this.leftWidth = left;
    this.topHeight = top;
    this.rightWidth = right;
    this.bottomHeight = bottom;
  }
}
