import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as library from "../../../index.ts";

test("the package root exports every function in the table of docs/statistics.md", () => {
  const page = readFileSync(new URL("../../../docs/statistics.md", import.meta.url), "utf8");
  const firstCells = page.match(/^\| `[^|]+/gm)?.join("") ?? "";
  const names = [...firstCells.matchAll(/`(\w+)\(/g)].map(([, name]) => name);
  expect(names).toContain("stratifiedMean");
  for (const name of names) expect(library, name).toHaveProperty(name, expect.any(Function));
  expect(library.holm([0.01, 0.04])).toEqual([0.02, 0.04]);
});
