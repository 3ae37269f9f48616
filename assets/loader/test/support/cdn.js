// The loopback servers that browsers fetch from.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { js: "text/javascript", mjs: "text/javascript", json: "application/json", html: "text/html" };

/** Serves until the test ends, and returns the address. */
export async function listen(t, handle) {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname).slice(1);
    const extension = extname(path).slice(1);
    response.setHeader("Content-Type", TYPES[extension] ?? `image/${extension}`);
    handle(path, response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

export function contentOf(folders, path) {
  const file = folders.map((folder) => join(folder, path)).find(existsSync);
  return file ? readFileSync(file) : 404;
}

/**
 * Serves a project's release under a prefix, on an origin of its own. `faults` maps a path to what is
 * sent in its place: a status, bytes, "drop", "cut", or a function that may return one of these.
 * Like S3 it sends CORS headers only in answer to an Origin. With `corsOnErrors` off it is like nginx.
 */
export async function startCDN(t, project) {
  const cdn = { folders: [project.dist], faults: {}, requests: [], sent: {}, corsOnErrors: true, cacheable: false };
  const origin = await listen(t, async (prefixed, response, request) => {
    const path = prefixed.replace(/^game\//, "");
    if (request.method === "GET") cdn.requests.push(path);
    const fault = cdn.faults[path];
    const answer = (typeof fault === "function" ? await fault(request) : fault) ?? contentOf(cdn.folders, path);
    const isError = typeof answer === "number";
    if (request.headers.origin && (cdn.corsOnErrors || !isError))
      response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Cache-Control", cdn.cacheable ? "public, max-age=31536000, immutable" : "no-store");
    // Browsers retry by themselves when a reused connection drops.
    response.setHeader("Connection", "close");
    if (answer === "drop") {
      response.destroy();
    } else if (answer === "cut") {
      // WebKitGTK takes an orderly close for the end of the body, so this is a reset.
      response.writeHead(200).write("half", () => request.socket.resetAndDestroy());
    } else if (isError) {
      response.writeHead(answer, { "Content-Type": "text/html" }).end(`<html><h1>${answer}</h1></html>`);
    } else {
      const format = extname(path).slice(1);
      if (request.method === "GET") cdn.sent[format] = (cdn.sent[format] ?? 0) + answer.length;
      response.end(answer);
    }
  });
  cdn.url = `${origin}game/`;
  return cdn;
}
