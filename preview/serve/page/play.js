// Wires the pickers to a match, and the match to the panel.

/** @import { Art } from "./spritekiln.js" */
import { castOf } from "./cast.js";
import { Field } from "./field.js";
import { byId, Panel, sizeText, valveTarget } from "./panel.js";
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
 * @param {string} id @param {string[][]} choices each a text and a value @param {string} [otherwise]
 */
function offer(id, choices, otherwise = choices[0]?.[1]) {
  const picker = byId(id);
  const chosen = choices.some(([, value]) => value === picker.value) ? picker.value : otherwise;
  picker.replaceChildren(...choices.map(([text, value]) => new Option(text, value)));
  picker.value = chosen;
}

/** @param {Setup} setup */
function chosenCeiling({ devices }) {
  const presets = devices.map(({ name, ceiling }) => [`${name} (${sizeText(ceiling)})`, `device ${name}`]);
  offer("device", [...presets, ["Another ceiling…", CUSTOM]]);
  const device = devices.find(({ name }) => `device ${name}` === byId("device").value);
  byId("custom").hidden = Boolean(device);
  return device?.ceiling ?? Math.max(0, Math.round(Number(byId("megabytes").value) * 1e6));
}

/** @param {Art} art */
function chosenFactions(art) {
  const choices = art.factions.map((name) => [name, name]);
  /** @param {string} faction */
  const troops = (faction) => ["units", "animations"].filter((c) => art.groups.includes(`${c}/${faction}`)).length;
  const [first, second = first] = art.factions.toSorted((a, b) => troops(b) - troops(a));
  offer("left", choices, first);
  offer("right", choices, second);
  byId("sides").hidden = !choices.length;
  return choices.length ? [byId("left").value, byId("right").value] : [];
}

/** @param {string} text @param {{ loaded: number, total: number }} [progress] */
function curtain(text, progress) {
  byId("curtain").hidden = !text;
  byId("status").textContent = text;
  byId("progress").hidden = !progress;
  byId("progress").setAttribute("value", `${progress?.total ? progress.loaded / progress.total : 0}`);
}

/** Calls back at intervals until the match ends. @param {AbortSignal} ended @param {number} ms @param {() => void} work */
function every(ended, ms, work) {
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
  const art = await open(RELEASE, { ceiling: chosenCeiling(setup), onReport: (r) => ended.aborted || panel.report(r) });
  ended.throwIfAborted();
  ended.addEventListener("abort", () => art.close());

  const factions = chosenFactions(art);
  const field = new Field(art, await castOf(art, factions));
  ended.throwIfAborted();
  every(ended, 200, () => panel.show(art.stats(), field.stills));
  every(ended, 2000, async () => {
    const now = await fetchSetup().catch(() => setup);
    byId("rebuilt").hidden = now.release === setup.release;
  });
  const { total } = await art.preload({
    factions,
    onProgress: (progress) =>
      ended.aborted || curtain(`Loading ${progress.loaded} of ${progress.total} images`, progress),
  });
  ended.throwIfAborted();
  byId("preloaded").textContent = `${total} (${sizeText(art.stats().residentBytes)})`;
  byId("valve").disabled = false;
  byId("valve").onclick = () => art.lowerCeiling(valveTarget(art.stats()));
  curtain(field.empty ? "There is nothing to draw yet. Add some art to the project, then start a new match." : "");
  field.run(ended);
}

let match = new AbortController();

function restart() {
  match.abort();
  match = new AbortController();
  const { signal } = match;
  byId("valve").disabled = true;
  curtain("Reading the release…");
  play(signal).catch((error) => {
    if (signal.aborted) return;
    curtain(error.message);
    console.error(error);
  });
}

byId("match").addEventListener("change", restart);
byId("match").addEventListener("submit", (event) => {
  event.preventDefault();
  restart();
});
restart();
