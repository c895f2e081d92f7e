import { describe, expect, test } from "vitest";
import { rewardScheme } from "../../envs/rewards/resolve.ts";
import { type Agent, LiveAgent, type Session } from "../../live/index.ts";
import { formatPolicy, parsePolicy } from "../../policies/file/serialize.ts";
import { hasTimeCost, observeUndominated } from "../../policies/policy-decision.ts";
import { ALGORITHMS } from "../../policies/tabular/algorithms.ts";
import { TabularLearner } from "../../policies/tabular/learner.ts";
import { createPieScenario, getRewardScheme } from "../envs/fixtures.ts";
import { createSourceFiles } from "../src/scenarios/fixtures.ts";
import { createOffer, createTrainingEnv, getMoves, trainPolicy } from "./fixtures.ts";

const scenario = createPieScenario([0.2, 0.1], [0.8, 1]);
const policy = trainPolicy(scenario);
const countVisits = (agent: LiveAgent) =>
  agent
    .toPolicy()
    .table.flatMap(({ visits }) => visits)
    .reduce((a, b) => a + b, 0);

/** Offers three slices until the session ends. */
function finishSession(session: Session): Session {
  while (session.status === "running")
    session.receive(createOffer(3, session.turns === 0 ? "Propose" : "ModifReq"));
  return session;
}

describe("on-line learning", () => {
  test("is disabled by default", () => {
    const agent = new LiveAgent(policy, scenario);
    finishSession(agent.open());
    expect([agent.learned, agent.toPolicy()]).toEqual([0, policy]);
  });

  test.each([
    ...Object.keys(ALGORITHMS).map((algorithm) => [algorithm, "utility"]),
    ["compound-q", "paper"],
    ["q-learning", "advantage"],
    ["sarsa", "utility-with-cost"],
  ])("with %s on %s produces the same table as training on the same sessions", (algorithm, reward) => {
    const initialPolicy = trainPolicy(scenario, { algorithm, reward: getRewardScheme(reward), episodes: 60 });
    const before = structuredClone(initialPolicy);
    const agent = new LiveAgent(initialPolicy, scenario, { learn: true });
    const { env, controllers } = createTrainingEnv(initialPolicy, scenario, { side: 1 });
    const learner = new TabularLearner(env, initialPolicy.training);
    learner.table.loadRows(initialPolicy.table);
    learner.progress = 1;
    for (let seed = 0; seed < 40; seed++) {
      let { observation, info } = env.reset({ seed });
      const session = agent.open({ opens: info.pairing.seat.order === 0 });
      while (info.result === undefined) {
        const best = learner.table.selectAction(
          observeUndominated(controllers[0], hasTimeCost(initialPolicy)),
        );
        const action = best < 0 ? controllers[0].fallback() : best;
        learner.recordAction(observation, action);
        const step = env.step(action);
        learner.observe(step);
        ({ observation, info } = step);
      }
      const moves = getMoves(env.game.session);
      while (session.status === "running") session.receive(moves[session.turns]);
    }
    expect(agent.toPolicy().table).toEqual(learner.table.rows());
    expect(agent.toPolicy().table).not.toEqual(before.table);
    expect(initialPolicy).toEqual(before);
  });

  test("learns from a session once, when it ends, and leaves running sessions unchanged", () => {
    const agent = new LiveAgent(policy, scenario, { learn: true });
    const before = countVisits(agent);
    const waiting = agent.open({ opens: true });
    const stored = waiting.toJSON();
    expect(countVisits(agent)).toBe(before);
    const ended = finishSession(agent.resume(stored));
    const resumed = agent.resume(ended.toJSON());
    expect(() => resumed.receive(createOffer(3))).toThrow("has ended");
    expect([resumed.moves, resumed.explain(0).move]).toEqual([ended.moves, waiting.opening]);
    expect([agent.learned, countVisits(agent)]).toEqual([1, before + ended.toJSON().choices.length]);
    expect(waiting.toJSON()).toEqual(stored);
  });

  test("with exploration finds an earlier deal than the fallback", () => {
    const getPayoff = (agent: Agent) => finishSession(agent.open()).payoff;
    const emptyPolicy = { ...policy, table: [] };
    const agent = new LiveAgent(emptyPolicy, scenario, { learn: { exploration: 0.4 } });
    const decisionSources = new Set(
      Array.from({ length: 300 }, () => finishSession(agent.open()).explain(1).chosenBy),
    );
    expect([...decisionSources].sort()).toEqual(["exploration", "fallback", "table"]);
    expect(getPayoff(new LiveAgent(emptyPolicy, scenario))).toBeCloseTo(0.3 * 0.8 ** (20 / 21));
    expect(getPayoff(new LiveAgent(agent.toPolicy(), scenario))).toBeCloseTo(0.3 * 0.8 ** (1 / 21));
  });

  test("adds a training.online record for each period of learning", () => {
    let saved = policy;
    for (const side of [1, 2]) {
      const agent = new LiveAgent(saved, scenario, { side, learn: { stepSize: 0.1 } });
      for (let sessionCount = 0; sessionCount < side; sessionCount++) finishSession(agent.open());
      saved = parsePolicy(createSourceFiles({ "p.json": formatPolicy(agent.toPolicy()) })[0]);
      expect(saved).toEqual(agent.toPolicy());
    }
    const trainingRecord = { scenario: scenario.name, exploration: 0, stepSize: 0.1 };
    expect(saved.training.online).toEqual([
      { ...trainingRecord, side: "side 0", sessions: 1 },
      { ...trainingRecord, side: "side 1", sessions: 2 },
    ]);
  });

  test("requires a reward without the counterpart's utility, and the algorithm's table memory", async () => {
    const createAgent = (reward: string, learn: object = {}, algorithm = "q-learning") =>
      new LiveAgent({ ...policy, training: { ...policy.training, reward, algorithm } }, scenario, { learn });
    const [oneSidedReward, opponentReward] = await Promise.all(
      ["utility - time", "opponentUtility > 0.5"].map(rewardScheme),
    );
    for (const name of ["welfare", "nash"])
      expect(() => createAgent(name)).toThrow("needs the counterpart's utility");
    expect(() => createAgent(opponentReward.name, { reward: opponentReward })).toThrow(
      "needs the counterpart's utility",
    );
    expect(() => createAgent(oneSidedReward.name)).toThrow("pass it as learn.reward");
    expect(() => createAgent("utility", { reward: oneSidedReward })).toThrow(
      'expected training.reward "utility"',
    );
    expect(() => createAgent("utility", {}, "double-q")).toThrow("lack the memory that double-q");
    const agent = createAgent(oneSidedReward.name, { reward: oneSidedReward });
    finishSession(agent.open());
    expect(agent.learned).toBe(1);
  });
});
