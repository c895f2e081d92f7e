import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { listEnvironments } from "../../../envs/registry.ts";
import { MUTATING_METHODS } from "../../../src/negotiators/mutating-methods.ts";
import { ACCEPT } from "../../../src/protocol/alternating-offers.ts";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import { InputResolver } from "../../../training/setup/input-resolver.ts";
import { isolateAgent } from "../../../training/setup/isolate-agent.ts";
import { makeEnv } from "../../../training/setup/make-env.ts";
import {
  createNegotiator,
  createPieScenario,
  createScriptedNegotiator,
  playEpisode,
} from "../../envs/fixtures.ts";

const ENVIRONMENTS = listEnvironments().map(({ name }) => name);
const QUICK_OPTIONS = { sessions: 1, save: false, workers: 1 };

/** Returns every object reachable from `root` through properties, getters and collections. */
function collectObjects(root) {
  const objects = new Set([root]);
  for (const object of objects) {
    if (ArrayBuffer.isView(object)) continue;
    const children = listKeys(object).map((key) => ignoreError(() => object[key]));
    if (object instanceof Map || object instanceof Set) children.push(...object.keys(), ...object.values());
    for (const child of children) if (typeof child === "object" && child !== null) objects.add(child);
  }
  return [...objects];
}

function listKeys(object) {
  if (Array.isArray(object)) return Object.keys(object).slice(0, 4);
  const prototype = Object.getPrototypeOf(object);
  const inherited = prototype === Object.prototype ? [] : Object.getOwnPropertyNames(prototype ?? {});
  return [...Object.keys(object), ...inherited].filter((key) => key !== "constructor");
}

function ignoreError(call) {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** Calls every method reachable from `root`, and then overwrites every property. */
function corruptObjects(root) {
  const objects = collectObjects(root);
  for (const object of objects.filter((object) => object.constructor?.name !== "Random")) {
    for (const key of listKeys(object))
      for (const parameters of [[], [0, 0], [1]]) ignoreError(() => object[key](...parameters));
  }
  for (const object of objects.reverse())
    for (const key of listKeys(object)) ignoreError(() => Reflect.set(object, key, 0.9));
}

function copyFactory(factory) {
  return { name: factory.name, create: (view) => factory.create(view) };
}

describe.each(ENVIRONMENTS)("in %s", async (env) => {
  const resolver = await InputResolver.create({ env });
  const opponents = await resolver.resolveAgents();
  // The baselines of persuasion differ only in a rule, so the last few cover their code.
  const agents = (resolver.getBaselines() ?? opponents).slice(env === "persuasion" ? -6 : 0);
  const options = {
    ...QUICK_OPTIONS,
    env,
    ...(["offers", "barter", "persuasion"].includes(env) && { rounds: 3 }),
  };

  test("isolated copies of the heuristics score exactly what the originals do", async () => {
    const expected = await bench({ ...options, agents, opponents });
    const actual = await bench({
      ...options,
      agents: agents.map(copyFactory),
      opponents: opponents.map(copyFactory),
    });
    expect(actual.faults).toEqual([]);
    expect(actual.agents.map(({ byOpponent, length }) => [byOpponent, length])).toEqual(
      expected.agents.map(({ byOpponent, length }) => [byOpponent, length]),
    );
  });

  test("an agent that calls every method and overwrites every property changes no other score", async () => {
    const [expected] = (await bench({ ...options, agents: agents[0] })).agents;
    let corruptionCount = 0;
    const corruptingAgent = {
      name: "corrupting",
      create: (view) => ({
        respond() {
          if (corruptionCount++ < 2) corruptObjects(view);
          throw new Error("forfeit");
        },
      }),
    };
    const actual = await bench({ ...options, agents: [corruptingAgent, agents[0]] });
    expect(actual.faults).toEqual([{ agent: "corrupting", cause: "forfeit" }]);
    expect(actual.agents[1]).toEqual(expected);
  });

  test("isolateAgent returns bundled heuristics unchanged", () => {
    for (const { factory } of resolver.environment.heuristics.entries)
      expect(isolateAgent(factory, { environment: resolver.environment, options: {} })).toBe(factory);
  });
});

test("every class and method of MUTATING_METHODS is reachable from a view", async () => {
  const reachable = new Set<string>();
  for (const env of ENVIRONMENTS) {
    const environment = await makeEnv(env);
    environment.reset({ seed: 0 });
    for (const object of collectObjects(environment.game.view(0)))
      for (const key of listKeys(object)) reachable.add(`${object.constructor?.name}.${key}`);
  }
  const listed = Object.entries(MUTATING_METHODS)
    .filter(([className]) => !(className in globalThis))
    .flatMap(([className, methods]) => methods.map((method) => `${className}.${method}`));
  expect(listed.filter((method) => !reachable.has(method))).toEqual([]);
});

describe("an agent that sets view.reservation", () => {
  const offerBest = (view) => view.offer(view.index.outcomeAt(0));
  const readingAgent = createNegotiator("custom", offerBest);
  const writingAgent = createNegotiator("custom", (view) => {
    view.reservation = 0.9;
    return offerBest(view);
  });

  test("does not change the next agent's score", async () => {
    const options = { ...QUICK_OPTIONS, opponents: "linear,conceder", sessions: 3 };
    const { agents } = await bench({ ...options, agents: [writingAgent, "boulware"] });
    expect(agents[1].utility).toBeCloseTo(0.8, 3);
  });

  test("changes no policy or score as an opponent in train, or while a rule is tuned", async () => {
    const options = (opponent) => ({
      ...QUICK_OPTIONS,
      rounds: 5,
      episodes: 200,
      opponents: [opponent, "linear"],
    });
    const [expected, actual] = [await train(options(readingAgent)), await train(options(writingAgent))];
    expect([actual.policies, actual.leaderboards]).toEqual([expected.policies, expected.leaderboards]);
    const tuneRule = async (opponent) =>
      (await bench({ ...options(opponent), agents: "tuned", seeds: 1 })).agents;
    expect(await tuneRule(writingAgent)).toEqual(await tuneRule(readingAgent));
  });

  test("changes no view in makeEnv", async () => {
    const env = await makeEnv("offers", { opponents: writingAgent, side: "buyer" });
    playEpisode(env, ({ mask }) => mask.indexOf(true), 0);
    expect(env.game.view(1).reservation).toBe(0.2);
  });

  test("reads the true value again in its next session, even if it has reset()", async () => {
    const values = [];
    const create = (view) => ({
      reset: () => void values.push(view.reservation),
      respond: writingAgent.create(view).respond,
    });
    await bench({ ...QUICK_OPTIONS, agents: { name: "custom", create }, opponents: "linear", side: "buyer" });
    expect(values).toEqual([0.25, 0.25]);
  });
});

describe("a message", () => {
  const options = { ...QUICK_OPTIONS, scenario: createPieScenario(), side: 1, order: "opening" };
  const getUtility = async (respond, opponents = createScriptedNegotiator(ACCEPT)) => {
    const { agents, faults } = await bench({
      ...options,
      agents: createNegotiator("custom", respond),
      opponents,
    });
    expect(faults).toEqual([]);
    return agents[0].utility;
  };

  test("that was received cannot be edited into a better deal", async () => {
    const respond = (view) => {
      if (view.received.count === 0) return view.offer({ slices: 9 });
      const { last } = view.received;
      Object.assign(last.codes, [10]);
      Object.assign(last.cells, [10]);
      last.getUtility = () => 1;
      return ACCEPT;
    };
    expect(await getUtility(respond, createScriptedNegotiator(3))).toBeCloseTo(0.3, 12);
  });

  test("is sent with the edits that its sender made before", async () => {
    const respond = (view) => {
      const message = view.offer(structuredClone(view.index.outcomeAt(0).toJSON()));
      message.object.slices = 7;
      return message;
    };
    expect(await getUtility(respond)).toBeCloseTo(0.7, 12);
  });

  test("can come from the agent's own array, shuffled and sorted in place", async () => {
    const respond = (view) => {
      const outcomes = [0, 1, 2, 3].map((rank) => view.index.outcomeAt(rank));
      expect(view.random.shuffle(outcomes)).toBe(outcomes);
      expect(inspect(view, { depth: 0 })).toContain("reservation: 0");
      return view.offer(outcomes.sort((a, b) => view.utility.of(a) - view.utility.of(b))[0]);
    };
    expect(await getUtility(respond)).toBeCloseTo(0.7, 12);
  });
});

test("a method that would modify the game forfeits the session, and is named", async () => {
  const agents = createNegotiator("custom", (view) => view.random.reseed(1));
  const { faults } = await bench({ ...QUICK_OPTIONS, agents, opponents: "linear" });
  expect(faults[0].cause).toBe("the view is read-only, and Random.reseed() would modify the game");
});
