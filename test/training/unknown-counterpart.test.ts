import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatLeaderboardLines } from "../../cli/leaderboard.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { runCoroutine } from "../../src/maybe-promise.ts";
import { REJECT } from "../../src/protocol/alternating-offers.ts";
import { bench } from "../../training/commands/bench.ts";
import { explainPolicy } from "../../training/commands/deploy/explain.ts";
import { exportPolicy } from "../../training/commands/deploy/export.ts";
import { setUpPlay } from "../../training/commands/play/setup.ts";
import { train } from "../../training/commands/train.ts";
import { Trainer } from "../../training/learning/trainer.ts";
import { loadRecord } from "../../training/records/record.ts";
import { loadTask, makeEnv } from "../../training/setup/make-env.ts";
import { loadScenario } from "../../training/setup/scenario-loader.ts";
import { createNegotiator } from "../envs/fixtures.ts";
import { createTemporaryDirectoryFactory } from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK = { opponents: "linear", rounds: 6, episodes: 200, sessions: 2, save: false, workers: 1 };
const ONE_SIDED = { ...QUICK, scenario: "used-car", profiles: "dealer" };
const { scenario: USED_CAR } = await loadScenario("used-car");

function writePolicyFile(policy) {
  const file = join(createDirectory(), "policy.json");
  writeFileSync(file, formatPolicy(policy));
  return file;
}

/** Creates an opponent that logs its own utility of a fixed outcome, which identifies its profile. */
function createLoggingOpponent(log) {
  const outcome = {
    price: 10000,
    warranty: "3 months",
    payment: "cash",
    handover: "in two weeks",
    "winter tyres": true,
  };
  return createNegotiator("logger", (view) => {
    log.push(view.utility.of(view.space.parseOutcome(outcome)));
    return view.allows("Reject") ? REJECT : view.offer(view.index.outcomeAt(0));
  });
}

describe("a scenario with one profile", () => {
  test("trains a specialist for the known side, and every result says so", async () => {
    const out = join(createDirectory(), "run");
    const { policies, leaderboards } = await train({ ...ONE_SIDED, save: true, out });
    const [policy] = policies;
    expect(policy.observation.sides).toEqual(["dealer", "counterpart"]);
    expect(policy.seats).toEqual([0, 1].map((order) => ({ side: 0, order })));
    expect((await explainPolicy(policy)).counterpart).toBe("unknown");
    const record = await loadRecord(out);
    expect(record.exhibits).toEqual([]);
    expect(record.leaderboards).toEqual(leaderboards);
    expect(leaderboards[0]).toMatchObject({ drawnCounterparts: ["used-car"], ceiling: null });
    const text = formatLeaderboardLines(leaderboards[0]).join("\n");
    expect(text).toContain("Trained without the true counterpart: learned (utility).");
    expect(text).toContain("over drawn counterparts");
    const deployed = await exportPolicy(policy, {
      scenario: "used-car",
      profiles: "dealer",
      format: "scenario",
    });
    expect(JSON.parse(deployed.text).profiles).toEqual([USED_CAR.profiles[1]]);
  });

  test("scores against counterparts that training never met", async () => {
    const [trainingLog, scoringLog] = [[], []];
    const { scenario, profiles } = ONE_SIDED;
    const env = await makeEnv("offers", {
      scenario,
      profiles,
      order: "answering",
      opponents: createLoggingOpponent(trainingLog),
    });
    for (let episode = 0; episode < 1500; episode++) env.reset();
    await bench({
      ...ONE_SIDED,
      agents: "linear",
      sessions: 30,
      opponents: createLoggingOpponent(scoringLog),
    });
    expect(new Set(trainingLog).size).toBe(128);
    expect(new Set(scoringLog).size).toBeGreaterThan(30);
    expect(new Set(trainingLog).intersection(new Set(scoringLog)).size).toBe(0);
  });

  test("is played against a draw that the seed decides", async () => {
    const [first, second, third] = await Promise.all(
      [1, 1, 2].map((seed) => setUpPlay({ scenario: "used-car", profiles: "dealer", seed })),
    );
    expect(first.seat.side).toBe(0);
    expect(first.scenario).toEqual(second.scenario);
    expect(first.scenario.profiles[1]).not.toEqual(third.scenario.profiles[1]);
  });

  test.each([
    [{ side: 2 }, 'has only the profile "dealer", got 2'],
    [{ selfPlay: 0.5 }, "selfPlay: the option needs both profiles"],
    [{ exploit: true }, "exploit: the option needs both profiles"],
    [{ counterpart: "ranges:0.2" }, "ranges:WIDTH needs both profiles, got 1"],
  ])("refuses %o", async (options, message) => {
    await expect(train({ ...ONE_SIDED, ...options })).rejects.toThrow(message);
  });
});

describe("the option counterpart", () => {
  test.each(["unknown", "ranges:0.2"])(
    "%s keeps the learner's profile and replaces the other",
    async (counterpart) => {
      const env = await makeEnv("offers", { counterpart });
      const sides = new Set();
      for (let episode = 0; episode < 20; episode++) {
        const { side } = env.reset().info.pairing.seat;
        const { profiles } = env.game.scenario;
        sides.add(side);
        expect(profiles[side]).toEqual(USED_CAR.profiles[side]);
        expect(profiles[1 - side].utility).not.toEqual(USED_CAR.profiles[1 - side].utility);
      }
      expect(sides.size).toBe(2);
    },
  );

  test("unknown gives the same policy whatever the true counterpart is", async () => {
    const [buyer, dealer] = USED_CAR.profiles;
    const otherScenario = {
      ...USED_CAR,
      profiles: [buyer, { ...buyer, name: dealer.name, reservation: 0.9, discount: 0.5 }],
    };
    const options = { ...QUICK, counterpart: "unknown", side: 1 };
    const [first, second] = await Promise.all(
      [USED_CAR, otherScenario].map((scenario) => train({ ...options, scenario })),
    );
    expect(first.policies[0].table).toEqual(second.policies[0].table);
  });

  test("with a range of deadlines, resumed training equals uninterrupted training", async () => {
    const options = { counterpart: "ranges:0.2", rounds: "4-6", opponents: "population" };
    const config = { reward: "utility", seed: 0, episodes: 1000 };
    const createTrainer = async (snapshot?) =>
      Trainer.create((await loadTask("offers", options)).task, config, snapshot);
    const trainer = await createTrainer();
    while (trainer.progress < 0.5) runCoroutine(trainer.runIteration());
    const resumed = await createTrainer(structuredClone(trainer.createSnapshot()));
    expect(await resumed.finish()).toEqual(await trainer.finish());
  });

  test("leaves scoring to the true counterpart, and the leaderboard tells the agents apart", async () => {
    const [known, hidden, stranger] = await Promise.all(
      [{}, { counterpart: "ranges:0.2" }, { scenario: "generated:1-2" }].map(
        async (options) => (await train({ ...QUICK, ...options })).policies[0],
      ),
    );
    expect(known.training).not.toHaveProperty("counterpart");
    expect(hidden.training.counterpart).toBe("ranges:0.2");
    const agents = [...[known, hidden, stranger].map(writePolicyFile), "linear"];
    const leaderboard = await bench({ ...QUICK, agents });
    expect(leaderboard.agents.map((row) => row.sawTrueCounterpart)).toEqual([true, false, false, null]);
    expect((await bench({ ...QUICK, agents, counterpart: "unknown" })).agents).toEqual(leaderboard.agents);
  });

  test("applies to the agents that bench trains", async () => {
    const options = { ...QUICK, agents: "tuned,q-learning", seeds: 1 };
    for (const counterpart of ["known", "unknown"]) {
      const leaderboard = await bench({ ...options, counterpart });
      expect(leaderboard.agents.map((row) => row.sawTrueCounterpart)).toEqual(
        Array(2).fill(counterpart === "known"),
      );
    }
  });

  test.each([
    [{ counterpart: "ranges" }, 'ranges:WIDTH with a width above 0 and at most 1, got "ranges"'],
    [{ counterpart: "ranges:20" }, 'got "ranges:20"'],
    [{ counterpart: "ranges:0.2", scenario: "office-lease" }, "is not additive"],
    [
      { counterpart: "unknown", env: "debate", opponents: "random" },
      "applies only to the environment offers",
    ],
  ])("refuses %o", async (options, message) => {
    await expect(train({ ...QUICK, ...options })).rejects.toThrow(message);
  });
});
