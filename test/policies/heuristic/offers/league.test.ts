import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SessionRunner } from "../../../../envs/core/session-runner.ts";
import { OffersGame } from "../../../../envs/offers/game.ts";
import { resolveHeuristics } from "../../../../policies/heuristic/heuristic-set.ts";
import { LEAGUE } from "../../../../policies/heuristic/offers/index.ts";
import type { OffersFactory } from "../../../../src/negotiators/offers-view.ts";
import { OutcomeBuilder } from "../../../../src/outcomes/outcome-builder.ts";
import { getTranscript } from "../../../../src/protocol/session.ts";
import { generateScenario } from "../../../../src/scenarios/generate.ts";
import type { Scenario } from "../../../../src/scenarios/scenario.ts";
import { createScenario, createTableScenario, type ProfileOverrides } from "./script.ts";

const AGENTS = LEAGUE.entries.map(({ factory }) => factory);

/** Offers any legal outcome, a real price between the index's grid points included, and never accepts. */
const ERRATIC: OffersFactory = {
  name: "erratic",
  create: (view) => ({
    respond() {
      const builder = new OutcomeBuilder(view.space);
      builder.randomise(view.random);
      const object = builder.buildOutcome().toJSON();
      return view.offer("price" in object ? { ...object, price: view.random.nextUniform(10, 20) } : object);
    },
  }),
};

const createLinearScores = (from: number, to: number) => [[from, 0] as const, [to, 1] as const];
const createDigitAttributes = (count: number) =>
  Array.from({ length: count }, (_, i) => ({ name: `d${i}`, type: "integer", min: 0, max: 9 }) as const);

const SCENARIO_FACTORIES: Record<string, (overrides: ProfileOverrides) => Scenario> = {
  generated: (overrides) =>
    generateScenario({ seed: 1, attributes: 4, values: 8, opposition: 0.9, ...overrides }),
  "three outcomes": (overrides) => createTableScenario({ a: [0.16, 0.3, 1] }, overrides),
  "one outcome": (overrides) => createTableScenario({ a: [0.7] }, overrides),
  "a best below 1": (overrides) => createTableScenario({ a: [0, 0.2, 0.4], b: [0.1, 0.1, 0.25] }, overrides),
  "utilities far outside 0 to 1": (overrides) =>
    createTableScenario({ a: [-500, 3, 9000], b: [-70, 0, 0.5] }, overrides),
  "real, optional and fixed attributes": (overrides) =>
    createScenario(
      [
        { name: "price", type: "real", min: 10, max: 20 },
        { name: "warranty", type: "boolean", optional: true },
        { name: "count", type: "integer", min: 1, max: 5, modifiable: false, value: 3 },
      ],
      {
        type: "additive",
        terms: [
          { weight: 0.6, scores: createLinearScores(10, 20) },
          { weight: 0.2, scores: createLinearScores(0, 1), absent: 0.5 },
          { weight: 0.2, scores: createLinearScores(1, 5) },
        ],
      },
      overrides,
    ),
  "10^12 outcomes under rectangles": (overrides) => {
    const rectangles = createDigitAttributes(12).map((_, i) => ({
      utility: i + 1,
      bounds: [i, (i + 5) % 12].map((attribute) => ({ attribute, min: i % 4, max: 5 + (i % 3) })),
    }));
    return createScenario(
      createDigitAttributes(12),
      { type: "rectangles", root: { aggregation: "sum", rectangles }, scale: 78 },
      overrides,
    );
  },
};

interface Match {
  readonly counterpart: OffersFactory;
  readonly seed: number;
  readonly opener: number;
}

const matches = fc.record({
  counterpart: fc.oneof(fc.constant(ERRATIC), fc.constantFrom(...AGENTS)),
  seed: fc.nat(),
  opener: fc.nat(1),
});

/** Plays one session and returns its transcript. The runner throws on an illegal message. */
function playTranscript(
  game: OffersGame,
  runner: ReturnType<typeof createRunner>,
  agent: OffersFactory,
  match: Match,
): string {
  game.reset(match);
  runner.assignNegotiator(0, agent);
  runner.assignNegotiator(1, match.counterpart);
  while (game.session.ending === undefined) runner.takeTurn();
  return JSON.stringify(getTranscript(game.session));
}

const createRunner = (game: OffersGame) => new SessionRunner(game);

describe.each(Object.entries(SCENARIO_FACTORIES))("on a scenario with %s", (_, buildScenario) => {
  test.each([
    [1, 0.5, 1],
    [2, 0, 0.5],
    [40, 0, 1],
    [40, 0.6, 0.8],
    [100, 0.3, 0.3],
    [1000, 0.3, 1],
  ])(
    "every agent plays legally, meets its reservation value and resets fully (%i rounds, reservation %f, discount %f)",
    async (rounds, reservation, discount) => {
      const game = new OffersGame(buildScenario({ reservation, discount }), rounds);
      const reusedRunner = createRunner(game);
      const { sent, received } = game.view(0);
      const assertInvariants = (match: Match) => {
        for (const agent of AGENTS) {
          const expected = playTranscript(game, createRunner(game), agent, match);
          expect(playTranscript(game, reusedRunner, agent, match), `${agent.name} after a reset`).toBe(
            expected,
          );
          const concededUtilities = Array.from({ length: sent.count }, (_, turn) => sent.utilityAt(turn));
          if (game.deal !== undefined && game.view(0).sentLastMessage)
            concededUtilities.push(received.lastUtility);
          expect(Math.min(...concededUtilities), agent.name).toBeGreaterThanOrEqual(reservation);
        }
      };
      await fc.assert(fc.property(matches, assertInvariants), {
        seed: rounds,
        numRuns: rounds > 100 ? 2 : 6,
      });
    },
  );
});

describe("the league", () => {
  test("has `basic` as its default group, and 23 agents in `league`", () => {
    expect(Object.keys(LEAGUE.groups)).toEqual(["basic", "league", "competition", "population", "people"]);
    expect(LEAGUE.groups.basic).toEqual([
      "boulware",
      "linear",
      "conceder",
      "hardliner",
      "tit-for-tat",
      "micro",
    ]);
    expect(resolveHeuristics(LEAGUE, "league")).toEqual(AGENTS.slice(0, 23));
  });

  test("has no two agents with the same transcript", () => {
    const game = new OffersGame(SCENARIO_FACTORIES.generated({ reservation: 0, discount: 1 }), 40);
    const match = { counterpart: AGENTS[0], seed: 1, opener: 0 };
    const league = resolveHeuristics(LEAGUE, "league");
    const transcripts = league.map((agent) => playTranscript(game, createRunner(game), agent, match));
    expect(new Set(transcripts).size).toBe(league.length);
  });
});
