import { expect, test } from "vitest";
import { MultiAgentEnv } from "../../../envs/core/multi-agent-env.ts";
import { SCHEMES } from "../../../envs/core/reward-schemes.ts";
import { createSplitCodec } from "../../../envs/split/codec.ts";
import { SplitGame } from "../../../envs/split/game.ts";
import { learnTogether } from "../../../policies/tabular/independent-learning.ts";
import { TabularLearner } from "../../../policies/tabular/learner.ts";
import { COMMITTEE_CODEC, Committee } from "../../envs/core/committee.ts";

const createLearners = (env: MultiAgentEnv, exploration?: string) =>
  Array.from({ length: env.partyCount }, (_, seed) => new TabularLearner(env, { seed, exploration }));

test("two learners find the equilibrium of an ultimatum: the opener leaves one hat, and that is accepted", () => {
  const game = new SplitGame(
    {
      name: "one",
      instances: [
        {
          pool: [1, 1, 1],
          values: [
            [5, 1, 4],
            [4, 2, 4],
          ],
        },
      ],
    },
    1,
  );
  const env = new MultiAgentEnv({
    games: [game],
    codec: createSplitCodec({ observation: "exact" }),
    reward: SCHEMES[0],
  });
  const learners = createLearners(env, "linear:1:0");
  expect(learnTogether(env, learners, { episodes: 3000, opener: 0 }).updates).toBe(6000);
  for (let turn = env.reset({ opener: 0 }); turn;)
    turn = env.step(learners[turn.party].table.bestAction(turn.observation));
  expect([game.payoff(0), game.payoff(1)]).toEqual([9, 2]);
});

test("three learners pass a motion, every decision updates a table, and a seed reproduces the tables", () => {
  const runTraining = () => {
    const env = new MultiAgentEnv({ games: [new Committee()], codec: COMMITTEE_CODEC, reward: SCHEMES[0] });
    const learners = createLearners(env);
    return {
      ...learnTogether(env, learners, { episodes: 2000, seed: 4 }),
      rows: learners.flatMap(({ table }) => table.rows()),
    };
  };
  const { updates, utilities, agreementRate, rows } = runTraining();
  expect(rows.flatMap(({ visits }) => visits).reduce((sum, visits) => sum + visits)).toBe(updates);
  expect(agreementRate).toBeGreaterThan(0.7);
  expect(utilities[2]).toBeCloseTo(0.75 * agreementRate + 0.125 * (1 - agreementRate), 9);
  expect(runTraining().rows).toEqual(rows);
});

test("learnTogether rejects a learner that is listed twice", () => {
  const env = new MultiAgentEnv({ games: [new Committee()], codec: COMMITTEE_CODEC, reward: SCHEMES[0] });
  const [first, second] = createLearners(env);
  expect(() => learnTogether(env, [first, second, first], { episodes: 1 })).toThrow(
    "must hold 3 distinct learners",
  );
});
