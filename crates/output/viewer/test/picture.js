// Takes the README's picture: the example, with a finding about its loads selected.
import { join } from "node:path";
import { CHECKOUT, EXAMPLES, launch, report, settled, withPage } from "./support.js";

const browser = await launch();
const url = report(join(EXAMPLES, "gemm-naive"), "--source-root", EXAMPLES);
await withPage(browser, url, async (page) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.locator('.finding:has(.evidence-link:has-text("vmcnt")) .title').first().click();
  await page.mouse.move(0, 0);
  await settled(page);
  await page.screenshot({ path: join(CHECKOUT, "docs/images/viewer.png") });
});
await browser.close();
