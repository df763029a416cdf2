// What shares the timeline's axis: marker regions, counters, occupancy, and other engines.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";
import {
  CORPUS,
  EXAMPLES,
  launch,
  NEEDS_CORPUS,
  report,
  SCRATCH,
  shown,
  tooltips,
  wavelens,
  withPage,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

function editJson(file, edit) {
  const content = JSON.parse(readFileSync(file, "utf8"));
  edit(content);
  writeFileSync(file, JSON.stringify(content));
}

/** The example as JSON, with two nested regions in a wave that starts at `begin`. */
function markedCapture(outer, inner) {
  const exported = join(SCRATCH, "marked");
  wavelens("export", join(EXAMPLES, "gemm-naive"), "--to", "rcv", "-o", exported);
  const folder = join(exported, "ui_output_agent_1_dispatch_1");
  const { cu, simd, slot, begin } = JSON.parse(
    readFileSync(join(folder, "se0_sm0_sl0_wv0.json"), "utf8"),
  ).wave;
  const [open, close] = [(id) => (id << 2) | 2, 1];
  const words = [
    [100, open(1)],
    [1000, open(2)],
    [9000, close],
    [30100, close],
  ];
  const records = words.map(([time, value]) => [begin + time, value, cu, simd, slot, 0]);
  writeFileSync(join(folder, "shaderdata_0_0.json"), JSON.stringify({ records }));
  editJson(
    join(folder, "filenames.json"),
    (index) =>
      (index.shaderdata_filenames = { 0: [["shaderdata_0_0.json", begin, begin + 30100]] }),
  );
  editJson(
    join(folder, "code.json"),
    (code) =>
      (code.sqtt_funcmap = [
        [1, 1, "U", outer, null],
        [1, 2, "U", inner, null],
      ]),
  );
  return { folder, begin };
}

test("marker regions nest under their wave, at their times", async () => {
  const { folder, begin } = markedCapture("</script>main loop", "load");
  await withPage(browser, `${report(folder)}#from=${begin}&to=${begin + 20000}`, async (page) => {
    const regions = async (share) =>
      (await tooltips(page, share)).filter((text) => /^(<|load)/.test(text));
    assert.deepEqual(await regions(0.4), [
      "</script>main loop: 30,000 cycles",
      "load: 8,000 cycles",
    ]);
    assert.deepEqual(await regions(0.9), ["</script>main loop: 30,000 cycles"]);
  });
});

test("counters and occupancy add up over engines that lack clock readings", NEEDS_CORPUS, () =>
  withPage(browser, report(join(CORPUS, "gfx950-counters")), async (page) => {
    await shown(page, ".clocks", "an estimate");
    // Each of 32 engines runs 8 waves on one compute unit, which is sampled every 576 cycles.
    const seen = (await tooltips(page, 0.5)).join("\n");
    assert.match(seen, /^Waves resident: 256 waves/m);
    assert.match(seen, /^BUSY_CU_CYCLES: 18,432 in one sample/m);
  }),
);

test("the real-time clock brings the engines' first waves together", NEEDS_CORPUS, async () => {
  const url = report(join(CORPUS, "gfx1100-many-waves"));
  const [, part] = readFileSync(new URL(url), "utf8").match(/id="part-0">([^<]*)/);
  const { engines } = JSON.parse(gunzipSync(Buffer.from(part, "base64")));
  const spread = (times) => Math.max(...times) - Math.min(...times);
  const own = spread(engines.map(({ occupancy }) => occupancy.times[0]));
  const aligned = spread(engines.map(({ occupancy, offset }) => occupancy.times[0] + offset));
  assert.ok(own > 2000 && aligned < 100, `${own} cycles apart became ${aligned}`);
  await withPage(browser, url, (page) => shown(page, ".clocks", "real-time clock"));
});
