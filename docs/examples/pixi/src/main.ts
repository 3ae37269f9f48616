import { Application, type NineSliceSprite, type Sprite } from "pixi.js";
import { open } from "./vendor/spritekiln.js";
import { attach } from "./vendor/spritekiln-pixi.js";

// In development this is kiln serve, so saved art changes here with no reload.
const url = import.meta.env.VITE_ART_URL;
if (!url) throw new Error("Build with VITE_ART_URL set to the release, or to the manifest that a publish printed.");

async function start() {
  const app = new Application();
  await app.init({ width: 720, height: 420, background: "#4a6140" });
  document.body.append(app.canvas);

  const art = await open(url, { ceiling: 100_000_000 });
  const pixi = attach(art, app);
  await art.preload({ factions: ["dwarves", "elves"], shared: ["icons"], angles: ["20"] });

  function place<T extends Sprite | NineSliceSprite>(object: T, x: number, y: number) {
    object.anchor.set(0.5);
    object.position.set(x, y);
    return app.stage.addChild(object);
  }

  // Each name is checked against src/art.d.ts. Misspell one, and the game does not compile.
  place(pixi.sprite("buildings/dwarves/hall"), 130, 120);
  place(pixi.sprite("buildings/elves/tower"), 600, 130);
  place(pixi.sequence("units/elves/walk"), 440, 170);
  place(pixi.unit("elves/ranger", { animation: "idle", direction: "sw" }), 560, 280);
  place(pixi.nineSlice("icons/ui/panel.9", 200, 84), 360, 368);
  place(pixi.sprite("icons/items/axe"), 360, 368);

  const guard = place(pixi.unit("dwarves/guard", { animation: "walk", direction: "se" }), 120, 280);
  guard.on("end", () => guard.play({ animation: "walk" }));
  app.canvas.addEventListener("pointerdown", () => guard.play({ animation: "attack", loop: false }));
  app.ticker.add(({ deltaMS }) => {
    if (guard.pose.animation !== "walk") return;
    if (guard.x > 420) guard.pose.direction = "sw";
    if (guard.x < 120) guard.pose.direction = "se";
    guard.x += (guard.pose.direction === "se" ? 0.06 : -0.06) * deltaMS;
  });
}

start();
