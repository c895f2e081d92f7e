import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";

const directory = writeFiles(mkdtempSync(join(tmpdir(), "negym-reason-")), {
  "air.delp": `\uFEFFby_air(X) -< goods(X).\r
~by_air(X) -< goods(X), fragile(X).\r
by_air(X) -< goods(X), fragile(X), padded(X).\r
goods(lamp). fragile(lamp). padded(lamp). goods(vase). fragile(vase).`,
  "broken.delp": "a.\nb -< a c.",
  "pair.apx": "arg(a). arg(b). arg(c). att(a,b). att(b,a).",
  "pair.TGF": "a\nb\nc\n#\na b\nb a\n",
  "pair.af": "p af 3\n1 2\n2 1\n",
  "notes.txt": "a.",
});
afterAll(() => rmSync(directory, { recursive: true }));

test("reason prints an answer with its marked trees", async () => {
  const { stdout } = await runNegym(directory, "reason air.delp --query by_air(lamp)");
  expect(stdout).toContain(`by_air(lamp): YES

U by_air(lamp)  {by_air(lamp) -< goods(lamp)}
└─ D ~by_air(lamp) (proper)  {~by_air(lamp) -< goods(lamp), fragile(lamp)}
   └─ U by_air(lamp) (proper)  {by_air(lamp) -< goods(lamp), fragile(lamp), padded(lamp)}
`);
});

test.each([
  ["air.delp --query by_air(vase)", { answer: "NO" }],
  [
    "air.delp --query by_air(X) --criterion none",
    { answer: "UNDECIDED", instances: [{ literal: "by_air(lamp)" }, { literal: "by_air(vase)" }] },
  ],
  [
    "pair.apx --semantics stable",
    {
      extensions: [
        ["a", "c"],
        ["b", "c"],
      ],
    },
  ],
  ["pair.TGF --accepted", { semantics: "preferred", credulous: ["a", "b", "c"], sceptical: ["c"] }],
  ["pair.af --semantics complete --count", { count: 3 }],
])("reason %s", async (commandLine, expected) => {
  expect(await runNegymJson(directory, `reason ${commandLine}`)).toMatchObject(expected);
});

test.each([
  ["broken.delp --query a", 'broken.delp, line 2, column 8: expected "," or ".", got "c"'],
  ["air.delp --query by_air(", 'the query: column 8 of "by_air("'],
  [
    "air.delp --query by_air(lamp) --steps 50",
    "air.delp: answering the query exceeded the search budget of 50 steps",
  ],
  ["air.delp", "with --query"],
  ["pair.af --query a", "pair.af: --query is for .delp files"],
  ["notes.txt", "expected a .delp, .apx, .tgf or .af file"],
])("reason %s exits with 2 and one line", async (commandLine, message) => {
  const { code, stdout, stderr } = await runNegym(directory, `reason ${commandLine}`);
  expect([code, stdout, stderr.trim().split("\n").length]).toEqual([2, "", 1]);
  expect(stderr).toContain(message);
});
