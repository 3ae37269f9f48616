// Finds the view of a sprite or a sequence. Views are made once, as a game asks for thousands a frame.

/** @import { AnyView, Box, Form, Frame, Moment, Release, Sprite } from "./types.js" */
import { indexOf, timingOf } from "./timing.js";

/** @template {object} T @param {T} lengths @param {number} scale @returns {T} */
const divide = (lengths, scale) => mapValues(lengths, (length) => length / scale);

/** @template {object} T @param {T} object @param {(value: any) => unknown} change @returns {T} */
const mapValues = (object, change) =>
  /** @type {T} */ (Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)])));

/**
 * @param {AnyView["kind"]} kind @param {Box} from @param {Box} to
 * @param {Pick<AnyView, "size" | "scale"> & Partial<AnyView>} rest @returns {AnyView}
 */
export function newView(kind, from, to, rest) {
  const { size, scale, anchor, borders, points = {}, boxes = {} } = rest;
  const { index = 0, start = 0, end = 0, duration = 0, loop = true } = rest;
  const timing = { index, start, end, duration, loop };
  return { picture: undefined, kind, from, to, size, scale, anchor, borders, points, boxes, ...timing };
}

/** @param {Frame} frame @param {Partial<AnyView>} [timing] */
function viewOfFrame(frame, timing) {
  const { x, y, w, h, offset = { x: 0, y: 0 }, source = { w, h }, scale = 1, anchor, borders } = frame;
  return newView("sprite", { x, y, w, h }, divide({ ...offset, w, h }, scale), {
    size: divide(source, scale),
    scale,
    anchor,
    borders: borders && divide(borders, scale),
    points: mapValues(frame.points ?? {}, (point) => divide(point, scale)),
    boxes: mapValues(frame.boxes ?? {}, (box) => divide(box, scale)),
    ...timing,
  });
}

/** @param {AnyView} view @param {unknown} [picture] */
export function withPicture(view, picture) {
  view.picture = picture;
  return view;
}

/** @param {Release} release @param {Form} form @param {string} name @param {Moment} [moment] @param {boolean} [peek] */
export function spriteView(release, form, name, moment, peek) {
  if (moment) return sequenceView(release, form, name, moment, peek);
  const sprite = release.sprite(name);
  if (!sprite) return;
  sprite.view ??= viewOfFrame(sprite.frame);
  return withPicture(sprite.view, peek ? undefined : release.memory.use(form(sprite.picture)));
}

/** @param {Release} release @param {Form} form @param {string} name @param {Moment} moment @param {boolean} [peek] */
function sequenceView(release, form, name, moment, peek) {
  const sequence = release.sequence(name);
  if (!sequence) return;
  const { frames, timing } = sequence;
  const { memory } = release;
  /** @param {number} index @param {Sprite} sprite @param {unknown} [picture] */
  function viewAt(index, sprite, picture) {
    sprite.views ??= [];
    sprite.views[index] ??= viewOfFrame(sprite.frame, timingOf(index, frames.length, timing));
    return withPicture(sprite.views[index], picture);
  }
  const due = indexOf(frames.length, moment, timing);
  const sprite = release.sprite(frames[due]);
  if (!sprite) return;
  if (peek) return viewAt(due, sprite);

  // Frames may be on several pictures. The next is loaded ahead, and an earlier frame stands in
  // for a late one, though never for a corpse.
  const next = release.sprite(frames[indexOf(frames.length, { frame: due + 1, loop: moment.loop }, timing)]);
  if (next && next.picture !== sprite.picture) memory.use(form(next.picture));
  const picture = memory.use(form(sprite.picture));
  const holdsLast = due === frames.length - 1 && (moment.loop ?? timing?.loop) === false;
  for (let index = due - 1; !picture && !holdsLast && index >= 0; index--) {
    const earlier = release.sprite(frames[index]);
    if (earlier && form(earlier.picture).held) return viewAt(index, earlier, memory.use(form(earlier.picture)));
  }
  return viewAt(due, sprite, picture);
}
