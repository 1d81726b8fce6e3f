// What every browser test shares: a running server, and names for the parts of the page.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export const BINARY = process.env.GRUNDY ?? "grundy";

export class Workbench {
  readonly rules: Locator;
  readonly values: Locator;
  readonly law: Locator;
  readonly ask: Locator;
  readonly play: Locator;
  readonly editor: Locator;
  readonly board: Locator;

  constructor(readonly page: Page) {
    const panel = (name: string) => page.getByRole("region", { name, exact: true });
    this.rules = panel("Rules");
    this.values = panel("Values");
    this.law = panel("Law");
    this.ask = panel("Ask");
    this.play = panel("Play");
    this.editor = page.locator(".cm-content");
    this.board = this.play.getByRole("toolbar");
  }

  async typeRules(text: string) {
    await this.editor.press("ControlOrMeta+a");
    await this.editor.pressSequentially(text);
  }

  async pick(game: string) {
    await this.page.getByRole("combobox", { name: "Game" }).selectOption(game);
  }

  async askQuestion(question: string) {
    await this.ask.getByLabel("Question").fill(question);
    await this.ask.getByLabel("Question").press("Enter");
  }

  /** What a panel shows for the page as it is now, without what is left dimmed from before. */
  current(panel: Locator, selector: string): Locator {
    return panel.locator(`${selector}:not(.stale *)`);
  }

  async expectMoves(...moves: string[]) {
    await expect(this.current(this.play, ".history code")).toHaveText(moves);
  }
}

export const test = base.extend<{ bench: Workbench }, { address: string }>({
  address: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from this pattern.
    async ({}, provide) => {
      const server = spawn(BINARY, ["serve", "--port", "0", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
      const [line] = (await once(createInterface(server.stdout), "line")) as [string];
      await provide((JSON.parse(line) as { url: string }).url);
      server.kill();
    },
    { scope: "worker" },
  ],

  // Any test fails if the page throws, logs an error, or asks for something from elsewhere.
  bench: async ({ page, address }, provide) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
    await page.goto(address);
    await provide(new Workbench(page));
    expect(faults).toEqual([]);
  },
});
