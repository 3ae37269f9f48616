// Starts a match from the pickers, and shows its figures in the panel.

/** @import { Art } from "./spritekiln.js" */
import { contentsOf, factionsByUnits } from "./contents.js";
import { Field } from "./field.js";
import { byId, loweredCeiling, Panel, sizeText } from "./panel.js";
import { open } from "./spritekiln.js";

const RELEASE = "/";
const CUSTOM = "custom";

/** @typedef {{ title: string, release: string, devices: { name: string, ceiling: number }[] }} Setup */

/** @returns {Promise<Setup>} */
async function fetchSetup() {
  const response = await fetch("setup.json").catch(() => {
    throw new Error("Spritekiln is no longer serving this page.");
  });
  return response.json();
}

/**
 * Fills a picker, and keeps its choice if that is still there.
 * @param {string} id @param {string[][]} choices each a text and a value @param {string} [fallback]
 */
function fillPicker(id, choices, fallback = choices[0]?.[1]) {
  const picker = byId(id);
  const chosen = choices.some(([, value]) => value === picker.value) ? picker.value : fallback;
  picker.replaceChildren(...choices.map(([text, value]) => new Option(text, value)));
  picker.value = chosen;
}

/** @param {Setup} setup */
function showDevices({ devices }) {
  const presets = devices.map(({ name, ceiling }) => [`${name} (${sizeText(ceiling)})`, `device ${name}`]);
  fillPicker("device", [...presets, ["Another ceiling…", CUSTOM]]);
  byId("custom").hidden = byId("device").value !== CUSTOM;
}

/** @param {Setup} setup */
function chosenCeiling({ devices }) {
  const device = devices.find(({ name }) => `device ${name}` === byId("device").value);
  return device?.ceiling ?? Math.max(0, Math.round(Number(byId("megabytes").value) * 1e6));
}

/** @param {Art} art */
function showFactions(art) {
  const choices = art.factions.map((name) => [name, name]);
  const [first, second = first] = factionsByUnits(art);
  fillPicker("left", choices, first);
  fillPicker("right", choices, second);
  byId("sides").hidden = !choices.length;
}

/** @param {string} text @param {{ loaded: number, total: number }} [progress] */
function showStatus(text, progress) {
  byId("overlay").hidden = !text;
  byId("status").textContent = text;
  byId("progress").hidden = !progress;
  byId("progress").setAttribute("value", `${progress?.total ? progress.loaded / progress.total : 0}`);
}

/** Calls back at intervals until the match ends. @param {AbortSignal} ended @param {number} ms @param {() => void} work */
function repeatUntil(ended, ms, work) {
  const timer = setInterval(work, ms);
  ended.addEventListener("abort", () => clearInterval(timer));
}

/** @param {AbortSignal} ended */
async function play(ended) {
  const setup = await fetchSetup();
  ended.throwIfAborted();
  document.title = `${setup.title} · Spritekiln`;
  byId("title").textContent = setup.title;
  byId("rebuilt").hidden = true;
  const panel = new Panel();
  showDevices(setup);
  const art = await open(RELEASE, {
    ceiling: chosenCeiling(setup),
    onReport(report) {
      if (!ended.aborted) panel.report(report);
    },
  });
  ended.throwIfAborted();
  ended.addEventListener("abort", () => art.close());

  showFactions(art);
  const factions = art.factions.length ? [byId("left").value, byId("right").value] : [];
  const contents = await contentsOf(art, factions);
  ended.throwIfAborted();
  const field = new Field(art, contents);
  repeatUntil(ended, 200, () => panel.show(art.stats(), field.stills));
  repeatUntil(ended, 2000, async () => {
    const latest = await fetchSetup().catch(() => setup);
    byId("rebuilt").hidden = latest.release === setup.release;
  });
  const { total } = await art.preload({
    factions,
    onProgress(progress) {
      if (!ended.aborted) showStatus(`Loading ${progress.loaded} of ${progress.total} images`, progress);
    },
  });
  ended.throwIfAborted();
  byId("preloaded").textContent = `${total} (${sizeText(art.stats().residentBytes)})`;
  byId("lower").disabled = false;
  byId("lower").onclick = () => art.lowerCeiling(loweredCeiling(art.stats()));
  showStatus(field.empty ? "There is nothing to draw yet. Add some art to the project, then start a new match." : "");
  field.run(ended);
}

let match = new AbortController();

function restart() {
  match.abort();
  match = new AbortController();
  const { signal } = match;
  byId("lower").disabled = true;
  showStatus("Reading the release…");
  play(signal).catch((error) => {
    if (signal.aborted) return;
    showStatus(error.message);
    console.error(error);
  });
}

byId("match").addEventListener("change", restart);
byId("match").addEventListener("submit", (event) => {
  event.preventDefault();
  restart();
});
restart();
