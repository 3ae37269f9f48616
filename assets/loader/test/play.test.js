import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { baked, KILN, LOSSLESS, Project, picture } from "./support/art.js";
import { TIMEOUT } from "./support/browsers.js";
import { listen } from "./support/cdn.js";
import { pageTest } from "./support/page.js";

const MARKUP = "<img src=x id=injected>";
const RED = [250, 0, 0, 255];
const BLUE = [0, 0, 250, 255];
const PINK = [250, 0, 250, 255];
const block = (colour) => picture(60, 60, () => colour);
const unit = (folder, colour) => ({
  [`${folder}/unit.json`]: { animations: { idle: { columns: 4, rows: 4 } } },
  [`${folder}/idle.png`]: baked({ columns: 4, rows: 4, w: 64, h: 64 }, () => ({ x: 8, y: 8, w: 48, h: 48, colour })),
});
const files = {
  ...unit("animations/dwarf/miner", RED),
  ...unit(`animations/${MARKUP}/thief`, BLUE),
  "buildings/elf/hall.png": block(PINK),
};

async function serve(t, project) {
  const kiln = spawn(KILN, ["serve", project.dir, "--json"], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(kiln, "exit");
  t.after(() => kiln.kill() && ended);
  const [output] = await Promise.race([once(kiln.stdout, "data"), ended]);
  return JSON.parse(output).playUrl;
}

/** Serves what `kiln serve` does, but for the paths that match `missing`. */
async function withMissing(t, playUrl, missing) {
  const site = await listen(t, async (path, response, request) => {
    const answer = await fetch(new URL(request.url, playUrl)).catch(() => undefined);
    const body = await answer?.arrayBuffer().catch(() => undefined);
    if (!body || missing.test(path)) response.writeHead(404).end();
    else
      response.writeHead(answer.status, { "Content-Type": answer.headers.get("Content-Type") }).end(Buffer.from(body));
  });
  return `${site}play/`;
}

/** What a person does on the page. Each look waits for what it expects. */
function playerOf({ inPage }) {
  async function until(look, argument, isDone) {
    const deadline = performance.now() + TIMEOUT / 2;
    for (;;) {
      const seen = await inPage(look, argument);
      if (isDone(seen)) return seen;
      assert.ok(performance.now() < deadline, `${look.name}(${JSON.stringify(argument)}) stayed at: ${seen}`);
      await sleep(100);
    }
  }
  const visibleText = (id) => {
    const element = document.getElementById(id);
    return element.closest("[hidden]") ? "" : element.textContent;
  };
  const coloursOnField = (colours) => {
    const canvas = document.getElementById("field");
    const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    return colours.filter((colour) => pixels.includes(new Uint32Array(Uint8Array.from(colour).buffer)[0]));
  };
  const pick = ([id, text]) => {
    const picker = document.getElementById(id);
    picker.value = [...picker.options].find((option) => option.text === text).value;
    picker.dispatchEvent(new Event("change", { bubbles: true }));
  };
  return {
    reads: (id, want) => until(visibleText, id, (text) => (want.test ? want.test(text) : text.includes(want))),
    /** Returns which of the three colours the field shows, once it shows the wanted ones. */
    sees: (...wanted) =>
      until(coloursOnField, [RED, BLUE, PINK], (shown) =>
        wanted.every((colour) => shown.map(String).includes(`${colour}`)),
      ),
    picks: (id, text) => inPage(pick, [id, text]),
    clicks: (id) => inPage((id) => document.getElementById(id).click(), id),
    findsMarkup: () => inPage(() => Boolean(document.getElementById("injected"))),
  };
}

pageTest("the page plays a match, with its figures, pickers and valve", async (page) => {
  const { reads, sees, picks, clicks, findsMarkup } = playerOf(page);
  const project = new Project(files, `${LOSSLESS}[[devices]]\nname = "${MARKUP}"\nceiling_mb = 1\n`);
  await page.goto(await serve(page.t, project));
  assert.deepEqual(await sees(RED, BLUE), [RED, BLUE]);
  await reads("resident", "557 KB"); // Two sheets of 256² and two stills of 64².
  await reads("ceiling", "400 MB");
  await reads("fallbacks", /^0$/);

  await picks("device", `${MARKUP} (1 MB)`);
  await reads("ceiling", /^1 MB$/);
  await reads("preloaded", "557 KB");
  await reads("lower", "279 KB");
  await clicks("lower");
  await reads("resident", "33 KB");
  await reads("evictions", /^2$/);
  await reads("stills", /^16$/);

  await picks("left", "elf");
  await sees(PINK, RED);
  await reads("evictions", /^0$/);
  assert.equal(await findsMarkup(), false);
});

pageTest("the page lists fallbacks, with file names as text", async (page) => {
  const { reads, sees, findsMarkup } = playerOf(page);
  const playUrl = await serve(page.t, new Project(files, LOSSLESS));
  await page.goto(await withMissing(page.t, playUrl, /thief\/idle.*\.(webp|avif)$/));
  await reads("reports", `animations/${MARKUP}/thief/idle`);
  await reads("fallbacks", /^1$/);
  await sees(RED, BLUE);
  assert.equal(await findsMarkup(), false);
});

pageTest("the page says when there is no art, and plays new art that has no faction", async (page) => {
  const { reads, sees, clicks } = playerOf(page);
  const project = new Project({}, LOSSLESS);
  await page.goto(await serve(page.t, project));
  await reads("status", "There is nothing to draw yet");
  for (const [path, colour] of [
    ["icons/gem.png", PINK],
    ["units/scout.png", RED],
  ]) {
    project.write({ [path]: block(colour) });
    await reads("rebuilt", "The art has changed");
    await clicks("restart");
    await sees(colour);
  }
  assert.deepEqual(await sees(PINK, RED), [RED, PINK]);
});
