import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { runNegymJson } from "./negym.ts";

test.for([
  ["debate", "generated:1-400 --hold-out-scenarios generated:401-800 --episodes 60000", 2, 0.005],
  ["mediation", "generated:1-30 --hold-out-scenarios generated:31-50 --episodes 15000", 3, 0.05],
] as const)(
  "in %s, a learned policy beats every baseline on held-out scenarios",
  async ([env, flags, baselineCount, minMargin]) => {
    const { leaderboards } = await runNegymJson(
      tmpdir(),
      `train --env ${env} --scenario ${flags} --sessions 1 --workers 1 --no-save`,
    );
    const [first, ...rest] = leaderboards[1].agents;
    expect(first.name).toContain("learned");
    expect(rest).toHaveLength(baselineCount);
    for (const { utility } of rest) expect(first.utility).toBeGreaterThan(utility + minMargin);
  },
);
