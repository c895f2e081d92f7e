import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readBundledText } from "../envs/authority/model/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";

const cwd = mkdtempSync(join(tmpdir(), "authority-system-"));
afterAll(() => rmSync(cwd, { recursive: true }));

test("on held-out organisations, a learned policy outperforms every attitude against every opponent", async () => {
  const { leaderboards } = await runNegymJson(
    cwd,
    "train --env authority --scenario generated:1-30 --hold-out-scenarios generated:31-60 --episodes 40000 --sessions 1 --workers 1 --no-save",
  );
  const { agents, opponents } = leaderboards[1];
  const [learned, ...otherAgents] = agents;
  expect(learned.name).toContain("learned");
  expect(opponents).toEqual(["authoritarian", "conciliatory", "obedient"]);
  const attitudes = otherAgents.filter(({ name }) => opponents.includes(name));
  expect(attitudes).toHaveLength(3);
  for (const { byOpponent } of attitudes)
    for (const [index, utility] of byOpponent.entries())
      expect(learned.byOpponent[index]).toBeGreaterThan(utility);
});

test("a run stores English transcripts, and counts primitives by round and opponent", async () => {
  await runNegymJson(cwd, "bench --env authority --agents authoritarian --sessions 1 --workers 1 --out run");
  const { dialogues, usage } = JSON.parse(readFileSync(join(cwd, "run", "run.json"), "utf8"));
  const lines = dialogues.flatMap(({ lines }) => lines.map(({ speaker, text }) => `${speaker}: ${text}`));
  expect(lines).toContainEqual(
    expect.stringMatching(/^dd: Unless you accept time = 24.*, I will tell chairman/),
  );
  expect(lines).toContainEqual(expect.stringMatching(/^sd: I hold that .*, because /));
  expect(usage[0].counts).toContainEqual(["obedient", 2, "threaten", expect.any(Number)]);
});

test("an undefined role exits with code 2 and a one-line error", async () => {
  writeFiles(cwd, { "typo.yaml": readBundledText("quote-survey").replace("csd: peer", "csd: pear") });
  const { code, stderr } = await runNegym(cwd, "train --env authority --scenario typo.yaml --no-save");
  expect(code).toBe(2);
  expect(stderr).toMatch(/^[^\n]*typo\.yaml, line 8: [^\n]*unknown role "pear"; did you mean "peer"\?\n$/);
});
