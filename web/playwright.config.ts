import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** The path of a browser: that in the environment variable, or else the first of these names on PATH. */
function browser(variable: string, names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error(`install ${names.join(" or ")}, or set ${variable} to its path`);
  return found;
}

export default defineConfig({
  testDir: "tests",
  workers: 2,
  // The page gives its work a few seconds by the clock, which a stalled machine can use up. A second try is reported.
  retries: 1,
  forbidOnly: true,
  reporter: "list",
  // Generous, since nothing here is a test of speed.
  timeout: 300_000,
  expect: { timeout: 40_000 },
  use: { viewport: { width: 1360, height: 960 }, actionTimeout: 40_000 },
  projects: [
    {
      name: "chromium",
      use: {
        launchOptions: {
          executablePath: browser("CHROMIUM", ["chromium", "chromium-browser"]),
          downloadsPath: "test-results/downloads/chromium",
          args: ["--disable-gpu", "--disable-quic"],
        },
      },
    },
    {
      // This channel drives an unpatched Firefox by WebDriver BiDi. From 1.65 on, Playwright needs a command that
      // Firefox 153 lacks, so package.json pins 1.64.
      name: "firefox",
      testIgnore: "command.spec.ts",
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: {
          executablePath: browser("FIREFOX", ["firefox-esr", "firefox"]),
          downloadsPath: "test-results/downloads/firefox",
        },
      },
    },
  ],
});
