// Finds the view of a sprite or a sequence. Views are made once, as a game asks for thousands a frame.

/** @import { AnyView, Box, Form, Moment, Picture, Release, Sequence, Sprite } from "./types.js" */
import { tierOf } from "./plan.js";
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
  const defaults = { points: {}, boxes: {}, index: 0, start: 0, end: 0, duration: 0, loop: true };
  return { ...defaults, ...rest, picture: undefined, kind, from, to };
}

/**
 * A frame is in the pixels of its full-size picture, so on a smaller tier only `from` and `scale` differ.
 * @param {Sprite} sprite @param {Picture} tier @param {Partial<AnyView>} [timing]
 */
function viewOfFrame({ frame, tiers }, tier, timing) {
  const { x, y, w, h, offset = { x: 0, y: 0 }, source = { w, h }, scale = 1, anchor, borders } = frame;
  const scaleX = tier.size.w / tiers[0].size.w;
  const scaleY = tier.size.h / tiers[0].size.h;
  const from = { x: x * scaleX, y: y * scaleY, w: w * scaleX, h: h * scaleY };
  return newView("sprite", from, divide({ ...offset, w, h }, scale), {
    size: divide(source, scale),
    scale: scale * scaleX,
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

/**
 * Without a moment, the name is that of a sprite, which is a sequence of one.
 * @param {Release} release @param {Form} form @param {string} name @param {Moment} [moment] @param {boolean} [peek]
 */
export function spriteView(release, form, name, moment, peek) {
  /** @type {Sequence | undefined} */
  const sequence = moment ? release.sequence(name) : { frames: [name] };
  if (!sequence) return;
  const { frames, timing } = sequence;
  const { memory, scale } = release;
  /** @param {number} index @param {Sprite} sprite @param {Picture} tier @param {unknown} [picture] */
  function viewAt(index, sprite, tier, picture) {
    const views = branch(sprite.views, tier);
    const key = moment && index;
    if (!views.has(key)) views.set(key, viewOfFrame(sprite, tier, moment && timingOf(index, frames.length, timing)));
    return withPicture(views.get(key), picture);
  }
  const due = moment ? indexOf(frames.length, moment, timing) : 0;
  const sprite = release.sprite(frames[due]);
  if (!sprite) return;
  const tier = tierOf(sprite, scale);
  if (peek) return viewAt(due, sprite, tier);

  // Frames may be on several pictures. The next is loaded ahead, and another tier or an earlier
  // frame stands in for a late one, though never an earlier frame for a corpse.
  const next = moment && release.sprite(frames[indexOf(frames.length, { frame: due + 1, loop: moment.loop }, timing)]);
  if (next && next.tiers !== sprite.tiers) memory.use(form(tierOf(next, scale)));
  const picture = memory.use(form(tier));
  const holdsLast = due === frames.length - 1 && (moment?.loop ?? timing?.loop) === false;
  for (let index = due; !picture && index >= (holdsLast ? due : 0); index--) {
    const other = release.sprite(frames[index]);
    const held = other?.tiers.find((tier) => form(tier).held);
    if (other && held) return viewAt(index, other, held, memory.use(form(held)));
  }
  return viewAt(due, sprite, tier, picture);
}

/** @param {Map<unknown, any>} tree @param {unknown} key @returns {Map<unknown, any>} */
export const branch = (tree, key) => tree.get(key) ?? tree.set(key, new Map()).get(key);
