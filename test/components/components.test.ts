import { describe, expect, test } from "vitest";
import { clearRegistrations } from "../../envs/core/plugins/registry.ts";
import { bench, loadScenario, makeEnv, makeNetworkEnv, PpoLearner, registerComponents } from "../../index.ts";
import { LiveAgent } from "../../live/components.ts";
import { LiveAgent as StockLiveAgent } from "../../live/index.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { runCoroutine } from "../../src/maybe-promise.ts";
import { loadEnvironment } from "../../training/setup/loaded-environment.ts";
import { CONFIG, changeComponent, createTrainer, trainPolicy, useComponents } from "./fixtures.ts";
import COMPONENTS from "./plugin.ts";

useComponents();

const { scenario } = await loadScenario("generated:1");
const { definition } = await loadEnvironment("offers");

describe("observations", () => {
  const getFirstFeatures = async (observation, make = makeEnv) =>
    (await make("offers", { scenario, observation })).reset({ seed: 1 }).observation.features;

  test("append their features to a discrete base", async () => {
    expect(await getFirstFeatures("gap")).toEqual([...(await getFirstFeatures("default")), 2]);
  });

  test("are the same in an in-place episode, as training plays it", async () => {
    const env = await makeEnv("offers", { scenario, observation: "gap" });
    const { features } = env.reset({ seed: 1, inPlace: true }).observation;
    expect(features).toEqual(await getFirstFeatures("gap"));
  });

  test("are scaled, or one-hot encoded, beside a real-valued base", async () => {
    const features = [
      { name: "real", range: [-1, 3] },
      { name: "choice", labels: ["a", "b", "c"] },
    ];
    changeComponent("gap", { base: "window", features, observe: () => [2, 1] });
    const expected = [...(await getFirstFeatures("window", makeNetworkEnv)), 0.75, 0, 1, 0];
    expect(await getFirstFeatures("gap", makeNetworkEnv)).toEqual(expected);
  });

  test("can stand alone, or extend another component", async () => {
    changeComponent("gap", { base: undefined });
    registerComponents({ ...COMPONENTS[0], name: "more", base: "gap", observe: () => [0.2] });
    expect(await getFirstFeatures("more")).toEqual([2, 0]);
    changeComponent("gap", { base: "more" });
    await expect(getFirstFeatures("more")).rejects.toThrow('the observation "more" is among its own bases');
  });
});

test("an opponent model selects the offer among those that meet the target", async () => {
  const getFirstOffer = async (estimate) => {
    changeComponent("last-offer", {
      create: (view) => ({ observe() {}, estimate: (offer) => estimate(view, offer) }),
    });
    const env = await makeEnv("offers", {
      actions: "thirds",
      opponentModel: "last-offer",
      scenario,
      order: "opening",
      side: 1,
    });
    env.reset({ seed: 1 });
    env.step(2);
    return env.game.view(0).sent.utilityAt(0);
  };
  const low = await getFirstOffer((view, offer) => 1 - offer.getUtility(view.utility));
  const high = await getFirstOffer((view, offer) => offer.getUtility(view.utility));
  expect(low).toBeGreaterThanOrEqual(0.5);
  expect(high).toBeGreaterThan(low);
});

describe("a policy", () => {
  test("names its components, and plays without its learner and reward scheme", async () => {
    const policy = await trainPolicy(CONFIG);
    // A change of these digests would make every user's policy fail to load.
    expect(policy.components).toEqual([
      { kind: "observation", name: "gap", version: 1, behaviour: "a34db723" },
      { kind: "actions", name: "thirds", version: 1, behaviour: "30330b30" },
      { kind: "opponentModel", name: "last-offer", version: 1, behaviour: "ad714c4a" },
      { kind: "reward", name: "squared", version: 1, hasTimeCost: false },
      { kind: "learner", name: "monte-carlo", version: 1 },
    ]);
    clearRegistrations();
    expect(() => new LiveAgent(policy, scenario)).toThrow('the observation "gap" is not registered');
    registerComponents(COMPONENTS.slice(0, 3));
    expect(new LiveAgent(policy, scenario).open({ opens: true }).moves).toHaveLength(1);
    expect(() => new StockLiveAgent(policy, scenario)).toThrow("negotiation-gym/live/components");
  });

  test.each([
    ["gap", { observe: ({ time }) => [time] }, 'the observation "gap" has changed'],
    ["gap", { features: [{ name: "other", edges: [0.2, 0.5] }] }, 'the observation "gap" has changed'],
    ["thirds", { create: () => ({ choose: () => ({ target: 1 }) }) }, 'the action set "thirds" has changed'],
    ["last-offer", { version: 2 }, 'the opponent model "last-offer" has version 2, expected 1'],
  ])("is rejected after a change of %s", async (name, changes, message) => {
    const policy = await trainPolicy({ ...CONFIG, episodes: 1 });
    changeComponent(name, changes);
    expect(() => new LiveAgent(policy, scenario)).toThrow(message);
  });
});

describe("a learner", () => {
  test("resumes exactly, with its table and its own state", async () => {
    changeComponent("monte-carlo", {
      create(context) {
        const learner = COMPONENTS[4].create(context);
        let stepCount = 0;
        return {
          act: learner.act,
          observe: (step) => learner.observe({ ...step, reward: step.reward + stepCount++ }),
          getState: () => stepCount,
          restore(state) {
            stepCount = state;
          },
        };
      },
    });
    const trainer = await createTrainer(CONFIG);
    for (let i = 0; i < 20; i++) runCoroutine(trainer.runIteration());
    const resumed = await createTrainer(CONFIG, JSON.parse(JSON.stringify(trainer.createSnapshot())));
    expect((await resumed.finish()).policy).toEqual((await trainer.finish()).policy);
  });

  test("can train a network, which is checked", async () => {
    const create = (context) => new PpoLearner(context, context.backend, context.settings);
    changeComponent("monte-carlo", { model: "network", create });
    const config = { algorithm: "monte-carlo", episodes: 10, hidden: [4], rollout: 16 };
    expect((await trainPolicy(config)).network.layers).toHaveLength(2);
    const save = () => ({ outputs: "logits", layers: [{ weights: [1], biases: [1] }] });
    changeComponent("monte-carlo", {
      model: "network",
      create: (context) => Object.assign(create(context), { save }),
    });
    await expect(trainPolicy(config)).rejects.toThrow('the learner "monte-carlo" saved an invalid network');
  });
});

describe("a failure", () => {
  const throwError = () => {
    throw new Error("broken");
  };
  const withActions = (instance) => ({ create: () => ({ choose: () => ({ target: 1 }), ...instance }) });
  const withModel = (instance) => ({ create: () => ({ observe() {}, estimate: () => 0, ...instance }) });
  const withLearner = (instance) => ({ create: () => ({ act: () => 0, observe() {}, ...instance }) });

  test.each([
    ["gap", "threw: broken", { observe: throwError }],
    ["gap", "observed NaN for the feature", { observe: () => [Number.NaN] }],
    ["gap", "observed [1,2]; expected an array of 1", { observe: () => [1, 2] }],
    ["gap", "observed 2 for", { features: [{ name: "x", labels: ["a", "b"] }], observe: () => [2] }],
    ["gap", "returned a promise", { observe: async () => [1] }],
    ["gap", "modified its input", { observe: (view) => [Object.assign(view, { reservation: 0 }).time] }],
    ["gap", "threw: the view is read-only", { observe: (view) => [view.received.reset()] }],
    ["gap", "gave different results", { observe: (view) => [view.random.next()] }],
    ["thirds", "threw: broken", { create: throwError }],
    ["thirds", 'returned "accept" from choose', withActions({ choose: () => "accept" })],
    [
      "thirds",
      "returned an invalid offer: unknown attribute",
      withActions({ choose: () => ({ offer: { x: 1 } }) }),
    ],
    ["thirds", "allows no action", withActions({ isLegal: () => false })],
    ["last-offer", "estimated 2;", withModel({ estimate: () => 2 })],
    ["last-offer", "modified its input", withModel({ estimate: ({ cells }) => cells.fill(0)[0] })],
    ["squared", "returned NaN", { atEnd: () => Number.NaN }],
    ["squared", "modified its input", { atEnd: (result) => result.utility++ }],
    ["monte-carlo", "chose 7; expected one of the legal actions", withLearner({ act: () => 7 })],
    ["monte-carlo", "threw: Cannot assign to read only", withLearner({ act: ({ mask }) => mask.fill(true) })],
    [
      "monte-carlo",
      "left the values [NaN",
      {
        create: ({ getRow }) => ({
          act: () => 0,
          observe: (step) => getRow(step.observation).values.fill(NaN),
        }),
      },
    ],
  ])("of %s is reported by name: %s", async (name, message, changes) => {
    changeComponent(name, changes);
    await expect(trainPolicy({ ...CONFIG, episodes: 2 })).rejects.toThrow(`"${name}" ${message}`);
  });

  /** Trains a policy whose observation goes wrong late in a session, but only at another deadline than in training. */
  async function trainFailingPolicy(fail) {
    const observe = (view) => [view.rounds === 12 && view.round > 2 ? fail(view) : 0];
    changeComponent("gap", { observe });
    const policy = await trainPolicy({ observation: "gap", episodes: 1 });
    return { ...policy, frame: { ...policy.frame, rounds: 12 } };
  }

  test("forfeits the policy's own sessions, and changes no other score", async () => {
    const policy = await trainFailingPolicy((view) => view.received.last.cells.fill(0)[0]);
    const options = { scenario, rounds: 12, opponents: "boulware", sessions: 2, save: false };
    const agent = new PolicyAgent("failing", policy, definition);
    const result = await bench({ ...options, agents: [agent, "linear"] });
    const alone = await bench({ ...options, agents: "linear" });
    const findRow = ({ agents }, name) => agents.find((row) => row.name === name);
    expect(findRow(result, "linear").utility).toEqual(findRow(alone, "linear").utility);
    expect(findRow(result, "failing").forfeits).toBe(8);
    expect(JSON.stringify(result)).toContain('the observation \\"gap\\" modified its input');
  });

  test("leaves a live session as it was", async () => {
    const session = new LiveAgent(await trainFailingPolicy(throwError), scenario).open({ opens: true });
    const env = await makeEnv("offers", { scenario });
    const { index } = env.game.view(0);
    const message = { primitive: "ModifReq", object: index.outcomeAt(index.size - 1).toJSON() };
    let state: unknown;
    expect(() => {
      for (;;) {
        state = session.toJSON();
        session.receive(message);
      }
    }).toThrow('the observation "gap" threw: broken');
    expect(session.toJSON()).toEqual(state);
  });
});

test.each([
  [
    { ...COMPONENTS[0], kind: "observations" },
    'component 1: kind: unknown value "observations"; did you mean',
  ],
  [{ ...COMPONENTS[0], name: "window" }, 'the observation "window": name: the package already uses'],
  [{ ...COMPONENTS[1], name: "rlboa" }, "the package already uses"],
  [{ ...COMPONENTS[3], name: "../x" }, "name: expected up to 64 letters"],
  [{ ...COMPONENTS[0], observe: 1 }, "observe: expected a function, got 1"],
  [{ ...COMPONENTS[0], bases: "default" }, 'unknown key "bases"; did you mean "base"?'],
  [
    { ...COMPONENTS[0], features: [{ name: "x", edges: [2, 1] }] },
    "features[0].edges: expected 1 to 1000 ascending",
  ],
  [{ ...COMPONENTS[0], features: [{ name: "x" }] }, "expected one of labels, edges and range"],
  [{ ...COMPONENTS[1], labels: ["accept"] }, '"accept" is reserved'],
  [[COMPONENTS[1], COMPONENTS[1]], 'the action set "thirds" is defined twice'],
])("an invalid definition is rejected: %#", (component, message) => {
  expect(() => registerComponents(component)).toThrow(message);
});

test("an unknown or misplaced name is rejected", async () => {
  await expect(makeEnv("offers", { actions: "third" })).rejects.toThrow('did you mean "thirds"?');
  await expect(makeEnv("split", { actions: "thirds" })).rejects.toThrow("applies only to offers");
});
