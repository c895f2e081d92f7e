import { describe, expect, test } from "vitest";
import { SessionRunner } from "../../../../envs/core/session-runner.ts";
import { OffersGame } from "../../../../envs/offers/game.ts";
import { resolveHeuristics } from "../../../../policies/heuristic/heuristic-set.ts";
import { compose } from "../../../../policies/heuristic/offers/compose.ts";
import { heuristic, LEAGUE } from "../../../../policies/heuristic/offers/index.ts";
import { definePopulation } from "../../../../policies/heuristic/offers/population/define.ts";
import { timeDependent } from "../../../../policies/heuristic/offers/time-dependent.ts";
import { generateScenario, generateVariedScenario } from "../../../../src/scenarios/generate.ts";

/** Returns the utility of the agent's offer in round 30 against `hardliner`, for each of `count` seeds. */
function playSessions(agent, count) {
  const game = new OffersGame(generateScenario({ seed: 3, opposition: 1, reservation: 0, discount: 1 }), 40);
  const runner = new SessionRunner(game);
  const { sent } = game.view(0);
  return Array.from({ length: count }, (_, seed) => {
    expect(runner.runSession({ side: 0, order: 0 }, agent, heuristic("hardliner"), seed)).toBeUndefined();
    return sent.utilityAt(Math.min(29, sent.count - 1));
  });
}

describe("the group `population`", () => {
  test("has no competition agent, so that they can be held out", () => {
    expect(LEAGUE.groups.population.filter((name) => LEAGUE.groups.competition.includes(name))).toEqual([]);
  });

  test.each(resolveHeuristics(LEAGUE, "population").filter(({ weight }) => weight !== undefined))(
    "$name behaves differently from seed to seed, and the same for one seed",
    (family) => {
      const utilities = playSessions(family, 60);
      expect(new Set(utilities).size).toBeGreaterThan(3);
      expect(playSessions(family, 60)).toEqual(utilities);
    },
  );
});

describe("definePopulation", () => {
  test("draws members in proportion to their weights", () => {
    const members = [{ weight: 3, agent: heuristic("hardliner") }, { agent: heuristic("linear") }];
    const utilities = playSessions(definePopulation("mixed", members), 1000);
    expect(utilities.filter((utility) => utility === 1).length / 1000).toBeCloseTo(0.75, 1);
  });

  test("calls a function for new parameters in every session", () => {
    const agent = (random) => compose("drawn", { offers: timeDependent(random.nextUniform(0.2, 2)) });
    expect(new Set(playSessions(definePopulation("drawn", [{ agent }]), 20)).size).toBeGreaterThan(10);
  });

  test("rejects an empty list and a weight that is not positive", () => {
    expect(() => definePopulation("p", [])).toThrow("expected at least 1 member, got 0");
    for (const weight of [0, -1, Number.NaN, Infinity])
      expect(() => definePopulation("p", [{ weight, agent: heuristic("linear") }])).toThrow(
        "members[0].weight",
      );
  });
});

test("varied scenarios are reproducible and playable, and each side's best utility is 1", () => {
  for (let seed = 0; seed < 20; seed++) {
    const scenario = generateVariedScenario(seed);
    expect(generateVariedScenario(seed)).toEqual(scenario);
    expect(new OffersGame(scenario, 40).preferences.map(({ index }) => index.best)).toEqual([1, 1]);
  }
});
