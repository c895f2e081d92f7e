import { expect, test } from "vitest";
import { formatLeaderboardLines } from "../../../cli/leaderboard.ts";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import { loadRecord } from "../../../training/records/record.ts";
import { renderRunPage } from "../../../training/report/page.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK = { rounds: 5, sessions: 3, report: false, workers: 1, opponents: "linear,random" };
const WARNING = "trained under one seed, so no interval or test covers the variation between training runs";

/** Returns a run's terminal output, and its report's text. */
async function renderRun({ folder }) {
  const record = await loadRecord(folder);
  const page = renderRunPage(record).replace(/<(script|style)\b.*?<\/\1>/gs, "");
  return [formatLeaderboardLines(record.leaderboards[0]).join("\n"), page.replace(/\s+/g, " ")];
}

const singleRun = await train({ ...QUICK, episodes: 100, opponents: "linear", out: createDirectory() });
const agents = [singleRun.runs[0].policy, "boulware"];

test("one trained policy under several seeds makes no claim over training seeds", async () => {
  for (const text of await renderRun(await bench({ ...QUICK, agents, seeds: 5, out: createDirectory() }))) {
    expect(text).toContain("5 evaluation seeds");
    expect(text).toContain(WARNING);
    expect(text).not.toMatch(/5 (training )?seeds/);
  }
});

test("results without variation have no zero-width interval and no p-value", async () => {
  const benchRun = await bench({ ...QUICK, agents, opponents: "linear", seeds: 5, out: createDirectory() });
  for (const text of [...(await renderRun(singleRun)), ...(await renderRun(benchRun))]) {
    expect(text).toContain("no variation");
    expect(text).toContain(WARNING);
    expect(text).not.toMatch(/(\d\.\d+) to \1|Holm's p [=<]/);
  }
});

test("with several training seeds, only the trained agent's interval is over them", async () => {
  const run = await train({ ...QUICK, episodes: 100, seeds: 2, out: createDirectory() });
  const [terminal, page] = await renderRun(run);
  expect(terminal).toMatch(/^learned \(utility\) .* training seeds /m);
  expect(terminal).toMatch(/^linear .* sessions /m);
  for (const text of [terminal, page]) {
    expect(text).toMatch(/over 2 training seeds/i);
    expect(text).not.toContain(WARNING);
  }
});
