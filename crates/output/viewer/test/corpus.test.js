// On every capture, the page shows the totals of `stats`, and its waves add up to them.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import {
  CORPUS,
  grouped,
  launch,
  NEEDS_CORPUS,
  pixelsOf,
  report,
  serve,
  settled,
  shown,
  wavelens,
  withPage,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const READERS = buildSync({
  stdin: {
    contents:
      ["trace", "costs", "parts"].map((name) => `export * from "../src/data/${name}";`).join("") +
      `export * from "../src/timeline/columns"; export * from "../src/timeline/axis";`,
    resolveDir: fileURLToPath(new URL(".", import.meta.url)),
  },
  bundle: true,
  globalName: "readers",
  write: false,
}).outputFiles[0].text;

/** In the page: a dispatch's totals, the sums of its waves, and both levels of detail. */
async function readDispatch(number) {
  const { Trace, rangeCosts, Sampler, Axis } = readers;
  const trace = await Trace.load(number);
  const { costs, rows, total } = trace.data;
  delete costs.exposed;
  const sums = Object.fromEntries(
    Object.keys(costs).map((name) => [name, costs[name].map(() => 0)]),
  );
  const sample = (wave) => {
    const sampler = new Sampler(
      trace,
      new Axis([wave.begin, wave.end + 1e4], wave.instructions),
      () => {},
    );
    const { values, layers, axis } = sampler.activity([wave]);
    const cycles = new Array(layers).fill(0);
    values.forEach((share, at) => (cycles[at % layers] += share * axis.cyclesPerPixel));
    return cycles;
  };
  const longest = trace.waves.reduce(
    (best, wave) => (wave.instructions > (best?.instructions ?? 0) ? wave : best),
    null,
  );
  const coarse = longest && sample(longest);
  let executed = 0;
  for (const wave of trace.waves.filter(({ instructions }) => instructions)) {
    const own = rangeCosts(trace.rowCount, wave.begin, await trace.loader.load(wave), {
      first: 0,
      end: wave.instructions,
    });
    for (const name in sums) own[name].forEach((value, row) => (sums[name][row] += value));
    executed += wave.instructions;
  }
  return {
    costs,
    sums,
    total,
    executed,
    text: rows.text,
    coarse,
    fine: longest && sample(longest),
  };
}

async function checkDispatch(page, number, stats) {
  const read = await page.evaluate(readDispatch, number);
  const total = (name) => stats.kernels.reduce((sum, kernel) => sum + kernel.total[name], 0);
  const matched = (name) =>
    total(name) - stats.kernels.reduce((sum, kernel) => sum + kernel.unmatched[name], 0);
  const added = (column) => column.reduce((sum, value) => sum + value, 0);
  assert.deepEqual(read.total, { hits: total("hits"), latency: total("total_latency_cycles") });
  assert.deepEqual(
    [read.costs.hits, read.costs.latency, read.costs.stall].map(added),
    ["hits", "total_latency_cycles", "total_stall_cycles"].map(matched),
  );
  if (stats.origin !== "totals") {
    assert.equal(read.executed, total("hits"));
    assert.deepEqual(read.sums, read.costs);
  }
  read.coarse?.forEach((cycles, kind) =>
    assert.ok(
      Math.abs(cycles - read.fine[kind]) <= 2 + added(read.coarse) / 100,
      `kind ${kind}: ${read.coarse} against ${read.fine}`,
    ),
  );

  await page.evaluate((hash) => (location.hash = hash), `dispatch=${number}&view=code`);
  if (read.text.length)
    await shown(page, ".scope", `${grouped(total("total_latency_cycles"))} cycle`);
  await settled(page);
  if (read.executed)
    assert.ok(
      (await pixelsOf(page, "idle")) +
        (await pixelsOf(page, "valu")) +
        (await pixelsOf(page, "other")) >
        0,
    );
}

test("the corpus has captures", NEEDS_CORPUS, () =>
  assert.ok(existsSync(join(CORPUS, "gfx950-triton"))),
);

const folders = existsSync(CORPUS) ? readdirSync(CORPUS, { withFileTypes: true }) : [];
for (const { name } of folders.filter((entry) => entry.isDirectory())) {
  test(`report and view agree with stats on ${name}`, async (t) => {
    const capture = join(CORPUS, name);
    const { dispatches } = JSON.parse(
      wavelens("stats", capture, "--format", "json", "--top", "1").stdout,
    );
    const server = await serve(capture);
    t.after(server.stop);
    for (const url of [report(capture), server.url]) {
      await withPage(browser, url, async (page) => {
        await page.addScriptTag({ content: READERS });
        for (const [number, stats] of dispatches.entries())
          await checkDispatch(page, number, stats);
      });
    }
  });
}
