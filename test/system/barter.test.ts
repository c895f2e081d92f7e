import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { Command } from "commander";
import { expect, test, vi } from "vitest";
import { addReplicateCommand } from "../../cli/replicate.ts";
import { createChainSearch, parseScenario } from "../envs/barter/model/fixtures.ts";
import { runNegymJson } from "./negym.ts";

test("a learned policy beats every baseline on held-out scenarios", async () => {
  const { leaderboards } = await runNegymJson(
    tmpdir(),
    "train --env barter --scenario generated:1-50 --hold-out-scenarios generated:51-100 --episodes 15000 --sessions 1 --no-save",
  );
  const [first, ...rest] = leaderboards[1].agents;
  expect(first.name).toContain("learned");
  expect(rest).toHaveLength(3);
  for (const { utility } of rest) expect(first.utility).toBeGreaterThan(utility + 1);
});

test("replicate prints the measured results and the paper's", async () => {
  const log = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  for (const flags of [[], ["--json"]]) {
    const program = new Command();
    addReplicateCommand(program);
    await program.parseAsync(["replicate", "barter", "--scenarios", "20", "--seed", "3", ...flags], {
      from: "user",
    });
  }
  const [[text], [document]] = log.mock.calls;
  log.mockRestore();
  const { scenarios, seed, agents } = JSON.parse(document);
  expect([scenarios, seed]).toEqual([20, 3]);
  expect(text).toMatch(
    new RegExp(`no-revision +here .* ${agents[0].length.toFixed(2)} .*\n +paper +15.0% +35.47`),
  );
});

test("the kernel search throws at its step limit", () => {
  expect(createChainSearch(60)).toThrow("finding the kernel sets exceeded the search budget");
});

test("the scenario in the manual can be read", () => {
  const manual = readFileSync(new URL("../../docs/barter.md", import.meta.url), "utf8");
  expect(parseScenario(manual.split(/```(?:yaml)?/)[3]).parties.map(({ name }) => name)).toEqual([
    "baker",
    "cyclist",
  ]);
});
