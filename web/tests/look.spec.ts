import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test } from "./workbench";

const SHOWPIECE = `# Domineering: Left places upright dominoes, and Right flat ones.
# For example: board(grid(4, 5))
players left, right
position board(g: grid)
left:  board(g) -> board(h) for h in rewrites(g, ".|.", "#|#")
right: board(g) -> board(h) for h in rewrites(g, "..", "##")
claim wins(board(grid(2, n))) if n > 0

cases in 1..10
input h in 1..4, w in 1..5
output if wins(board(grid(h, w))) then "Left" else "Right"`;

for (const [colorScheme, width] of [
  ["light", 1360],
  ["dark", 340],
] as const) {
  test(`the ${colorScheme} page is accessible and fits ${width} pixels`, async ({ bench, page }) => {
    if (colorScheme === "dark") await page.getByRole("button", { name: "Dark theme" }).click();
    await page.setViewportSize({ width, height: 800 });
    await bench.askQuestion("value(heap(10 ** 200))");
    await bench.play.getByRole("button", { name: "Why" }).click();
    await bench.law.getByRole("button", { name: "C++" }).click();
    for (const part of [".plot", ".code", "output", ".consequences"]) await expect(page.locator(part)).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

    await bench.paste(SHOWPIECE);
    await bench.problem.getByLabel("Input").fill("1\n2 3\n");
    await bench.press("b2");
    for (const part of [".code", ".partner", "[alt^=Thermograph]"])
      await expect(page.locator(part).first()).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  });
}

test("the chosen theme outlasts a reload", async ({ bench: { page } }) => {
  await page.getByRole("button", { name: "Dark theme" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("the text of plots is legible on a phone", async ({ bench, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await bench.pick("cutcake");
  await expect(page.locator(".plot")).toHaveCount(2);
  for (const plot of await page.locator(".plot").all()) {
    const svg = decodeURIComponent((await plot.getAttribute("src")) ?? "");
    const scale = ((await plot.boundingBox())?.width ?? 0) / Number(/<svg width="(\d+)"/.exec(svg)?.[1]);
    const sizes = [...svg.matchAll(/font-size="([\d.]+)"/g)].map(([, size]) => Number(size) * scale);
    expect(sizes.length).toBeGreaterThan(5);
    expect(Math.min(...sizes)).toBeGreaterThan(11);
  }
});

// `SCREENSHOT=../docs/workbench.png npx playwright test --project chromium look` renews the picture in the manual.
test("a problem on a grid fills every panel", async ({ bench, page }) => {
  await bench.paste(SHOWPIECE);
  await bench.problem.getByLabel("Input").fill("3\n2 2\n1 4\n4 5");
  await bench.values.getByLabel("Up to").fill("8");
  await bench.values.getByLabel("Of").fill("board(grid(2, n))");
  await bench.press("a4", "Hint");
  await expect(bench.problem.getByLabel("Output")).toHaveText("Left Right Left");
  await expect(bench.board.locator(".hinted")).toHaveCount(2);
  await expect(bench.law.getByRole("button", { name: /^Play/ })).toBeVisible();
  await expect(page.locator(".plot")).toHaveCount(2);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT, fullPage: true });
});
