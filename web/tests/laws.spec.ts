import { expect } from "@playwright/test";
import { test } from "./workbench";

test("a law for every value of a param comes with its strategy", async ({ bench }) => {
  await bench.paste("param k = 3; heap(n) -> heap(n - t) for t in 1..k");
  await bench.law.getByLabel("For every k").check();
  const law = bench.law.locator(".finding").first();
  await expect(law.locator("pre")).toHaveText("value(heap(n)) == n % (k + 1)");
  await expect(law.locator(".badge")).toHaveText("proved");
  await expect(bench.law.locator(".strategy").first()).toBeVisible();
});

test("a counterexample is played, with its params, and the typed position is kept", async ({ bench }) => {
  await bench.paste(
    "param k = 3; heap(n) -> heap(n - t) for t in 1..k\nclaim wins(heap(n) + heap(1)) if n > 4 and k > 4",
  );
  await bench.position.fill("3 4 5");
  await bench.rules.getByLabel("k", { exact: true }).fill("2");
  await bench.law.getByLabel("For every k").check();
  await bench.law.getByRole("button", { name: "Play heap(1) + heap(7)" }).click();
  await expect(bench.rules.getByRole("status")).toContainText("k is 5, not 3");
  await expect(bench.board.locator("code")).toHaveText(["heap(1)", "heap(7)"]);
  await expect(bench.play.getByRole("status")).toContainText("You lose to best play");
  await bench.press("Back to 3 4 5, k = 2");
  await expect(bench.rules.getByLabel("k", { exact: true })).toHaveValue("2");
  await expect(bench.position).toHaveValue("3 4 5");
});

test("a counterexample that is a text is drawn", async ({ bench }) => {
  await bench.paste(`position word(s: text); word(a + "ab" + b) -> word(a + b)\nclaim wins(word(s)) == ("ab" in s)`);
  await bench.law.getByRole("button", { name: /^Play word/ }).click();
  await expect(bench.position).toHaveValue('word("aabb")');
  await expect(bench.board.locator(".cell")).toHaveText(["a", "a", "b", "b"]);
});

test("a misère quotient is spelled out", async ({ bench }) => {
  await bench.paste("misere; heap(n) -> heap(n - s) for s in 1..2");
  await bench.law.getByText("The quotient").click();
  await expect(bench.law.locator(".finding dd").first()).toHaveText("a, b");
});
