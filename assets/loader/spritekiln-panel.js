// Draws nine-slices. It is apart from the loader, so that a game without any does not download it.

/** @type {typeof import("./spritekiln-panel.js").drawPanel} */
export function drawPanel(art, context, name, x, y, width, height) {
  const view = art.view(name);
  if (!view?.picture) return false;
  const { picture, from, to, size, scale } = view;
  const { left = 0, top = 0, right = 0, bottom = 0 } = art.frame(name)?.borders ?? {};
  const stretchX = width / size.w;
  const stretchY = height / size.h;
  const columns = slicesOf(from.x, from.w, left, right, x + to.x * stretchX, to.w * stretchX, scale);
  const rows = slicesOf(from.y, from.h, top, bottom, y + to.y * stretchY, to.h * stretchY, scale);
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
 * The borders, `first` and `last`, shrink where there is no room for both.
 * @param {number} from @param {number} length @param {number} first @param {number} last
 * @param {number} to @param {number} size @param {number} scale
 */
function slicesOf(from, length, first, last, to, size, scale) {
  const fit = Math.min(1 / scale, size / (first + last));
  return [
    { from, length: first, to, size: first * fit },
    { from: from + first, length: length - first - last, to: to + first * fit, size: size - (first + last) * fit },
    { from: from + length - last, length: last, to: to + size - last * fit, size: last * fit },
  ].filter((slice) => slice.length > 0 && slice.size > 0);
}
