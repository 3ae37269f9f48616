// The choices above the match.

/** @import { Art } from "./spritekiln.js" */
/** @import { GPUFormat } from "./spritekiln-textures.js" */
import { factionsByUnits } from "./contents.js";
import { byId, sizeText } from "./panel.js";

/**
 * @typedef {{ name: string, root: string, bitsPerSecond: number }} Network
 * @typedef {{ name: string, ceiling: number, gpu?: GPUFormat | "either" }} Device
 * @typedef {{ title: string, devices: Device[], networks: Network[], noPixi?: string }} Setup
 */

const CUSTOM = "custom";
const MIN_MEGABYTES = 0.1;
const MAX_MEGABYTES = 100_000;

/** A choice that no match can be played with. Its message says what to choose. */
export class Refusal extends Error {}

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
export function showSetup({ title, devices, networks }) {
  document.title = `${title} · Spritekiln`;
  byId("title").textContent = title;
  const presets = devices.map(({ name, ceiling }) => [`${name} (${sizeText(ceiling)})`, `device ${name}`]);
  fillPicker("device", [...presets, ["Another ceiling…", CUSTOM]]);
  byId("custom").hidden = byId("device").value !== CUSTOM;
  const slow = networks.map(({ name, root, bitsPerSecond }) => [`${name} (${bitsPerSecond / 1e6} Mbit/s)`, root]);
  fillPicker("network", [["Full speed", "/"], ...slow]);
  byId("textures-label").hidden = byId("engine").value === "canvas";
}

/** @param {Setup} setup */
const chosenDevice = ({ devices }) => devices.find(({ name }) => `device ${name}` === byId("device").value);

/** The adapter's `gpu` option. @param {Setup} setup @returns {boolean | GPUFormat[]} */
export function chosenFormats(setup) {
  const { gpu = "none" } = chosenDevice(setup) ?? { gpu: "either" };
  const choice = byId("textures").value === "device" ? gpu : byId("textures").value;
  return choice === "astc" || choice === "bc7" ? [choice] : choice === "either";
}

/** @param {Setup} setup */
export function chosenCeiling(setup) {
  const device = chosenDevice(setup);
  if (device) return device.ceiling;
  const megabytes = byId("megabytes").valueAsNumber;
  if (megabytes >= MIN_MEGABYTES && megabytes <= MAX_MEGABYTES) return Math.round(megabytes * 1e6);
  throw new Refusal(`The ceiling must be a number from ${MIN_MEGABYTES} to ${MAX_MEGABYTES.toLocaleString("en")} MB.`);
}

/** Offers the release's factions, and returns the chosen ones. @param {Art} art */
export function showFactions(art) {
  const choices = art.factions.map((name) => [name, name]);
  const [first, second = first] = factionsByUnits(art);
  fillPicker("left", choices, first);
  fillPicker("right", choices, second);
  byId("sides").hidden = !choices.length;
  return choices.length ? [byId("left").value, byId("right").value] : [];
}

/** Offers a match's camera angles, and returns the chosen one, or "" for all. @param {string[]} angles */
export function showAngles(angles) {
  const choices = angles.map((angle) => [Number.isNaN(Number(angle)) ? angle : `${angle}°`, angle]);
  fillPicker("angle", [["All angles", ""], ...choices]);
  byId("camera").hidden = !angles.length;
  return byId("angle").value;
}
