import { describe, expect, test, vi } from "vitest";
import { checkMultiAgentEnv } from "../../../envs/core/checker.ts";
import { MultiAgentEnv } from "../../../envs/core/multi-agent-env.ts";
import { listEnvironments } from "../../../envs/registry.ts";
import { makeEnv, makeTurnEnv, Random, rewardScheme } from "../../../index.ts";

const REWARD = "utility-with-cost";

/** Plays the single-agent episode of `seed` at random, and records what the learner saw and the opponents sent. */
function playSingleAgentEpisode(env, seed: number) {
  const random = new Random(seed);
  // The session's log will not do: it leaves out what a message tells only the mediator.
  const messages = [];
  const { game } = env;
  const stepGame = game.step.bind(game);
  const spy = vi.spyOn(game, "step").mockImplementation((message) => {
    messages[game.session.turns] = message;
    return stepGame(message);
  });
  let { observation, info } = env.reset({ seed });
  const steps = [{ observation, reward: 0, reply: undefined }];
  const actions: number[] = [];
  while (info.result === undefined) {
    const isNonTerminal = (isLegal: boolean, action: number) =>
      isLegal && !/^(accept|reject|withdraw)$/.test(env.actionSpace.labels[action]);
    const nonTerminalMask = observation.mask.map(isNonTerminal);
    const mask = random.next() < 0.9 && nonTerminalMask.includes(true) ? nonTerminalMask : observation.mask;
    actions.push(env.actionSpace.sample(random, mask));
    const step = env.step(actions.at(-1));
    ({ observation, info } = step);
    steps.push({ observation, reward: step.reward, reply: info.reply });
  }
  spy.mockRestore();
  return { steps, actions, opener: game.session.opener, messages, side: info.pairing.seat.side };
}

describe.each(listEnvironments().map(({ name }) => name))("%s", (id) => {
  const options = { reward: REWARD, rounds: 6, scenario: id === "barter" ? "generated:1" : undefined };

  test("the multi-agent interface gives the single-agent observations and rewards for the same moves", async () => {
    // The other opponents of persuasion bring a track record, which is no message.
    const single = await makeEnv(id, { ...options, ...(id === "persuasion" && { opponents: "baselines" }) });
    const multi = new MultiAgentEnv({
      games: [single.game],
      codec: single.codec,
      reward: await rewardScheme(REWARD),
    });
    for (let seed = 0; seed < 15; seed++) {
      const { steps, actions, opener, messages, side } = playSingleAgentEpisode(single, seed);
      const actual = [];
      const recordStep = (isFirst: boolean) => {
        const { accumulator, turnCountAfterMessage } = multi.getPartyState(side);
        const reward = isFirst ? 0 : multi.collectReward(side);
        actual.push({
          reward,
          observation: multi.observe(side),
          reply: isFirst ? undefined : accumulator.getReply(turnCountAfterMessage),
        });
      };
      multi.reset({ seed, opener });
      while (multi.currentParty !== undefined) {
        if (multi.currentParty === side) {
          recordStep(actual.length === 0);
          multi.applyAction(actions[actual.length - 1]);
        } else expect(multi.stepMessage(messages[multi.game.session.turns])).toBeUndefined();
      }
      recordStep(false);
      expect(actual).toEqual(steps);
    }
  });

  test("makeTurnEnv passes the multi-agent checker", async () => {
    const env = await makeTurnEnv(id, options);
    expect(() => checkMultiAgentEnv(env, { episodes: 5 })).not.toThrow();
  });
});

test("checkMultiAgentEnv reports a turn that is not the current party's", async () => {
  const env = await makeTurnEnv("split");
  Object.defineProperty(env, "currentParty", { value: 7 });
  expect(() => checkMultiAgentEnv(env)).toThrow("currentParty is 7");
});

test("makeEnv and makeTurnEnv accept the window observation", async () => {
  const envs = await Promise.all(
    [makeEnv, makeTurnEnv].map((make) => make("offers", { observation: "window" })),
  );
  for (const env of envs)
    expect(env.observationSpace.toJSON()).toEqual({ type: "box", length: 32, low: 0, high: 1 });
});

test("stepMessage returns the violation of an illegal message, and changes nothing", async () => {
  const env = await makeTurnEnv("offers");
  const turn = env.reset({ opener: 0 });
  expect(env.stepMessage({ primitive: "Accept" })).toMatchObject({ reason: "not-now" });
  expect([env.currentParty, env.observe(0)]).toEqual([0, turn.observation]);
});
