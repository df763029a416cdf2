// The page on a small screen, and by keyboard.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { EXAMPLES, launch, press, report, settled, shown, urlState, withPage } from "./support.js";

const browser = await launch();
after(() => browser.close());
const NAIVE = join(EXAMPLES, "gemm-naive");
const example = report(NAIVE, join(EXAMPLES, "gemm-tuned"), "--source-root", EXAMPLES);
const onExample = (name, use, options) =>
  test(name, () => withPage(browser, `${example}#view=code`, use, options));
const focused = (page) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.tagName);
const overflows = (page, selector) =>
  page
    .locator(selector)
    .first()
    .evaluate((it) => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight + 1);

onExample("source lines wrap whole, and the keys move them and the splitters", async (page) => {
  await page.getByLabel("Search").fill("__ATOMIC_ACQUIRE");
  await settled(page);
  const line = readFileSync(join(EXAMPLES, "gemm.cpp"), "utf8")
    .split("\n")
    .find((it) => it.includes("__ATOMIC_ACQUIRE"));
  const pieces = await page.locator(".source-line.selected .text").allTextContents();
  assert.ok(pieces.length > 1 && pieces.join("") === line);
  const source = page.getByLabel("Source", { exact: true });
  assert.ok(await source.evaluate((it) => it.scrollWidth <= it.clientWidth));
  const number = Number(await shown(page, ".source-line.selected .number"));
  await source.focus();
  await press(page, "ArrowDown");
  assert.equal(await shown(page, ".source-line.selected .number"), `${number + 1}`);
  assert.notEqual(await source.evaluate((it) => getComputedStyle(it).outlineStyle), "none");

  const { width } = await source.boundingBox();
  await page.getByLabel("Width of the disassembly").focus();
  await press(page, "ArrowLeft");
  assert.ok((await source.boundingBox()).width > width + 20);
});

onExample(
  "no column is hidden without a way to it, and the details fit their strip",
  async (page) => {
    const heads = () => page.locator(".disassembly .column-names button:visible").allTextContents();
    assert.ok((await heads()).includes("Exposed") && (await heads()).includes("Idle"));
    await page.getByLabel("Search").fill("vmcnt(6)");
    await shown(page, ".details", "Waits for");
    assert.ok(!(await overflows(page, ".disassembly .details")));
    await page.getByRole("button", { name: "More columns" }).click();
    assert.deepEqual(await heads(), ["Address", "Hits", "Latency", "Stall", "Idle", "Exposed"]);
  },
);

onExample("the code sorts by cost, and the arrows follow that order", async (page) => {
  await press(page, "o");
  const read = await page.locator(".list .instruction .heat b").allTextContents();
  const cycles = read.map((text) => Number(text.replaceAll(",", "")));
  assert.deepEqual(
    cycles,
    cycles.toSorted((a, b) => b - a),
  );
  await press(page, "ArrowDown", "ArrowDown");
  assert.equal(await shown(page, ".instruction.selected .heat b"), read[1]);
});

onExample("pickers and flame boxes keep the focus, and callers their figures", async (page) => {
  await page.getByLabel("Dispatch").focus();
  await page.getByLabel("Dispatch").selectOption({ index: 1 });
  await shown(page, ".loop-link", "15 trips");
  assert.equal(await focused(page), "Dispatch");
  await press(page, "v");
  const [top, box] = [await shown(page, ".box"), page.locator(".callees .box").first()];
  const name = await box.getAttribute("aria-label");
  await box.focus();
  await press(page, "Enter");
  assert.deepEqual([await focused(page), await shown(page, ".box")], [name, top]);

  await urlState(page, "zoom");
  const link = await page.evaluate(() => location.href);
  await page.locator(".box.leaf").first().focus();
  await press(page, "Enter");
  assert.equal(await focused(page), "Disassembly");
  await withPage(browser, link, (again) => shown(again, ".flame .link", "Zoom out"));
});

onExample("Back retraces the steps, and a link names its dispatch", async (page) => {
  await press(page, "v");
  await page.getByLabel("Dispatch").selectOption({ index: 1 });
  await shown(page, ".loop-link", "15 trips");
  assert.match((await urlState(page, "dispatch")).dispatch, /^gemm-tuned/);
  await page.evaluate(() => history.back());
  await shown(page, ".loop-link", "16 trips");
  await shown(page, ".box");
  await page.evaluate(() => history.back());
  await shown(page, ".instruction");
});

onExample("Escape ends a search and a measurement, which a link keeps", async (page) => {
  await page.getByLabel("Search").fill("s_barrier");
  await press(page, "Escape");
  assert.equal(await page.locator(".found").textContent(), "");
  const { x, y } = await page.locator(".overlay").boundingBox();
  await page.mouse.move(x + 400, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 500, y + 10);
  await page.mouse.up();
  const { measureFrom, measureTo } = await urlState(page, "measureTo");
  assert.ok(measureTo - measureFrom > 10_000);
  await press(page, "Escape");
  await page.waitForFunction(() => !location.hash.includes("measure"));
});

onExample(
  "search takes an address as the commands do, and finds lines without code",
  async (page) => {
    for (const address of ["6304", "1:0x18A0", "0x000018a0"]) {
      await page.getByLabel("Search").fill(address);
      assert.equal(await shown(page, ".found"), "1/1");
      await shown(page, ".instruction.selected", "0x18a0");
    }
    await page.getByLabel("Search").fill("one vector of padding");
    await shown(page, ".source-line.selected", "One vector");
  },
);

onExample("j and k keep to one moment", async (page) => {
  await press(page, "]", "k", "k", "k");
  const before = await shown(page, ".status");
  await press(page, ..."jjjkkkjjjkkk");
  assert.equal(await shown(page, ".status"), before);
});
