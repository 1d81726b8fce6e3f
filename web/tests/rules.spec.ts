import { expect } from "@playwright/test";
import { test, Workbench } from "./workbench";

test("type rules, fix an error, read the proved law, play a move and open the link", async ({
  bench,
  page,
  browser,
}) => {
  await bench.typeRules("heap(n) -> heap(n - t) for s in 1..3");
  await expect(bench.rules.getByRole("alert")).toContainText(/^Line 1: unknown name t/);
  await expect(bench.editor.locator(".cm-lintRange-error")).toHaveText("t");
  await expect(bench.law.getByText("proved", { exact: true })).toBeHidden();

  await page.keyboard.press("F8");
  await page.keyboard.type("s");
  await expect(bench.rules.getByRole("alert")).toBeHidden();
  await expect(bench.editor.locator(".cm-lintRange-error")).toBeHidden();
  const law = bench.law.locator(".finding").first();
  await expect(law.locator(".badge")).toHaveText("proved");
  await expect(law).toContainText(/n % 4|period 4/);
  await expect(bench.values.locator("tbody tr").first()).toHaveText(/^001230123/);

  await bench.play.getByLabel("Position").fill("10");
  await bench.board.getByRole("button", { name: "heap(10) -> heap(9)" }).click();
  await bench.expectMoves("heap(10) -> heap(9)", "heap(9) -> heap(8)");

  const link = await bench.copied(page.getByRole("button", { name: "Copy link" }));
  await expect(page).toHaveURL(link);
  await page.reload();
  const opened = new Workbench(await browser.newPage());
  await opened.page.goto(link);
  for (const view of [bench, opened]) {
    await expect(view.editor).toHaveText("heap(n) -> heap(n - s) for s in 1..3");
    await expect(view.board.locator("code")).toHaveText("heap(8)");
    await expect(view.play.getByRole("status")).toContainText("You lose to best play");
  }
  await opened.page.close();
});

test("a link of version 1 opens as it was saved", async ({ bench, page, address }) => {
  await page.goto(
    `${address}#v=1&rules=param+k+%3D+1%0Aheap%28n%29+-%3E+heap%28n+-+s%29+for+s+in+1..k&of=heap%282+*+n%29&to=3` +
      "&question=10+%2B+value%28heap%285%29%29&modulus=7&position=7&p.k=2&first=program&move=heap%287%29+-%3E+heap%286%29",
  );
  await expect(bench.values.locator("td")).toHaveText(["0", "2", "1", "0"]);
  await expect(bench.ask.locator("output")).toHaveText("5");
  await expect(bench.play.locator(".history li")).toHaveText("grundy heap(7) -> heap(6)");
});

test("params change the game, and a bad one is pointed out", async ({ bench }) => {
  await bench.pick("take-range");
  await bench.askQuestion("[n for n in 0..12 if loses(heap(n))]");
  await expect(bench.ask.locator("output")).toHaveText("[0, 1, 7, 8]");
  await bench.rules.getByLabel("r", { exact: true }).fill("3 +");
  await expect(bench.rules.getByRole("alert")).toBeVisible();
  await bench.rules.getByLabel("r", { exact: true }).fill("3");
  await expect(bench.ask.locator("output")).toHaveText("[0, 1, 5, 6, 10, 11]");
  await bench.rules.getByRole("button", { name: "Reset" }).click();
  await expect(bench.ask.locator("output")).toHaveText("[0, 1, 7, 8]");
});

test("a law is exported, and a false claim is refuted", async ({ bench }) => {
  await bench.typeRules("heap(n) -> heap(m) for m in 0..<n\nclaim value(heap(n)) < 1000");
  await expect(bench.law.locator(".finding.refuted")).toContainText("n = 1000");
  await bench.law.getByRole("button", { name: "Python" }).click();
  await expect(bench.law.getByLabel("Exported code")).toContainText("def grundy(");
});

test("long work shows its progress and can be cancelled", async ({ bench }) => {
  await bench.askQuestion("count(for n in 1..1e11 if is_prime(n * n + 1))");
  await expect(bench.ask.getByRole("progressbar")).toBeVisible();
  await bench.ask.getByRole("button", { name: "Cancel" }).click();
  await expect(bench.ask).toContainText("Cancelled.");
  await bench.askQuestion("6 * 7");
  await expect(bench.ask.locator("output")).toHaveText("42");
});

test("markup stays text", async ({ bench, page }) => {
  const markup = "<b/id=made>";
  await bench.values.getByLabel("Of").fill(`heap(n) # ${markup}`);
  await expect(bench.values.locator("img")).toHaveAttribute("alt", `Plot of heap(n) # ${markup}`);
  await expect(bench.values.locator("img")).not.toHaveJSProperty("naturalWidth", 0);
  await bench.pick("hackenbush");
  await bench.typeRules(`g ${markup}`);
  await expect(bench.board.getByRole("button")).toContainText([markup]);
  await page.getByLabel("Ground").fill(`${markup}!`);
  await expect(bench.play.getByRole("alert")).toContainText(markup);
  await expect(page.locator("#made")).toHaveCount(0);
});

test("a game of grids offers a family, and marks its losses", async ({ bench, page }) => {
  await bench.pick("tic-tac-toe");
  await expect(bench.values).toContainText("no usual table");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await bench.values.getByLabel("Up to").fill("3");
  await bench.values.getByRole("button", { name: "board(grid(n, n))" }).click();
  await expect(bench.values.locator("td")).toHaveText(["-1", "1", "1", "0"]);
  await expect(bench.values.locator(".loss")).toHaveText(["-1"]);
});

test("a scoring game is asked for its score", async ({ bench }) => {
  await bench.pick("ends");
  await expect(bench.values).toContainText("final lead");
  await bench.ask.getByRole("button", { name: "score(row(0, len(a)))" }).click();
  await expect(bench.ask.locator(".answer")).toHaveText("10");
});

test("a # in a text starts no comment", async ({ bench }) => {
  await bench.pick("domineering");
  await expect(bench.editor.locator(".tok-string")).toHaveText(['".|."', '"#|#"', '".."', '"##"']);
});
