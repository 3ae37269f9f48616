// Reads a Godot 4 text resource by its documented format, and describes it as godot3.gd does.

import assert from "node:assert/strict";
import { posix } from "node:path";

const TOKEN = /\s*(&?"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?|[A-Za-z_][\w/]*|[[\]{}(),:=])/y;

/** The properties of each class that its reference lists, less those that an export has no use for. */
const PROPERTIES = {
  AtlasTexture: /^(atlas|region|margin|filter_clip|metadata\/[A-Za-z_]\w*)$/,
  StyleBoxTexture: /^(texture|region_rect|texture_margin_(left|top|right|bottom))$/,
  SpriteFrames: /^animations$/,
};

export function readResource(path, text) {
  const tokens = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.trimEnd().length; ) tokens.push(TOKEN.exec(text)[1]);
  const expect = (token) => assert.equal(tokens.shift(), token, path);
  const resources = { ExtResource: new Map(), SubResource: new Map() };

  function until(end, item) {
    const items = [];
    while (tokens[0] !== end) {
      if (items.length) expect(",");
      items.push(item());
    }
    expect(end);
    return items;
  }

  function pair(separator, key) {
    expect(separator);
    return [key, value()];
  }

  function value() {
    const token = tokens.shift();
    if (token === "[") return until("]", value);
    if (token === "{") return Object.fromEntries(until("}", () => pair(":", value())));
    if (tokens[0] !== "(") return JSON.parse(token.replace(/^&/, ""));
    expect("(");
    const values = until(")", value);
    if (token in resources) {
      assert.ok(resources[token].has(values[0]), `${path} uses ${values[0]} before it is declared`);
      return resources[token].get(values[0]);
    }
    assert.equal(values.length, { Rect2: 4, Vector2: 2 }[token], token);
    return values;
  }

  function entries(end) {
    const found = [];
    while (tokens.length && tokens[0] !== end) found.push(pair("=", tokens.shift()));
    return Object.fromEntries(found);
  }

  function section() {
    expect("[");
    const tag = tokens.shift();
    const heading = entries("]");
    expect("]");
    return { ...heading, tag, properties: entries("[") };
  }

  const file = section();
  assert.deepEqual([file.tag, file.format], ["gd_resource", 3]);
  let next = section();
  for (; next.tag === "ext_resource"; next = section()) {
    assert.deepEqual([next.type, typeof next.id], ["Texture2D", "string"]);
    resources.ExtResource.set(next.id, `res://${posix.join(posix.dirname(path.slice("res://".length)), next.path)}`);
  }
  for (; next.tag === "sub_resource"; next = section()) {
    assert.match(next.id, /^\w+$/);
    resources.SubResource.set(next.id, describe(next.type, next.properties));
  }
  assert.deepEqual([next.tag, tokens], ["resource", []]);
  assert.equal(file.load_steps, resources.ExtResource.size + resources.SubResource.size + 1);
  return describe(file.type, next.properties);
}

function describe(type, properties) {
  for (const name of Object.keys(properties)) assert.match(name, PROPERTIES[type]);
  if (type === "SpriteFrames")
    return Object.fromEntries(properties.animations.map(({ name, ...rest }) => [name, rest]));
  if (type === "StyleBoxTexture") {
    const borders = ["left", "top", "right", "bottom"].map((side) => properties[`texture_margin_${side}`]);
    return { image: properties.texture, region: properties.region_rect, borders };
  }
  const { atlas, region, margin = [0, 0, 0, 0] } = properties;
  const metadata = Object.entries(properties).filter(([key]) => key.startsWith("metadata/"));
  return {
    image: atlas,
    region,
    offset: margin.slice(0, 2),
    size: [region[2] + margin[2], region[3] + margin[3]],
    metadata: Object.fromEntries(metadata.map(([key, value]) => [key.slice("metadata/".length), value])),
  };
}
