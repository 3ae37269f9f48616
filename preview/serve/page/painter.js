// Puts the release's art on the field, through the loader's own calls on a 2D canvas.

/** @import { Art, Pose } from "./spritekiln.js" */
/** @import { GPUStats } from "./spritekiln-textures.js" */
import { drawPanel } from "./spritekiln-panel.js";

/** Each method draws by the transform and the opacity that the context has at that moment. */
export class Painter {
  /** @param {Art} art @param {CanvasRenderingContext2D} context */
  constructor(art, context) {
    this.art = art;
    this.context = context;
  }

  /** @param {string} name @param {number} x @param {number} y */
  sprite(name, x, y) {
    this.art.draw(this.context, name, x, y);
  }

  /** Returns whether it was a still. @param {string} name @param {number} x @param {number} y @param {Pose} pose */
  unit(name, x, y, pose) {
    return this.art.drawUnit(this.context, name, x, y, pose) === "still";
  }

  /** @param {string} name @param {number} x @param {number} y @param {number} w @param {number} h */
  panel(name, x, y, w, h) {
    drawPanel(this.art, this.context, name, x, y, w, h);
  }

  /** The dark square behind an icon. @param {number} x @param {number} y @param {number} side */
  slot(x, y, side) {
    this.context.fillStyle = "#0006";
    this.context.beginPath();
    this.context.roundRect(x, y, side, side, 8);
    this.context.fill();
  }

  endFrame() {}

  /** Nothing, unless GPU textures were asked for. @returns {GPUStats | undefined} */
  gpuStats() {
    return undefined;
  }
}
