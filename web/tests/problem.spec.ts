import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { BINARY, test } from "./workbench";

const PROBLEM = `param k = 3
heap(n) -> heap(n - t) for t in 1..k
cases in 1..100
input n in 0..1e18, k in 1..1e9
output if wins(heap(n)) then "First" else "Second"`;

test("a pasted input gets its output, and a fault in it gets its line", async ({ bench, page }) => {
  await expect(bench.problem).toBeHidden();
  await bench.paste(PROBLEM);
  await bench.rules.getByLabel("k", { exact: true }).fill("5");
  await bench.problem.getByLabel("Input").fill("\ufeff2\r\n1000000000000000000 9\r\n\r\n7 2\r\n");
  await expect(bench.problem.getByLabel("Output")).toHaveText("Second First");
  await expect(bench.problem.locator(".badge")).toHaveText("proved");
  await expect(bench.problem).toContainText("The input sets k");
  expect(await bench.copied(bench.problem.getByRole("button", { name: "Copy" }))).toBe("Second\nFirst\n");

  await bench.problem.getByLabel("Input").fill("2\n4 3\nfive 3\n");
  await page.reload();
  await expect(bench.problem.getByRole("alert")).toContainText(/^Line 3: /);
  await expect(bench.problem.getByLabel("Output")).toBeHidden();
});

test("an input of megabytes is judged", async ({ bench }) => {
  await bench.paste(
    "heap(n) -> heap(m) for m in 0..<n; input n in 1..2e5; input a[n] in 0..1e9; output value(sum(heap(x) for x in a))",
  );
  await bench.problem.getByLabel("Input").evaluate((box: HTMLTextAreaElement) => {
    box.value = `150001\n${"999999999 ".repeat(150_000)}5\n`;
    box.dispatchEvent(new Event("input"));
  });
  await expect(bench.problem.getByLabel("Output")).toHaveText("5");
});

test("a copied submission runs", async ({ bench }) => {
  await bench.paste(PROBLEM);
  await bench.problem.getByRole("button", { name: "Python" }).click();
  const source = await bench.copied(bench.problem.getByRole("button", { name: "Copy" }));
  expect(execFileSync("python3", ["-c", source], { input: "2\n12 3\n12 4\n" }).toString()).toBe("Second\nFirst\n");
  await bench.paste(PROBLEM.replace("Second", "Bob"));
  await expect(bench.problem.getByLabel("Submission", { exact: true })).toBeHidden();
});

test("a downloaded test set is the one that the command line writes", async ({ bench, launchOptions }, {
  outputDir,
}) => {
  const rules = "heap(n) -> heap(n - t) for t in 1..3; input n in 0..1000; output wins(heap(n))";
  await bench.paste(rules);
  await bench.problem.getByLabel("Tests").fill("4");
  await bench.problem.getByLabel("Seed").fill("7");
  await bench.problem.getByRole("button", { name: "Download tests" }).click();
  // Firefox tells Playwright of no download that a page makes itself, so the file is looked for where it lands.
  const downloads = launchOptions.downloadsPath ?? "";
  let zipped: [string, Uint8Array][] = [];
  await expect(() => {
    zipped = Object.entries(unzipSync(readFileSync(join(downloads, readdirSync(downloads)[0] ?? ""))));
  }).toPass({ timeout: 100_000 });
  await expect(bench.problem).toContainText("Tests: 4.");

  const folder = join(outputDir, "tests");
  mkdirSync(folder, { recursive: true });
  execFileSync(BINARY, ["generate", rules, "--out", folder, "--tests", "4", "--seed", "7"]);
  const written = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  expect(written).toHaveLength(8);
  expect(zipped.map(([name, bytes]) => [name, strFromU8(bytes)]).sort()).toEqual(written.sort());
});

test("a fault in a problem's statements is underlined, and the game still works", async ({ bench }) => {
  await bench.paste("heap(n) -> heap(n - 1)\ninput n in 1..9\noutput wins(heap(m))");
  await expect(bench.editor.locator(".cm-lintRange-error")).toHaveText("m");
  await expect(bench.board).toBeVisible();
});

test("rules that fail only outside the problem's ranges show no error", async ({ bench, page }) => {
  await bench.paste("h(n, k) -> h(n - t, k) for t in 1..n / k; input n in 1..99, k in 1..99; output wins(h(n, k))");
  await bench.problem.getByLabel("Input").fill("5 2");
  await expect(bench.problem.getByLabel("Output")).toHaveText("true");
  for (const panel of [bench.values, bench.law])
    await expect(panel).toContainText("may never lead to: division by zero");
  await expect(page.getByRole("alert")).toHaveCount(0);
});
