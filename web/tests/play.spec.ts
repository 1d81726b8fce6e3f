import { expect } from "@playwright/test";
import { test } from "./workbench";

test("a match goes to its end with a hint, a reason, a refused move and an undo", async ({ bench }) => {
  await bench.pick("nim");
  await bench.play.getByLabel("Position").fill("1 3");
  await expect(bench.play.getByRole("status")).toContainText("You can force a win; the value is 2");
  await bench.press("Why");
  await expect(bench.play.locator(".consequences li")).toHaveCount(4);
  await expect(bench.play.locator(".consequences .wins code")).toHaveText("heap(3) -> heap(1)");
  await bench.press("Hint");
  await expect(bench.board.locator(".hinted")).toHaveAccessibleName("heap(3) -> heap(1)");

  await bench.play.getByLabel("Or type a move").fill("3 -> 4");
  await bench.press("Move");
  await expect(bench.play.getByRole("alert")).toContainText("no rule turns heap(3) into heap(4)");
  await bench.play.getByLabel("Or type a move").fill("3 -> 0");
  await bench.press("Move");
  await expect(bench.play.getByRole("status")).toHaveText("grundy has won.");

  await bench.press("Undo");
  await bench.play.locator(".stone[title='heap(3) -> heap(1)']").click();
  await bench.expectMoves("heap(3) -> heap(1)", "heap(1) -> heap(0)");
  await bench.press("heap(1) -> heap(0)");
  await expect(bench.play.getByRole("status")).toHaveText("You have won.");
});

test("a domino is placed from the keyboard", async ({ bench, page }) => {
  await bench.pick("cram");
  await bench.play.getByLabel("Board").fill("2x2");
  await expect(bench.board.getByRole("button", { disabled: false })).toHaveCount(4);
  await expect(bench.play.getByRole("status")).toContainText("You lose");
  for (const key of ["Tab", "Tab", "ArrowRight", "ArrowRight", "Enter", "ArrowDown", "Enter"])
    await page.keyboard.press(key);
  await bench.expectMoves("b1 b2", "a1 a2");
  await expect(bench.play.getByRole("status")).toHaveText("grundy has won.");
  await expect(bench.button("b2")).toBeFocused();
});

test("extra turns are credited to their maker, scored and undone", async ({ bench }) => {
  const [history, standing] = [bench.play.locator(".history li"), bench.play.locator(".standing")];
  await bench.pick("boxes");
  await bench.play.getByLabel("Position").fill('board("+#+.+|.b.b.|+#+#+")');
  const free = bench.board.getByRole("button", { disabled: false });
  await expect(free).toHaveCount(4);
  await bench.press("a2");
  await expect(history).toHaveText([/^You/, /^grundy.*again/, /^grundy/]);
  await free.click();
  await expect(standing).toHaveText("Score: you 1, grundy 1. Your final lead is 0.");
  await bench.press("Undo");
  await expect(standing).toHaveText("Score: you 0, grundy 1.");
  await bench.press("Undo");
  await expect(history).toHaveCount(0);
});

test("the focus stays where a move was made", async ({ bench, page }) => {
  await bench.button("heap(12) -> heap(7)").focus();
  await page.keyboard.press("Enter");
  await bench.expectMoves("heap(12) -> heap(7)", /heap/);
  await expect(bench.board.getByRole("button").and(page.locator(":focus"))).toBeEnabled();

  await bench.press("Undo");
  await bench.expectMoves();
  await expect(bench.button("Undo")).toBeFocused();

  await bench.play.getByLabel("Or type a move").fill("12 -> 10");
  await page.keyboard.press("Enter");
  await bench.expectMoves("12 -> 10", /heap/);
  await expect(bench.play.getByLabel("Or type a move")).toBeFocused();
});

test("either side of a partizan game may start", async ({ bench }) => {
  await bench.pick("domineering");
  await bench.setBoard("1x2", 2);
  await expect(bench.play.getByRole("status")).toHaveText("grundy has won.");
  await bench.play.getByLabel("First").selectOption("right");
  await expect(bench.play.locator(".standing")).toHaveText("You are right, and grundy is left.");
  await bench.press("a1");
  await expect(bench.play.getByRole("status")).toHaveText("You have won.");
});

test("a draw is foreseen and reached", async ({ bench }) => {
  await bench.pick("tic-tac-toe");
  await expect(bench.play.getByRole("status")).toContainText("Best play draws");
  await bench.setBoard("xox|xoo|ox.", 9);
  await expect(bench.board.getByRole("button", { disabled: false })).toHaveCount(1);
  await bench.press("c3");
  await expect(bench.play.getByRole("status")).toHaveText("It is a draw.");
});

test("canonical forms are tabulated, asked for and drawn as thermographs", async ({ bench }) => {
  await bench.pick("domineering");
  await bench.setBoard("2x3", 6);
  await expect(bench.play.locator(".value")).toHaveText("{2|-1/2}");
  await expect(bench.play).toContainText("Temperature 5/4, mean 3/4");
  await expect(bench.play.getByAltText("Thermograph of {2|-1/2}")).not.toHaveJSProperty("naturalWidth", 0);
  await bench.values.getByLabel("Up to").fill("3");
  await bench.values.getByRole("button", { name: "board(grid(2, n))" }).click();
  await expect(bench.values.locator("td")).toHaveText(["0", "1", "+-1", "{2|-1/2}"]);
  await bench.askQuestion('game("{4|1||-1}")');
  await expect(bench.ask).toContainText("Temperature 7/4, mean 3/4");
  await expect(bench.ask.getByAltText(/^Thermograph/)).toBeVisible();
});
