// A capture's text stays text, and its paths lead only to its snapshots and to --source-root.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { EXAMPLES, launch, report, SCRATCH, serve, shown, withPage } from "./support.js";

const browser = await launch();
after(() => browser.close());

const MARKUP = "</script><script>document.title='run'</script><img src=x onerror=alert(1)><!--";
const STATS = "stats_ui_output_agent_1_dispatch_1.csv";
const TRACE = "1_1_shader_engine_0_1.att";

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** The example's trace under another kernel name, with all its code from line 2 of `source`. */
function capture(name, kernel, source) {
  const table = readFileSync(join(EXAMPLES, "gemm-naive", STATS), "utf8");
  const folder = join(SCRATCH, name);
  write(
    join(folder, STATS),
    table.replace("; gemm", `; ${kernel}`).replace(/"examples\/[^"]*"/g, `"${source}:2"`),
  );
  copyFileSync(join(EXAMPLES, "gemm-naive/generated", TRACE), join(folder, TRACE));
  return folder;
}

test("a kernel name and a source line with </script> show as they are", async (t) => {
  const folder = capture("markup", MARKUP, "/build/<b>.hip");
  // As Windows saves it: a byte-order mark, and CRLF.
  write(join(SCRATCH, "root/<b>.hip"), `\ufeff// größe\r\n${MARKUP}\r\n`);
  const words = [folder, "--source-root", join(SCRATCH, "root"), "--baseline", folder];
  const server = await serve(...words);
  t.after(server.stop);
  for (const url of [report(...words), server.url]) {
    await withPage(browser, url, async (page) => {
      await page.getByRole("button", { name: "Code" }).click();
      assert.equal(await shown(page, ".kernel-name"), MARKUP);
      await page.getByRole("button", { name: "Wide" }).click();
      await shown(page, ".source-line", MARKUP);
      assert.deepEqual(await page.locator(".source-line .text").allTextContents(), [
        "// größe",
        MARKUP,
        "",
      ]);
      await page.keyboard.press("v");
      await shown(page, ".box", MARKUP);
      assert.equal(await page.locator("#app script, #app img").count(), 0);
      assert.match(await page.title(), /Wavelens$/);
    });
  }
});

test("a snapshot comes before --source-root", async () => {
  const folder = capture("snapshot", "k", "/build/k.hip");
  const ui = join(folder, "ui_output_agent_1_dispatch_1");
  write(
    join(ui, "snapshots.json"),
    JSON.stringify({ "/": { build: { "k.hip": "source_0_k.hip" } } }),
  );
  copyFileSync(join(folder, STATS), join(ui, "att_output.csv"));
  write(join(ui, "source_0_k.hip"), "\nas it was captured");
  write(join(SCRATCH, "edited/k.hip"), "\nas it is now");
  await withPage(browser, report(folder, "--source-root", join(SCRATCH, "edited")), (page) =>
    shown(page, ".source-line", "as it was captured"),
  );
});

test("a source path outside --source-root is not read", async () => {
  write(join(SCRATCH, "private.txt"), "\nprivate");
  mkdirSync(join(SCRATCH, "empty"));
  for (const [name, path] of [
    ["absolute", join(SCRATCH, "private.txt")],
    ["relative", "../private.txt"],
  ]) {
    await withPage(
      browser,
      report(capture(name, "k", path), "--source-root", join(SCRATCH, "empty")),
      async (page) => {
        await shown(page, ".absent");
        assert.doesNotMatch(await shown(page, ".source-line"), /private/);
      },
    );
  }
});
