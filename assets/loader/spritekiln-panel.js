// Draws nine-slices. It is apart from the loader, so that a game without any does not download it.

/** @type {typeof import("./spritekiln-panel.js").drawPanel} */
export function drawPanel(art, context, name, x, y, width, height) {
  const view = art.view(name);
  if (!view?.picture) return false;
  const { picture, from, to, size, borders } = view;
  const { left = 0, top = 0, right = 0, bottom = 0 } = borders ?? {};
  const stretchX = width / size.w;
  const stretchY = height / size.h;
  const columns = slicesOf(from.x, from.w, left, right, x + to.x * stretchX, to.w * stretchX, from.w / to.w);
  const rows = slicesOf(from.y, from.h, top, bottom, y + to.y * stretchY, to.h * stretchY, from.h / to.h);
  for (const column of columns) {
    for (const row of rows) {
      context.drawImage(
        picture,
        column.from,
        row.from,
        column.length,
        row.length,
        column.to,
        row.to,
        column.size,
        row.size,
      );
    }
  }
  return true;
}

/**
 * The slices along one axis: `from` and `length` on the bitmap, `to` and `size` as drawn.
 * The borders, `first` and `last`, are in drawn pixels, and shrink where there is no room for both.
 * @param {number} from @param {number} length @param {number} first @param {number} last
 * @param {number} to @param {number} size @param {number} scale the bitmap's pixels to a drawn one
 */
function slicesOf(from, length, first, last, to, size, scale) {
  const fit = Math.min(1, size / (first + last));
  const cuts = [from, from + first * scale, from + length - last * scale, from + length];
  const edges = [to, to + first * fit, to + size - last * fit, to + size];
  return [0, 1, 2]
    .map((i) => ({ from: cuts[i], length: cuts[i + 1] - cuts[i], to: edges[i], size: edges[i + 1] - edges[i] }))
    .filter((slice) => slice.length > 0 && slice.size > 0);
}
