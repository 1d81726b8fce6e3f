import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function chromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = folders.flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("install Chromium, or set CHROMIUM to its path");
  return found;
}

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // Generous, since nothing here is a test of speed.
  timeout: 300_000,
  expect: { timeout: 40_000 },
  use: {
    viewport: { width: 1360, height: 960 },
    actionTimeout: 40_000,
    launchOptions: { executablePath: chromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
});
