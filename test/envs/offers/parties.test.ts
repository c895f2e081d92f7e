import { describe, expect, test } from "vitest";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { OffersGame } from "../../../envs/offers/game.ts";
import { heuristic, LEAGUE } from "../../../policies/heuristic/offers/index.ts";
import { PolicyAgent } from "../../../policies/policy-negotiator.ts";
import { findStandingOfferTurn } from "../../../src/protocol/alternating-offers.ts";
import { getTranscript } from "../../../src/protocol/session.ts";
import { Random } from "../../../src/random.ts";
import { detectFormat } from "../../../src/scenarios/formats.ts";
import { addGeneratedParties, generateScenario } from "../../../src/scenarios/generate.ts";
import { readScenario } from "../../../src/scenarios/read.ts";
import { VariantRunner } from "../../../training/evaluation/variant-runner.ts";
import { loadTask, makeEnv, makeNetworkEnv, makeTurnEnv } from "../../../training/setup/make-env.ts";
import { loadScenario } from "../../../training/setup/scenario-loader.ts";
import { trainPolicy } from "../../live/fixtures.ts";

const createScenario = (partyCount: number, seed = 3) =>
  addGeneratedParties(generateScenario({ seed, attributes: 3, values: 4, reservation: 0.4 }), partyCount);
const createFile = (text: string) => ({ name: "file.yaml", bytes: new TextEncoder().encode(text) });

/** Returns the lowest utility among the offers that `side` made or accepted. */
function findLowestSupportedUtility({ session, preferences }, side: number): number {
  const utilities = getTranscript(session).flatMap(({ party, message }, turn) =>
    party === side && message.primitive !== "Reject"
      ? preferences[side].utility.of(session.log[findStandingOfferTurn(session.log, turn + 1)].object)
      : [],
  );
  return Math.min(...utilities);
}

describe("the league", () => {
  test("every agent plays every seat of 3 and 4 parties, and supports nothing below its reservation value", () => {
    const agents = LEAGUE.groups.league
      .concat("cuhk-faithful", LEAGUE.groups.population, LEAGUE.groups.people)
      .map(heuristic);
    const random = new Random(0);
    for (const partyCount of [3, 4]) {
      const game = new OffersGame(createScenario(partyCount), 12);
      const runner = new SessionRunner(game);
      for (const agent of agents) {
        for (const seat of game.seats) {
          const lineup = game.frame.parties.map(() => random.pick(agents));
          expect(runner.runSession(seat, agent, lineup, agent.name), agent.name).toBeUndefined();
          expect(findLowestSupportedUtility(game, seat.side), agent.name).toBeGreaterThanOrEqual(0.4);
        }
      }
    }
  });

  test.for(["tit-for-tat", "tit-for-tat-absolute", "hybrid"])(
    "%s keeps a high demand after turns in which it only accepted",
    (name) => {
      const game = new OffersGame(createScenario(3), 40);
      const { index } = game.view(1);
      // The opener offers the agent's best outcome for 5 rounds, and then a worse one.
      const opener = {
        name: "opener",
        create: (view) => ({ respond: () => view.offer(index.outcomeAt(view.round > 5 ? 12 : 0)) }),
      };
      const lineup = [opener, opener, heuristic("hardliner")];
      new SessionRunner(game).runSession({ side: 1, order: 1 }, heuristic(name), lineup, 0);
      expect(game.session.log[1].primitive).toBe("Accept");
      expect(game.view(1).sent.utilityAt(0)).toBeGreaterThan(0.8);
    },
  );

  test("micro follows the party that has conceded least", () => {
    const game = new OffersGame(createScenario(3), 20);
    const lineup = ["micro", "hardliner", "conceder"].map(heuristic);
    new SessionRunner(game).runSession({ side: 0, order: 0 }, lineup[0], lineup, 0);
    expect(game.view(0).sent.distinct).toBeLessThanOrEqual(2);
  });
});

describe("the environment", () => {
  test.for([
    [makeEnv, "sparse"],
    [makeNetworkEnv, "every-round"],
  ])("random actions stay in the space and above the reservation value (%#)", async ([create, schedule]) => {
    const env = await create("offers", { scenario: createScenario(4), parties: 4, rounds: 12, schedule });
    const random = new Random(0);
    const seats = new Set();
    const lineups = new Set();
    env.reset({ seed: 0 });
    for (let episode = 0; episode < 150; episode++) {
      let { observation, info } = env.reset();
      const { seat, lineup } = info.pairing;
      seats.add(JSON.stringify(seat));
      lineups.add(new Set(lineup).size);
      expect(lineup[seat.side]).toBeNull();
      while (info.result === undefined) {
        // The last action, reject, would end most episodes early.
        const legalActions = [...observation.mask.keys()]
          .slice(0, -1)
          .filter((action) => observation.mask[action]);
        ({ observation, info } = env.step(random.pick(legalActions)));
        expect(env.observationSpace.contains(observation.features)).toBe(true);
      }
      expect(findLowestSupportedUtility(env.game, seat.side)).toBeGreaterThanOrEqual(0.4);
    }
    expect(seats.size).toBe(16);
    expect(lineups).toContain(4);
  });

  test("makeTurnEnv ends in a deal only when both other parties accept", async () => {
    const env = await makeTurnEnv("offers", { scenario: createScenario(3), parties: 3 });
    env.reset({ seed: 0, opener: 2 });
    env.stepMessage({ primitive: "Propose", object: { issue1: "v1", issue2: "v1", issue3: "v1" } });
    env.stepMessage({ primitive: "Accept" });
    expect(env.currentParty).toBe(1);
    env.stepMessage({ primitive: "Accept" });
    expect(env.ending(2).info.result).toMatchObject({ ending: "deal", turns: 3, rounds: 1 });
  });

  test("a scored session has the pairing's opponent in a random seat, and the same lineup for every agent", async () => {
    const { task } = await loadTask("offers", {
      scenario: createScenario(3),
      parties: 3,
      rounds: 2,
      opponents: "linear,micro",
    });
    const runner = new VariantRunner(task, task.games[0], 0);
    const listLineups = (name: string) =>
      Array.from({ length: 30 }, (_, index) => {
        runner.runSession({ side: 1, order: 0 }, heuristic(name), task.opponents[0], "prefix", index);
        return `${runner.lineup[0].name} ${runner.lineup[2].name}`;
      });
    expect(new Set(listLineups("boulware"))).toEqual(
      new Set(["linear linear", "linear micro", "micro linear"]),
    );
    expect(listLineups("boulware")).toEqual(listLineups("agentk"));
  });
});

describe("the option parties", () => {
  const party = "{ preferences: { x: { weight: 1, prefer: higher } } }";
  const file = createFile(
    `attributes: { x: { min: 0, max: 4, step: 1 } }\nparties: { a: ${party}, b: ${party}, c: ${party}, d: ${party} }`,
  );
  const listNames = async (options) =>
    (await readScenario("s", [file], options)).scenario.profiles.map(({ name }) => name);

  test("selects the first profiles, or the named ones in their order", async () => {
    expect(await listNames({})).toEqual(["a", "b"]);
    expect(await listNames({ parties: 3 })).toEqual(["a", "b", "c"]);
    expect(await listNames({ parties: 3, profiles: ["d", "a", "c"] })).toEqual(["d", "a", "c"]);
  });

  test.for([
    [{ parties: 5 }, "s: parties is 5, which needs 5 usable profiles, got 4 (a, b, c, d)"],
    [{ parties: 3, profiles: ["a", "b"] }, "parties is 3, so choose 3 profiles, got 2"],
    [{ parties: 3, profiles: ["a", "b", "a"] }, 'the profile "a" is chosen twice'],
    [{ profiles: ["a", "b", "c"] }, "to play all, set parties to 3"],
    [{ parties: 13 }, /parties.* 2 to 12.*13/],
  ])("a scenario file rejects %j", ([options, message]) =>
    expect(listNames(options)).rejects.toThrow(message),
  );

  test.for(["generated:5", "varied:5", "varied:6"])("%s keeps its first two profiles", async (source) => {
    const { scenario } = await loadScenario(source, { parties: 4 });
    expect(scenario.profiles.slice(0, 2)).toEqual((await loadScenario(source)).scenario.profiles);
    for (const { index } of new OffersGame(scenario, 5).preferences) expect(index.best).toBeCloseTo(1, 12);
  });

  test.for([
    ["offers", { scenario: "used-car" }, /used-car.* needs 3 usable profiles, got 2/],
    ["offers", { scenario: createScenario(2) }, "parties is 3, which needs 3 profiles, got 2"],
    ["offers", { scenario: createScenario(3), parties: undefined }, "to play all, set parties to 3"],
    ["offers", { counterpart: "unknown" }, "counterpart needs 2 parties, got 3"],
    ["offers", { observation: "front-bins" }, 'observation "front-bins" needs 2 parties, got 3'],
    ["offers", { opponents: "pretrained-table" }, "trained for 2 parties, not 3"],
    ["split", {}, "parties does not apply to split"],
  ])("makeEnv names what cannot have three parties (%#)", ([id, options, message]) =>
    expect(makeEnv(id, { scenario: "generated:1", parties: 3, ...options })).rejects.toThrow(message),
  );

  test("a policy records the party count, and plays no other", async () => {
    const policy = trainPolicy([createScenario(3), createScenario(3, 4)], { episodes: 5 });
    expect(policy.parties).toBe(3);
    const { task } = await loadTask("offers", { scenario: "generated:1", rounds: 20 });
    const opponents = [new PolicyAgent("p", policy, task.environment.definition)];
    expect(() => task.with({ opponents })).toThrow("trained for 3 parties, not 2");
  });

  test.for([
    "parties: 3\n",
    '{"parties": 3, "seed": 1}',
    "sweep:\n  parties: [2, 3]\n",
    "sweep:\n  parties:\n    - 3\n",
  ])("the experiment file %j is not taken for a scenario", (text) =>
    expect(detectFormat(createFile(text))).toBeUndefined(),
  );
});
