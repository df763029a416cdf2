// Times the first paint and the frames of a zoom, on the capture that the argument names.
import { statSync } from "node:fs";
import { launch, report, serve, settled } from "./support.js";

const RUNS = Number(process.env.RUNS ?? 3);
const WHEEL_STEPS = 80;

/** In the page, before it loads: notes when the timeline has been painted for the first time. */
function watchFirstPaint() {
  window.firstPaint = new Promise((done) => {
    const look = () =>
      document.querySelector(".plot[aria-busy]")
        ? setTimeout(() => done(performance.now()))
        : requestAnimationFrame(look);
    look();
  });
}

/** In the page: one turn of the wheel for each frame, in to single instructions and out again. */
async function zoomFrames(steps) {
  const overlay = document.querySelector(".overlay");
  const { left, top, width } = overlay.getBoundingClientRect();
  const frames = [];
  let before = await new Promise(requestAnimationFrame);
  for (let step = 0; step < 2 * steps; step++) {
    overlay.dispatchEvent(
      new WheelEvent("wheel", {
        deltaY: step < steps ? -45 : 45,
        clientX: left + width / 2,
        clientY: top + 100,
      }),
    );
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - before);
    before = now;
  }
  return frames.sort((a, b) => a - b);
}

async function measure(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  await page.addInitScript(watchFirstPaint);
  // Unlike the other figures, the main thread's own time does not grow with the machine's load.
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    1000 *
    (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")
      .value;
  await page.goto(url);
  const paint = await page.evaluate(() => window.firstPaint);
  await settled(page);
  const busyBefore = await busyMs();
  const frames = await page.evaluate(zoomFrames, WHEEL_STEPS);
  const busy = (await busyMs()) - busyBefore;
  await page.close();
  const at = (share) => Math.round(frames[Math.floor(share * (frames.length - 1))]);
  return {
    "first paint, ms": Math.round(paint),
    "median frame": at(0.5),
    "95th percentile": at(0.95),
    "worst frame": at(1),
    "CPU to load": Math.round(busyBefore),
    "CPU per frame": Math.round(busy / frames.length),
  };
}

const capture = process.argv[2];
const started = performance.now();
const file = report(capture);
console.log(
  `report: ${Math.round(performance.now() - started)} ms, ${(statSync(new URL(file)).size / 1e6).toFixed(1)} MB`,
);
const browser = await launch();
const results = {};
for (let run = 1; run <= RUNS; run++) {
  results[`report ${run}`] = await measure(browser, file);
  const launched = performance.now();
  const server = await serve(capture);
  console.log(`view: ready after ${Math.round(performance.now() - launched)} ms`);
  results[`view ${run}`] = await measure(browser, server.url).finally(server.stop);
}
await browser.close();
console.table(results);
