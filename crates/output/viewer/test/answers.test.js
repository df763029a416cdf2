// What the page says of dependences, moments, the main loop and several builds.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  CORPUS,
  EXAMPLES,
  grouped,
  json,
  launch,
  NEEDS_CORPUS,
  press,
  report,
  settled,
  shown,
  tooltips,
  TUNING,
  withPage,
} from "./support.js";

const browser = await launch();
after(() => browser.close());
const NAIVE = join(EXAMPLES, "gemm-naive");
const example = report(NAIVE);
const TRITON = join(CORPUS, "gfx950-triton");

async function select(page, address) {
  await page.getByLabel("Search").fill(address);
  await press(page, "Escape");
}

test(
  "the page opens on the verdict, and a finding shows its edit in the listing",
  NEEDS_CORPUS,
  () => {
    const [{ elapsed, bound, what_if, findings }] = json("explain", TRITON).dispatches[0].kernels;
    return withPage(browser, report(TRITON), async (page) => {
      await shown(page, ".headline", `${grouped(elapsed.cycles)} cycles`);
      const floors = await page.locator(".floor .number").allTextContents();
      const expected = [bound.measured_cycles, bound.floor_cycles].map((it) =>
        grouped(Math.round(it)),
      );
      assert.deepEqual(floors.slice(0, 2), expected);
      const changes = await page.locator(".what-if > :first-child").allTextContents();
      assert.deepEqual(
        changes,
        what_if.map(({ change }) => change),
      );
      const { y, height } = await page.locator(".finding .title").first().boundingBox();
      assert.ok(y + height < 720);

      const number = findings.findIndex(({ edit }) => edit?.before);
      const { sites, before } = findings[number].edit;
      await page.locator(".finding .title").nth(number).click();
      await settled(page);
      assert.equal(await page.locator(".arrow.edit").count(), sites.length);
      await page.locator(".finding.selected .edit-links .link").last().click();
      await shown(page, ".edit-target", `0x${before.address.toString(16)}`);
    });
  },
);

test("an instruction has the producers and consumers of explain --instruction", () =>
  withPage(browser, example, async (page) => {
    for (const address of ["0x1818", "0x18a4"]) {
      const [{ instruction }] = json("explain", NAIVE, "--instruction", address).dispatches[0]
        .kernels;
      await select(page, address);
      for (const side of ["producer", "consumer"]) {
        const links = await page.locator(`.details div:has(> .${side}) .link`).allTextContents();
        const expected = instruction[`${side}s`].map((site) => site.address);
        assert.deepEqual(links.map((text) => Number.parseInt(text)).sort(), expected.sort());
        assert.equal(await page.locator(`.arrow.${side}`).count(), expected.length);
      }
    }
  }));

test("the cycle that explain names is its barrier, which names its last wave", NEEDS_CORPUS, () => {
  const [{ latest }] = json("explain", TRITON, "--wait", "0x2870").dispatches[0].kernels[0]
    .barriers;
  return withPage(browser, report(TRITON), async (page) => {
    await press(page, "g");
    await page.keyboard.type(`wave ${latest.wave.id} cycle ${latest.time}`);
    await press(page, "Enter");
    await shown(page, ".instruction.selected", "0x2870");
    await shown(
      page,
      ".status",
      `from cycle ${grouped(latest.time)} of engine ${latest.wave.engine}`,
    );
    await shown(page, ".details", `Latest of all:wave ${latest.wave.id} `);

    await press(page, "Escape", "c");
    await page.getByLabel("Search").fill("wfp4.py:97");
    assert.equal(await shown(page, ".source-line.selected .heat b"), "48.3");
  });
});

test("an idle gap hovers as one", NEEDS_CORPUS, () =>
  withPage(browser, report(join(CORPUS, "gfx1201-pipes")), async (page) => {
    assert.match((await tooltips(page, 0.3)).join("\n"), /^Idle for [\d,]+ cycles before /m);
  }),
);

test("the main loop's picture has a mean iteration, its pipes and its bytes", () => {
  const main = json("explain", NAIVE).dispatches[0].kernels[0].loops.find((it) => it.is_main);
  return withPage(browser, `${example}#view=loop`, async (page) => {
    const figure = async (track, name) =>
      Number.parseFloat(
        (await shown(page, `.loop-track.${track}:has-text("${name}") > .muted`)).replace(
          /,|max /g,
          "",
        ),
      );
    // It is of one SIMD, and the command's of all four.
    assert.ok(Math.abs((await figure("wave", "Slot 0")) / main.mean_iteration_cycles - 1) < 0.01);
    assert.ok(Math.abs((await figure("pipe", "Matrix")) - 100 * main.pipes.matrix) < 0.5);
    // Eight loads of 16 bytes for each of 64 lanes.
    assert.equal(await figure("bytes", "Bytes"), 8192);
    await page.locator(".loop-track.wave i", { hasText: "vmcnt" }).first().click();
    await shown(page, ".instruction.selected", "s_waitcnt vmcnt");
  });
});

test("several captures open on the table of compare, and two rows on their diff", () => {
  const both = [NAIVE, join(EXAMPLES, "gemm-tuned")];
  const { variants } = json("compare", ...both);
  return withPage(browser, report(...both), async (page) => {
    for (const [at, variant] of variants.entries())
      await shown(page, `.ranking tr:nth-child(${at + 2})`, grouped(variant.elapsed_cycles));
    for (const row of ["Row 1", "Row 2"]) await page.getByLabel(row).click();
    await settled(page);
    await shown(page, ".verdict", "24.5% faster");
  });
});

test("the bytes in flight of two waves count once where the iteration wraps", NEEDS_CORPUS, () =>
  withPage(browser, `${report(join(TUNING, "ping-pong/0"))}#view=loop`, async (page) => {
    // Each wave has eight loads of 16 bytes and two of 4 for each of 64 lanes.
    assert.equal(await shown(page, ".loop-track.bytes > .muted"), "max 17,408");

    // Taking turns adds a barrier, and moves none.
    await page.locator('.finding:has(.edit-tag:text-is("take turns")) .title').click();
    await shown(page, ".edit-links", "with one more barrier in front of");
    assert.equal(await page.locator(".arrow.edit").count(), 0);
  }),
);

test("from a wave's start, the iterations are those of explain --wave", NEEDS_CORPUS, () =>
  withPage(browser, report(join(CORPUS, "gfx1100-gemm")), async (page) => {
    await page.getByLabel("Go to cycle").fill("wave 0");
    await press(page, "Enter");
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        if (text.startsWith("Iteration")) window.label = text;
        fillText.call(this, text, ...place);
      };
    });
    for (const label of [
      /^Iteration 1 of 16 · 1,177 cycles/,
      /^Iteration 2 of 16 · 1,054 cycles/,
    ]) {
      await press(page, "]");
      assert.match(await page.evaluate(() => window.label), label);
    }
  }),
);

test(
  "the diff of two tiles compares equal work, and has both sides of a finding",
  NEEDS_CORPUS,
  () => {
    const [a, b] = ["256x128", "256x128-persistent"].map((it) =>
      join(TUNING, `tiles/${it}.tar.gz`),
    );
    const [{ findings, b_waves_per_a_wave: scale }] = json("diff", a, b).kernels;
    return withPage(browser, report(b, "--baseline", a), async (page) => {
      await shown(page, ".why", "A wave of B does 6.78 times the work");
      const sides = [findings[0].a_cycles, findings[0].b_cycles * scale];
      await shown(
        page,
        ".change:has(.fate)",
        sides.map((it) => grouped(Math.round(it))).join(" → "),
      );
      await shown(page, ".change", "128 → unknown trips");

      // B has only totals and occupancy.json.
      await page.getByRole("button", { name: "Code", exact: true }).click();
      await shown(page, ".timeline .toolbar", "All");
      assert.equal(
        await page.getByRole("button", { name: /Iteration|By pipe|Exposed/ }).count(),
        0,
      );
    });
  },
);
