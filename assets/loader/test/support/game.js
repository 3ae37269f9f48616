// The page's side of the tests. Its ledger counts bitmaps without asking the loader.

import { open } from "./spritekiln.js";

const ledger = {
  made: 0,
  closed: 0,
  bytes: 0,
  peak: 0,
  decoding: 0,
  mostDecoding: 0,
  /** Bitmaps that were closed in the frame that drew them, or after it and before the next. */
  closedInUse: 0,
  /** While this is a promise, decodes do not finish. */
  gate: undefined,
  /** A bitmap that would take `bytes` above this fails, as when the browser is out of memory. */
  limit: Infinity,
};
const drawn = new Set();

const decode = createImageBitmap;
globalThis.createImageBitmap = async (...args) => {
  ledger.decoding++;
  ledger.mostDecoding = Math.max(ledger.mostDecoding, ledger.decoding);
  try {
    const bitmap = await decode(...args);
    if (ledger.bytes + bitmap.width * bitmap.height * 4 > ledger.limit) {
      close.call(bitmap);
      throw new DOMException("The image could not be decoded.", "InvalidStateError");
    }
    ledger.made++;
    ledger.bytes += bitmap.width * bitmap.height * 4;
    ledger.peak = Math.max(ledger.peak, ledger.bytes);
    await ledger.gate;
    return bitmap;
  } finally {
    ledger.decoding--;
  }
};

const { close } = ImageBitmap.prototype;
ImageBitmap.prototype.close = function () {
  ledger.closed++;
  ledger.bytes -= this.width * this.height * 4;
  if (drawn.has(this)) ledger.closedInUse++;
  close.call(this);
};

const canvasOf = (w, h) => new OffscreenCanvas(w, h).getContext("2d", { willReadFrequently: true });
const screen = canvasOf(64, 64);
const context = {
  drawImage(bitmap, ...place) {
    drawn.add(bitmap);
    screen.drawImage(bitmap, ...place); // This throws if the bitmap is closed.
  },
};

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Draws one frame, and lets the loader act on it. */
async function frame(draw) {
  await new Promise(requestAnimationFrame);
  drawn.clear();
  const result = draw(context);
  await sleep(0);
  return result;
}

/** Draws frames until one returns something true. */
async function until(draw) {
  for (const deadline = performance.now() + 120_000; performance.now() < deadline; ) {
    const result = await frame(draw);
    if (result) return result;
  }
  throw new Error(`This never came true: ${draw}\n${JSON.stringify(game.reports)}`);
}

/** Draws frames until all that they start has loaded, and returns the last one's result. */
async function settle(draw) {
  for (let calm = 0; ; ) {
    const result = await frame(draw);
    calm = game.art.stats().reservedBytes ? 0 : calm + 1;
    if (calm === 3) return result;
  }
}

/** The pixels of something drawn at (5, 9), once `draw` returns true. */
async function shot(width, height, draw) {
  const canvas = canvasOf(width + 5, height + 9);
  await until(() => {
    canvas.reset();
    return draw(canvas, 5, 9);
  });
  return { width, height, data: canvas.getImageData(5, 9, width, height).data };
}

/** The pixels at the top left of an engine's canvas. */
function copy(source, width, height) {
  const canvas = canvasOf(width, height);
  canvas.drawImage(source, 0, 0);
  return { width, height, data: canvas.getImageData(0, 0, width, height).data };
}

/** The pixels of a sprite or loose image, as WebGL gets them. */
async function texture(name) {
  const bitmap = await game.art.image(name);
  const { x, y, w, h } = game.art.frame(name);
  const gl = document.createElement("canvas").getContext("webgl2");
  const uploaded = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, uploaded);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, uploaded, 0);
  const data = new Uint8Array(w * h * 4);
  gl.readPixels(x, y, w, h, gl.RGBA, gl.UNSIGNED_BYTE, data);
  return { width: w, height: h, data };
}

/** Moves the clock on, past the loader's wait before it tries a file again. */
function skipRetryWait() {
  const { now } = Date;
  Date.now = () => now() + 5000;
}

const game = {
  url: location.search.slice(1),
  reports: [],
  ledger,
  context,
  open,
  sleep,
  frame,
  until,
  settle,
  shot,
  copy,
  texture,
  skipRetryWait,
  async start(options, match) {
    game.art = await open(game.url, { onReport: (report) => game.reports.push(report), ...options });
    return match && game.art.preload(match);
  },
  async sprite(name) {
    await until((canvas) => game.art.draw(canvas, name, 0, 0));
    const { w, h } = game.art.size(name);
    return shot(w, h, (canvas, x, y) => game.art.draw(canvas, name, x, y));
  },
  /** Each report as "kind cause path". */
  heard: () => game.reports.map(({ kind, cause, path }) => `${kind} ${cause} ${path}`),
  books: () => ({ ...game.art.stats(), ledger }),
};
globalThis.game = game;
