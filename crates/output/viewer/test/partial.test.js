// Nothing partial is shown as whole.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  CORPUS,
  EXAMPLES,
  launch,
  NEEDS_CORPUS,
  report,
  SCRATCH,
  serve,
  settled,
  shown,
  urlState,
  wavelens,
  withPage,
} from "./support.js";

const browser = await launch();
after(() => browser.close());
const NAIVE = join(EXAMPLES, "gemm-naive");
const TUNED = join(EXAMPLES, "gemm-tuned");

test(
  "every warning is on the first screen, in the picker and on the Diff page",
  NEEDS_CORPUS,
  async () => {
    const lossy = join(CORPUS, "gfx942-lossy");
    assert.match(
      wavelens("report", lossy, "-o", join(SCRATCH, "lossy.html")).stderr,
      /PARTIAL RESULT/,
    );
    for (const url of [report(lossy), report(NAIVE, "--baseline", lossy)]) {
      await withPage(browser, url, async (page) => {
        for (const remedy of ["raise --att-buffer-size", "--att-no-detail", "--code-object"])
          await shown(page, ".warnings", remedy);
        assert.ok(
          await page.locator(".warnings").evaluate((it) => it.scrollHeight <= it.clientHeight),
        );
        const options = await page.getByLabel("Dispatch").locator("option").allTextContents();
        assert.ok(
          options.some((text) => /partial.*_v0.*no instructions/.test(text)),
          `${options}`,
        );
      });
    }
  },
);

test("a CSV alone says so, and offers no timeline", () =>
  withPage(browser, report(join(NAIVE, "stats_ui_output_agent_1_dispatch_1.csv")), async (page) => {
    await shown(page, ".warnings", "saved totals");
    await shown(page, "header h1", "totals only");
    assert.equal(await page.locator(".timeline").count(), 0);
    assert.equal(await page.getByRole("button", { name: "Iteration" }).count(), 0);
  }));

test("with the server gone, the picker and the URL stay with the figures", async () => {
  const server = await serve(NAIVE, TUNED);
  const use = async (page) => {
    const [picker, { dispatch }] = [page.getByLabel("Dispatch"), await urlState(page, "dispatch")];
    await server.stop();
    await picker.selectOption({ index: 1 });
    await shown(page, ".toast", "did not answer");
    assert.deepEqual(
      [await picker.inputValue(), (await urlState(page, "view")).dispatch],
      [dispatch, dispatch],
    );
  };
  await withPage(browser, `${server.url}#view=code`, use, { fails: true }).finally(server.stop);
});

test("a report that is cut off says so", async () => {
  const whole = readFileSync(new URL(report(NAIVE, TUNED)));
  for (const [part, place] of [
    ["0", ".empty"],
    ["1", ".warnings"],
  ]) {
    const file = join(SCRATCH, `cut-${part}.html`);
    writeFileSync(file, whole.subarray(0, whole.indexOf(`id="part-${part}"`) + 101));
    const use = (page) => shown(page, place, "This file is cut off, and lacks");
    await withPage(browser, pathToFileURL(file).href, use, { fails: true });
  }
});

test("the Diff page names an empty capture as such", NEEDS_CORPUS, () =>
  withPage(browser, report(NAIVE, "--baseline", join(CORPUS, "gfx950-no-waves")), (page) =>
    shown(page, "aside .warning", "The baseline holds no instructions"),
  ),
);

test("of two runs with one dispatch id, the diff links to the one that it shows", () => {
  const runs = join(SCRATCH, "runs");
  cpSync(NAIVE, join(runs, "first"), { recursive: true });
  cpSync(TUNED, join(runs, "second"), { recursive: true });
  return withPage(browser, report(runs, "--baseline", NAIVE), async (page) => {
    await page.locator(".pair", { hasText: "s_waitcnt" }).first().click();
    await page.getByRole("button", { name: "After: " }).click();
    await settled(page);
    await shown(page, ".loop-link", "15 trips");
  });
});
