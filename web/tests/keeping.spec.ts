// Nothing that is typed is lost.

import { expect } from "@playwright/test";
import { test, Workbench } from "./workbench";

const GRAPH = "north south\nsouth east";

test("rules and a graph outlast the menu, a reload, Back and a new tab", async ({ bench, page, context, address }) => {
  await bench.paste("sub:1,2");
  await bench.ask.getByLabel("Question").fill("value(heap(");
  await bench.pick("node-kayles");
  await bench.paste(GRAPH);
  await page.reload();
  await expect(bench.editor.locator(".cm-line")).toHaveText(GRAPH.split("\n"));
  await bench.pick("nim");
  await page.reload();
  await bench.pick("node-kayles");
  await expect(bench.editor.locator(".cm-line")).toHaveText(GRAPH.split("\n"));

  for (const game of ["nim", "node-kayles", "draft 1"]) {
    await page.evaluate(() => history.back());
    await expect(bench.menu).toHaveValue(game);
  }
  await expect(bench.editor).toHaveText("sub:1,2");

  const other = new Workbench(await context.newPage());
  await other.page.goto(address);
  await other.pick("cram");
  await other.pick("Your own rules");
  await expect(other.editor).toHaveText("sub:1,2");
  await expect(other.ask.getByLabel("Question")).toHaveValue("value(heap(");
  await expect(other.values.locator("tbody tr").first()).toHaveText(/^0012012/);
});

test("an edited catalog game, a link and a second tab each get a draft", async ({ bench, page, context, address }) => {
  await bench.paste("sub:1");
  await bench.pick("nim");
  await expect(bench.editor).toContainText("Nim");
  await bench.paste("sub:2");
  await page.goto(`${address}#v=1&rules=sub:3`);
  await expect(bench.editor).toHaveText("sub:3");

  const other = new Workbench(await context.newPage());
  await other.page.goto(address);
  await expect(other.editor).toHaveText("sub:3");
  await other.paste("sub:4");
  await page.waitForFunction(() => JSON.stringify(localStorage).includes("sub:4"));
  await bench.paste("sub:5");
  await expect(bench.menu.locator("> option")).toHaveText([/rules$/, /sub:2/, /sub:4/, /sub:5/, "New rules"]);

  await bench.pick("nim");
  await expect(bench.editor).toContainText("Nim");
  await bench.pick("Your own rules");
  await expect(bench.editor).toHaveText("sub:1");
  page.once("dialog", (dialog) => void dialog.accept());
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(bench.menu.locator("> option")).toHaveText([/sub:2/, /sub:4/, /sub:5/, "New rules"]);
});

test("two tabs on the same rules keep what each has typed", async ({ bench, page, context, address }) => {
  await bench.paste("sub:1,2");
  const other = new Workbench(await context.newPage());
  await other.page.goto(address);
  await expect(other.editor).toHaveText("sub:1,2");
  await bench.position.fill("7 8");
  await other.page.waitForFunction(() => JSON.stringify(localStorage).includes("7 8"));
  await other.askQuestion("6 * 7");
  await page.waitForFunction(() => JSON.stringify(localStorage).includes("6 * 7"));
  await page.reload();
  await expect(bench.position).toHaveValue("7 8");
  await expect(bench.ask.locator("output")).toHaveText("42");
});

test("a storage that is full is pointed out, and the tab keeps the work", async ({ bench, page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await page.reload();
  await bench.paste("sub:1,2");
  await expect(page.getByText("no room to keep")).toBeVisible();
  await bench.pick("nim");
  await bench.pick("Your own rules");
  await expect(bench.editor).toHaveText("sub:1,2");
});

test("undoing goes no further back than the text that the editor opened with", async ({ bench }) => {
  await bench.editor.press("ControlOrMeta+z");
  await expect(bench.editor).toContainText("param steps");
  await bench.pick("kayles");
  await expect(bench.editor).toContainText("Kayles");
  await bench.typeRules("0.7");
  for (let undo = 0; undo < 5; undo++) await bench.editor.press("ControlOrMeta+z");
  await expect(bench.editor).toContainText("Kayles");
});

test("a match outlasts edits, and waits for those that forbid its moves to be taken back", async ({ bench }) => {
  const rules = (most: string) => `heap(n) -> heap(n - s) for s in 1..${most}`;
  const played = ["heap(10) -> heap(7)", "heap(7) -> heap(4)"];
  await bench.paste(rules("3"));
  await bench.position.fill("10");
  await bench.press("heap(10) -> heap(7)");
  await bench.expectMoves(...played);

  await bench.paste(rules(""));
  await expect(bench.rules.getByRole("alert")).toBeVisible();
  await bench.paste(`${rules("3")} # a comment`);
  await bench.expectMoves(...played);
  await bench.paste(rules("2"));
  await expect(bench.play).toContainText("The match stops before move 1");
  await expect(bench.board.locator("code")).toHaveText("heap(10)");
  await bench.paste(rules("5"));
  await bench.expectMoves(...played);

  await bench.position.fill("11");
  await expect(bench.board.locator("code")).toHaveText("heap(11)");
  await bench.press("Back to the match on 10");
  await bench.expectMoves(...played);
});

test("the position's box is left alone while grundy starts", async ({ bench }) => {
  await bench.pick("nim");
  await bench.play.getByLabel("grundy starts").check();
  await bench.expectMoves(/heap/);
  await expect(bench.position).toHaveValue("");
  for (const [keys, reply] of [
    ["3 ", "heap(3) -> heap(0)"],
    ["4 ", "heap(4) -> heap(3)"],
    ["5", "heap(3) -> heap(1)"],
  ] as const) {
    await bench.position.pressSequentially(keys);
    await bench.expectMoves(reply);
  }
  await expect(bench.position).toHaveValue("3 4 5");
});
