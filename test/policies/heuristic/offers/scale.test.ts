import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SessionRunner } from "../../../../envs/core/session-runner.ts";
import { OffersGame } from "../../../../envs/offers/game.ts";
import { compose } from "../../../../policies/heuristic/offers/compose.ts";
import { acceptCombi, acceptNext, acceptTime } from "../../../../policies/heuristic/offers/conditions.ts";
import { LEAGUE } from "../../../../policies/heuristic/offers/index.ts";
import {
  bandedTimeDependent,
  bezier,
  timeDependent,
} from "../../../../policies/heuristic/offers/time-dependent.ts";
import { absoluteTitForTat } from "../../../../policies/heuristic/offers/tit-for-tat.ts";
import { getTranscript } from "../../../../src/protocol/session.ts";
import { Random } from "../../../../src/random.ts";
import type { Scenario } from "../../../../src/scenarios/scenario.ts";
import { createTableScenario } from "./script.ts";

const AGENTS = [
  ...LEAGUE.entries.map(({ factory }) => factory),
  compose("noisy", { offers: absoluteTitForTat(1, 0.1), accepts: acceptNext(1.02, 0.05) }),
  compose("banded", { offers: bandedTimeDependent(bezier(0.9, 0.8, 0.3)), accepts: acceptCombi("mean", 3) }),
  compose("timed", { offers: timeDependent(0.5), accepts: acceptTime(2) }),
];

const setups = fc.record({
  seed: fc.nat(),
  rounds: fc.constantFrom(5, 40, 120),
  reservation: fc.constantFrom(0, 0.3, 0.65),
  discount: fc.constantFrom(1, 1, 0.92, 0.5),
});

/** Creates a scenario with 6 values per attribute. Side i's utilities are `scales[i] * (u + offset)`, for u in [0, 1]. */
function createScenario({ seed, reservation, discount }, { attributeCount, offset }, scales): Scenario {
  const random = new Random(seed);
  const sides = scales.map((scale) => {
    // Unequal weights avoid ties, whose order in the ranking depends on rounding.
    const weights = Array.from({ length: attributeCount }, () => random.nextUniform(1, 2));
    const totalWeight = weights.reduce((sum, weight) => sum + weight);
    const attributes = Array.from({ length: attributeCount }, (_, index) => [
      `a${index}`,
      [1, 0, ...Array.from({ length: 4 }, () => random.next())].map(
        (score) => (scale * (score + offset) * weights[index]) / totalWeight,
      ),
    ]);
    for (const [, scores] of attributes) random.shuffle(scores as number[]);
    return createTableScenario(Object.fromEntries(attributes), {
      reservation: scale * (reservation + offset),
      discount,
    });
  });
  return { ...sides[0], profiles: sides.map(({ profiles }, side) => profiles[side]) };
}

/** Plays each agent against 4 seeded opponents. Returns, by agent, the transcripts and the mean unscaled payoff. */
function playAgents(setup, shape, scales) {
  const game = new OffersGame(createScenario(setup, shape, scales), setup.rounds);
  const runner = new SessionRunner(game);
  const random = new Random(setup.seed, "opponents");
  return AGENTS.map((agent) => {
    let score = 0;
    const transcripts = [0, 1, 0, 1].map((opener) => {
      game.reset({ seed: random.nextInt(1e6), opener });
      runner.assignNegotiator(0, agent);
      runner.assignNegotiator(1, random.pick(AGENTS));
      while (game.session.ending === undefined) runner.takeTurn();
      score += game.payoff(0) / scales[0] / 4;
      return JSON.stringify(getTranscript(game.session));
    });
    return { name: agent.name, transcripts, score };
  });
}

describe.each([
  { label: "utilities from 0 to 1", attributeCount: 3, offset: 0 },
  // CUHK and Nice Tit-for-Tat use other constants above 10,000 outcomes.
  { label: "46,656 outcomes", attributeCount: 6, offset: 0 },
  { label: "utilities of both signs", attributeCount: 3, offset: -0.25 },
  { label: "a best utility of 0", attributeCount: 3, offset: -1 },
  { label: "negative utilities", attributeCount: 3, offset: -3 },
])("with $label", (shape) => {
  test("scaling each side by a power of two leaves every agent's transcripts identical", async () => {
    const property = fc.property(setups, (setup) => {
      const expected = playAgents(setup, shape, [1, 1]);
      for (const scales of [
        [2 ** 10, 2 ** -3],
        [2 ** -50, 2 ** 50],
      ])
        expect(playAgents(setup, shape, scales)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 5 });
  });

  test("scaling by 1,000 or 0.001 leaves every agent's mean score within 0.000001", async () => {
    const samples = await fc.sample(setups, { seed: 2, numRuns: 5 });
    const computeScores = (scale: number) => {
      const results = samples.map((setup) => playAgents(setup, shape, [scale, scale]));
      return AGENTS.map(
        (_, index) => results.reduce((sum, row) => sum + row[index].score, 0) / samples.length,
      );
    };
    const expected = computeScores(1);
    for (const scale of [1000, 0.001]) {
      for (const [index, score] of computeScores(scale).entries())
        expect(Math.abs(score - expected[index]), `${AGENTS[index].name} x ${scale}`).toBeLessThan(1e-6);
    }
  });
});
