// Whatever goes wrong, the page has a way on.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { serve, test, Workbench } from "./workbench";

test("Node Kayles takes a graph, and the hints about it name the page's controls", async ({ bench, page }) => {
  const [alert, moves] = [bench.play.getByRole("alert"), bench.board.locator(".moves button")];
  await bench.pick("node-kayles");
  await bench.paste("4 3\n1 2\n2 3\n3 4\n");
  await expect(alert).toContainText("set First line to “a header” if it gives the size, or to “data”");
  await page.getByLabel("First line").selectOption("a header");
  await expect(moves).toHaveText(["1", "2", "3", "4"]);
  await expect(bench.play.getByRole("status")).toContainText("You lose to best play");

  await page.getByLabel("First line").selectOption("as it looks");
  await bench.paste("graph { a -- b -- c }");
  await expect(alert).toContainText("set Format to dot");
  await page.getByLabel("Format").selectOption("dot");
  await expect(moves).toHaveText(["a", "b", "c"]);

  await bench.editor.press("ControlOrMeta+a");
  await bench.editor.press("Delete");
  await expect(bench.board.locator(".cell")).toHaveCount(21);
});

test("a number that is too large points to the Modulo box", async ({ bench }) => {
  await bench.askQuestion("2 ** 1e9");
  await expect(bench.ask.getByRole("alert")).toContainText("type M in Modulo");
});

test("Chomp 20x20 has a winner and a winning move, though it has no value", async ({ bench }) => {
  await bench.pick("chomp");
  await bench.setBoard("20x20", 400);
  await expect(bench.play.getByRole("status")).toContainText("You can force a win.");
  await bench.press("Hint");
  await expect(bench.play.locator(".hint-box")).toContainText("Try b2. It wins.");
  await bench.press("Play it");
  await bench.expectMoves("b2", /^(a\d+|[a-t]1)$/);
  await expect(bench.play.getByRole("status")).toContainText("You can force a win; the value is");
});

test("a misère game with two sides starts with a table and a position that are within reach", async ({ bench }) => {
  await bench.pick("cutcake");
  await expect(bench.editor).toContainText("Cutcake");
  await bench.editor.press("ControlOrMeta+End");
  await bench.editor.pressSequentially("misere");
  await expect(bench.values).toContainText("Misère play has no values");
  await expect(bench.values.locator(".badge")).toHaveText("computed");
  await expect(bench.play.getByRole("status").locator(".badge")).toHaveText("computed");
});

test("blank rules are asked for in plain words", async ({ bench }) => {
  await bench.paste("# nothing yet");
  await expect(bench.rules.getByRole("alert")).toContainText("there are no rules; a game needs at least one");
});

test("failed requests are tried again once the server is back", async ({ page }) => {
  const first = await serve("--port", "0");
  const bench = new Workbench(page);
  await page.goto(first.address);
  for (const part of [".board", ".plot", ".finding"]) await expect(page.locator(part).first()).toBeVisible();
  first.server.kill();
  await once(first.server, "exit");
  await bench.askQuestion("6 * 7");
  await bench.position.fill("9");
  for (const panel of [bench.ask, bench.play]) await expect(panel.getByRole("alert")).toContainText("does not answer");
  const { server } = await serve("--port", new URL(first.address).port);
  try {
    await bench.ask.getByRole("button", { name: "Try again" }).click();
    await expect(bench.ask.locator("output")).toHaveText("42");
    await expect(bench.board.locator("code")).toHaveText("heap(9)");
  } finally {
    server.kill();
  }
});

test("the memory cap holds, and the page works on after reaching it", async ({ page }) => {
  test.skip(process.platform !== "linux", "the test reads the server's memory from /proc");
  const CAP = 64;
  const { server, address } = await serve("--port", "0", "--memory-limit", `${CAP}M`);
  const mebibytes = (figure: string) =>
    Number(new RegExp(`${figure}:\\s*(\\d+)`).exec(readFileSync(`/proc/${server.pid ?? 0}/status`, "utf8"))?.[1]) /
    1024;
  try {
    const [bench, atStart] = [new Workbench(page), mebibytes("VmRSS")];
    await page.goto(address);
    for (const [game, question] of [
      ["domineering", "value(board(grid(7, 7)))"],
      ["tic-tac-toe", "wins(board(grid(6, 6)))"],
      ["squares", "value(heap(1e8))"],
      ["snort", "value(board(grid(7, 7)))"],
    ] as const) {
      await bench.pick(game);
      await bench.askQuestion(question);
      await expect(bench.ask.locator(".badge")).toHaveText("unknown");
    }
    await expect(bench.ask).toContainText("--memory-limit");
    await bench.pick("wythoff");
    await bench.askQuestion("len([n for n in 1..5e5])");
    await expect(bench.ask.locator("output")).toHaveText("500000");
    expect(mebibytes("VmHWM") - atStart).toBeLessThan(CAP);
  } finally {
    server.kill();
  }
});
