import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { reason } from "../../../training/commands/reason.ts";

const directory = mkdtempSync(join(tmpdir(), "negym-reason-"));
afterAll(() => rmSync(directory, { recursive: true }));

function writeInput(name: string, text: string) {
  const path = join(directory, name);
  writeFileSync(path, text);
  return path;
}

test.each([
  ["pair.txt", "% a pair\narg(x).\narg(y).\natt(x,y).", "x"],
  ["pair.tgf.txt", "x\ny\n#\nx y", "x"],
  ["pair", "#\n# a pair\np af 2\n1 2", "1"],
])("the framework %s is detected by its content", async (name, text, accepted) => {
  const path = writeInput(name, text);
  expect((await reason(path, { semantics: "grounded" })).extensions).toEqual([[accepted]]);
  expect((await reason(path)).extensions).toEqual([[accepted]]);
});

test("a query makes a file with another extension a program", async () => {
  const path = writeInput("rent.txt", "lease -< arg(x).\narg(x).");
  expect((await reason(path, { query: "lease" })).answer).toBe("YES");
});

test.each([
  ["program.txt", "solvent.", "give --query"],
  ["empty.apx", "\n", "the file is empty"],
  ["cells.af", "p af 2\n#N/A 2", 'line 2, column 1: expected an argument from 1 to 2, got "#N/A"'],
])("%s is rejected", async (name, text, message) => {
  await expect(reason(writeInput(name, text))).rejects.toThrow(message);
});
