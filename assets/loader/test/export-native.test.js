// What kiln export writes as atlas, godot3 and godot, read by Spine, by Godot 3 and by Godot 4's grammar.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual, promisify } from "node:util";
import { TextureAtlas } from "@esotericsoftware/spine-core";
import { picture } from "./support/art.js";
import { TIMEOUT } from "./support/browsers.js";
import {
  animations,
  assertPlayed,
  BORDERS,
  DOUBLE,
  exportAs,
  named,
  stills,
  UNIT,
  untrimmed,
} from "./support/exported.js";
import { readResource } from "./support/godot4.js";
import { assertPixels } from "./support/page.js";

it("Spine's parser reads the atlas export", () => {
  const exported = exportAs("atlas");
  const regions = exported.files(/\.atlas$/).flatMap((path) => {
    const atlas = new TextureAtlas(exported.text(path));
    for (const page of atlas.pages) {
      page.image = exported.image(join(dirname(path), page.name));
      assert.deepEqual([page.width, page.height], [page.image.width, page.image.height]);
    }
    return atlas.regions;
  });
  const find = (name) => regions.filter((region) => region.name === name).sort((a, b) => a.index - b.index);
  const field = (region, name) => region.values?.[region.names.indexOf(name)];
  function draw({ page, x, y, width: w, height: h, offsetX, offsetY, originalWidth, originalHeight }) {
    const offset = { x: offsetX, y: originalHeight - h - offsetY };
    return untrimmed(page.image, { x, y, w, h }, offset, { w: originalWidth, h: originalHeight });
  }

  for (const [name, image] of Object.entries(stills)) {
    assert.deepEqual(
      find(name).map(({ index }) => index),
      [-1],
      name,
    );
    assertPixels(draw(find(name)[0]), image, name);
  }
  for (const name of Object.keys(animations)) {
    const steps = find(name in stills ? `${name}#animation` : name);
    const millis = steps.map((region) => field(region, "duration")[0]);
    assertPlayed(name, { frames: steps.map(draw), millis, loop: field(steps[0], "loop")?.[0] !== 0 });
  }
  const { left, right, top, bottom } = BORDERS;
  assert.deepEqual(field(find(named("panel"))[0], "split").slice(0, 4), [left, right, top, bottom]);
  assert.deepEqual(field(find(named("tower"))[0], "origin"), [11, 0]);
  assert.deepEqual(field(find(`${UNIT}/die`)[0], "origin"), [16, 6]);
});

const ART = "res://deep/art/";

/** Checks what Godot made of each resource, by its path. */
function assertResources(exported, loaded) {
  const draw = ({ image, region: [x, y, w, h], offset = [0, 0], size = [w, h] }) =>
    untrimmed(
      exported.image(image.slice(ART.length)),
      { x, y, w, h },
      { x: offset[0], y: offset[1] },
      { w: size[0], h: size[1] },
    );
  /** A file's name has an underscore for each character that some system forbids, and then a tag. */
  function resource(name, extension) {
    const plain = (path) => path.replace(/-[0-9a-f]{6}(?=[/.])/g, "");
    const wanted = `${ART}${name.replace(/["<>*#%]/g, "_").replaceAll("/ ", "/")}${extension}`;
    return Object.entries(loaded).find(([path]) => plain(path) === wanted)[1];
  }

  for (const [name, image] of Object.entries(stills)) assertPixels(draw(resource(name, ".tres")), image, name);
  for (const [name, want] of Object.entries(animations)) {
    const { frames, speed, loop } = resource(dirname(name), ".frames.tres")[name.split("/").at(-1)];
    const played = { frames: [], millis: [], loop };
    frames.forEach(({ texture, duration }, i) => {
      if (i === 0 || !isDeepStrictEqual(texture, frames[i - 1].texture)) {
        played.frames.push(texture ? draw(texture) : picture(want.frames[0].width, want.frames[0].height, () => {}));
        played.millis.push(0);
      }
      played.millis[played.millis.length - 1] += Math.round((1000 * duration) / speed);
    });
    assertPlayed(name, played);
  }
  const box = resource(named("panel"), ".stylebox.tres");
  assertPixels(draw(box), stills[named("panel")], "the style box");
  assert.deepEqual(box.borders, Object.values(BORDERS));
  assert.deepEqual(resource(named("tower"), ".tres").metadata, { pivot: [11, 60], points: { hand: [3, 4] } });
  assert.deepEqual(resource(DOUBLE.name, ".tres").metadata, { scale: 2 });
  assert.deepEqual(resource(UNIT, ".frames.tres").die.frames[0].texture.metadata, { pivot: [16, 18] });
}

it("the godot export follows Godot 4's format", () => {
  const exported = exportAs("godot");
  const read = (path) => [ART + path, readResource(ART + path, exported.text(path))];
  assertResources(exported, Object.fromEntries(exported.files(/\.tres$/).map(read)));
});

const { GODOT3 = "/usr/bin/godot3-server" } = process.env;
const skip = !process.env.CI && !existsSync(GODOT3) && `${GODOT3} is missing`;

it("Godot 3 loads the godot3 export", { skip, timeout: TIMEOUT }, async () => {
  const exported = exportAs("godot3");
  const { game } = exported;
  const paths = (pattern) => exported.files(pattern).map((path) => ART + path);
  writeFileSync(join(game, "project.godot"), "config_version=4\n");
  writeFileSync(join(game, "files.json"), JSON.stringify({ images: paths(/\.png$/), resources: paths(/\.tres$/) }));
  const script = fileURLToPath(new URL("support/godot3.gd", import.meta.url));
  const options = { env: { HOME: game, LANG: "C.UTF-8" }, timeout: TIMEOUT };
  const { stderr } = await promisify(execFile)(GODOT3, ["--path", game, "--script", script], options);
  assert.doesNotMatch(stderr, /Parse Error|Failed loading|SCRIPT ERROR/);
  assertResources(exported, JSON.parse(readFileSync(join(game, "loaded.json"), "utf8")));
});
