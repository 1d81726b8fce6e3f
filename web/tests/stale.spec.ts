// Nothing on the page belongs to earlier input.

import { expect } from "@playwright/test";
import { test } from "./workbench";

for (const how of ["the menu", "an edit"]) {
  test(`no answer stays on screen after ${how} changes the game`, async ({ bench, page }) => {
    const answers = page.locator(".finding, .code, .badge, .plot, .entries, output, .board, .turn");
    await bench.askQuestion("value(heap(100))");
    await bench.law.getByRole("button", { name: "C++" }).click();
    for (const part of [".code", ".plot", "output", ".board"]) await expect(page.locator(part)).toBeVisible();
    // No answer to the new game arrives, so any that shows is an old one.
    await page.route("**/api/v1/check", () => undefined);
    await (how === "the menu" ? bench.pick("nim") : bench.paste("sub:1,2"));
    await expect(answers).toHaveCount(0);
    await expect(page.locator("main")).not.toContainText(/\[2, 5, 7\]|Export as/);
  });
}

test("an answer goes when its question is edited", async ({ bench }) => {
  await bench.askQuestion("6 * 7");
  await expect(bench.ask.locator("output")).toHaveText("42");
  await bench.ask.getByLabel("Question").pressSequentially("0");
  await expect(bench.ask.locator("output, .badge")).toHaveCount(0);
});

test("a cancelled table stays cancelled when the theme or the size changes", async ({ bench, page }) => {
  await bench.values.getByLabel("Up to").fill("1e6");
  await bench.values.getByLabel("Of").fill("count(for k in 1..1e6 if is_prime(n * k * k + 1))");
  await bench.values.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.setViewportSize({ width: 700, height: 900 });
  await bench.frames();
  expect(await bench.values.innerText()).toContain("Cancelled.");

  await bench.values.getByLabel("Of").fill("");
  const plot = bench.values.locator("img");
  const dark = await plot.getAttribute("src");
  await page.getByRole("button", { name: "Dark theme" }).click();
  await expect(plot).not.toHaveAttribute("src", dark ?? "");
});

test("a param's box says that it overrides the rules", async ({ bench }) => {
  const rules = (k: number) => `param k = ${k}; heap(n) -> heap(n - s) for s in 1..k`;
  const [box, note] = [bench.rules.getByLabel("k", { exact: true }), bench.rules.getByRole("status")];
  await bench.paste(rules(2));
  await bench.askQuestion("k");
  await expect(box).toHaveAttribute("placeholder", "2");
  await expect(note).toBeHidden();
  await box.fill("5");
  await bench.paste(rules(3));
  await expect(note).toContainText("The box overrides the rules: k is 5, not 3.");
  await expect(bench.ask.locator("output")).toHaveText("5");
  await note.getByRole("button", { name: "Reset" }).click();
  await expect(bench.ask.locator("output")).toHaveText("3");
  await expect(note).toBeHidden();
});
