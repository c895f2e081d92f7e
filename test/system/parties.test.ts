import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";

const createDirectory = createTemporaryDirectoryFactory();
const EXPERIMENT = `scenario: generated:7
parties: 3
rounds: 10
opponents: linear,micro
holdOutOpponents: none
episodes: 500
selfPlay: 0.2
sessions: 1
`;

test("a three-party experiment file is trained, reported, exported and explained", async () => {
  const cwd = writeFiles(createDirectory(), { "trio.yaml": EXPERIMENT });
  await runNegymJson(cwd, "train trio.yaml --out trio --workers 1");
  const [plotData] = JSON.parse(readFileSync(join(cwd, "trio/run.json"), "utf8")).exhibits;
  expect(plotData.nash).toHaveLength(3);
  for (const { lineup, agent, opponent, seat } of plotData.replays) {
    expect(lineup[seat.side]).toBe(agent);
    expect(lineup.toSpliced(seat.side, 1)).toContain(opponent);
  }

  const side = "--scenario generated:7 --side b";
  await runNegymJson(cwd, `export trio/policy.json --out b.mjs ${side}`);
  const session = (await import(pathToFileURL(join(cwd, "b.mjs")).href)).createAgent().open({ opens: true });
  session.receive({ sender: "c", primitive: "Accept" });
  expect(session.receive({ sender: "a", primitive: "Accept" }).status).toBe("deal");
  writeFiles(cwd, { "session.json": JSON.stringify(session) });
  const { moves } = await runNegymJson(cwd, `explain trio/policy.json --transcript session.json ${side}`);
  expect(moves.map(({ sender, explanation }) => [sender, explanation !== undefined])).toEqual([
    ["b", true],
    ["c", false],
    ["a", false],
  ]);

  for (const command of ["serve --policy trio/policy.json --port 0", "play --agent trio/policy.json"]) {
    const { stderr } = await runNegym(cwd, `${command} --scenario generated:7`);
    expect(stderr).toMatch(/^negym: .*(3 parties|parties.* 3)/m);
  }
});

test("a concession curve skips the rounds in which the agent only accepted", async () => {
  const cwd = writeFiles(createDirectory(), {
    "late.mjs": `export default { name: "late", create: (view) => ({
      respond: () => (view.round === 2 ? { primitive: "Accept" } : view.offer(view.index.outcomeAt(0))),
    }) };`,
  });
  await runNegymJson(
    cwd,
    "bench --scenario generated:1 --parties 3 --agents late.mjs --opponents hardliner --rounds 3 --sessions 1 " +
      "--workers 1 --out run",
  );
  const [{ concessions }] = JSON.parse(readFileSync(join(cwd, "run/run.json"), "utf8")).exhibits;
  expect(concessions[0].points.map(([round]) => round)).toEqual([1, 3]);
});

test("a network trains with four parties", async () => {
  const { runs } = await runNegymJson(
    createDirectory(),
    "train --scenario generated:7 --parties 4 --algorithm ppo --episodes 60 --rounds 6 --opponents linear " +
      "--hold-out-opponents none --sessions 1 --workers 1 --no-save",
  );
  expect(runs[0].turns).toBeGreaterThan(4 * 60);
});
