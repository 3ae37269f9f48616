// Runs in the page. It counts textures by wrapping WebGL itself, and so owes nothing to the loader's books.

/** Each live texture's bytes, by level. */
const levels = new Map();
/** The arrays that blocks were uploaded from. One that has been freed is empty. */
const arrays = [];
let ignored = new WeakSet();

export const gpu = {
  /** The most bytes that textures, open bitmaps and blocks have held together. */
  peak: 0,
  uploads: 0,
  /** Each compressed upload's format and size. */
  compressed: [],
  get arrayBytes() {
    return arrays.reduce((sum, array) => sum + array.byteLength, 0);
  },
  get textures() {
    return [...levels.keys()].filter((texture) => !ignored.has(texture));
  },
  get bytes() {
    return this.textures.flatMap((texture) => levels.get(texture)).reduce((sum, bytes) => sum + bytes, 0);
  },
  /** Leaves out the textures that an engine has made for itself so far. */
  startCounting() {
    ignored = new WeakSet(levels.keys());
    this.peak = 0;
  },
  /** A lost context takes its textures with it. */
  forget: () => levels.clear(),
};

function measure() {
  gpu.peak = Math.max(gpu.peak, gpu.bytes + game.ledger.bytes + gpu.arrayBytes);
}

function allocate(gl, level, bytes) {
  const texture = gl.getParameter(gl.TEXTURE_BINDING_2D);
  if (!texture) return;
  if (!levels.has(texture)) levels.set(texture, []);
  levels.get(texture)[level] = bytes;
  measure();
}

/** The size of each texture's first level. */
const sizes = new Map();

const watchers = {
  texImage2D(_, level, ...rest) {
    const source = rest.at(-1);
    const [width, height] = rest.length === 4 ? [source.width, source.height] : rest.slice(1);
    if (source instanceof ImageBitmap) gpu.uploads++;
    if (!level) sizes.set(this.getParameter(this.TEXTURE_BINDING_2D), { width, height });
    allocate(this, level, width * height * 4);
  },
  texStorage2D(_, count, _format, width, height) {
    for (let level = 0; level < count; level++) allocate(this, level, (width >> level) * (height >> level) * 4);
  },
  copyTexImage2D(_, level, _format, _x, _y, width, height) {
    allocate(this, level, width * height * 4);
  },
  compressedTexImage2D(_, level, format, width, height, _border, data) {
    arrays.push(data);
    gpu.compressed.push({ format, width, height });
    allocate(this, level, data.byteLength);
  },
  generateMipmap() {
    const { width, height } = sizes.get(this.getParameter(this.TEXTURE_BINDING_2D));
    for (let level = 1; width >> level || height >> level; level++) {
      allocate(this, level, Math.max(width >> level, 1) * Math.max(height >> level, 1) * 4);
    }
  },
  deleteTexture(texture) {
    levels.delete(texture);
  },
};

for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  for (const [name, watch] of Object.entries(watchers)) {
    const call = prototype[name];
    if (!call) continue;
    prototype[name] = function (...args) {
      call.apply(this, args);
      watch.apply(this, args);
    };
  }
}

const decode = createImageBitmap;
globalThis.createImageBitmap = async (...args) => {
  const bitmap = await decode(...args);
  measure();
  return bitmap;
};
