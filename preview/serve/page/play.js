// Starts a match from the pickers, and shows its figures in the panel.

/** @import { Art } from "./spritekiln.js" */
/** @import { Status } from "./spritekiln/live.js" */
/** @import { Setup } from "./pickers.js" */
import { contentsOf } from "./contents.js";
import { Field } from "./field.js";
import { Painter } from "./painter.js";
import { byId, loweredCeiling, Panel, showBuildErrors, sizeText } from "./panel.js";
import { chosenCeiling, chosenFormats, Refusal, showAngles, showFactions, showSetup } from "./pickers.js";
import { watch } from "./spritekiln/live.js";
import { open } from "./spritekiln.js";

const NOTHING_TO_DRAW = "There is nothing to draw yet. Add some art to the project, and it shows here.";
const NO_RELEASE = "The match starts once the art builds.";

/** Whether the server has yet to build its first release. */
let waiting = false;
let match = new AbortController();
/** The art of the match that is playing. @type {Art | undefined} */
let playing;

/** @returns {Promise<Setup>} */
async function fetchSetup() {
  const response = await fetch("setup.json").catch(() => {
    throw new Error("Spritekiln is no longer serving this page.");
  });
  return response.json();
}

/** @param {string} text @param {{ loaded: number, total: number }} [progress] */
function showStatus(text, progress) {
  byId("overlay").hidden = !text;
  byId("status").textContent = text;
  byId("progress").hidden = !progress;
  byId("progress").setAttribute("value", `${progress?.total ? progress.loaded / progress.total : 0}`);
}

/** @param {Art} art @param {Setup} setup @param {AbortSignal} ended */
async function chosenPainter(art, setup, ended) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("field"));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  if (byId("engine").value === "canvas") return new Painter(art, context);
  if (setup.noPixi) throw new Refusal(setup.noPixi);
  const { startPixi } = await import("./pixi-painter.js");
  return startPixi(art, context, chosenFormats(setup), ended);
}

/**
 * The loader swaps changed art by itself. This brings new art on to the field, and takes removed art off.
 * @param {Art} art @param {Field} field @param {string[]} factions @param {AbortSignal} ended
 */
async function showUpdate(art, field, factions, ended) {
  byId("rebuilt").textContent = `The art changed at ${new Date().toLocaleTimeString()}.`;
  byId("rebuilt").hidden = false;
  if (showFactions(art).join("/") !== factions.join("/")) return restart();
  const contents = await contentsOf(art, factions);
  ended.throwIfAborted();
  field.setContents(contents);
  art.angle = showAngles(contents.angles) || undefined;
  if (playing) showStatus(field.empty ? NOTHING_TO_DRAW : "");
}

/** @param {AbortSignal} ended */
async function play(ended) {
  const setup = await fetchSetup();
  ended.throwIfAborted();
  const panel = new Panel();
  showSetup(setup);
  const began = performance.now();
  const art = await open(byId("network").value, {
    ceiling: chosenCeiling(setup),
    onReport(report) {
      if (!ended.aborted) panel.report(report);
    },
  });
  if (ended.aborted) art.close();
  ended.throwIfAborted();
  ended.addEventListener("abort", () => art.close());
  // A release that comes before there is a field to change starts the match again.
  const stopRestarting = art.on("update", restart);

  const factions = showFactions(art);
  const [contents, painter] = await Promise.all([contentsOf(art, factions), chosenPainter(art, setup, ended)]);
  ended.throwIfAborted();
  const field = new Field(art, painter, contents);
  stopRestarting();
  art.on("update", () => showUpdate(art, field, factions, ended).catch((error) => showFailure(error, ended)));
  const timer = setInterval(() => panel.show(art.stats(), field.stills, painter.gpuStats()), 200);
  ended.addEventListener("abort", () => clearInterval(timer));

  const angle = showAngles(contents.angles);
  const { total } = await art.preload({
    factions,
    angles: angle ? [angle] : undefined,
    onProgress(progress) {
      if (!ended.aborted) showStatus(`Loading ${progress.loaded} of ${progress.total} images`, progress);
    },
  });
  ended.throwIfAborted();
  playing = art;
  byId("preloaded").textContent = `${total} (${sizeText(art.stats().residentBytes)})`;
  byId("waited").textContent = `${((performance.now() - began) / 1000).toFixed(1)} s`;
  byId("lower").disabled = false;
  byId("lower").onclick = () => art.lowerCeiling(loweredCeiling(art.stats()));
  showStatus(field.empty ? NOTHING_TO_DRAW : "");
  field.run(ended);
}

/** @param {Error} error @param {AbortSignal} ended */
function showFailure(error, ended) {
  if (ended.aborted) return;
  showStatus(error.message);
  if (!(error instanceof Refusal)) console.error(error);
}

function restart() {
  match.abort();
  match = new AbortController();
  playing = undefined;
  const { signal } = match;
  byId("lower").disabled = true;
  byId("rebuilt").hidden = true;
  showStatus(waiting ? NO_RELEASE : "Reading the release…");
  if (!waiting) play(signal).catch((error) => showFailure(error, signal));
}

/** @param {Status} status */
function showBuild(status) {
  showBuildErrors(status);
  const waited = waiting;
  waiting = !status.manifest;
  if (waiting !== waited) restart();
}

byId("match").addEventListener("change", ({ target }) => {
  const camera = byId("angle");
  // From one angle to another the camera turns, as it would in a game.
  const turns = target === camera && camera.value && playing?.angle !== undefined;
  if (turns && playing) playing.angle = camera.value;
  else restart();
});
byId("match").addEventListener("submit", (event) => {
  event.preventDefault();
  restart();
});
watch(`${location.origin}/`, showBuild);
restart();
