import { expect } from "@playwright/test";
import { test } from "./workbench";

// Each browser takes half of the games. The server's own tests make a table of each.
test("every game of the menu can be played by clicking", async ({ bench, page, browserName }) => {
  test.slow();
  const options = bench.menu.locator("optgroup option");
  await expect(options.first()).toBeAttached();
  const games = (await options.allTextContents()).filter((_, index) => index % 2 === Number(browserName === "firefox"));
  expect(games.length).toBeGreaterThan(20);
  await page.route(/api\/v1\/(analyze|table)/, (route) => route.fulfill({ json: { stopped: { status: "unknown" } } }));
  for (const game of games) {
    await test.step(game, async () => {
      await bench.pick(game);
      await expect(bench.play.getByRole("status").locator(".badge")).toHaveText(/computed|proved/);
      await bench.press("Hint");
      const [cells, button] = [bench.board.locator(".cell.hinted"), bench.board.locator(".moves .hinted")];
      const hinted = await bench.play.locator(".hint-box code").innerText();
      // Each click leaves fewer moves, and the last one that is left is made.
      for (let cell = 0; cell < (await cells.count()); cell++) await cells.nth(cell).click();
      if (await button.count()) await button.click();
      await expect(bench.play.locator(".history li").first()).toHaveText(`You ${hinted}`);
      await expect(page.getByRole("alert")).toHaveCount(0);
    });
  }
});
