import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bench } from "../../../training/commands/bench.ts";
import { createNegotiator } from "../../envs/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const OPTIONS = {
  scenario: "generated:1-2",
  agents: "conceder",
  opponents: "random,hardliner",
  rounds: 6,
  sessions: 2,
  workers: 1,
  report: false,
  transcripts: true,
};

async function recordTranscripts(options = {}) {
  const out = join(createDirectory(), "run");
  const result = await bench({ ...OPTIONS, out, ...options });
  const path = join(out, "transcripts.jsonl");
  const [header, ...records] = readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { out, path, result, header, sessions: records.filter(({ type }) => type === "session") };
}

test("the transcripts hold the scored sessions, and reproduce the leaderboard's utility", async () => {
  const { result, header, sessions } = await recordTranscripts();
  expect(header).toEqual({ format: "negotiation-gym/transcripts", version: 1, sessions: 32 });
  const payoffs = sessions.map(({ agents, ending, utilities, reservationValues, discounts, rounds }) => {
    const side = agents.indexOf("conceder");
    const time = ending === "deadline" ? 1 : (1 + Math.floor(utilities.length / 2)) / (rounds + 1);
    return (ending === "deal" ? utilities.at(-1) : reservationValues)[side] * discounts[side] ** time;
  });
  expect(payoffs.reduce((sum, payoff) => sum + payoff) / 32).toBeCloseTo(result.agents[0].utility, 5);
});

test("each session has its own deadline under a range", async () => {
  const { sessions } = await recordTranscripts({
    agents: "hardliner",
    opponents: "hardliner",
    rounds: "3-9",
  });
  expect(new Set(sessions.map(({ rounds }) => rounds)).size).toBeGreaterThan(3);
  for (const { offers, rounds } of sessions) expect(offers).toHaveLength(2 * rounds);
});

test("a forfeited session is recorded as such", async () => {
  const broken = createNegotiator("broken", () => {
    throw new Error("broken");
  });
  const { sessions } = await recordTranscripts({ agents: broken });
  expect(new Set(sessions.map(({ ending }) => ending))).toEqual(new Set(["forfeit"]));
});

test("a run that replaces another deletes its transcripts", async () => {
  const { out, path } = await recordTranscripts();
  await bench({ ...OPTIONS, out, force: true, transcripts: false });
  expect(existsSync(path)).toBe(false);
});

test.each([
  [{ save: false }, "transcripts needs a run directory"],
  [{ sessions: 100_000 }, "transcripts holds at most 500,000 sessions of 6 rounds, got 1,600,000"],
  [{ env: "split", scenario: undefined, agents: undefined, opponents: undefined }, "environment offers"],
])("transcripts with %o is rejected", async (options, message) => {
  await expect(recordTranscripts(options)).rejects.toThrow(message);
});
