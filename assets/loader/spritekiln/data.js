// Browsers differ, format by format, in whether a data image reaches WebGL unchanged.
// So each way of decoding is first tried on a sample of two pixels.

const SAMPLE_PIXELS = "200,51,90,3,200,51,90,0";
/** @type {Record<string, string>} */
const SAMPLES = {
  png: "iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAAD0lEQVR42mM4YRzFDMQMAA5GAq7xX0EUAAAAAElFTkSuQmCC",
  webp: "UklGRiIAAABXRUJQVlA4TBYAAAAvAQAAEA8wM4M8WgoBBEBBEwcjI/of",
  avif: "AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUEAAAGNbWV0YQAAAAAAAAAoaGRscgAAAAAAAAAAcGljdAAAAAAAAAAAAAAAAGxpYmF2aWYAAAAADnBpdG0AAAAAAAEAAAAsaWxvYwAAAABEAAACAAEAAAABAAAByQAAACAAAgAAAAEAAAG1AAAAFAAAAEJpaW5mAAAAAAACAAAAGmluZmUCAAAAAAEAAGF2MDFDb2xvcgAAAAAaaW5mZQIAAAAAAgAAYXYwMUFscGhhAAAAABppcmVmAAAAAAAAAA5hdXhsAAIAAQABAAAAw2lwcnAAAACdaXBjbwAAABRpc3BlAAAAAAAAAAIAAAABAAAAEHBpeGkAAAAAAwgICAAAAAxhdjFDgSAAAAAAABNjb2xybmNseAABAA0AAIAAAAAOcGl4aQAAAAABCAAAAAxhdjFDgQAcAAAAADhhdXhDAAAAAHVybjptcGVnOm1wZWdCOmNpY3A6c3lzdGVtczphdXhpbGlhcnk6YWxwaGEAAAAAHmlwbWEAAAAAAAAAAgABBAECgwQAAgQBBYYHAAAAPG1kYXQSAAoEGAAmFTIKEACG0bjI9n7ugBIACgc4ACYQENACMhMQAAAAD/o+pYmsepIjQynsySVA",
};

/** @type {Record<string, ReturnType<typeof findDecoder>>} */
const decoders = {};
/** @type {WebGL2RenderingContext | null} */
let context = null;

/** A decoder that keeps every value of this format, if this browser has one. @param {string} format */
export function exactDecoder(format) {
  decoders[format] ??= findDecoder(format);
  return decoders[format];
}

/** @param {string} format */
async function findDecoder(format) {
  // A JPEG has no alpha to multiply by, and without WebGL there is nothing to check with.
  if (!SAMPLES[format] || !sharedContext()) return decodeStraight;
  const bytes = Uint8Array.from(atob(SAMPLES[format]), (char) => char.charCodeAt(0));
  const sample = new Blob([bytes], { type: `image/${format}` });
  for (const decode of [decodeStraight, decodeThroughWebGL]) {
    const pixels = await decode(sample)
      .then(readSample)
      .catch(() => undefined);
    if (pixels === SAMPLE_PIXELS) return decode;
  }
}

/** @param {ImageBitmap} bitmap */
function readSample(bitmap) {
  const pixels = new Uint8Array(8);
  withTexture(bitmap, (gl) => gl.readPixels(0, 0, 2, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels));
  bitmap.close();
  return pixels.join();
}

/** @param {Blob} blob */
export function decodeStraight(blob) {
  return createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
}

/**
 * WebKit premultiplies every bitmap that it decodes, but not an <img> that goes to WebGL. It takes a
 * WebGL canvas to be premultiplied already, so a bitmap of that canvas keeps its values.
 * @param {Blob} blob
 */
async function decodeThroughWebGL(blob) {
  const image = new Image();
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = reject;
    image.src = URL.createObjectURL(blob);
  }).finally(() => URL.revokeObjectURL(image.src));
  const { width, height } = image;
  return withTexture(image, (gl) => {
    resize(gl, width, height);
    gl.blitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    const shrunk = gl.drawingBufferWidth < width || gl.drawingBufferHeight < height;
    if (gl.getError() || shrunk) throw new Error("WebGL could not hold the image.");
    return createImageBitmap(gl.canvas);
  });
}

/** One context serves every image, because a page that makes many loses its oldest: the game's. */
function sharedContext() {
  if (context && !context.isContextLost()) return context;
  const canvas = globalThis.document?.createElement("canvas") ?? new OffscreenCanvas(1, 1);
  context = canvas.getContext("webgl2", { antialias: false, depth: false });
  return context;
}

/** @param {WebGL2RenderingContext} gl @param {number} width @param {number} height */
function resize({ canvas }, width, height) {
  canvas.width = width;
  canvas.height = height;
}

/**
 * Uploads the source for `read` to read from, and then frees the memory that this took.
 * @template T @param {TexImageSource} source @param {(gl: WebGL2RenderingContext) => T} read
 */
function withTexture(source, read) {
  const gl = sharedContext();
  if (!gl) throw new Error("WebGL is not available.");
  const texture = gl.createTexture();
  const framebuffer = gl.createFramebuffer();
  try {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    return read(gl);
  } finally {
    gl.deleteFramebuffer(framebuffer);
    gl.deleteTexture(texture);
    resize(gl, 1, 1);
  }
}
