// `wavelens view` answers only at its secret path, under a loopback name.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { EXAMPLES, serve } from "./support.js";

const server = await serve(join(EXAMPLES, "gemm-naive"));
after(server.stop);
const { hostname, port, pathname } = new URL(server.url);

async function status(path, options = {}) {
  const [response] = await once(request({ hostname, port, path, ...options }).end(), "response");
  response.resume();
  return response.statusCode;
}

test("the address is on loopback, with 128 bits that differ from run to run", async () => {
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const other = await serve(join(EXAMPLES, "gemm-naive"));
  await other.stop();
  assert.notEqual(new URL(other.url).pathname, pathname);
});

test("only the page and its parts are served, and only at the secret path", async () => {
  for (const path of ["", "part/index", "part/0-0-0", "part/0"])
    assert.equal(await status(pathname + path), 200, path);
  const unknown = [
    "part/1",
    "part/0-0-999",
    "part/",
    "part/../../gemm.cpp",
    "../gemm.cpp",
    "stats_ui_output_agent_1_dispatch_1.csv",
  ];
  for (const path of [
    "/",
    "/part/index",
    `/${"0".repeat(32)}/`,
    ...unknown.map((rest) => pathname + rest),
  ]) {
    assert.equal(await status(path), 404, path);
  }
  assert.equal(await status(pathname, { method: "POST" }), 405);
});

test("an address without its last slash leads on, and an old one says what to do", async () => {
  const moved = await fetch(server.url.slice(0, -1));
  assert.deepEqual([moved.status, moved.url], [200, server.url]);
  const old = await fetch(`http://${hostname}:${port}/${"0".repeat(32)}/`);
  assert.match(await old.text(), /its address is new at each start/);
});

test("the Host header must name loopback, on any port", async () => {
  const as = (host) => status(pathname, { headers: { host } });
  for (const host of ["localhost:9000", "127.0.0.1", "[::1]:80"])
    assert.equal(await as(host), 200, host);
  for (const host of ["example.test", `localhost.example.test:${port}`])
    assert.equal(await as(host), 403, host);
});

test("a silent or garbled connection holds up no other", async () => {
  const [silent, garbled] = [connect(port, hostname), connect(port, hostname)];
  garbled.write("\x16\x03 not HTTP\r\n\r\n");
  assert.match(String(await once(garbled, "data")), /^HTTP\/1.1 400/);
  assert.equal(await status(pathname), 200);
  [silent, garbled].forEach((socket) => socket.destroy());
});
