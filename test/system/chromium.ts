import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

export function launchChromium(): Promise<Browser> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((directory) => join(directory, "chromium"))
    .find(existsSync);
  if (executablePath === undefined) throw new Error("these tests need chromium on the PATH");
  return chromium.launch({ executablePath });
}
