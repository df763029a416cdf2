// What a user does with the page, on the example.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  CORPUS,
  EXAMPLES,
  IS_FIREFOX,
  launch,
  NEEDS_CORPUS,
  pixelsOf,
  press,
  report,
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
const example = report(NAIVE, "--source-root", EXAMPLES);
const ABOUT_A_WAIT = '.finding:has(.evidence-link:has-text("vmcnt")) .title';
const onExample = (name, use, options) =>
  test(name, () => withPage(browser, example, use, options));

onExample(
  "a finding leads to its wait, the load behind it, its source and its time",
  async (page) => {
    await page.locator(ABOUT_A_WAIT).first().click();
    await shown(page, ".instruction.selected", "s_waitcnt vmcnt");
    await shown(page, ".status", "Waits for global_load");
    await shown(page, ".source-line.selected", "__ATOMIC_ACQUIRE");
    assert.ok(await page.locator(".arrow.selected.wait").count());
    assert.ok(await pixelsOf(page, "memory-wait"));
    await page.locator(".details div:has(> .wait) .link").first().click();
    await shown(page, ".instruction.selected", "global_load");
    await shown(page, ".details", "Awaited at");
  },
);

onExample("a source line selects its instructions, and an instruction its line", async (page) => {
  await page.evaluate(() => (location.hash = "file=0&line=81"));
  await page.locator(".source-line", { hasText: "multiply(sums)" }).last().click();
  await shown(page, ".instruction.selected");
  await shown(page, ".details", "gemm.cpp:83");
  assert.ok(await page.locator(".instruction.marked", { hasText: "v_mfma" }).count());
  await page.getByLabel("Search").fill("global_load");
  await shown(page, ".source-line.selected", "loaded.");
});

onExample("costs are a total, a mean, one wave or one iteration", async (page) => {
  await page.getByLabel("Search").fill("v_mfma");
  await press(page, "Escape", "e");
  // 16 waves run 16 iterations each.
  for (const [scope, hits] of [
    ["all waves", "256"],
    ["on average", "256"],
    ["in wave 0", "16"],
    ["iteration", "1"],
  ]) {
    await shown(page, ".scope", scope);
    assert.equal(await shown(page, ".instruction.selected .hits"), hits, scope);
    await press(page, "c");
  }
});

onExample("the keys step through iterations, instructions and waves", async (page) => {
  await shown(page, ".loop-link", "16 trips");
  await press(page, "h", "z", "c", "c", "c");
  const iteration = async () =>
    Number((await shown(page, ".scope")).match(/iteration (\d+) of 16/)[1]);
  const [first, instruction] = [
    await iteration(),
    await shown(page, ".instruction.selected .address"),
  ];
  const [key, step] = first < 16 ? ["]", 1] : ["[", -1];
  await press(page, key);
  assert.equal(await iteration(), first + step);
  assert.equal(await shown(page, ".instruction.selected .address"), instruction);
  await press(page, "ArrowRight");
  assert.notEqual(await shown(page, ".instruction.selected .address"), instruction);
  await press(page, "ArrowLeft");
  assert.equal(await shown(page, ".instruction.selected .address"), instruction);
  const wave = async () => (await shown(page, ".status")).match(/Wave (\d+)/)[1];
  const before = await wave();
  await press(page, "j");
  assert.notEqual(await wave(), before);
});

onExample("the wheel zooms down to single instructions, which a click selects", async (page) => {
  const { x, y } = await page.locator(".overlay").boundingBox();
  await page.mouse.move(x + 500, y + 145);
  await page.mouse.wheel(0, -5000);
  const { from, to } = await urlState(page, "to");
  assert.ok(to - from <= 17);
  await page.mouse.click(x + 500, y + 145);
  const text = await shown(page, ".instruction.selected .text");
  await shown(page, ".status", text);
});

onExample("lanes by pipe show work and no waiting", async (page) => {
  assert.ok(await pixelsOf(page, "memory-wait"));
  await press(page, "p");
  assert.equal(await pixelsOf(page, "memory-wait"), 0);
  assert.ok(await pixelsOf(page, "matrix"));
});

onExample("a click on a heading folds its lanes", async (page) => {
  const overlay = page.locator(".overlay");
  for (const isFolded of [true, false]) {
    await overlay.click({ position: { x: 40, y: 122 } });
    await settled(page);
    assert.equal((await pixelsOf(page, "memory-wait")) === 0, isFolded);
  }
});

onExample("the URL brings the selection back", async (page) => {
  await press(page, "f", "]", "w", "p");
  await urlState(page, "lanes");
  const read = (from) =>
    Promise.all(
      [".status", ".instruction.selected", ".finding.selected"].map((each) => shown(from, each)),
    );
  const selection = await read(page);
  await withPage(browser, page.url(), async (again) =>
    assert.deepEqual(await read(again), selection),
  );
});

test("a URL that names nothing there still opens", () =>
  withPage(
    browser,
    `${example}#dispatch=1&view=diff&row=99999&wave=77&instruction=-1&file=5&line=3&finding=40&from=9&to=x`,
    (page) => shown(page, ".scope", "all waves"),
  ));

onExample("search finds instructions, addresses and source text", async (page) => {
  const search = page.getByLabel("Search");
  await search.fill("S_BARRIER");
  assert.equal(await shown(page, ".found"), "1/2");
  await press(page, "Enter");
  assert.equal(await shown(page, ".found"), "2/2");
  await search.fill("0x1600");
  await shown(page, ".instruction.selected", "s_load_dwordx8");
  await search.fill("loaded.b[i]");
  await shown(page, ".source-line.selected", "loaded.b[i]");
});

onExample("the flame graph nests inlined calls, and leads back to the code", async (page) => {
  await press(page, "v");
  await shown(page, ".stack > .callees > .stack > .callees > .stack > .box", "gemm.cpp:");
  await page.locator(".box.leaf", { hasText: "s_waitcnt" }).first().click();
  await shown(page, ".instruction.selected", "s_waitcnt");
});

onExample(
  "the theme follows the system until it is switched",
  async (page) => {
    // Firefox cannot be told the system's theme.
    if (IS_FIREFOX) await press(page, "t");
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.notEqual(await background(), "rgb(255, 255, 255)");
    await press(page, "t");
    assert.equal(await background(), "rgb(255, 255, 255)");
    assert.ok(await pixelsOf(page, "matrix"));
  },
  { colorScheme: "dark" },
);

test("a file that leaves waves out says so, and keeps its totals", async () => {
  let total;
  await withPage(browser, example, async (page) => {
    total = await shown(page, ".scope");
    assert.equal(await page.locator(".left-out").count(), 0);
  });
  await withPage(browser, report(NAIVE, "--max-instructions", "1"), async (page) => {
    await shown(page, ".left-out", "15 of 16 waves");
    assert.equal(await shown(page, ".scope"), total);
    await shown(page, ".absent", "--source-root");
  });
});

test(
  "a served page fetches the waves of a dispatch only when it shows them",
  NEEDS_CORPUS,
  async (t) => {
    const server = await serve(join(CORPUS, "generated-gfx1100"));
    t.after(server.stop);
    await withPage(
      browser,
      server.url,
      async (page) => {
        const chunks = () =>
          page.evaluate(
            () =>
              performance
                .getEntriesByType("resource")
                .filter(({ name }) => /\d-\d+-\d+$/.test(name)).length,
          );
        assert.equal(await chunks(), 0);
        await press(page, "]");
        await shown(page, ".status", "from cycle");
        assert.ok(await chunks());
      },
      { width: 1000 },
    );
  },
);

test("the page works in a frame without a URL, as in a notebook", () =>
  withPage(browser, example, async (page) => {
    const html = readFileSync(new URL(example), "utf8");
    await page.evaluate(
      (srcdoc) =>
        document.body.replaceChildren(
          Object.assign(document.createElement("iframe"), {
            srcdoc,
            sandbox: "allow-scripts",
            width: 1400,
            height: 800,
          }),
        ),
      html,
    );
    const frame = page.frameLocator("iframe");
    await frame.locator(ABOUT_A_WAIT).first().click();
    await shown(frame, ".status", "s_waitcnt");
  }));

test("the diff has the verdict of the command, and opens either build", () => {
  const tuned = join(EXAMPLES, "gemm-tuned");
  const [{ verdict }] = JSON.parse(
    wavelens("diff", NAIVE, tuned, "--format", "json").stdout,
  ).kernels;
  return withPage(browser, report(tuned, "--baseline", NAIVE), async (page) => {
    await shown(page, ".verdict", `${(-100 * verdict.change_share).toFixed(1)}% faster`);
    await press(page, "h");
    await shown(page, ".pair.selected .side", "s_waitcnt vmcnt");
    const address = await shown(page, ".pair.selected .address");
    await page.getByRole("button", { name: "Before: " }).click();
    await shown(page, ".instruction.selected", address);
    await shown(page, ".loop-link", "16 trips");
    await page.getByLabel("Dispatch").selectOption({ index: 0 });
    await shown(page, ".loop-link", "15 trips");
  });
});
