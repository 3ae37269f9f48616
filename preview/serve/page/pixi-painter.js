// Does the Painter's job with PixiJS's display objects, on a canvas that lies over the field's.

/** @import { Container } from "pixi.js" */
/** @import { Art, Pose } from "./spritekiln.js" */
/** @import { TextureOptions } from "./spritekiln-textures.js" */
import { Application, Graphics } from "pixi.js";
import { attach } from "./spritekiln-pixi.js";

/** @param {Art} art @param {CanvasRenderingContext2D} context @param {TextureOptions["gpu"]} gpu @param {AbortSignal} ended */
export async function startPixi(art, context, gpu, ended) {
  const app = new Application();
  await app.init({ backgroundAlpha: 0, autoStart: false, preference: "webgl" });
  const destroy = () => app.destroy({ removeView: true }, { children: true });
  if (ended.aborted) destroy();
  ended.throwIfAborted();
  ended.addEventListener("abort", destroy);
  app.canvas.id = "pixi";
  context.canvas.after(app.canvas);
  return new PixiPainter(art, context, app, gpu);
}

class PixiPainter {
  /** The objects that the last frame showed and this one has not yet, by what they show. @type {Map<string, Container[]>} */
  #spare = new Map();
  /** @type {Map<string, Container[]>} */
  #shown = new Map();
  #depth = 0;

  /** @param {Art} art @param {CanvasRenderingContext2D} context @param {Application} app @param {TextureOptions["gpu"]} gpu */
  constructor(art, context, app, gpu) {
    this.art = art;
    this.context = context;
    this.app = app;
    this.gpu = gpu;
    this.pixi = attach(art, app, { gpu });
  }

  gpuStats() {
    return this.gpu ? this.pixi.gpuStats() : undefined;
  }

  /** @param {string} name @param {number} x @param {number} y */
  sprite(name, x, y) {
    const sprite = this.#take(`sprite ${name}`, () => this.pixi.sprite(name));
    this.#place(sprite, x, y, sprite.view);
  }

  /** @param {string} name @param {number} x @param {number} y @param {Pose} pose */
  unit(name, x, y, pose) {
    const unit = this.#take(`unit ${name}`, () => this.pixi.unit(name, pose));
    unit.play(pose);
    this.#place(unit, x, y, unit.view);
    return unit.shown === "still";
  }

  /** @param {string} name @param {number} x @param {number} y @param {number} w @param {number} h */
  panel(name, x, y, w, h) {
    const panel = this.#take(`panel ${w} ${h} ${name}`, () => this.pixi.nineSlice(name, w, h));
    this.#place(panel, x, y, { anchor: panel.view?.anchor, size: { w, h } });
  }

  /** @param {number} x @param {number} y @param {number} side */
  slot(x, y, side) {
    const slot = this.#take(`slot ${side}`, () => new Graphics().roundRect(0, 0, side, side, 8).fill("#0006"));
    this.#place(slot, x, y);
  }

  endFrame() {
    for (const object of [...this.#spare.values()].flat()) object.destroy();
    this.#spare = this.#shown;
    this.#shown = new Map();
    this.#depth = 0;
    const { width, height } = this.context.canvas;
    const { renderer } = this.app;
    if (renderer.width !== width || renderer.height !== height) renderer.resize(width, height);
    this.app.render();
  }

  /** @template {Container} T @param {string} key @param {() => T} make */
  #take(key, make) {
    const spare = /** @type {T | undefined} */ (this.#spare.get(key)?.shift());
    const object = spare ?? this.app.stage.addChild(make());
    this.#shown.set(key, [...(this.#shown.get(key) ?? []), object]);
    return object;
  }

  /**
   * The field gives a picture's top left, and PixiJS places it by its pivot.
   * @param {Container} object @param {number} x @param {number} y
   * @param {{ anchor?: number[], size: { w: number, h: number } }} view
   */
  #place(object, x, y, { anchor = [0, 0], size } = { size: { w: 0, h: 0 } }) {
    const transform = this.context.getTransform().translate(x + anchor[0] * size.w, y + anchor[1] * size.h);
    object.position.set(transform.e, transform.f);
    object.scale.set(transform.a, transform.d);
    object.alpha = this.context.globalAlpha;
    object.zIndex = this.#depth++;
  }
}
