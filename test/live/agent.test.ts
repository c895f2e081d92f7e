import { describe, expect, test } from "vitest";
import { findEnvironment, formatEnvironmentId } from "../../envs/registry.ts";
import { IllegalMove, InputError, LiveAgent, type Move, ownSide, type Scenario } from "../../live/index.ts";
import { formatCompactPolicy } from "../../policies/file/serialize.ts";
import { listBundledScenarios, loadScenario } from "../../training/setup/scenario-loader.ts";
import { createPieScenario } from "../envs/fixtures.ts";
import { createOffer, recordTrainingEpisodes, replayEpisodes, trainPolicy } from "./fixtures.ts";

const scenario = createPieScenario([0.4, 0.1], [0.7, 1]);
const policy = trainPolicy(scenario);
const emptyPolicy = { ...policy, table: [] };

describe("LiveAgent", () => {
  const configs = [{}, { schedule: "every-round" }, { observation: "paper" }];

  test.each(listBundledScenarios().map(({ name }, i) => [name, configs[i % configs.length]] as const))(
    "makes the same moves as the training environment on %s with %o, with and without resuming",
    async (name, config) => {
      const { scenario: testScenario } = await loadScenario(name);
      const trainedPolicy = trainPolicy(testScenario, config);
      const { episodes, decisions, fallbacks } = recordTrainingEpisodes(trainedPolicy, testScenario, 60);
      const agents = [1, 2].map((side) => new LiveAgent(trainedPolicy, testScenario, { side }));
      const parsed = JSON.parse(formatCompactPolicy(trainedPolicy));
      const oneSidedAgents = [1, 2].map(
        (side) => new LiveAgent(parsed, JSON.parse(JSON.stringify(ownSide(testScenario, side)))),
      );
      expect(replayEpisodes(episodes, agents)).toEqual(episodes);
      expect(agents[0].decisions + agents[1].decisions).toBe(decisions);
      expect(agents[0].fallbacks + agents[1].fallbacks).toBe(fallbacks);
      expect(replayEpisodes(episodes, agents, oneSidedAgents)).toEqual(episodes);
    },
  );

  test("plays the latest version of its environment", () => {
    const latest = { ...policy, environment: formatEnvironmentId(findEnvironment("offers")) };
    expect(new LiveAgent(latest, scenario).side).toBe("side 0");
  });

  test("uses the fallback in unvisited states, and counts those decisions", () => {
    const agent = new LiveAgent(emptyPolicy, scenario);
    const session = agent.open();
    let reply = session.receive(createOffer(4, "Propose"));
    while (reply.status === "running") reply = session.receive(createOffer(4));
    expect({ ...reply }).toEqual({ move: createOffer(4, "Accept"), status: "deal" });
    expect(reply.explanation).toMatchObject({ chosenBy: "fallback", fallback: agent.fallback, utility: 0.4 });
    expect(agent.fallbacks).toBe(agent.decisions);
    expect(agent.fallbacks).toBeGreaterThan(1);
  });

  test("reads only the name of the counterpart's profile", () => {
    const nameOnly = { ...scenario, profiles: [{ name: "side 0" }, scenario.profiles[1]] } as Scenario;
    const getOpening = (input: Scenario) =>
      new LiveAgent(policy, input, { side: "side 1" }).open({ opens: true }).opening;
    expect(getOpening(nameOnly)).toEqual(getOpening(scenario));
    expect(ownSide(scenario, 2)).toEqual({ ...scenario, profiles: [scenario.profiles[1]] });
  });

  test("is unaffected by mutation of its arguments or return values", () => {
    const input = structuredClone({ blank: emptyPolicy, scenario });
    const agent = new LiveAgent(input.blank, input.scenario);
    Object.assign(input.scenario.attributes[0], { name: "crumbs" });
    Object.assign(agent.open({ opens: true }).opening?.object ?? {}, { slices: 0 });
    expect(agent.open({ opens: true }).opening).toEqual(createOffer(10, "Propose"));
  });

  test("omits the explanation from a serialized reply", () => {
    const reply = new LiveAgent(emptyPolicy, scenario).open().receive(createOffer(0, "Propose"));
    expect(reply.explanation?.turn).toBe(1);
    expect(JSON.parse(JSON.stringify(reply))).toEqual({ move: createOffer(10), status: "running" });
  });

  test.each([
    ["unknown-primitive", "a message needs a primitive", null],
    ["unknown-primitive", 'did you mean "Accept"', { primitive: "accept" }],
    ["not-now", "Propose is not legal now", createOffer(3, "Propose")],
    ["content", 'unknown attribute "slice"', { primitive: "ModifReq", object: { slice: 3 } }],
    ["content", 'expected a number from 0 to 10, got "many"', createOffer("many")],
    ["content", "not the offer on the table", createOffer(0, "Accept")],
  ])("rejects a message with reason %s (%s), and leaves the session unchanged", (reason, detail, message) => {
    const session = new LiveAgent(emptyPolicy, scenario).open({ opens: true });
    const before = session.toJSON();
    const sendMessage = () => session.receive(message as Move);
    expect(sendMessage).toThrow(IllegalMove);
    expect(sendMessage).toThrow(expect.objectContaining({ reason, detail: expect.stringContaining(detail) }));
    expect(session.toJSON()).toEqual(before);
    expect({ ...session.receive({ primitive: "Accept" }) }).toEqual({ status: "deal" });
    expect(sendMessage).toThrow(expect.objectContaining({ reason: "ended" }));
  });
});

describe("the LiveAgent constructor", () => {
  const [first, second] = scenario.profiles;
  const withProfiles = (...profiles: object[]) => ({ ...scenario, profiles }) as Scenario;
  const singleSeatPolicy = trainPolicy(scenario, { episodes: 10 }, { side: "side 1", order: "opening" });
  const duplicateNameScenario = withProfiles(first, { ...second, name: first.name });
  const relabelled = { ...policy.actions, labels: policy.actions.labels.toReversed() };

  test.each([
    ["the policy: not a policy file", "policy.json", scenario, {}],
    ["the policy: table[0].state: required value is missing", { ...policy, table: [{}] }, scenario, {}],
    ['environment is "market-v1"', { ...policy, environment: "market-v1" }, scenario, {}],
    ["was trained on auction", { ...policy, frame: { name: "auction", rounds: 20 } }, scenario, {}],
    ["observation or action labels are not those", { ...policy, actions: relabelled }, scenario, {}],
    ["trained for 20 rounds, not 40", policy, scenario, { rounds: 40 }],
    ['not learned to play "side 0"', singleSeatPolicy, scenario, {}],
    ['not learned to play "side 0"', singleSeatPolicy, withProfiles(second, first), { side: 2 }],
    ['not learned to play "thief"; its sides are', policy, withProfiles({ ...first, name: "thief" }), {}],
    ["needs both profiles", trainPolicy(duplicateNameScenario, { episodes: 10 }), withProfiles(first), {}],
    ['unknown side "side 1"', policy, withProfiles(first), { side: "side 1" }],
    ["the scenario: expected object, got null", policy, null as never, {}],
    ["profiles must have 1 or 2 entries, got 3", policy, withProfiles(first, second, second), {}],
    [
      "profiles[0].reservation: required value is missing",
      policy,
      withProfiles({ ...first, reservation: undefined }),
      {},
    ],
    ["has nothing to offer", policy, withProfiles({ ...first, reservation: 2 }), {}],
  ])("throws %j (case %#)", (expectedMessage, input, testScenario, options) => {
    const createAgent = () => new LiveAgent(input, testScenario, options);
    expect(createAgent).toThrow(InputError);
    expect(createAgent).toThrow(expectedMessage);
  });

  test("matches a single profile by name, and open rejects an untrained order", () => {
    const agent = new LiveAgent(singleSeatPolicy, withProfiles(second));
    expect(agent.orders).toEqual(["opening"]);
    expect(agent.open({ opens: true }).turns).toBe(1);
    expect(() => agent.open({ opens: false })).toThrow('not learned to play "side 1" answering');
    expect(() => agent.open({ opens: "yes" as never })).toThrow("opens: expected boolean");
  });

  test("lets a generalist play a single profile of any name", () => {
    const generalist = trainPolicy([scenario, { ...createPieScenario(), name: "other" }]);
    const { episodes } = recordTrainingEpisodes(generalist, scenario, 40);
    const agents = [first, second].map(
      (trainedPolicy) => new LiveAgent(generalist, withProfiles({ ...trainedPolicy, name: "new" })),
    );
    expect(replayEpisodes(episodes, agents)).toEqual(episodes);
  });
});
