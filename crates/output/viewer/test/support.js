// Runs the command, and opens what it makes in a browser.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const CHECKOUT = resolve(fileURLToPath(new URL(".", import.meta.url)), "../../../..");
export const EXAMPLES = join(CHECKOUT, "examples");
export const CORPUS = resolve(CHECKOUT, "../shared/corpus");
export const TUNING = resolve(CORPUS, "../tuning");
const PROGRAM = process.env.WAVELENS ?? join(CHECKOUT, "target/debug/wavelens");

/** Options that skip a test without the corpus, unless CI forbids that. */
export const NEEDS_CORPUS = {
  skip: !existsSync(CORPUS) && !process.env.WAVELENS_REQUIRE_ALL && `${CORPUS} is absent`,
};

export const SCRATCH = mkdtempSync(join(tmpdir(), "wavelens-viewer-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** Exit code 3 is a capture without instructions, which still has a result. */
export function wavelens(...words) {
  const run = spawnSync(PROGRAM, words, { encoding: "utf8", maxBuffer: 1 << 30 });
  assert.ok([0, 3].includes(run.status), run.error ?? run.stderr);
  return run;
}

export const json = (...words) => JSON.parse(wavelens(...words, "--format", "json").stdout);

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
let reports = 0;

/** The URL of a new report. */
export function report(...words) {
  const file = join(SCRATCH, `${reports++}.html`);
  wavelens("report", "-o", file, ...words);
  return pathToFileURL(file).href;
}

export async function serve(...words) {
  const server = spawn(PROGRAM, ["view", ...words], { stdio: ["ignore", "pipe", "ignore"] });
  for await (const url of createInterface(server.stdout)) {
    return { url, stop: () => server.kill() && once(server, "exit") };
  }
  throw new Error("wavelens view printed no address");
}

function program(variable, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  assert.ok(found, `${names[0]} is not on the PATH, and ${variable} is not set`);
  return found;
}

export const IS_FIREFOX = process.env.WAVELENS_BROWSER === "firefox";

/** The system's own Chromium, or with WAVELENS_BROWSER=firefox its Firefox, over WebDriver BiDi. */
export function launch() {
  if (IS_FIREFOX) {
    // playwright-core is held back, since later ones need commands that Firefox ESR lacks.
    const executablePath = program("FIREFOX", "firefox-esr", "firefox");
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  const executablePath = program("CHROMIUM", "chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Waits until the page has drawn itself with all the waves that it asked for. */
export async function settled(page) {
  await page.waitForSelector("#app[aria-busy=false]");
  const twoFrames = () =>
    new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  do await page.evaluate(twoFrames);
  while (await page.locator(".plot[aria-busy=true]:visible").count());
}

/** Pages between uses: starting one takes longer than most tests. */
const spare = [];

/** Runs `use` on a page, which must ask for nothing outside its own address, and raise no error
 * unless it `fails` on purpose. */
export async function withPage(
  browser,
  url,
  use,
  { width = 1280, colorScheme = "light", fails = false } = {},
) {
  const page = spare.pop() ?? (await browser.newPage());
  const [troubles, own] = [[], url.split("#")[0]];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => troubles.push(error));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("request", (request) => request.url().startsWith(own) || troubles.push(request.url()));
  await page.setViewportSize({ width, height: 720 });
  await page.emulateMedia({ colorScheme });
  await page.goto(url);
  await settled(page);
  await use(page);
  if (!fails) assert.deepEqual(troubles, []);
  await page.removeAllListeners();
  await page.goto("about:blank");
  spare.push(page);
}

/** Waits for the first visible element at `selector` whose text holds `text`, and returns all of it. */
export function shown(page, selector, text = "") {
  return page.locator(`${selector}:visible`, { hasText: text }).first().textContent();
}

export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

export async function urlState(page, key) {
  await page.waitForFunction((name) => new RegExp(`[#&]${name}=`).test(location.hash), key);
  return Object.fromEntries(new URLSearchParams(await page.evaluate(() => location.hash.slice(1))));
}

/** The tooltips down one column of the timeline, at a share of its width. */
export function tooltips(page, share) {
  return page.locator(".overlay").evaluate((overlay, across) => {
    const { left, top, width, height } = overlay.getBoundingClientRect();
    const seen = new Set();
    for (let y = 0; y < height; y += 3) {
      overlay.dispatchEvent(
        new PointerEvent("pointermove", { clientX: left + width * across, clientY: top + y }),
      );
      seen.add(
        [...document.querySelectorAll(".tooltip div")].map((line) => line.textContent).join(": "),
      );
    }
    return [...seen];
  }, share);
}

/** How many of the timeline's pixels have the colour of a kind. */
export function pixelsOf(page, kind) {
  return page.evaluate((name) => {
    const canvas = document.querySelector(".pixels");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const colour = Number.parseInt(
      getComputedStyle(canvas).getPropertyValue(`--${name}`).trim().slice(1),
      16,
    );
    let count = 0;
    for (let at = 0; at < data.length; at += 4)
      count += ((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === colour;
    return count;
  }, kind);
}

export const grouped = (number) => number.toLocaleString("en-US");
