import { describe, expect, test } from "vitest";
import { getCodecSideIndex } from "../../envs/core/codec.ts";
import { SessionRunner } from "../../envs/core/session-runner.ts";
import { OFFERS } from "../../envs/offers/definition.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { formatPolicy, parsePolicy } from "../../policies/file/serialize.ts";
import { heuristic } from "../../policies/heuristic/offers/index.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { ALGORITHMS } from "../../policies/tabular/algorithms.ts";
import { InputError } from "../../src/errors.ts";
import type { OffersFactory } from "../../src/negotiators/offers-view.ts";
import { getTranscript } from "../../src/protocol/session.ts";
import { Trainer } from "../../training/learning/trainer.ts";
import type { ResolvedTrainingConfig } from "../../training/learning/training.ts";
import { InputResolver } from "../../training/setup/input-resolver.ts";
import type { TaskOptions } from "../../training/setup/options.ts";
import { Task } from "../../training/setup/task.ts";
import {
  ANSWERING,
  createOffersEnv,
  createPieScenario,
  createScriptedNegotiator,
  ERRATIC,
  getRewardScheme,
  OPENING,
  playEpisode,
} from "../envs/fixtures.ts";
import { createSourceFiles } from "../src/scenarios/fixtures.ts";
import { LEARNER } from "../training/fixtures.ts";

const { environment: rules } = await InputResolver.create({});
const scenario = createPieScenario([0.4, 0.1], [0.7, 1]);
const rounds = 20;

function trainPolicy(config: Partial<ResolvedTrainingConfig> = {}, options: TaskOptions = {}): Policy {
  const task = Task.create(rules, [scenario], [ERRATIC, heuristic("linear")], { rounds, ...options });
  return new Trainer(task, {
    ...LEARNER,
    episodes: 1500,
    reward: getRewardScheme("utility"),
    seed: 0,
    ...config,
  }).finish().policy;
}

const policy = trainPolicy();
const createAgent = (agentPolicy: Policy) => new PolicyAgent("policy", agentPolicy, OFFERS);
const formatTranscript = ({ frame, session }: Pick<OffersGame, "frame" | "session">) =>
  getTranscript(session).map(({ party, message }) => `${frame.parties[party]} ${JSON.stringify(message)}`);

function playSession(
  agent: OffersFactory,
  opponent: OffersFactory,
  seat = OPENING,
  playedScenario = scenario,
) {
  const game = new OffersGame(playedScenario, rounds);
  expect(new SessionRunner(game).runSession(seat, agent, opponent, 0)).toBeUndefined();
  return game;
}

describe("PolicyAgent", () => {
  test.each([{ schedule: "sparse" }, { schedule: "every-round" }, { observation: "paper" }])(
    "sends the same messages as in the training environment, with %o",
    (config) => {
      const learned = trainPolicy(config);
      // Every estimate counts as reliable, so that the table makes each decision.
      const table = learned.table.map((row) => ({ ...row, visits: row.visits.map((count) => 5 * count) }));
      const testPolicy = { ...learned, table };
      const rows = new Map(testPolicy.table.map((row) => [row.state.join(), row]));
      const agent = createAgent(testPolicy);
      const settings = {
        schedule: testPolicy.actions.schedule,
        observation: testPolicy.observation.name,
        sides: testPolicy.observation.sides,
      };
      const opponent = heuristic("linear");
      const env = createOffersEnv(opponent, { scenario, rounds, ...settings });
      const game = new OffersGame(scenario, rounds);
      const runner = new SessionRunner(game);
      let decisionCount = 0;
      for (let episodeIndex = 0; episodeIndex < 30; episodeIndex++) {
        const steps = playEpisode(env, ({ features, mask }) => {
          const { values = [], visits = [] } = rows.get(features.join()) ?? {};
          const utilities = values.map((value, action) =>
            mask[action] && visits[action] > 0 ? value : -Infinity,
          );
          return utilities.indexOf(Math.max(...utilities));
        });
        decisionCount += steps.length;
        runner.runSession(steps[0].info.pairing.seat, agent, opponent, episodeIndex);
        expect(formatTranscript(game)).toEqual(formatTranscript(env.game as OffersGame));
      }
      expect([agent.decisionCount, agent.fallbackCount]).toEqual([decisionCount, 0]);
    },
  );

  test("respects the mask even if accept has the highest value", () => {
    const paper = trainPolicy({ observation: "paper", episodes: 20 });
    const values = paper.actions.labels.map((label) => ({ accept: 9, hold: 1 })[label] ?? 0);
    const table = [0, 1].map((state) => ({
      state: [state],
      values,
      visits: values.map(() => 5),
      memory: [],
    }));
    for (const seat of [OPENING, ANSWERING]) {
      expect(
        playSession(createAgent({ ...paper, table }), createScriptedNegotiator(0, 3, 4), seat).deal?.toJSON(),
      ).toEqual({
        slices: 4,
      });
    }
  });

  test("uses the fallback in unvisited states, and counts those decisions", () => {
    const emptyTableAgent = createAgent({ ...policy, table: [] });
    const { sent, ending } = playSession(emptyTableAgent, createScriptedNegotiator(3), ANSWERING).view(0);
    const utilities = Array.from({ length: sent.count }, (_, turn) => sent.utilityAt(turn));
    expect([ending, utilities[0]]).toEqual(["deadline", 1]);
    expect(Math.min(...utilities)).toBeLessThan(1);
    expect(Math.min(...utilities)).toBeGreaterThanOrEqual(0.4);
    expect(playSession(emptyTableAgent, createScriptedNegotiator(4), ANSWERING).view(0).ending).toBe("deal");
    expect(emptyTableAgent.fallbackCount).toBe(emptyTableAgent.decisionCount);
  });

  test("keeps its roles when the profiles are swapped", () => {
    const swapped = { ...scenario, profiles: scenario.profiles.toReversed() };
    for (const { side, order } of policy.seats) {
      const original = playSession(createAgent(policy), heuristic("linear"), { side, order });
      const mirrored = playSession(
        createAgent(policy),
        heuristic("linear"),
        { side: 1 - side, order },
        swapped,
      );
      expect(formatTranscript(mirrored)).toEqual(formatTranscript(original));
    }
  });

  test("getSideIndex distinguishes two sides with the same name", () => {
    expect([0, 1].map((partyIndex) => getCodecSideIndex(["agent", "agent"], "agent", partyIndex))).toEqual([
      0, 1,
    ]);
  });

  test("rejects a seat, deadline or frame that was not trained", () => {
    const agent = createAgent(trainPolicy({ episodes: 10 }, { side: "side 0", order: "opening" }));
    const { frame } = new OffersGame(scenario, rounds);
    const swapped = { ...frame, parties: frame.parties.toReversed() };
    expect(() => agent.assertCompatible(frame, OPENING)).not.toThrow();
    expect(() => agent.assertCompatible(swapped, { side: 1, order: 0 })).not.toThrow();
    expect(() => agent.assertCompatible(frame, ANSWERING)).toThrow('not learned to play "side 0" answering');
    expect(() => agent.assertCompatible(swapped, OPENING)).toThrow('not learned to play "side 1" opening');
    expect(() => agent.assertCompatible({ ...frame, rounds: 21 }, OPENING)).toThrow(
      "trained for 20 rounds, not 21",
    );
    expect(() => agent.assertCompatible({ ...frame, name: "auction" }, OPENING)).toThrow("not on auction");
  });

  test("rejects changed action labels and a different environment", async () => {
    const actions = { ...policy.actions, labels: policy.actions.labels.toReversed() };
    expect(() => createAgent({ ...policy, actions })).toThrow(
      "observation or action labels are not those of",
    );
    const sources = await InputResolver.create({});
    expect(() => sources.createPolicyAgent("old.json", { ...policy, environment: "offers-v0" })).toThrow(
      'old.json: the policy was trained in "offers-v0"',
    );
  });
});

describe("a policy file", () => {
  const parseText = (text: string) => parsePolicy(createSourceFiles({ "p.json": text })[0]);
  const text = formatPolicy(policy);
  const [row] = policy.table;
  const stringifyWithChanges = (changes: object) => JSON.stringify({ ...policy, ...changes });

  test.each(Object.keys(ALGORITHMS))("of %s round-trips through format and parse", (algorithm) => {
    const testPolicy = trainPolicy({ algorithm, episodes: 100 });
    expect(parseText(formatPolicy(testPolicy))).toEqual(testPolicy);
    expect(formatPolicy(parseText(formatPolicy(testPolicy)))).toBe(formatPolicy(testPolicy));
  });

  test("parses with a byte-order mark and CRLF", () => {
    expect(parseText(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(policy);
  });

  test.each([
    ["is cut off", ""],
    ["is cut off", text.slice(0, text.length / 2)],
    ["is cut off", text.slice(0, -3)],
    ["not a policy file", "null"],
    ["not a policy file", stringifyWithChanges({ format: "negotiation-gym/run" })],
    ["newer policy file (version 2)", stringifyWithChanges({ version: 2, table: "of another kind" })],
    ["table: required value is missing", stringifyWithChanges({ table: undefined })],
    ["seats: ", stringifyWithChanges({ seats: [] })],
    [
      "table[0].values[0]: ",
      stringifyWithChanges({ table: [{ ...row, values: row.values.with(0, Number.NaN) }] }),
    ],
    ["table[0].visits[0]: ", stringifyWithChanges({ table: [{ ...row, visits: row.visits.with(0, -1) }] })],
    ["table[0]: state [999,", stringifyWithChanges({ table: [{ ...row, state: row.state.with(0, 999) }] })],
    [
      "is outside the observation space",
      stringifyWithChanges({ table: [{ ...row, state: [...row.state, 0] }] }),
    ],
    [
      "table[0]: expected 9 values and visits, got 9 and 1",
      stringifyWithChanges({ table: [{ ...row, visits: [1] }] }),
    ],
    [`table[1]: duplicate state [${row.state}]`, stringifyWithChanges({ table: [row, row] })],
    [
      "table[1]: memory has length 1, expected 0",
      stringifyWithChanges({ table: [row, { ...policy.table[1], memory: [1] }] }),
    ],
  ])("is rejected with %j (case %#)", (expectedMessage, invalidText) => {
    expect(() => parseText(invalidText)).toThrow(InputError);
    expect(() => parseText(invalidText)).toThrow(expectedMessage);
    expect(() => parseText(invalidText)).toThrow(/^p\.json: [^\n]+$/);
  });
});
