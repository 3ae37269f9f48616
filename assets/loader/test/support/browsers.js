// Starts Chromium, Firefox or WebKitGTK, each as a tab with `goto` and `evaluate`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { scratch } from "./art.js";

const { CHROMIUM = "/usr/bin/chromium", FIREFOX = "/usr/bin/firefox-esr" } = process.env;
const { WEBKIT_DRIVER = "/usr/bin/WebKitWebDriver", XVFB = "/usr/bin/Xvfb" } = process.env;

/** Only a hang should reach this, however busy the machine is. */
export const TIMEOUT = 240_000;

/** Firefox has no WebGL without a display, and WebKitGTK does not start. */
const BROWSERS = [
  { name: "chromium", programs: [CHROMIUM], start: startChromium },
  { name: "firefox", programs: [FIREFOX, XVFB], start: startFirefox },
  { name: "webkit", programs: [WEBKIT_DRIVER, XVFB], start: startWebKit },
];

const wanted = process.env.BROWSERS?.split(",") ?? BROWSERS.map(({ name }) => name);
export const browsers = wanted.map((name) => {
  const browser = BROWSERS.find((known) => known.name === name);
  if (!browser) throw new Error(`BROWSERS names ${name}, which is not chromium, firefox or webkit.`);
  const missing = browser.programs.find((program) => !existsSync(program));
  return { ...browser, skip: !process.env.CI && missing && `${missing} is missing` };
});

/** Starts a browser. `stop` ends whatever was started, even if starting failed part of the way. */
export function launch(browser) {
  const stops = [];
  const tab = browser.start((stop) => stops.unshift(stop));
  async function stop() {
    await tab.catch(() => {});
    for (const step of stops) await step();
  }
  return { tab, stop };
}

async function run(atStop, program, args, options) {
  const child = spawn(program, args, { stdio: "ignore", ...options });
  await once(child, "spawn");
  const exited = once(child, "exit");
  atStop(() => child.kill() && exited);
  return child;
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Browsers call their makers unasked. All but loopback goes to this proxy, which hangs up. */
function startClosedProxy(atStop) {
  const proxy = createServer((socket) => socket.destroy());
  atStop(() => proxy.close());
  return listen(proxy);
}

/** The environment of a browser with a display and a home folder of its own. */
async function startDesktop(atStop) {
  const args = ["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"];
  const xvfb = await run(atStop, XVFB, args, { stdio: ["ignore", "pipe", "ignore"] });
  for await (const number of xvfb.stdout.iterator({ destroyOnReturn: false })) {
    return { PATH: process.env.PATH, HOME: scratch(), DISPLAY: `:${Number(number)}`, NO_AT_BRIDGE: "1" };
  }
  throw new Error(`${XVFB} did not start.`);
}

async function startPuppeteer(atStop, options) {
  const browser = await puppeteer.launch({ ...options, timeout: TIMEOUT, protocolTimeout: TIMEOUT });
  atStop(() => browser.close());
  const page = await browser.newPage();
  return {
    goto: (url) => page.goto(url, { timeout: TIMEOUT }),
    evaluate: (code) => page.evaluate(code),
    screenshot: (options) => page.screenshot(options),
  };
}

function startChromium(atStop) {
  return startPuppeteer(atStop, {
    executablePath: CHROMIUM,
    args: [
      // The sandbox cannot start as root or in most containers, and these pages are the tests' own.
      "--no-sandbox",
      "--enable-unsafe-swiftshader",
      "--disable-accelerated-2d-canvas",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

async function startFirefox(atStop) {
  const proxyPort = await startClosedProxy(atStop);
  return startPuppeteer(atStop, {
    browser: "firefox",
    executablePath: FIREFOX,
    env: await startDesktop(atStop),
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": proxyPort,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": proxyPort,
      "network.proxy.allow_bypass": false,
      "network.proxy.failover_direct": false,
      "network.dns.disabled": true,
    },
  });
}

async function freePort() {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

/** Puppeteer cannot drive WebKit, so this speaks WebDriver to it. */
async function startWebKit(atStop) {
  const proxy = `http://127.0.0.1:${await startClosedProxy(atStop)}`;
  const desktop = await startDesktop(atStop);
  const env = {
    ...desktop,
    http_proxy: proxy,
    https_proxy: proxy,
    no_proxy: "127.0.0.1",
    // This keeps bitmaps off the software GPU, where they are at times drawn blank or with another's pixels.
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  };
  const port = await freePort();
  const driver = await run(atStop, WEBKIT_DRIVER, ["--host=127.0.0.1", `--port=${port}`], { env });

  async function command(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }

  while (!(await command("GET", "status").catch(() => false))) {
    if (driver.exitCode !== null) throw new Error(`${WEBKIT_DRIVER} did not start.`);
    await sleep(50);
  }
  const capabilities = { alwaysMatch: { timeouts: { script: TIMEOUT } } };
  const { sessionId } = await command("POST", "session", { capabilities });
  const session = `session/${sessionId}`;
  atStop(() => command("DELETE", session).catch(() => {}));
  const evaluate = (code) => command("POST", `${session}/execute/sync`, { script: `return ${code}`, args: [] });

  async function goto(url) {
    await command("POST", `${session}/url`, { url });
    // The driver may answer before the page's modules have run.
    const loaded = `location.href === ${JSON.stringify(url)} && document.readyState === "complete"`;
    while (!(await evaluate(loaded))) await sleep(20);
  }
  return { goto, evaluate };
}
