// What the engine adapters share: which view an object shows, its time, and its end.

/** @import { AnyView, Art, Pose, Session } from "./types.js" */
/** @import { Use } from "./memo.js" */
/** @import { Textures } from "../spritekiln-textures.js" */
/** @typedef {(pose: Pose, peek: boolean) => AnyView | undefined} Find */
/** @typedef {{ x: number, y: number }} Pivot */
/**
 * A display object, as its player drives it.
 * @typedef {object} Display
 * @property {(view: AnyView | undefined) => void} showView
 * @property {() => Pivot} getPivot
 * @property {(x: number, y: number) => void} setPivot
 * @property {() => boolean} isGone
 * @property {(event: string) => unknown} emit
 */

import { Memo, secondsLeft } from "./memo.js";
import { sessions } from "./session.js";

/** Where an object keeps its player. A game may well give its units a `player` of its own. */
export const PLAYER = Symbol("player");

/** The largest whole number that a browser keeps without an allocation. */
const NEVER = 2 ** 30 - 1;

/** An engine's time. It visits only the objects that have an end to come. */
export class Clock {
  /** In seconds, and in whole milliseconds. */
  now = 0;
  ms = 0;
  /** @type {Set<Player>} */
  ending = new Set();

  /** @param {number} ms */
  tick(ms) {
    this.now += ms / 1000;
    this.ms = Math.ceil(this.now * 1000);
    // A listener may start another animation, which must wait for the next tick.
    for (const player of [...this.ending]) player.checkEnd();
  }
}

export class Player {
  /** Until this time on the clock, in whole milliseconds, a render need only repeat `#use`. */
  #dueAt = 0;
  /** @type {Use | undefined} */
  #use;
  clock;
  /** @type {Pose | undefined} */
  #watchedPose;
  /** @type {Pose & { time: number }} */
  pose = { animation: undefined, direction: undefined, angle: undefined, frame: undefined, loop: undefined, time: 0 };
  /** @type {AnyView["kind"] | false} */
  shown = false;
  /** Whether the game has set a pivot. Its value cannot tell, if it is the one that was there. */
  keepsPivot = false;
  #timeScale = 1;
  #ended = false;
  /** The clock's time at which `pose.time` was right. Time stands still until the group has been read. */
  #since = NaN;
  /** @type {AnyView | undefined} */
  #view;
  /** @type {unknown} */
  #picture;
  #ownPivot;
  #pivot;

  /** @param {Display} display @param {Clock} clock @param {Find} find @param {Memo} memo */
  constructor(display, clock, find, memo) {
    this.display = display;
    this.clock = clock;
    this.find = find;
    this.memo = memo;
    const { x, y } = display.getPivot();
    this.#ownPivot = [x, y];
    this.#pivot = this.#ownPivot;
  }

  /** @param {Pose} pose */
  play({ frame, loop, time = 0, ...rest } = {}) {
    Object.assign(this.pose, rest, { frame, loop });
    this.time = time;
  }

  /** The pose, for a game to change. */
  get watchedPose() {
    this.#watchedPose ??= new Proxy(this.pose, {
      set: (pose, key, value) => {
        if (Reflect.get(pose, key) !== value) this.#wake();
        return Reflect.set(pose, key, value);
      },
    });
    return this.#watchedPose;
  }

  get time() {
    this.#catchUp();
    return this.pose.time;
  }

  set time(time) {
    this.#catchUp();
    this.pose.time = time;
    this.#ended = false;
    this.#wake();
  }

  get timeScale() {
    return this.#timeScale;
  }

  set timeScale(timeScale) {
    this.#catchUp();
    this.#timeScale = timeScale;
    this.#use = undefined;
  }

  /** @param {boolean} peek */
  view(peek) {
    this.#catchUp();
    const view = peek ? this.find(this.pose, true) : this.memo.lookUp(this.find, this.pose);
    this.#since = view ? this.clock.now : NaN;
    return view;
  }

  /** Brings the display object up to date for a render. Returns whether it now shows another picture. */
  refresh() {
    if (this.clock.ms < this.#dueAt && this.#use?.repeat()) return false;
    const view = this.#followingView() ?? this.#lookUp();
    const left = view ? secondsLeft(view, this.pose, this.#timeScale) : 0;
    this.#dueAt = Math.min(Math.floor((this.clock.now + left) * 1000), NEVER) | 0;
    return this.show(view);
  }

  /** @param {AnyView | undefined} view */
  show(view) {
    const picture = view?.picture;
    const changed = picture !== this.#picture;
    if (view === this.#view && !changed) return false;
    this.#view = view;
    this.#picture = picture;
    this.shown = view && picture ? view.kind : false;
    this.display.showView(view);
    if (!view) return changed;
    this.#movePivot(view.anchor ?? this.#ownPivot);
    return changed;
  }

  checkEnd() {
    const gone = this.display.isGone();
    const view = gone ? undefined : this.view(true);
    if (gone || (view && !this.#playsOnce(view))) {
      this.clock.ending.delete(this);
    } else if (view && this.pose.time >= view.duration) {
      this.clock.ending.delete(this);
      this.#ended = true;
      this.display.emit("end");
    }
  }

  /** The next frame, if another object has found it already and it is the one that is due. */
  #followingView() {
    const next = this.#view && this.#use?.following.get(this.#view);
    if (!next || !(this.pose.loop ?? next.loop)) return;
    this.#catchUp();
    const left = secondsLeft(next, this.pose, this.#timeScale);
    if (!left || left === Infinity || !this.#use?.repeat()) return;
    next.picture = this.#picture;
    return next;
  }

  #lookUp() {
    const view = this.view(false);
    const { use } = this.memo;
    const last = this.#view;
    if (view && last && view !== last && use === this.#use) use?.following.set(last, view);
    this.#use = use;
    return view;
  }

  /** After a change, the frame is looked up again, and so is whether there is an end to come. */
  #wake() {
    this.#use = undefined;
    if (!this.#ended) this.clock.ending.add(this);
  }

  /** @param {AnyView} view */
  #playsOnce(view) {
    return !(this.pose.loop ?? view.loop) && this.pose.frame === undefined;
  }

  #catchUp() {
    const passed = this.clock.now - this.#since;
    if (!passed) return;
    this.pose.time += passed * this.#timeScale;
    this.#since = this.clock.now;
  }

  /** A pivot that the game has set is left alone. @param {number[]} pivot */
  #movePivot(pivot) {
    if (pivot === this.#pivot || this.keepsPivot) return;
    const { x, y } = this.display.getPivot();
    if (x !== this.#pivot[0] || y !== this.#pivot[1]) return;
    this.#pivot = pivot;
    this.display.setPivot(pivot[0], pivot[1]);
  }
}

/** Gives an engine's class the members of objects.d.ts. @template {new (...args: any[]) => object} T @param {T} Base */
export const withPlayer = (Base) =>
  class extends Base {
    /** @type {Player} */
    [PLAYER] = /** @type {any} */ (undefined);

    get view() {
      return this[PLAYER].view(true);
    }

    get shown() {
      return this[PLAYER].shown;
    }

    get pose() {
      return this[PLAYER].watchedPose;
    }

    get time() {
      return this[PLAYER].time;
    }

    set time(time) {
      this[PLAYER].time = time;
    }

    get timeScale() {
      return this[PLAYER].timeScale;
    }

    set timeScale(timeScale) {
      this[PLAYER].timeScale = timeScale;
    }

    /** @param {Pose} [pose] */
    play(pose) {
      this[PLAYER].play(pose);
      return this;
    }
  };

/**
 * The calls that both adapters have.
 * @param {Art} art @param {Textures<any>} textures @param {Clock} clock
 * @param {() => Display} newSprite @param {(width: number, height: number) => Display} newNineSlice
 */
export function factoryOf(art, textures, clock, newSprite, newNineSlice) {
  const memo = new Memo(/** @type {Session} */ (sessions.get(art)));
  /** @param {Display} display @param {Find} find @param {Pose} [pose] @returns {any} */
  function start(display, find, pose) {
    const player = new Player(display, clock, find, memo);
    Object.assign(display, { [PLAYER]: player });
    if (pose) player.play(pose);
    player.show(player.view(true));
    return display;
  }
  /** @param {string} name @returns {Find} */
  const named = (name) => (_, peek) => textures.view(name, undefined, peek);
  return {
    gpuStats: textures.gpuStats,
    /** @param {string} name */
    sprite: (name) => start(newSprite(), named(name)),
    /** @param {string} name @param {number} width @param {number} height */
    nineSlice: (name, width, height) => start(newNineSlice(width, height), named(name)),
    /** @param {string} name */
    sequence: (name, moment = {}) => start(newSprite(), (pose, peek) => textures.view(name, pose, peek), moment),
    /** @param {string} name */
    unit: (name, first = {}) => start(newSprite(), (pose, peek) => textures.unitView(name, pose, peek), first),
  };
}

/** The value that a map holds for a key, made on first use. @template K, V @param {{ get(key: K): V | undefined, set(key: K, value: V): unknown }} map @param {K} key @param {(key: K) => V} make */
export function remembered(map, key, make) {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}
