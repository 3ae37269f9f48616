import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { baked, LOSSLESS, mist, Project, picture, scratch } from "./support/art.js";
import { listen } from "./support/cdn.js";
import { pageTest } from "./support/page.js";
import { serve, until } from "./support/serve.js";

const MARKUP = "<img src=x id=injected>";
const PIXI = fileURLToPath(new URL("../node_modules/pixi.js", import.meta.url));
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

const playUrlOf = async (t, project, env) => (await serve(t, project.dir, [], env)).playUrl;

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
  const awaitIn = (look, argument, isDone) =>
    until(`${look.name}(${JSON.stringify(argument)})`, () => inPage(look, argument), isDone);
  const visibleText = (id) => {
    const element = document.getElementById(id);
    return element.closest("[hidden]") ? "" : element.textContent;
  };
  const coloursOnField = async (colours) => {
    // A WebGL canvas can be read only in the frame that drew it.
    await new Promise(requestAnimationFrame);
    const source = document.getElementById(document.getElementById("engine").value === "pixi" ? "pixi" : "field");
    if (!source || !document.getElementById("overlay").hidden) return [];
    const context = new OffscreenCanvas(source.width, source.height).getContext("2d");
    context.drawImage(source, 0, 0);
    const pixels = new Uint32Array(context.getImageData(0, 0, source.width, source.height).data.buffer);
    return colours.filter((colour) => pixels.includes(new Uint32Array(Uint8Array.from(colour).buffer)[0]));
  };
  const type = ([id, text]) => {
    document.getElementById(id).value = text;
    document.getElementById(id).dispatchEvent(new Event("change", { bubbles: true }));
  };
  const pick = ([id, text]) => {
    const picker = document.getElementById(id);
    picker.value = [...picker.options].find((option) => option.text === text).value;
    picker.dispatchEvent(new Event("change", { bubbles: true }));
  };
  return {
    reads: (id, want) => awaitIn(visibleText, id, (text) => (want.test ? want.test(text) : text.includes(want))),
    /** Returns which of the three colours the field shows, once it shows the wanted ones. */
    sees: (...wanted) =>
      awaitIn(coloursOnField, [RED, BLUE, PINK], (shown) =>
        wanted.every((colour) => shown.map(String).includes(`${colour}`)),
      ),
    seesOnly: (...wanted) => awaitIn(coloursOnField, [RED, BLUE, PINK], (shown) => `${shown}` === `${wanted}`),
    types: (id, text) => inPage(type, [id, text]),
    picks: (id, text) => inPage(pick, [id, text]),
    clicks: (id) => inPage((id) => document.getElementById(id).click(), id),
    findsMarkup: () => inPage(() => Boolean(document.getElementById("injected"))),
  };
}

pageTest("the page plays a match, with its figures, pickers and valve", async (page) => {
  const { reads, sees, picks, clicks, findsMarkup } = playerOf(page);
  const project = new Project(files, `${LOSSLESS}[[devices]]\nname = "${MARKUP}"\nceiling_mb = 1\n`);
  await page.goto(await playUrlOf(page.t, project));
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
  const playUrl = await playUrlOf(page.t, new Project(files, LOSSLESS));
  await page.goto(await withMissing(page.t, playUrl, /thief\/idle.*\.(webp|avif)$/));
  await reads("reports", `animations/${MARKUP}/thief/idle`);
  await reads("fallbacks", /^1$/);
  await sees(RED, BLUE);
  assert.equal(await findsMarkup(), false);
});

pageTest(
  "the page shows GPU textures in PixiJS, with their true bytes",
  async (page) => {
    const { reads, picks } = playerOf(page);
    const project = new Project({ "buildings/elf/hall.png": mist(1, 120, 120) }, '[gpu]\nformats = ["bc7"]\n');
    await page.goto(await playUrlOf(page.t, project, { SPRITEKILN_PIXI: PIXI }));
    await reads("resident", "66 KB");
    await picks("engine", "PixiJS");
    await picks("textures", "BC7");
    await reads("gpu", "BC7: 1 of 1 images, which take 16 KB in place of 66 KB.");
    await reads("resident", "16 KB");
    await picks("textures", "ASTC");
    await reads("gpu", "No image in memory is ASTC.");
    await picks("textures", "Ordinary");
    await reads("gpu", /^$/);
    await reads("resident", "66 KB");
  },
  "chromium",
);

pageTest("the page says when there is no art, and plays new art by itself", async (page) => {
  const { reads, sees } = playerOf(page);
  const project = new Project({}, LOSSLESS);
  await page.goto(await playUrlOf(page.t, project));
  await reads("status", "There is nothing to draw yet");
  for (const [path, colour] of [
    ["icons/gem.png", PINK],
    ["units/scout.png", RED],
    ["buildings/elf/hall.png", BLUE],
  ]) {
    project.write({ [path]: block(colour) });
    await sees(colour);
  }
});

pageTest("the page shows an error that the server started with, and plays once it is mended", async (page) => {
  const { reads, seesOnly } = playerOf(page);
  const hall = "buildings/elf/hall.png";
  const project = new Project({ [hall]: "not a picture" }, LOSSLESS);
  await page.goto(await playUrlOf(page.t, project));
  await reads("build-errors", hall);
  await reads("status", "The match starts once the art builds.");
  project.write({ [hall]: block(PINK) });
  await seesOnly(PINK);
  await reads("build", /^$/);
});

for (const engine of ["Canvas", "PixiJS"]) {
  pageTest(`on ${engine}, the page plays on through a build error, and shows saved art`, async (page) => {
    const { reads, seesOnly, picks, findsMarkup } = playerOf(page);
    const project = new Project(unit("animations/dwarf/miner", RED), LOSSLESS);
    await page.goto(await playUrlOf(page.t, project, { SPRITEKILN_PIXI: PIXI }));
    await picks("engine", engine);
    await seesOnly(RED);
    const broken = `buildings/dwarf/${MARKUP}.png`;
    project.write({ [broken]: "not a picture" });
    await reads("build-errors", broken);
    project.write(unit("animations/dwarf/miner", BLUE));
    await seesOnly(RED);
    assert.equal(await findsMarkup(), false);

    project.write({ [broken]: block(PINK) });
    await seesOnly(BLUE, PINK);
    await reads("build", /^$/);
    await reads("rebuilt", "The art changed");
  });
}

pageTest("the page preloads one camera angle through a slow network, and turns the camera", async (page) => {
  const { reads, seesOnly, picks } = playerOf(page);
  const sheetOf = (colour) => unit("a", colour)["a/idle.png"];
  const project = new Project(
    {
      "animations/dwarf/miner/unit.json": unit("a")["a/unit.json"],
      "animations/dwarf/miner/idle_e_30.png": sheetOf(RED),
      "animations/dwarf/miner/idle_e_60.png": sheetOf(BLUE),
    },
    LOSSLESS,
  );
  await page.goto(await playUrlOf(page.t, project));
  await reads("preloaded", "3 (541 KB)");
  await picks("network", "4G (9 Mbit/s)");
  await picks("angle", "60°");
  await reads("preloaded", "2 (279 KB)");
  await seesOnly(BLUE);
  await picks("angle", "30°");
  await seesOnly(RED);
  await reads("preloaded", "2 (279 KB)");
  const lastFetched = () =>
    performance.getEntriesByType("resource").findLast(({ name }) => /idle_e_30/.test(name)).name;
  assert.match(await page.inPage(lastFetched), /\/network:4g\//);
});

pageTest("the page refuses a ceiling that is nonsense, and says when it has no PixiJS", async (page) => {
  const { reads, sees, picks, types } = playerOf(page);
  await page.goto(await playUrlOf(page.t, new Project(files, LOSSLESS), { SPRITEKILN_PIXI: scratch() }));
  await sees(RED);
  await picks("device", "Another ceiling…");
  for (const megabytes of ["0", "-5", "", "lots", "1e-9", "1e300"]) {
    await types("megabytes", megabytes);
    await reads("status", "The ceiling must be a number from 0.1 to 100,000 MB.");
  }
  await types("megabytes", "2.5");
  await reads("ceiling", "2.5 MB");
  await picks("engine", "PixiJS");
  await reads("status", "SPRITEKILN_PIXI does not name");
  await picks("engine", "Canvas");
  await sees(RED);
});
