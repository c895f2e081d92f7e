import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Resolves a path in the data directory passed to `npm run conformance`. */
export function getDataPath(...parts: string[]): string {
  const directory = process.env.CONFORMANCE_DATA;
  if (directory === undefined) throw new Error("run these tests with: npm run conformance -- DIR");
  return join(directory, ...parts);
}

export function readDataJson<Content>(...parts: string[]): Content {
  return JSON.parse(readFileSync(getDataPath(...parts), "utf8"));
}
