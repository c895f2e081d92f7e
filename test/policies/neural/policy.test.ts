import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checkEnv } from "../../../envs/core/checker.ts";
import { NegotiationEnv } from "../../../envs/core/single-agent-env.ts";
import { createOffersNetworkCodec } from "../../../envs/offers/codec.ts";
import { OFFERS } from "../../../envs/offers/definition.ts";
import { OffersGame } from "../../../envs/offers/game.ts";
import { LiveAgent } from "../../../live/index.ts";
import type { NetworkPolicy } from "../../../policies/file/policy.ts";
import { validatePolicy } from "../../../policies/file/schema.ts";
import { formatPolicy } from "../../../policies/file/serialize.ts";
import { heuristic } from "../../../policies/heuristic/offers/index.ts";
import { Backend } from "../../../policies/neural/backend.ts";
import { DqnLearner } from "../../../policies/neural/dqn.ts";
import { observeUndominated } from "../../../policies/policy-decision.ts";
import { PolicyAgent } from "../../../policies/policy-negotiator.ts";
import { InputError } from "../../../src/errors.ts";
import { Random } from "../../../src/random.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import { explainPolicy } from "../../../training/commands/deploy/explain.ts";
import { exportPolicy } from "../../../training/commands/deploy/export.ts";
import { train } from "../../../training/commands/train.ts";
import { loadBackend } from "../../../training/learning/backends.ts";
import { summarizePolicy } from "../../../training/records/policy-summary.ts";
import { loadPolicy } from "../../../training/setup/input-resolver.ts";
import { makeNetworkEnv } from "../../../training/setup/make-env.ts";
import {
  createPieScenario,
  createScriptedNegotiator,
  ERRATIC,
  getRewardScheme,
  playableScenarios,
  playEpisode,
} from "../../envs/fixtures.ts";
import {
  createOffer,
  getMoves,
  type RecordedEpisode,
  replayEpisodes,
  trainPolicy,
} from "../../live/fixtures.ts";
import { createTemporaryDirectoryFactory, parseCsvRows } from "../../training/fixtures.ts";
import { trainLearner } from "./fixtures.ts";

const backend = await loadBackend();
const createDirectory = createTemporaryDirectoryFactory();
const SMALL = { hidden: [12], rollout: 64, batchSize: 64, epochs: 1, stepSize: 0.01, episodes: 100 };
const trainNetworkPolicy = (algorithm: string, overrides = {}) =>
  trainPolicy(createPieScenario(), { ...SMALL, algorithm, backend, ...overrides }) as NetworkPolicy;
const policy = trainNetworkPolicy("ppo");

function createWindowEnv(scenario = createPieScenario(), opponents = [ERRATIC], settings = {}) {
  const codec = createOffersNetworkCodec(settings);
  const games = [new OffersGame(scenario, 20)];
  return new NegotiationEnv({ games, opponents, codec, reward: getRewardScheme("utility") });
}

describe("the window observation", () => {
  test("stays within its space and its summary space in any scenario, including the final step", async () => {
    await fc.assert(
      fc.property(playableScenarios, fc.nat(), (scenario, seed) => {
        const env = createWindowEnv(scenario, [ERRATIC], { sides: seed % 2 ? ["a", "b"] : [] });
        const space = createOffersNetworkCodec(env.codec.settings).observationSpace;
        const random = new Random(seed);
        const observed = playEpisode(env, ({ mask }) => env.actionSpace.sample(random, mask), seed);
        for (const { observation } of [env.reset(), ...observed]) {
          expect(space.contains(observation.features)).toBe(true);
          expect(space.summarySpace.contains(space.summariseValues(observation.features))).toBe(true);
        }
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test("is the default of makeNetworkEnv in environments that define it", async () => {
    const [offers, split] = [await makeNetworkEnv("offers"), await makeNetworkEnv("split")];
    expect(offers.codec.settings.observation).toBe("window");
    expect(() => checkEnv(offers, { episodes: 5 })).not.toThrow();
    expect(split.codec.settings.observation).toBe("default");
  });

  test("is observed in 12 of 40 rounds under the default schedule", async () => {
    const env = await makeNetworkEnv("offers", { opponents: "hardliner", schedule: policy.actions.schedule });
    const rounds: number[] = [];
    playEpisode(
      env,
      () => {
        rounds.push(env.game.session.round);
        return 0;
      },
      0,
    );
    expect(rounds).toEqual([1, 4, 8, 13, 19, 25, 31, 34, 36, 38, 39, 40]);
  });

  test("holds the latest offers, newest first", () => {
    const env = createWindowEnv(createPieScenario(), [createScriptedNegotiator(1, 1, 2, 4, 3)]);
    let { observation, info } = env.reset({ seed: 0 });
    while (info.pairing.seat.side !== 0 || info.pairing.seat.order !== 1)
      ({ observation, info } = env.reset());
    for (let round = 1; round < 5; round++) ({ observation } = env.step(0));
    expect(env.observationSpace.describe(observation.features)).toMatchObject({
      "their last offer": "0.3",
      "their 2nd last offer": "0.4",
      "their 3rd last offer": "0.2",
      "their 4th last offer": "0.1",
      "its change from their first (3rd last)": "1",
      "its change from their first (4th last)": "0",
      "best offer received": "0.4",
      "share of their offers that were new": "0.75",
      "own last offer": "1",
    });
  });
});

describe("a live network", () => {
  test.each(["window", "front", "default"])(
    "makes its learner's moves with the observation %s",
    (observation) => {
      const scenario = generateScenario({ seed: 2, attributes: 3, values: 4, discount: 1 });
      const settings = { observation, schedule: "dense", sides: ["a", "b"] };
      const env = createWindowEnv(scenario, [ERRATIC, heuristic("boulware")], settings);
      const learner = new DqnLearner(env, backend, { ...SMALL, exploration: "linear:1:0" });
      trainLearner(learner, env, 500);
      learner.progress = 1;
      const attach = vi.spyOn(env.codec, "attach");
      const freshEnv = new NegotiationEnv({
        games: [env.game],
        opponents: [ERRATIC, heuristic("boulware")],
        codec: env.codec,
        reward: getRewardScheme("utility"),
      });
      const selectAction = () => {
        const index = attach.mock.calls.findIndex(([view]) => view.side === env.game.session.toMove);
        return learner.act(observeUndominated(attach.mock.results[index].value, false));
      };
      // The learner does not update unless `observe` is called.
      const transcripts = Array.from({ length: 60 }, (_, seed): RecordedEpisode => {
        const { pairing, result } = playEpisode(freshEnv, selectAction, seed).at(-1).info;
        const { side, order } = pairing.seat;
        const moves = getMoves(env.game.session);
        return { side, opens: order === 0, moves, status: result.ending, payoff: result.utility };
      });
      const header = trainPolicy(scenario, {
        ...SMALL,
        episodes: 1,
        algorithm: "dqn",
        backend,
        observation,
        schedule: "dense",
      });
      const file = JSON.parse(formatPolicy({ ...header, network: learner.save() }));
      const createAgents = () => [1, 2].map((side) => new LiveAgent(file, scenario, { side }));
      expect(JSON.stringify(replayEpisodes(transcripts, createAgents(), createAgents()))).toBe(
        JSON.stringify(transcripts),
      );
      expect(new Set(transcripts.map(({ moves }) => JSON.stringify(moves))).size).toBeGreaterThan(20);
    },
  );

  test("explains a move by action probabilities or action values", () => {
    const explainMove = (playedPolicy) =>
      new LiveAgent(playedPolicy, createPieScenario()).open().receive(createOffer(2, "Propose")).explanation;
    const { chosenBy, legal, action, state, summary } = explainMove(policy);
    expect([chosenBy, state["their last offer"]]).toEqual(["network", "0.2"]);
    expect(legal.reduce((sum, { value }) => sum + value, 0)).toBeCloseTo(1, 9);
    expect(legal.toSorted((a, b) => b.value - a.value)[0]).toMatchObject({ action, visits: null });
    expect(summary).toMatch(/the network gives it a chance of 0\.\d+, against/);
    expect(explainMove(trainNetworkPolicy("dqn")).summary).toMatch(/the network values it at/);
  });

  test("does not learn on-line", () => {
    expect(() => new LiveAgent(policy, createPieScenario(), { learn: true })).toThrow(
      "learn requires a table policy, got a network policy",
    );
  });
});

describe("a network's policy file", () => {
  test("round-trips, and is byte-identical for the same seed", () => {
    expect(validatePolicy(JSON.parse(formatPolicy(policy)))).toEqual(policy);
    expect(formatPolicy(trainNetworkPolicy("ppo"))).toBe(formatPolicy(policy));
    expect(trainNetworkPolicy("ppo", { seed: 1 }).network).not.toEqual(policy.network);
  });

  test("gives the same action counts in explanations, CSV exports and policy summaries", async () => {
    const observationCount = policy.habits
      .flatMap(({ choices }) => choices)
      .reduce((sum, count) => sum + count);
    expect(observationCount).toBeGreaterThan(SMALL.episodes);
    expect(await explainPolicy(policy)).toMatchObject({ network: [32, 12, 9], visits: observationCount });
    const rows = parseCsvRows((await exportPolicy(policy, { format: "csv" })).text);
    expect(rows.reduce((sum, { choices }) => sum + Number(choices), 0)).toBe(observationCount);
    expect(summarizePolicy("", policy).states.reduce((sum, entry) => sum + entry[3], 0)).toBe(
      observationCount,
    );
  });

  const [first, last] = policy.network.layers;
  const createLayerOverride = (...layers) => ({ network: { ...policy.network, layers } });
  test.each([
    ["network.layers[0]: expected 32 inputs", createLayerOverride(last, last)],
    ["network: expected 9 outputs", createLayerOverride(first)],
    [
      "network.layers[1].biases[0]: expected 32-bit number",
      createLayerOverride(first, { ...last, biases: last.biases.with(0, 1e39) }),
    ],
    [
      "habits[0]: expected a state in the observation space",
      { habits: [{ ...policy.habits[0], choices: [1] }] },
    ],
    [
      "are not those of offers-v1",
      { observation: { ...policy.observation, readings: policy.observation.readings.toReversed() } },
    ],
  ])("is rejected with %s", (message, change) => {
    expect(() => new PolicyAgent("", validatePolicy({ ...policy, ...change }), OFFERS)).toThrow(message);
  });

  test("with any value replaced, either throws InputError or plays", async () => {
    const step = fc.nat({ max: 11 });
    await fc.assert(
      fc.property(
        fc.constantFrom("network", "habits", "observation"),
        fc.array(step, { maxLength: 4 }),
        fc.jsonValue({ maxDepth: 1 }),
        (top, path, value) => {
          const data = structuredClone(policy);
          let [parent, key] = [data, top];
          for (const keyIndex of path) {
            const keys = typeof parent[key] === "object" ? Object.keys(parent[key]) : [];
            if (keys.length > 0) [parent, key] = [parent[key], keys[keyIndex % keys.length]];
          }
          parent[key] = value;
          try {
            expect(new LiveAgent(data, createPieScenario()).open({ opens: true }).opening.primitive).toBe(
              "Propose",
            );
          } catch (error) {
            if (!(error instanceof InputError)) throw error;
          }
        },
      ),
      { seed: 1, numRuns: 100 },
    );
  });
});

describe("train", () => {
  const options = { ...SMALL, scenario: createPieScenario(), opponents: "linear", algorithm: "dqn" };

  test("stops at a NaN loss, and saves the last weights whose loss was finite", async () => {
    const { withGradientPass } = Backend.prototype;
    const parameterHistory: number[][] = [];
    const spy = vi.spyOn(Backend.prototype, "withGradientPass").mockImplementation((network, action) => {
      const lossFactor = parameterHistory.push([...network.parameters]) < 3 ? 1 : Number.NaN;
      return withGradientPass.call(backend, network, (runPass) =>
        action((...batch) => lossFactor * runPass(...batch)),
      );
    });
    onTestFinished(() => spy.mockRestore());
    const out = createDirectory();
    const path = join(out, "run-checkpoints/stopped-policy.json");
    await expect(train({ ...options, episodes: 1000, out })).rejects.toThrow(
      new RegExp(`^training stopped in episode \\d+: the value loss was NaN, because .* are in ${path}\\. `),
    );
    const { layers } = (await loadPolicy(path)).network;
    expect(layers.flatMap(({ weights, biases }) => [...weights, ...biases]).map(Math.fround)).toEqual(
      parameterHistory[1],
    );
  });

  test("warns if there are too few episodes for any update", async () => {
    const getNotes = async (episodes: number) =>
      (await train({ ...options, episodes, sessions: 1, save: false })).notes;
    expect(await getNotes(2)).toEqual([expect.stringContaining("never filled a rollout of 64 decisions")]);
    expect(await getNotes(100)).toEqual([]);
  });

  test.each([
    [{ algorithm: "sarsa" }, "hidden applies only to a network; set algorithm to ppo or dqn"],
    [{ algorithm: "pppo" }, 'did you mean "ppo"'],
    [{ backend: "gpu" }, 'unknown backend "gpu"'],
    [{ observation: "windows" }, 'did you mean "window"'],
  ])("rejects %j", async (change, message) => {
    await expect(train({ ...options, ...change, save: false })).rejects.toThrow(message);
  });
});
