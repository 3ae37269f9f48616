import Phaser from "phaser";
import { open } from "./vendor/spritekiln.js";
import { attach } from "./vendor/spritekiln-phaser.js";

// In development this is kiln serve, so saved art changes here with no reload.
const url = import.meta.env.VITE_ART_URL;
if (!url) throw new Error("Build with VITE_ART_URL set to the release, or to the manifest that a publish printed.");

class Match extends Phaser.Scene {
  async create() {
    const art = await open(url, { ceiling: 100_000_000 });
    const phaser = attach(art, this);
    this.events.once("shutdown", () => art.close());
    await art.preload({ factions: ["dwarves", "elves"], shared: ["icons"], angles: ["20"] });

    // Each name is checked against src/art.d.ts. Misspell one, and the game does not compile.
    phaser.sprite("buildings/dwarves/hall").setPosition(130, 120);
    phaser.sprite("buildings/elves/tower").setPosition(600, 130);
    phaser.sequence("units/elves/walk").setPosition(440, 170);
    phaser.unit("elves/ranger", { animation: "idle", direction: "sw" }).setPosition(560, 280);
    phaser.nineSlice("icons/ui/panel.9", 200, 84).setPosition(360, 368);
    phaser.sprite("icons/items/axe").setPosition(360, 368);

    const guard = phaser.unit("dwarves/guard", { animation: "walk", direction: "se" }).setPosition(120, 280);
    guard.on("end", () => guard.play({ animation: "walk" }));
    this.input.on("pointerdown", () => guard.play({ animation: "attack", loop: false }));
    this.events.on("update", (_time: number, deltaMS: number) => {
      if (guard.pose.animation !== "walk") return;
      if (guard.x > 420) guard.pose.direction = "sw";
      if (guard.x < 120) guard.pose.direction = "se";
      guard.x += (guard.pose.direction === "se" ? 0.06 : -0.06) * deltaMS;
    });
  }
}

new Phaser.Game({ type: Phaser.WEBGL, width: 720, height: 420, backgroundColor: "#4a6140", scene: Match });
