// Runs `kiln serve`, and waits for what it brings about.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { KILN } from "./art.js";
import { TIMEOUT } from "./browsers.js";

/** Serves a folder until the test ends, and returns its `url` and `playUrl`. */
export async function serve(t, dir, flags = [], env = {}) {
  const options = { stdio: ["ignore", "pipe", "ignore"], env: { ...process.env, ...env } };
  const kiln = spawn(KILN, ["serve", dir, "--json", ...flags], options);
  const ended = once(kiln, "exit");
  t.after(() => kiln.kill() && ended);
  const [output] = await Promise.race([once(kiln.stdout, "data"), ended]);
  return JSON.parse(output);
}

/** Looks again and again, and returns what it has seen once that is right. */
export async function until(what, look, isDone = Boolean) {
  const deadline = performance.now() + TIMEOUT / 2;
  for (;;) {
    const seen = await look();
    if (isDone(seen)) return seen;
    assert.ok(performance.now() < deadline, `${what} stayed at: ${JSON.stringify(seen)}`);
    await sleep(100);
  }
}
