import type { Art, Context, SpriteName } from "./spritekiln.js";

/** Like `art.draw`, but stretches the picture to a size. A nine-slice's borders keep their thickness. */
export function drawPanel(
  art: Art,
  context: Context,
  name: SpriteName,
  x: number,
  y: number,
  width: number,
  height: number,
): boolean;
