import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { InputError } from "../../../src/errors.ts";
import { bench } from "../../../training/commands/bench.ts";
import { report } from "../../../training/commands/report.ts";
import { train } from "../../../training/commands/train.ts";
import { loadRecord } from "../../../training/records/record.ts";
import { createRunRecord, INJECTION_TEXT, overrideLeaderboard } from "./records.ts";

const root = mkdtempSync(join(tmpdir(), "report-"));
afterAll(() => rmSync(root, { recursive: true }));

function saveRecord(name: string, record: unknown = createRunRecord()): string {
  const directory = join(root, name);
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "run.json"), JSON.stringify(record));
  return directory;
}

test("report regenerates a byte-identical page from the run directory", async () => {
  const out = join(root, "trained");
  const result = await train({ episodes: 200, sessions: 2, seeds: 2, rounds: 10, out });
  const originalPage = readFileSync(join(out, "report.html"));
  expect(result.report).toBe(join(out, "report.html"));
  expect(await report(out)).toEqual({
    folder: out,
    report: result.report,
    bytes: originalPage.length,
    files: [],
  });
  expect(readFileSync(join(out, "report.html")).equals(originalPage)).toBe(true);
});

test("a long session is downsampled to 50 offers per side, including the last", async () => {
  const out = join(root, "long");
  await bench({ agents: "hardliner", opponents: "hardliner", rounds: 1000, sessions: 1, out });
  const [{ offers }] = (await loadRecord(out)).exhibits[0].replays;
  expect([0, 1].map((side) => offers.filter(([, sender]) => sender === side).length)).toEqual([50, 50]);
  expect(offers.at(-1)?.[0]).toBe(1000);
});

test("report overwrites another file only with force", async () => {
  const directory = saveRecord("kept");
  const out = join(root, "notes.html");
  writeFileSync(out, "mine");
  symlinkSync(out, join(directory, "report.html"));
  await expect(report(directory, { out })).rejects.toThrow(/notes\.html: the file exists/);
  await expect(report(directory)).rejects.toThrow(/report\.html: the file exists/);
  await expect(report(directory, { out: root, force: true })).rejects.toThrow("got a directory");
  expect(readFileSync(out, "utf8")).toBe("mine");
  await report(directory, { out, force: true });
  expect(readFileSync(out, "utf8")).toMatch(/^<!doctype html>/);
});

test("report defaults to the newest run", async () => {
  const originalCwd = process.cwd();
  process.chdir(root);
  try {
    await expect(report()).rejects.toThrow("no run found in runs/");
    for (const [name, time] of Object.entries({ a: 1, b: 3, c: 2 })) {
      utimesSync(join(saveRecord(join("runs", name)), "run.json"), time, time);
    }
    mkdirSync(join("runs", "unfinished"));
    expect((await report()).folder).toBe(join("runs", "b"));
  } finally {
    process.chdir(originalCwd);
  }
});

const record = createRunRecord();

test.each([
  [{ ...record, leaderboards: [] }, "leaderboards: expected"],
  [{ ...record, rounds: INJECTION_TEXT }, "rounds: expected"],
  [{ ...record, version: 2 }, "newer run file"],
  [overrideLeaderboard(record, { opponents: ["one"] }), "leaderboards[0]: each agent needs a utility"],
  [{ ...record, portraits: [{ ...record.portraits[0], actions: [] }] }, "portraits[0]: a state does not fit"],
  [{ ...record, runs: [record.runs[0], { ...record.runs[0], curve: [] }] }, "runs: an agent's curves differ"],
  [
    { ...record, runs: [{ ...record.runs[0], policy: "../x.json" }] },
    "runs[0].policy: expected a file's name",
  ],
])(
  "report rejects an invalid record with the key path and cause (%#)",
  async (invalidRecord, expectedMessage) => {
    await expect(report(saveRecord("damaged", invalidRecord))).rejects.toThrow(
      `run.json: ${expectedMessage}`,
    );
  },
);

test("for any corrupted value, report writes an escaped page or throws a one-line InputError", async () => {
  const listProperties = (parent: object): [object, string][] =>
    Object.entries(parent).flatMap(([key, value]) => [
      [parent, key],
      ...(typeof value === "object" && value !== null ? listProperties(value) : []),
    ]);
  const invalidValues = fc.constantFrom<unknown>(null, undefined, -1, 0, 1e308, INJECTION_TEXT, "", [], {}, [
    INJECTION_TEXT,
  ]);
  const property = fc.asyncProperty(fc.nat(), invalidValues, async (index, value) => {
    const invalidRecord = createRunRecord({ points: 1, states: 2, agents: 2, scenarios: 1, seeds: 2 });
    const properties = listProperties(invalidRecord);
    Reflect.set(...properties[index % properties.length], value);
    const result = await report(saveRecord("fuzzed", invalidRecord)).catch(
      (error: unknown) => error as Error,
    );
    if (result instanceof Error) {
      expect(result).toBeInstanceOf(InputError);
      expect(result.message).not.toContain("\n");
    } else {
      expect(readFileSync(result.report).includes("<img src=x")).toBe(false);
    }
  });
  await fc.assert(property, { numRuns: 150 });
});

test("a record may have three sides, if each offer has a utility for each", async () => {
  const directory = mkdtempSync(join(root, "sides-"));
  const record = createRunRecord();
  const writeRecord = (offer) => {
    const replay = { ...record.exhibits[0].replays[0], seat: { side: 2, order: 2 }, offers: [offer] };
    const points = { reservations: [0, 0, 0], front: [[1, 0.5, 0.2]], nash: null, kalaiSmorodinsky: null };
    const exhibits = [{ ...record.exhibits[0], ...points, sides: ["a", "b", "c"], replays: [replay] }];
    writeFileSync(join(directory, "run.json"), JSON.stringify({ ...record, exhibits }));
  };
  writeRecord([1, 2, 0.1, 0.2, 0.3]);
  expect(readFileSync((await report(directory)).report, "utf8")).toContain("utility to the agent (c)");
  for (const offer of [
    [1, 2, 0.1, 0.2],
    [1, 3, 0.1, 0.2, 0.3],
  ]) {
    writeRecord(offer);
    await expect(loadRecord(directory)).rejects.toThrow("expected one utility for each side");
  }
});
