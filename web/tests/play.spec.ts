import { expect } from "@playwright/test";
import { test } from "./workbench";

test("a match goes to its end with a hint, a reason, a refused move and an undo", async ({ bench }) => {
  const press = (name: string) => bench.play.getByRole("button", { name, exact: true }).click();
  await bench.pick("nim");
  await bench.play.getByLabel("Position").fill("1 3");
  await expect(bench.play.getByRole("status")).toContainText("You can force a win; the value is 2");
  await press("Why");
  await expect(bench.play.locator(".consequences li")).toHaveCount(4);
  await expect(bench.play.locator(".consequences .wins code")).toHaveText("heap(3) -> heap(1)");
  await press("Hint");
  await expect(bench.board.locator(".hinted")).toHaveAccessibleName("heap(3) -> heap(1)");

  await bench.play.getByLabel("Or type a move").fill("3 -> 4");
  await press("Move");
  await expect(bench.play.getByRole("alert")).toContainText("no rule turns heap(3) into heap(4)");
  await bench.play.getByLabel("Or type a move").fill("3 -> 0");
  await press("Move");
  await expect(bench.play.getByRole("status")).toHaveText("grundy has won.");

  await press("Undo");
  await bench.current(bench.play, ".stone[title='heap(3) -> heap(1)']").click();
  await bench.expectMoves("heap(3) -> heap(1)", "heap(1) -> heap(0)");
  await press("heap(1) -> heap(0)");
  await expect(bench.play.getByRole("status")).toHaveText("You have won.");
});

test("a domino is placed from the keyboard", async ({ bench, page }) => {
  await bench.pick("cram");
  await bench.play.getByLabel("Board").fill("2x2");
  await expect(bench.board.locator("button:enabled")).toHaveCount(4);
  await expect(bench.play.getByRole("status")).toContainText("You lose");
  for (const key of ["Tab", "Tab", "ArrowRight", "ArrowRight", "Enter", "ArrowDown", "Enter"])
    await page.keyboard.press(key);
  await bench.expectMoves("b1 b2", "a1 a2");
  await expect(bench.play.getByRole("status")).toHaveText("grundy has won.");
  await expect(bench.board).toBeFocused();
});

test("extra turns are credited to their maker, scored and undone", async ({ bench }) => {
  const press = (name: string) => bench.play.getByRole("button", { name, exact: true }).click();
  const [history, standing] = [bench.current(bench.play, ".history li"), bench.current(bench.play, ".standing")];
  await bench.pick("boxes");
  await bench.play.getByLabel("Position").fill('board("+#+.+|.b.b.|+#+#+")');
  await expect(bench.current(bench.play, ".moves button")).toHaveCount(4);
  await press("a2=#");
  await expect(history).toHaveText([/^You/, /^grundy.*again/, /^grundy/]);
  await bench.current(bench.play, ".moves button").click();
  await expect(standing).toHaveText("Score: you 1, grundy 1. Your final lead is 0.");
  await press("Undo");
  await expect(standing).toHaveText("Score: you 0, grundy 1.");
  await press("Undo");
  await expect(history).toHaveCount(0);
});

test("every move on a grid has a button, alone or in a sum", async ({ bench }) => {
  const buttons = bench.current(bench.play, ".moves button");
  await bench.pick("domineering");
  await expect(buttons).toHaveCount(6);
  await expect(bench.current(bench.play, ".standing")).toHaveText("You are left, and grundy is right.");
  await bench.play.getByLabel("Position").fill("board(grid(2, 2)) + 2 * board(grid(2, 3))");
  await expect(buttons).toHaveCount(5);
  await expect(bench.board.locator(".part pre")).toHaveCount(2);
});

test("every game of the menu has its table and can be played", async ({ bench, page, request, address }) => {
  test.slow();
  const listing = await request.post(`${address}api/v1/games`, { data: {} });
  const last = (await listing.text()).trim().split("\n").at(-1) ?? "";
  const { catalog, own } = (JSON.parse(last) as { result: Record<"catalog" | "own", { name: string }[]> }).result;
  expect(Math.min(catalog.length, own.length)).toBeGreaterThan(0);
  await page.route("**/api/v1/analyze", (route) => route.fulfill({ json: { stopped: { status: "unknown" } } }));
  for (const game of [...catalog, ...own]) {
    await test.step(game.name, async () => {
      await bench.pick(game.name);
      if (catalog.includes(game)) {
        const [plot, example] = [bench.current(bench.values, "img"), bench.values.locator("p button")];
        // The note of the game before stays until these rules have been checked.
        await expect(bench.current(bench.play, ".turn .badge")).toBeVisible();
        if (await example.isVisible()) await example.click();
        await expect(plot).toBeVisible();
      }
      await expect(bench.current(bench.play, ".turn .badge")).toHaveText(/computed|proved/);
      await bench.play.getByRole("button", { name: "Hint" }).click();
      await expect(bench.board.locator(".hinted").first()).toBeVisible();
      for (const target of await bench.board.locator(".hinted").all()) await target.click();
      await expect(bench.current(bench.play, ".history li").first()).toContainText("You");
      await expect(page.getByRole("alert")).toHaveCount(0);
    });
  }
});
