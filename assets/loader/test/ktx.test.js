// Reading GPU files, whole and damaged. None of it needs a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { checkFormats, formatsByPreference, gpuFileOf } from "../spritekiln/blocks.js";
import { readKTX } from "../spritekiln/ktx.js";
import { cloud, mists } from "./support/mists.js";

const read = (bytes, format = "astc") => readKTX(new Blob([bytes]), gpuFileOf(cloud(), [format]), cloud());
const published = (format = "astc") => mists().read(cloud().gpu[format].file);

function withNumber(offset, change) {
  const bytes = gunzipSync(published());
  bytes.writeUInt32LE(change(bytes.readUInt32LE(offset)), offset);
  return gzipSync(bytes);
}

test("a GPU file reads the same whether or not its host has inflated it", async () => {
  for (const [format, size] of Object.entries({ astc: [141, 117], bc7: [144, 120] })) {
    const inflated = gunzipSync(published(format));
    for (const bytes of [published(format), inflated]) {
      const { width, height, data } = await read(bytes, format);
      assert.deepEqual([width, height], size);
      assert.ok(inflated.subarray(68).equals(data));
    }
  }
});

test("a damaged GPU file is refused, with its cause", async () => {
  const flipped = Buffer.from(published());
  flipped[flipped.length - 6] ^= 1;
  for (const [name, cause, bytes] of [
    ["empty", "corrupt", ""],
    ["a web page", "corrupt", "<html>".repeat(50)],
    ["cut short", "corrupt", published().subarray(0, -20)],
    ["short of blocks", "corrupt", gzipSync(gunzipSync(published()).subarray(0, -16))],
    ["a wrong checksum", "corrupt", flipped],
    ["endless keys", "corrupt", withNumber(60, () => 2 ** 31)],
    ["the other format", "mismatch", published("bc7")],
    ["another block", "mismatch", withNumber(28, (format) => format + 1)],
    ["another width", "mismatch", withNumber(36, (width) => width + 1)],
    ["another height", "mismatch", withNumber(40, (height) => height - 1)],
    ["more blocks", "mismatch", withNumber(64, () => 2 ** 31)],
  ]) {
    await assert.rejects(read(bytes), { cause, path: cloud().gpu.astc.file }, name);
  }
});

test("a GPU file is not inflated far past its size", async (t) => {
  const Real = DecompressionStream;
  let inflated = 0;
  t.mock.method(globalThis, "DecompressionStream", function counted(format) {
    const { writable, readable } = new Real(format);
    const transform = (chunk, controller) => {
      inflated += chunk.length;
      controller.enqueue(chunk);
    };
    return { writable, readable: readable.pipeThrough(new TransformStream({ transform })) };
  });
  const padded = gzipSync(Buffer.concat([gunzipSync(published()), Buffer.alloc(40e6)]));
  await assert.rejects(read(padded), { cause: "corrupt" });
  assert.ok(inflated > 0 && inflated < 5e6, `${inflated} bytes`);
});

test("a device that has both formats prefers the one that the budget counts for its kind", () => {
  const first = (userAgent, maxTouchPoints) => formatsByPreference({ userAgent, maxTouchPoints })[0];
  const handheld = [first("Linux; Android 15", 5), first("iPhone; CPU iPhone OS 18", 5), first("Macintosh; Intel", 5)];
  const desktops = [first("Windows NT 10.0", 10), first("X11; Linux x86_64", 0), first("Macintosh; Intel", 0)];
  assert.deepEqual([...new Set(handheld), ...new Set(desktops)], ["astc", "bc7"]);
  assert.equal(gpuFileOf({ gpu: { astc: cloud().gpu.astc } }, ["bc7", "astc"]).format, "astc");
  assert.throws(() => checkFormats("astc"), /must be true, false, or a list/);
  assert.throws(() => checkFormats(["etc2"]), /"etc2"/);
});
