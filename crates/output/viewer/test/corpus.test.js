// On every capture, the page has the figures of `stats` and `explain`.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import {
  CORPUS,
  grouped,
  json,
  launch,
  NEEDS_CORPUS,
  pixelsOf,
  report,
  serve,
  settled,
  shown,
  withPage,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const READERS = buildSync({
  stdin: {
    contents:
      ["trace", "costs", "parts", "executions"]
        .map((name) => `export * from "../src/data/${name}";`)
        .join("") +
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
  const { costs, rows, totalHits, totalLatency } = trace.data;
  const total = { hits: totalHits, latency: totalLatency };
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
    const own = rangeCosts(trace.rowCount, await trace.loader.load(wave), {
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

  await page.evaluate(async (at) => {
    const { key } = (await readers.jsonPart("index")).dispatches[at];
    location.hash = new URLSearchParams({ dispatch: key, view: "code" });
  }, number);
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

/** In the page: what it shows of source lines, waits, barriers, pipes and the first wave. */
async function readFigures(number) {
  const { Trace, shownCost, iterationAt, spanOf, waitedFor } = readers;
  const trace = await Trace.load(number);
  const { files, costs, waits, pipes, kernels } = trace.data;
  const lines = trace.lineRows.flatMap((all, file) =>
    [...all].map(([line, rows]) => ({
      place: `${files[file].path}:${line}`,
      isOwn: rows.every((row) => trace.frames(row)[0].line === line),
      shown: [false, true].map((isMean) => shownCost({ ...costs, isMean }, "latency", rows)),
    })),
  );
  const barrierCycles = trace.waves
    .flatMap(({ blockValues }) => [...blockValues].filter((_, at) => at % 16 === 10))
    .reduce((sum, cycles) => sum + cycles, 0);
  const wave = trace.wave(0);
  const detail = wave && (await trace.loader.load(wave));
  const iterations = [...(detail?.iterations.first ?? [])].map((first) => {
    const iteration = iterationAt(detail, first);
    return spanOf(detail, wave.begin, iteration)
      .map((time) => time - wave.offset)
      .join();
  });
  const links = [...new Set(detail?.links.wait)].map((at) => [at, waitedFor(detail, at)]);
  return { lines, waits, pipes, kernels, barrierCycles, iterations, links };
}

function checkLines({ lines }, { kernels }) {
  const rows = kernels.length === 1 && kernels[0].by === "line" ? kernels[0].rows : [];
  for (const row of rows.filter(({ file }) => file)) {
    const { isOwn, shown } = lines.find(({ place }) => place === `${row.file}:${row.line}`);
    assert.equal(shown[0], row.inclusive.total_latency_cycles);
    if (isOwn) assert.equal(shown[1], row.mean_latency_cycles);
  }
}

function checkKernels(read, { origin, kernels }) {
  const rowsOf = (all) => [...new Set(all.map(({ row }) => row))];
  for (const wait of kernels.flatMap((kernel) => kernel.waits)) {
    const { sources, isEstimate } = read.waits.find(({ row }) => row === wait.row);
    assert.deepEqual([rowsOf(sources), isEstimate], [rowsOf(wait.operations), wait.is_estimate]);
  }
  for (const kernel of kernels) {
    const { findings } = read.kernels.find(({ name }) => name === kernel.name);
    assert.deepEqual(
      findings.map((it) => it.evidence),
      kernel.findings.map((it) => it.evidence),
    );
    kernel.findings.forEach(({ sites }, at) =>
      sites.forEach(({ cycles }, site) => {
        const shown = Number.parseFloat(findings[at].sites[site].share.replace("<0.1", "0"));
        assert.ok(Math.abs(shown - (100 * cycles) / kernel.wave_cycles) <= 0.1);
      }),
    );
  }
  if (origin === "totals" || kernels.length !== 1) return;
  const [{ parts, pipes, paths }] = kernels;
  assert.deepEqual(
    read.pipes.slice(0, 3).map(({ share }) => share),
    [pipes.matrix, pipes.valu, pipes.scalar],
  );
  const inBarriers = parts.find(({ activity }) => activity === "barrier")?.cycles ?? 0;
  if (!paths.leaves_out_early) assert.equal(read.barrierCycles, inBarriers);
}

function checkWave({ iterations, links }, wave) {
  if (!wave) return;
  const spans = wave.loops.flatMap(({ boundaries: all }) =>
    all.slice(1).map((end, at) => `${all[at]},${end}`),
  );
  assert.ok(iterations.length === spans.length && iterations.every((span) => spans.includes(span)));
  const indexes = (all) => all.map(({ index }) => index).sort((a, b) => a - b);
  assert.deepEqual(
    links.map(([at, all]) => [
      at,
      indexes(all),
      indexes(all.filter((it) => it.isCharged)),
      all[0].isEstimate,
    ]),
    wave.waits
      .filter(({ retired }) => retired.length)
      .map((it) => [
        it.instruction,
        it.retired,
        it.charged.toSorted((a, b) => a - b),
        it.is_estimate,
      ]),
  );
}

test("the corpus has captures", NEEDS_CORPUS, () =>
  assert.ok(existsSync(join(CORPUS, "gfx950-triton"))),
);

const folders = existsSync(CORPUS) ? readdirSync(CORPUS, { withFileTypes: true }) : [];
for (const { name } of folders.filter((entry) => entry.isDirectory())) {
  test(`report and view agree with the commands on ${name}`, async (t) => {
    const capture = join(CORPUS, name);
    const { dispatches } = json("stats", capture, "--by", "line");
    const explained = json("explain", capture).dispatches;
    const ofWave = explained.some(({ kernels }) => kernels.some((it) => it.cycles_per_wave))
      ? json("explain", capture, "--wave", "0").dispatches
      : [];
    const server = await serve(capture);
    t.after(server.stop);
    for (const url of [report(capture), server.url]) {
      await withPage(browser, url, async (page) => {
        await page.addScriptTag({ content: READERS });
        for (const [number, stats] of dispatches.entries()) {
          await checkDispatch(page, number, stats);
          if (url === server.url) continue;
          const isOwn = (it) => it.location === stats.location && it.dispatch === stats.dispatch;
          const read = await page.evaluate(readFigures, number);
          checkLines(read, stats);
          checkKernels(read, explained.find(isOwn));
          checkWave(read, ofWave.find(isOwn)?.kernels[0].wave_details[0]);
        }
      });
    }
  });
}
