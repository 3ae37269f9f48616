// An object's frame changes a few times a second, and it is drawn sixty. In between, it only has to
// count the same pictures as drawn. Objects share that record, which keeps a crowd in the CPU's cache.

/** @import { AnyView, Picture, Pose, Session } from "./types.js" */

/** The pictures that a look-up counted as drawn, and what it depended on besides its pose. */
export class Use {
  /** The view that has been found to follow each, in an animation that repeats. @type {Map<AnyView, AnyView>} */
  following = new Map();

  /** @param {Session} session @param {Picture[]} pictures */
  constructor(session, pictures) {
    this.session = session;
    this.release = session.release;
    this.angle = session.release.angle;
    this.tier = session.release.scale;
    this.pictures = pictures;
    this.held = pictures.map(({ held }) => held);
  }

  /** Counts the pictures as drawn again, unless a look-up might now give another answer. */
  repeat() {
    if (!this.#isCurrent()) return false;
    // A still that is not needed must not be asked for.
    for (const picture of this.pictures) {
      if (picture.held || picture.role !== "still") this.session.memory.use(picture);
    }
    return true;
  }

  /** @param {Picture[]} pictures */
  isOf(pictures) {
    const own = this.pictures;
    return own.length === pictures.length && own.every((picture, i) => picture === pictures[i]) && this.#isCurrent();
  }

  #isCurrent() {
    const { release } = this.session;
    if (release !== this.release || release.angle !== this.angle || release.scale !== this.tier) return false;
    for (let i = 0; i < this.pictures.length; i++) {
      if (this.pictures[i].held !== this.held[i]) return false;
    }
    return true;
  }
}

export class Memo {
  /** That of the last look-up, if it can be repeated. @type {Use | undefined} */
  use;
  /** By the picture that each draws from. @type {WeakMap<Picture, Use>} */
  #uses = new WeakMap();

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  /** @param {(pose: Pose, peek: boolean) => AnyView | undefined} find @param {Pose} pose */
  lookUp(find, pose) {
    const { memory } = this.session;
    /** @type {Picture[]} */
    const touched = [];
    memory.touched = touched;
    const view = find(pose, false);
    memory.touched = undefined;
    // A sprite that is still loading may yet come from another picture.
    const settled = view?.picture && (view.kind !== "sprite" || touched.every(({ held }) => held));
    this.use = settled ? this.#useOf(touched) : undefined;
    return view;
  }

  /** @param {Picture[]} pictures */
  #useOf(pictures) {
    const drawn = pictures[pictures.length - 1];
    const known = this.#uses.get(drawn);
    if (known?.isOf(pictures)) return known;
    const use = new Use(this.session, pictures);
    this.#uses.set(drawn, use);
    return use;
  }
}

/**
 * The seconds for which a view stays the one that is due.
 * @param {AnyView} view @param {Pose & { time: number }} pose @param {number} timeScale
 */
export function secondsLeft({ start, end, duration, loop }, pose, timeScale) {
  if (!duration || !timeScale || pose.frame !== undefined) return Infinity;
  const repeats = pose.loop ?? loop;
  if (!repeats && pose.time >= duration && timeScale > 0) return Infinity;
  const time = repeats ? pose.time - Math.floor(pose.time / duration) * duration : pose.time;
  if (time < start || time >= end) return 0;
  return ((timeScale > 0 ? end : start) - time) / timeScale;
}
