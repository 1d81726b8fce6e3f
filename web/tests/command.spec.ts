import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import { BINARY, test } from "./workbench";

test("a port that is taken is bad input", ({ address }) => {
  const { status, stderr } = spawnSync(BINARY, ["serve", "--port", new URL(address).port], { timeout: 60_000 });
  expect(status).toBe(2);
  expect(stderr.toString()).toContain("`--port 0` picks a free port");
});

test("Ctrl-C stops the server in the middle of its work", async () => {
  const server = spawn(BINARY, ["serve", "--port", "0"], { timeout: 60_000 });
  const address = /http:\S+/.exec(String(await once(server.stdout, "data")))?.[0] ?? "";
  const body = JSON.stringify({ game: { rules: "0.77" }, question: "count(for n in 1..1e11 if is_prime(n * n + 1))" });
  const headers = { "content-type": "application/json" };
  expect((await fetch(`${address}api/v1/ask`, { method: "POST", headers, body })).status).toBe(200);
  server.kill("SIGINT");
  expect(await once(server, "exit")).toEqual([130, null]);
});
