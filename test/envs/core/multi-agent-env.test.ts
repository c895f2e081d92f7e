import { expect, test } from "vitest";
import { MultiAgentEnv } from "../../../envs/core/multi-agent-env.ts";
import type { RewardScheme } from "../../../envs/core/reward-schemes.ts";
import type { Turn } from "../../../envs/core/turn.ts";
import { Random } from "../../../src/random.ts";
import { makeTurnEnv } from "../../../training/setup/make-env.ts";
import { COMMITTEE_CODEC, Committee } from "./committee.ts";

const [MOVE, SECOND, VETO] = [0, 1, 2];
const MESSAGE_COST_REWARD: RewardScheme = {
  name: "toll",
  atEnd: ({ utility }) => utility,
  perMessage: () => -1,
};
const createCommitteeEnv = () =>
  new MultiAgentEnv({ games: [new Committee()], codec: COMMITTEE_CODEC, reward: MESSAGE_COST_REWARD });

test("MultiAgentEnv rewards each party once per message and at termination", () => {
  const env = createCommitteeEnv();
  const turns = [
    env.reset({ opener: 1 }),
    ...[MOVE, SECOND, MOVE, SECOND, SECOND].map((action) => env.step(action)),
  ];
  expect(turns.map((turn) => turn && [turn.party, turn.first, turn.reward])).toEqual([
    [1, true, 0],
    [2, true, 0],
    [0, true, 0],
    [1, false, -3],
    [2, false, -4],
    undefined,
  ]);
  expect([0, 1, 2].map((party) => env.ending(party))).toMatchObject([
    { reward: 0.25 - 5, terminated: true, info: { reply: "Second" } },
    { reward: 0.5 - 2, terminated: true },
    { reward: 0.75 - 1, info: { reply: "ok", result: { ending: "deal" } } },
  ]);
});

test("step throws before a reset, for a masked action and after termination", () => {
  const env = createCommitteeEnv();
  expect(() => env.step(MOVE)).toThrow("call reset first");
  env.reset({ opener: 0 });
  expect(env.legalActions()).toEqual([MOVE]);
  expect(() => env.step(VETO)).toThrow("the mask forbids action 2 (Veto)");
  expect(() => env.ending(0)).toThrow("has not ended");
  env.step(MOVE);
  expect(env.step(VETO)).toBeUndefined();
  expect(() => env.step(MOVE)).toThrow("call reset first");
  expect(env.ending(2)).toMatchObject({ first: true, reward: 0.125 - 2 });
});

test("a held tactic continues without a decision, and a seed reproduces the episode", async () => {
  const env = await makeTurnEnv("offers", { scenario: "used-car", schedule: "sparse" });
  const playEpisodes = (seed: number) => {
    const random = new Random(seed);
    let decisions = 0;
    for (let turn = env.reset({ seed }); turn !== undefined; decisions++) {
      const nonTerminalActions = env
        .legalActions()
        .filter((action) => !/accept|reject/.test(env.actionSpace.labels[action]));
      turn = env.step(random.pick(nonTerminalActions));
    }
    return { decisions, dialogue: env.game.dialogue() };
  };
  const first = playEpisodes(1);
  expect(first.decisions).toBeLessThan(first.dialogue.length / 2);
  expect(playEpisodes(2)).not.toEqual(first);
  expect(playEpisodes(1)).toEqual(first);
});

test("makeTurnEnv rejects the opponents option", async () => {
  await expect(makeTurnEnv("split", { opponents: "fair" } as object)).rejects.toThrow(
    "opponents does not apply",
  );
});

test.each([
  ["offers", {}],
  ["split", { observation: "default" }],
  ["split", { observation: "exact" }],
  ["split", { observation: "openspiel" }],
  ["split", { schedule: "demands" }],
])("inPlace turns equal newly allocated turns, in %s with %j", async (id, options) => {
  const playEpisodes = async (inPlace: boolean) => {
    const env = await makeTurnEnv(id, { ...options, rounds: 5 });
    const random = new Random(0);
    const turns: Turn[] = [];
    const recordTurn = (turn: Turn) => turns.push(inPlace ? structuredClone(turn) : turn);
    for (let seed = 0; seed < 20; seed++) {
      for (let turn = env.reset({ seed, inPlace }); turn; turn = env.step(random.pick(env.legalActions())))
        recordTurn(turn);
      for (const party of [0, 1]) recordTurn(env.ending(party));
    }
    return JSON.stringify(turns);
  };
  expect(await playEpisodes(true)).toBe(await playEpisodes(false));
});
