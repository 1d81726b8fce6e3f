// What every browser test shares: a running server, and names for the parts of the page.

import { type ChildProcess, spawn } from "node:child_process";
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
  readonly problem: Locator;
  readonly position: Locator;
  readonly menu: Locator;
  readonly editor: Locator;
  readonly board: Locator;

  constructor(readonly page: Page) {
    const panel = (name: string) => page.getByRole("region", { name, exact: true });
    this.rules = panel("Rules");
    this.values = panel("Values");
    this.law = panel("Law");
    this.ask = panel("Ask");
    this.play = panel("Play");
    this.problem = panel("Problem");
    this.position = this.play.getByRole("textbox").first();
    this.menu = page.getByRole("combobox", { name: "Game" });
    this.editor = page.locator(".cm-content");
    this.board = this.play.getByRole("toolbar");
  }

  async typeRules(text: string) {
    await this.editor.press("ControlOrMeta+a");
    await this.editor.pressSequentially(text);
  }

  /** Replaces the editor's text in one go, as pasting does. */
  async paste(text: string) {
    await this.editor.fill(text);
  }

  async pick(game: string) {
    await this.menu.selectOption(game);
  }

  async askQuestion(question: string) {
    await this.ask.getByLabel("Question").fill(question);
    await this.ask.getByLabel("Question").press("Enter");
  }

  /** A button of the Play panel. It is in use only on the person's turn, which a click waits for. */
  button(name: string): Locator {
    return this.play.getByRole("button", { name, exact: true });
  }

  async press(...names: string[]) {
    for (const name of names) await this.button(name).click();
  }

  /** Sets the position, and waits until the board has this many cells. */
  async setBoard(position: string, cells: number) {
    await this.position.fill(position);
    await expect(this.board.locator(".cell")).toHaveCount(cells);
  }

  async expectMoves(...moves: (string | RegExp)[]) {
    await expect(this.play.locator(".history code")).toHaveText(moves);
  }

  async copied(button: Locator): Promise<string> {
    await button.click();
    return (await this.page.locator("html").getAttribute("data-copied")) ?? "";
  }

  /** Waits until the page has drawn what follows from the last event. */
  async frames() {
    for (let frame = 0; frame < 4; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

export async function serve(...options: string[]): Promise<{ server: ChildProcess; address: string }> {
  const server = spawn(BINARY, ["serve", "--json", ...options], { stdio: ["ignore", "pipe", "inherit"] });
  const [line] = (await once(createInterface(server.stdout), "line")) as [string];
  return { server, address: (JSON.parse(line) as { url: string }).url };
}

export const test = base.extend<{ bench: Workbench }, { address: string }>({
  address: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from this pattern.
    async ({}, provide) => {
      const { server, address } = await serve("--port", "0");
      await provide(address);
      server.kill();
    },
    { scope: "worker" },
  ],

  // Any test fails if the page throws, logs an error, or asks for something from elsewhere.
  bench: async ({ page, address }, provide) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    const isOwn = (url: string) => url.replace(/^blob:/, "").startsWith(address) || url.startsWith("data:");
    page.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
    // Firefox lets no test read the clipboard, so what the page copies is noted on its way there.
    await page.addInitScript(() => {
      if (!("clipboard" in navigator)) return;
      const write = navigator.clipboard.writeText.bind(navigator.clipboard);
      navigator.clipboard.writeText = (text) => write((document.documentElement.dataset.copied = text));
    });
    await page.goto(address);
    await provide(new Workbench(page));
    expect(faults).toEqual([]);
  },
});
