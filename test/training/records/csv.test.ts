import { expect, test } from "vitest";
import { formatLeaderboardCsv, formatTrainingCsv, toCsv } from "../../../training/records/csv.ts";
import { createRunRecord } from "../report/records.ts";

const formatCell = (value: unknown): string => toCsv([{ value }]).slice("value\n".length, -1);

test.each(["=cmd()", "+1", "-1+2", "@SUM(A1)", " =1", "\t1", "＝1"])("the formula %j stays text", (name) => {
  expect(formatCell(name)).toBe(`'${name}`);
});

test("markup, commas and quotes stay in one cell", () => {
  expect(formatCell("<img onerror=alert(1)>")).toBe("<img onerror=alert(1)>");
  expect(formatCell('a,=cmd()\n"b"')).toBe('"a,=cmd()\n""b"""');
});

test("negative numbers stay numbers, and a missing one is empty", () => {
  expect(toCsv([{ meanReturn: -0.5, tiny: -1e-9, none: null }])).toBe("mean_return,tiny,none\n-0.5,-1e-9,\n");
});

test("the training log has a row for each iteration of each seed", () => {
  const { runs } = createRunRecord({ seeds: 2, points: 3 });
  const lines = formatTrainingCsv(runs.map((run) => ({ ...run, reward: "-turns" })))
    .trimEnd()
    .split("\n");
  expect(lines[0]).toBe("agent,reward,seed,episode,return,utility,opponent_utility,agreement_rate,length");
  expect(lines.slice(1).map((line) => line.split(",", 3).join())).toEqual(
    [0, 0, 0, 1, 1, 1].map((seed) => `agent 0,'-turns,${seed}`),
  );
});

test("the leaderboard has each interval in two columns", () => {
  const [headings, first] = formatLeaderboardCsv(createRunRecord().leaderboards)
    .split("\n")
    .map((line) => line.split(","));
  const row = Object.fromEntries(headings.map((heading, i) => [heading, first[i]]));
  expect(row).toMatchObject({ agent: "agent 0", utility: "0.9", utility_low: "0.89", utility_high: "0.92" });
  expect(row).toMatchObject({ interquartile_mean_low: "0.89", distance_to_nash: "" });
});
