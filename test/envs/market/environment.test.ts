import { expect, test } from "vitest";
import { checkEnv } from "../../../envs/core/checker.ts";
import type { MarketGame } from "../../../envs/market/game.ts";
import { NEGOTIATOR } from "../../../envs/market/model/messages.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { ARGUMENTS, isArgument } from "../../../src/persuasion/arguments.ts";
import { Random } from "../../../src/random.ts";
import { type EnvOptions, makeEnv } from "../../../training/setup/make-env.ts";
import { createScenario } from "./model/fixtures.ts";

/** Plays runs with random legal actions, and yields each completed run. */
async function* playRandomRuns(options: EnvOptions, runCount = 40) {
  const env = await makeEnv("market", { scenario: "generated:1-4", ...options });
  const random = new Random(0, "actions");
  env.reset({ seed: 0 });
  for (let run = 0; run < runCount; run++) {
    let { observation, info } = env.reset();
    let totalReward = 0;
    while (info.result === undefined) {
      const step = env.step(env.actionSpace.sample(random, observation.mask));
      ({ observation, info } = step);
      totalReward += step.reward;
    }
    yield { game: env.game as MarketGame, totalReward, result: info.result };
  }
}

test.each([{ schedule: "sparse" }, { schedule: "silent" }, { observation: "paper" }, { rounds: 1 }])(
  "market passes checkEnv with %j",
  async (options) => {
    const env = await makeEnv("market", { scenario: "generated:1-3", ...options });
    expect(() => checkEnv(env, { episodes: 15 })).not.toThrow();
  },
);

test("a run's rewards sum to the payoffs of its negotiations, including settlements", async () => {
  let settlementCount = 0;
  for await (const { game, totalReward, result } of playRandomRuns({})) {
    const { history } = game.marketState;
    expect(totalReward).toBeCloseTo(result.utility * history.length);
    settlementCount += history.flatMap((negotiation) => negotiation.settlements).length;
  }
  expect(settlementCount).toBeGreaterThan(0);
});

test("random actions never produce a deal below the learner's reservation value", async () => {
  let dealCount = 0;
  for await (const { game } of playRandomRuns({})) {
    for (const { serviceContext, deal } of game.marketState.history.filter(
      ({ deal }) => deal !== undefined,
    )) {
      const { utility, reservation } = game.negotiator.offersViews[serviceContext.serviceIndex];
      expect((deal as Outcome).getUtility(utility)).toBeGreaterThanOrEqual(reservation);
      dealCount++;
    }
  }
  expect(dealCount).toBeGreaterThan(0);
});

test.each([
  ["sparse", ARGUMENTS],
  ["silent", []],
])("the schedule %s allows the arguments %j", async (schedule, expected) => {
  const sentKinds = new Set<string>();
  for await (const { game } of playRandomRuns({ schedule, scenario: "flour-mill" }, 80)) {
    for (const [turn, message] of game.session.log.slice(0, game.session.turns).entries())
      if (turn % 2 === NEGOTIATOR && isArgument(message)) sentKinds.add(message.primitive);
  }
  expect(sentKinds).toEqual(new Set(expected));
});

test("the paper's observation has a state for each pair of message types", async () => {
  const scenario = createScenario({ ann: { beliefs: { Mill: { desires: { delivery: 1 } } } } });
  const env = await makeEnv("market", { scenario, observation: "paper", opponents: "deaf", rounds: 6 });
  const { observationSpace, actionSpace } = env;
  const stepAndGetState = (action: string) =>
    observationSpace.describe(env.step(actionSpace.labels.indexOf(action)).observation.features).state;
  expect(observationSpace.valueCount).toBe(5 + 7 * 7);
  env.reset({ seed: 0 });
  expect(["ThreatDo", "CompareD", "hold", "reject"].map(stepAndGetState)).toEqual([
    "SN (ThreatDo, ModifReq)",
    "SN (CompareD, Promise)",
    "SN (ModifReq, ModifReq)",
    "SR^A",
  ]);
});

test.each([
  ["multi-party", "choosing a partner"],
  ["single-party", "from 0%"],
])("in a %s frame the first decision is at the stage %j", async (frame, stage) => {
  const scenario = createScenario({ service: { frame }, others: { Bob: { abilities: "haulage" } } });
  const env = await makeEnv("market", { scenario });
  expect(env.observationSpace.describe(env.reset({ seed: 0 }).observation.features).stage).toBe(stage);
});
