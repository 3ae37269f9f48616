// A release of baked units whose colours say which unit, sheet and frame they are.

import { baked, LOSSLESS, Project, sprite } from "./art.js";

const GRID = { columns: 4, rows: 4, w: 32, h: 32 };
export const SHEET = 128 * 128 * 4;
export const STILL = 32 * 32 * 4;
export const FACTIONS = ["dwarf", "goblin", "elf"];
export const POSES = ["idle", "walk", "attack", "die"].flatMap((animation) =>
  ["30", "45", "60"].map((angle) => ({ animation, angle })),
);
export const unitsOf = (faction) => [0, 1, 2].map((n) => `${faction}/u${n}`);

export function colourOf(unit, { animation = "idle", angle = "30", frame = 0 }) {
  const pose = POSES.findIndex((pose) => pose.animation === animation && pose.angle === angle);
  return [25 * FACTIONS.flatMap(unitsOf).indexOf(unit), 20 * pose, 15 * frame, 255];
}

/** Each animation has 16 frames, at 10 a second. "die" plays once. */
export function army() {
  const files = {};
  const grid = { columns: GRID.columns, rows: GRID.rows };
  for (const [n, faction] of FACTIONS.entries()) files[`units/${faction}/flag.png`] = sprite(n);
  for (const unit of FACTIONS.flatMap(unitsOf)) {
    files[`animations/${unit}/unit.json`] = { animations: { idle: grid, walk: grid, attack: grid, die: grid } };
    for (const pose of POSES) {
      const boxOf = (frame) => ({ x: 4, y: 4, w: 24, h: 24, colour: colourOf(unit, { ...pose, frame }) });
      files[`animations/${unit}/${pose.animation}_${pose.angle}.png`] = baked(GRID, boxOf);
    }
  }
  return new Project(files, `${LOSSLESS}[[rules]]\npath = "**/die_*.png"\nloop = false\n`).build();
}

let built;
/** One build serves every test that leaves it as it is. */
export function sharedArmy() {
  built ??= army();
  return built;
}

/** The requests for images that a CDN has had. */
export const imagesAsked = (cdn) => cdn.requests.filter((path) => !path.endsWith(".json"));
