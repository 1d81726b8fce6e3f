import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test } from "./workbench";

for (const [colorScheme, width] of [
  ["light", 1360],
  ["dark", 340],
] as const) {
  test(`the ${colorScheme} page is accessible and fits ${width} pixels`, async ({ bench, page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await bench.askQuestion("value(heap(10 ** 200))");
    await bench.play.getByRole("button", { name: "Why" }).click();
    await bench.law.getByRole("button", { name: "C++" }).click();
    for (const part of [".plot", ".code", "output", ".consequences"]) await expect(page.locator(part)).toBeVisible();
    await expect(page.locator(".stale")).toHaveCount(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  });
}

test("the chosen theme outlasts a reload", async ({ bench: { page } }) => {
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

// `SCREENSHOT=../docs/workbench.png npx playwright test look` renews the picture in the manual.
test("a catalog game fills every panel", async ({ bench, page }) => {
  await bench.pick("kayles");
  await bench.askQuestion("count(for n in 1..1e18 if value(row(n)) == 7)");
  await bench.play.getByLabel("Position").fill("2 4");
  await expect(bench.board.locator("code")).toHaveText(["row(2)", "row(4)"]);
  await bench.play.getByRole("button", { name: "Hint" }).click();
  await expect(bench.current(bench.law, ".finding").first()).toContainText("proved");
  await expect(bench.ask.locator(".badge")).toHaveText("proved");
  await expect(bench.board.locator(".hinted")).toBeVisible();
  await expect(bench.current(bench.values, "img")).toBeVisible();
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT, fullPage: true });
});
