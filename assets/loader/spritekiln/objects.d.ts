import type { Moment, Pose, UnitName, View } from "../spritekiln.js";

/** What an adapter adds to the engine's display objects. */
export interface Viewed {
  /** The frame that is due, for its size, points and boxes. Reading it does not count as drawing. */
  readonly view: View<unknown> | undefined;
  /** What the object showed when it was last rendered, as `drawUnit` would say. */
  readonly shown: View["kind"] | false;
}

/** It emits "end" when an animation that plays once has run its time, whether or not it is seen. */
export interface Playing<P extends Moment = Moment> extends Viewed {
  /** Change it to turn a unit without starting its animation again. A `frame` holds that frame. */
  readonly pose: Omit<P, "time">;
  /** Seconds into the animation. */
  time: number;
  /** 1 is the animation's own speed, and 0 pauses it. */
  timeScale: number;
  /** Starts from the beginning, or from `time`. A unit keeps the animation, direction and angle that this leaves out. */
  play(pose?: P): this;
}

export type PlayingUnit<U extends UnitName = UnitName> = Playing<Pose<U>>;
