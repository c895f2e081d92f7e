import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import type { Leaderboard } from "../../index.ts";
import type { MarketAgentApi } from "../../live/market/index.ts";
import { loadPolicy } from "../../training/setup/input-resolver.ts";
import { simulateRun } from "../live/market-runs.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { startListeningCommand } from "./listening.ts";
import { runNegymJson, writeFiles } from "./negym.ts";

const createDirectory = createTemporaryDirectoryFactory();

test("on held-out societies a policy beats every baseline, and each argument's benefit depends on the type", async () => {
  const { leaderboards } = await runNegymJson(
    createDirectory(),
    "train --env market --scenario generated:1-40 --hold-out-scenarios generated:41-100 --episodes 12000 --sessions 1 --workers 1 --no-save",
  );
  const [learned, silent, ...otherBaselines] = (leaderboards[1] as Leaderboard).agents;
  expect(silent.name).toBe("silent");
  for (const { utility } of [silent, ...otherBaselines])
    expect(learned.utility).toBeGreaterThan(1.05 * utility);
  const singleArgumentBaselines = otherBaselines.filter(({ name }) => name.startsWith("always-"));
  expect(singleArgumentBaselines).toHaveLength(6);
  for (const { name, byOpponent } of singleArgumentBaselines) {
    // Opponent 0 is "mixed".
    const leads = byOpponent.map((utility, index) => utility - silent.byOpponent[index]).slice(1);
    expect(Math.max(...leads), name).toBeGreaterThan(0.005);
    expect(Math.min(...leads), name).toBeLessThan(-0.005);
  }
});

test("a policy selects the best of ten acquaintances, then the second best after the best leaves", async () => {
  const cwd = createDirectory();
  await runNegymJson(
    cwd,
    "train --env market --scenario ten-carriers --episodes 6000 --sessions 1 --workers 1 --out run --no-report",
  );
  const policy = await loadPolicy(join(cwd, "run/policy.json"));
  const negotiations = [];
  for (let seed = 0; seed < 20; seed++)
    negotiations.push(...(await simulateRun(policy, "ten-carriers", seed)).game.marketState.history);
  for (const [expectedPartner, phaseNegotiations] of [
    ["Gale", negotiations.filter(({ day }) => day < 7)],
    ["Dunn", negotiations.filter(({ day }) => day >= 7)],
  ] as const)
    expect(
      phaseNegotiations.filter(({ account }) => account?.name === expectedPartner).length /
        phaseNegotiations.length,
    ).toBeGreaterThan(0.9);
});

describe("a trained policy", () => {
  let cwd = "";
  beforeAll(async () => {
    cwd = createDirectory();
    await runNegymJson(cwd, "train --env market --episodes 1500 --sessions 2 --workers 1 --out run");
  });

  test("has argument counts by round and by receiver type in run.json", () => {
    const { usage } = JSON.parse(readFileSync(join(cwd, "run/run.json"), "utf8"));
    const threat = expect.stringMatching(/^Threat/);
    expect(usage[0].counts).toContainEqual(["timid", expect.any(Number), threat, expect.any(Number)]);
    expect(readFileSync(join(cwd, "run/report.html"), "utf8")).toContain("Unless we agree, I will");
  });

  test("exports as a typed module that plays as in training", async () => {
    await runNegymJson(cwd, "export run/policy.json --scenario flour-mill --out mill.mjs");
    const exported: { createAgent(side?: object, options?: object): MarketAgentApi } = await import(
      pathToFileURL(join(cwd, "mill.mjs")).href
    );
    const { moves, receivedMessages: heard } = await simulateRun(
      await loadPolicy(join(cwd, "run/policy.json")),
      "flour-mill",
      0,
    );
    const run = exported.createAgent(undefined, { allowThreats: exported.createAgent().threats }).open();
    for (const message of heard) run.receive(message);
    expect(run.moves).toMatchObject(moves);
    expect(run.ledger.accounts).not.toEqual([]);

    writeFiles(cwd, {
      "use.mts": `import { createAgent } from "./mill.mjs";
        export const due: number = createAgent().open().ledger.debts[0].due;`,
    });
    const flags = "--noEmit --strict --module nodenext --lib es2023 use.mts".split(" ");
    const tsc = resolve("node_modules/typescript/bin/tsc");
    expect(spawnSync(process.execPath, [tsc, ...flags], { cwd, encoding: "utf8" })).toMatchObject({
      status: 0,
    });
  });

  test("is served, and opens a run by asking the facilitator", async () => {
    const { client } = await startListeningCommand(cwd, "serve --policy run/policy.json");
    expect((await client.requestJson("/sessions", { opens: true })).move.primitive).toBe("Ask");
  });
});
