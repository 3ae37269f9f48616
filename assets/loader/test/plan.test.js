import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { blockBytes, gpuFileOf } from "../spritekiln/blocks.js";
import { groupsOf } from "../spritekiln/factions.js";
import { decodedBytes } from "../spritekiln/memory.js";
import { ceilingOf, plan, unknownIn } from "../spritekiln/plan.js";

const vectors = JSON.parse(readFileSync(new URL("../../../budget/testdata/plans.json", import.meta.url)));

/** Maps each image in the indexes to the name that the vectors give it. */
function namesOf(indexes) {
  const names = new Map();
  for (const { atlases = [], units = {} } of indexes) {
    for (const { tiers, coordinates } of atlases) {
      for (const tier of tiers) names.set(tier, coordinates);
    }
    for (const [name, { still, animations }] of Object.entries(units)) {
      names.set(still, `still:${name}`);
      for (const sheet of Object.values(animations).flatMap((animation) => animation.sheets)) {
        for (const tier of sheet.tiers) names.set(tier, sheet.path);
      }
    }
  }
  return names;
}

test("ceilings are the budget's", () => {
  assert.ok(vectors.ceilings.length && vectors.plans.length);
  for (const { gb, bytes } of vectors.ceilings) assert.equal(ceilingOf(gb || undefined), bytes, `${gb} GB`);
});

for (const { name, indexes, factions, shared, angles, units, ceiling, gpu, want } of vectors.plans) {
  test(`the budget's plan: ${name}`, () => {
    // The loader has an atlas's tiers from its coordinates, and lists the full size among them.
    for (const atlas of indexes.flatMap(({ atlases = [] }) => atlases)) {
      atlas.tiers = [{ ...atlas, scale: 1 }, ...(atlas.tiers ?? [])];
    }
    function bytesOf(picture) {
      const file = gpuFileOf(picture, gpu ? [gpu] : []);
      return file ? blockBytes(picture, file.block) : decodedBytes(picture);
    }
    const byName = new Map(indexes.map((index) => [index.group, index]));
    const groups = groupsOf([...byName.keys()], factions, shared).map(({ name, faction }) => ({
      faction,
      atlases: [],
      units: {},
      ...byName.get(name),
    }));
    const { scale, pictures } = plan(groups, ceiling, { angles, units }, bytesOf);
    const names = namesOf(indexes);
    assert.deepEqual(
      {
        scale,
        sheets: pictures.map((picture) => names.get(picture)),
        bytes: pictures.reduce((sum, picture) => sum + bytesOf(picture), 0),
      },
      { scale: want.scale, sheets: want.sheets, bytes: want.bytes },
    );
  });
}

test("units and angles that a match lacks are named, with those that it has", () => {
  const idle = (...angles) => ({ animations: { idle: { sheets: angles.map((angle) => ({ direction: "", angle })) } } });
  const baked = {
    faction: "a",
    atlases: [],
    sprites: [],
    units: { "a/Guard": idle("20", "040"), "a/golem": idle("") },
  };
  const packed = { faction: "a", atlases: [], units: {}, sprites: ["units/a/thane", "sprites/a/units/scout/run_1"] };
  const units = ["A/guard", "a", "a/thane", "a/scout", "a/gua", "b/thane"];
  assert.deepEqual(unknownIn([baked, packed], { units, angles: [40, "20", "30"] }), [
    ["a/gua", ["a/Guard", "a/golem"]],
    ["b/thane", ["a/Guard", "a/golem"]],
    ["30", ["20", "040"]],
  ]);
  assert.deepEqual(unknownIn([packed], { angles: ["45"] }), [], "any angle suits a match that has none");
});
