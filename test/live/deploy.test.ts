import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LiveAgent } from "../../live/index.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { explainPolicy, explainTranscript } from "../../training/commands/deploy/explain.ts";
import { exportPolicy } from "../../training/commands/deploy/export.ts";
import { loadPolicy } from "../../training/setup/input-resolver.ts";
import { createPieScenario } from "../envs/fixtures.ts";
import {
  createTemporaryDirectoryFactory,
  parseCsvRows,
  readDirectoryContents,
} from "../training/fixtures.ts";
import { createOffer, recordTrainingEpisodes, trainPolicy } from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const scenario = createPieScenario([0.4, 0.1]);
const policy = trainPolicy(scenario, { algorithm: "double-q" });
const { features } = policy.observation;
const sumVisits = (visits: readonly number[]) => visits.reduce((a, b) => a + b);
const [mostVisitedRow] = policy.table.toSorted((a, b) => sumVisits(b.visits) - sumVisits(a.visits));
const stateLabels = Object.fromEntries(
  features.map(({ name, labels }, i) => [name, labels[mostVisitedRow.state[i]]]),
);

describe("exportPolicy", () => {
  test("writes smaller JSON that loads as the same policy", async () => {
    const out = join(createDirectory(), "new", "small.json");
    const { text, files } = await exportPolicy(policy, { out });
    expect([files, await loadPolicy(out)]).toEqual([[out], policy]);
    expect(text.length).toBeLessThan(formatPolicy(policy).length);
  });

  test("writes a labelled CSV row for each tried action", async () => {
    const rows = parseCsvRows((await exportPolicy(policy, { format: "csv" })).text);
    const { values, visits } = mostVisitedRow;
    const best = values.indexOf(Math.max(...values.filter((_, action) => visits[action] > 0)));
    const action = policy.actions.labels[best];
    expect(rows).toHaveLength(policy.table.flatMap((row) => row.visits).filter(Boolean).length);
    expect(rows).toContainEqual({
      ...stateLabels,
      action,
      value: `${values[best]}`,
      visits: `${visits[best]}`,
      best: "1",
    });
    expect(rows.filter((row) => row.best === "1")).toHaveLength(policy.table.length);
  });

  test("escapes spreadsheet formulas in CSV", async () => {
    const renamed = features.map(({ name, labels }) => ({
      name: `=${name}`,
      labels: labels.map((label) => `@${label}`),
    }));
    const { text } = await exportPolicy(
      { ...policy, observation: { ...policy.observation, features: renamed } },
      { format: "csv" },
    );
    expect(text).not.toMatch(/(^|,)[=@]/m);
  });

  test("writes a scenario with only one side", async () => {
    const { text, side } = await exportPolicy(policy, { format: "scenario", scenario, side: 2 });
    expect([side, JSON.parse(text)]).toMatchObject([
      "side 1",
      { ...scenario, profiles: [scenario.profiles[1]] },
    ]);
  });

  test("overwrites no file without force, including a module's types", async () => {
    const directory = createDirectory();
    const existingFiles = { "a.csv": "mine", "b.d.mts": "mine" };
    for (const [name, text] of Object.entries(existingFiles)) writeFileSync(join(directory, name), text);
    await expect(exportPolicy(policy, { out: join(directory, "a.csv") })).rejects.toThrow(
      "a.csv: the file exists",
    );
    await expect(exportPolicy(policy, { out: join(directory, "b.mjs") })).rejects.toThrow(
      "b.d.mts: the file exists",
    );
    await expect(exportPolicy(policy, { out: directory, force: true })).rejects.toThrow("got a directory");
    expect(readDirectoryContents(directory)).toEqual(existingFiles);
    const { text, format } = await exportPolicy(policy, { out: join(directory, "a.csv"), force: true });
    expect([format, readDirectoryContents(directory)["a.csv"]]).toEqual(["csv", text]);
  });

  test.each([
    ['did you mean "module"', { format: "modul" }],
    ["the format json holds no scenario", { scenario }],
    ["the format scenario needs --scenario", { format: "scenario" }],
    ["--side needs --scenario", { format: "module", side: 2 }],
    ['has not learned to play "buyer"', { format: "module", scenario: "used-car" }],
  ])("throws %j", async (expectedMessage, options) => {
    await expect(exportPolicy(policy, options as never)).rejects.toThrow(expectedMessage);
  });
});

describe("explainPolicy and explainTranscript", () => {
  test("return the most visited states, or the states that match the query", async () => {
    const { states, size } = await explainPolicy(policy, { top: 3 });
    expect([states.length, size]).toEqual([3, policy.table.length]);
    expect(states[0]).toMatchObject({ state: stateLabels, visits: sumVisits(mostVisitedRow.visits) });
    expect((await explainPolicy(policy, { state: stateLabels })).states).toEqual([states[0]]);
    const [{ name }] = features;
    await expect(explainPolicy(policy, { state: { [`${name}s`]: "" } })).rejects.toThrow(
      `did you mean "${name}"`,
    );
    await expect(explainPolicy(policy, { state: { [name]: "?" } })).rejects.toThrow(
      `unknown "${name}" value "?"`,
    );
  });

  test("explain a stored state and a move list identically, in both orders", async () => {
    for (const { side, opens, moves, status, payoff } of recordTrainingEpisodes(policy, scenario, 12)
      .episodes) {
      const options = { scenario, side: side + 1 };
      const session = new LiveAgent(policy, scenario, { side: side + 1 }).open({ opens });
      while (session.status === "running") session.receive(moves[session.turns]);
      const explained = await explainTranscript(policy, { moves, status }, options);
      const agentTurn = opens ? 0 : 1;
      expect(explained).toMatchObject({ opens, moves, status, payoff });
      expect(explained.moves[agentTurn].explanation).toEqual(session.explain(agentTurn));
      expect(explained.moves[1 - agentTurn].explanation).toBeUndefined();
      expect(await explainTranscript(policy, session.toJSON(), options)).toEqual(explained);
    }
  });

  test.each([
    ["moves[1]: the policy sends", { moves: [createOffer(0, "Propose"), createOffer(0)] }],
    ["moves[1]: the agent's move is missing", { moves: [createOffer(0, "Propose")] }],
    ['moves[0]: attribute "slices"', { moves: [createOffer("many", "Propose")], opens: false }],
    ["expected a session state or a list of moves: moves: required value is missing", {}],
  ])("reject a transcript with %j", async (expectedMessage, transcript) => {
    await expect(explainTranscript(policy, transcript, { scenario })).rejects.toThrow(expectedMessage);
  });
});

test.each(["agent.ts", "agent.cjs"])("an export to %s is refused, and not filled with JSON", async (name) => {
  const out = join(createDirectory(), name);
  await expect(exportPolicy("policy.json", { out })).rejects.toThrow("expected the extension .mjs or .js");
});
