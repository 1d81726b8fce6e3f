// Games that the page has never seen are drawn from their rules, and played by clicking.

import { expect } from "@playwright/test";
import { test } from "./workbench";

test("a piece on a grid is moved by clicking it and its target", async ({ bench }) => {
  await bench.paste(`players a, b; position board(g: grid)
    a: board(g) -> board(h) for h in rotated_rewrites(g, "K.", "#K")
    b: board(g) -> board(h) for h in rotated_rewrites(g, "k.", "#k")`);
  await bench.setBoard("...|.K.|..k", 9);
  await expect(bench.button("a1")).toBeDisabled();
  await bench.press("b2");
  await expect(bench.board.locator(".partner")).toHaveCount(5);
  await bench.press("b1");
  await bench.expectMoves("b1=K b2=#", /k/);
  await expect(bench.button("b1")).toHaveText("K");
});

test("moves that have the same cells are told apart by buttons", async ({ bench }) => {
  await bench.paste(
    `position board(g: grid); board(g) -> board(h) for mark in ["S", "O"] for h in rewrites(g, ".", mark)`,
  );
  await bench.setBoard("1x1", 1);
  await bench.press("a1");
  await expect(bench.board.locator(".moves button")).toHaveText(["a1=S", "a1=O"]);
  await bench.button("a1=O").hover();
  await expect(bench.button("a1")).toHaveText("O");
  await bench.press("a1=O");
  await expect(bench.play.getByRole("status")).toHaveText("You have won.");
});

test("a text is played by its letters, also where it shrinks", async ({ bench }) => {
  await bench.paste(
    `position word(s: text); word(s) -> word(t) for t in rewrites(s, "b", "c")
    word(s) -> word(s[0..<i] + s[i + 2..]) for i in 0..len(s) - 2 if s[i] == s[i + 1]`,
  );
  await bench.setBoard("xaaayb", 6);
  await expect(bench.board.getByRole("button", { disabled: false })).toHaveText(["a", "a", "a", "b"]);
  await bench.press("3", "2");
  await bench.expectMoves('word("xaaayb") -> word("xayb")', 'word("xayb") -> word("xayc")');
});

test("each board of a sum has its own moves", async ({ bench }) => {
  await bench.pick("domineering");
  await bench.setBoard("board(grid(2, 2)) + 2 * board(grid(2, 3))", 10);
  await bench.board.getByRole("group", { name: "2 * board" }).getByRole("button", { name: "c2" }).click();
  await bench.expectMoves('board("...|...") -> board("..#|..#")', /board/);
});

test("every part of a large position can be clicked", async ({ bench }) => {
  await bench.pick("nim");
  await bench.position.fill("150 5000 1e18");
  await bench.board.locator(".stone.takeable[title='heap(150) -> heap(149)']").click();
  await bench.expectMoves("heap(150) -> heap(149)", /heap/);
  await bench.press("Restart");
  await bench.expectMoves();

  const huge = bench.board.getByRole("group", { name: "heap(1000000000000000000)" });
  await huge.getByRole("slider").click();
  await huge.getByRole("button", { name: /^Leave heap\(\d{18}\)/ }).click();
  await bench.expectMoves(/^heap\(10{18}\) -> heap\(\d{18}\)$/, /heap/);
  await bench.press("Restart");
  await bench.expectMoves();

  const large = bench.board.getByRole("group", { name: "heap(5000)" });
  await large.getByLabel("New n").fill("5001");
  await bench.press("Leave heap(5001)");
  await expect(bench.play.getByRole("alert")).toContainText("no rule turns heap(5000) into heap(5001)");
  await large.getByRole("slider").press("ArrowLeft");
  await bench.press("Leave heap(4999)");
  await bench.expectMoves("heap(5000) -> heap(4999)", /heap/);
});

test("a row that splits is cut at a stone, or by a slider", async ({ bench }) => {
  await bench.pick("kayles");
  await bench.position.fill("5 1e18");
  await bench.board.locator(".stone.takeable[title='row(5) -> row(2) + row(2)']").click();
  await bench.expectMoves("row(5) -> row(2) + row(2)", /row/);
  await bench.press("Restart");
  await bench.expectMoves();
  await bench.board.getByLabel("Take").fill("2");
  await bench.board.getByRole("slider").click();
  await bench.board.getByRole("button", { name: /^Leave row\(\d{18}\) \+ row\(\d{18}\)/ }).click();
  await bench.expectMoves(/^row\(10{18}\) -> row\(\d{18}\) \+ row\(\d{18}\)$/, /row/);
});

test("a piece that has one move still waits for the click on its target", async ({ bench }) => {
  await bench.pick("toads-and-frogs");
  await bench.setBoard("T...F", 5);
  await bench.press("0");
  await expect(bench.button("0")).toHaveAttribute("aria-pressed", "true");
  await bench.press("1");
  await bench.expectMoves('strip("T...F") -> strip(".T..F")', /F\."\)$/);
});

test("the last of thousands of moves can be clicked", async ({ bench, page }) => {
  await page.route(/api\/v1\/(hint|outlook|solve)/, (route) =>
    route.fulfill({ json: { stopped: { status: "unknown" } } }),
  );
  await bench.pick("domineering");
  await bench.setBoard("30x30", 900);
  await bench.press("ad30");
  await bench.expectMoves("ad29=# ad30=#");
});

test("a Maker board is clicked", async ({ bench }) => {
  await bench.pick("maker-breaker");
  await expect(bench.board.locator(".cell")).toHaveCount(9);
  await bench.press("b2");
  await bench.expectMoves("b2", /^[abc][123]$/);
  await expect(bench.board.locator(".cell").filter({ hasText: /\S/ }).and(bench.button("b2"))).toHaveText("M");
  await expect(bench.board.locator(".cell.by-program")).toHaveText("B");
});

test("Cram's dominoes are told apart", async ({ bench }) => {
  await bench.pick("cram");
  await bench.setBoard("2x2", 4);
  await bench.press("a1", "b1");
  await bench.expectMoves("a1 b1", "a2 b2");
  await expect(bench.board.locator(".joins-right")).toHaveCount(2);
  await expect(bench.board.locator(".joins-down")).toHaveCount(0);
  const colour = (cell: string) => bench.button(cell).evaluate((it) => getComputedStyle(it).backgroundColor);
  expect(await colour("a1")).toBe(await colour("b1"));
  expect(await colour("a1")).not.toBe(await colour("a2"));
});
