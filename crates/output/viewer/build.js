// Bundles src/ into dist/, which the Rust crate embeds. With --check, only compares the two.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: [
    { in: "src/main.ts", out: "viewer" },
    { in: "src/style/main.css", out: "viewer" },
  ],
  outdir: "dist",
  bundle: true,
  minify: true,
  lineLimit: 200,
  target: ["chrome111", "firefox115", "safari16.4"],
  write: false,
});
for (const { path, text } of outputFiles) {
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} does not match its source: run "npm run build" and commit the result`);
    process.exitCode = 1;
  }
}
