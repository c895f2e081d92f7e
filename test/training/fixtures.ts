import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/** Explicit settings, so that no test depends on the learner's defaults. */
export const LEARNER = { lambda: 0.9, exploration: "linear:0.3:0.05", stepSize: "visits:0.8:0.002" };

/** Returns a function that creates empty directories, which are deleted after the file's tests. Call at top level. */
export function createTemporaryDirectoryFactory(): () => string {
  const root = mkdtempSync(join(tmpdir(), "negym-"));
  afterAll(() => rmSync(root, { recursive: true }));
  return () => mkdtempSync(join(root, "test-"));
}

/** Reads the files in `directory`, keyed by name. TensorBoard's files are left out, because they hold times. */
export function readDirectoryContents(directory: string): Record<string, string> {
  return Object.fromEntries(
    readdirSync(directory)
      .filter((name) => name !== "tensorboard")
      .map((name) => [name, readFileSync(join(directory, name), "utf8")]),
  );
}

/** Parses CSV that has no quoted cells. */
export function parseCsvRows(csv: string): Record<string, string>[] {
  const [headings, ...rows] = csv
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((cells) => Object.fromEntries(headings.map((heading, i) => [heading, cells[i]])));
}
