import { OffersGame } from "../../../../envs/offers/game.ts";
import { resolveHeuristics } from "../../../../policies/heuristic/heuristic-set.ts";
import { LEAGUE } from "../../../../policies/heuristic/offers/index.ts";
import type { OffersFactory } from "../../../../src/negotiators/offers-view.ts";
import type { NegotiationObject } from "../../../../src/outcomes/attribute.ts";
import type { Profile, Scenario } from "../../../../src/scenarios/scenario.ts";

export type ProfileOverrides = Partial<Pick<Profile, "reservation" | "discount">>;

/** Creates a scenario for the agent under test, on side 0. Side 1 is scripted, so its profile is unused. */
export function createScenario(
  attributes: Scenario["attributes"],
  utility: Profile["utility"],
  overrides: ProfileOverrides = {},
): Scenario {
  const profile = { utility, reservation: 0, discount: 1, ...overrides };
  return { name: "test", attributes, profiles: ["agent", "script"].map((name) => ({ name, ...profile })) };
}

/** Creates a scenario with one attribute, `x`, from 0 to 1 in `stepCount` steps. The utility equals `x`. */
export function createLinearScenario(stepCount: number, overrides?: ProfileOverrides): Scenario {
  const scores = [0, 1].map((x) => [x, x] as const);
  return createScenario(
    [{ name: "x", type: "real", min: 0, max: 1, step: 1 / stepCount }],
    { type: "additive", terms: [{ weight: 1, scores }] },
    overrides,
  );
}

/** Creates an additive scenario in which value i of attribute `name` adds `utilities[name][i]`. */
export function createTableScenario(
  utilities: Record<string, readonly number[]>,
  overrides?: ProfileOverrides,
): Scenario {
  const entries = Object.entries(utilities);
  return createScenario(
    entries.map(([name, values]) => ({ name, type: "integer", min: 0, max: values.length - 1 })),
    {
      type: "additive",
      terms: entries.map(([, values]) => ({ weight: 1, scores: [...values.entries()] })),
    },
    overrides,
  );
}

export interface OpponentScript {
  readonly scenario: Scenario;
  readonly rounds: number;
  /** The counterpart's offers; the last one is repeated. A number is the `x` of a linear scenario. */
  readonly offers: readonly (number | NegotiationObject)[];
  /** Whether the agent opens. @defaultValue false */
  readonly opens?: boolean;
}

export interface ScriptResult {
  /** The utility of each of the agent's offers, to six decimal places. */
  readonly utilities: number[];
  readonly objects: NegotiationObject[];
  readonly ending: string | undefined;
  /** The round in which the session ended. */
  readonly round: number;
}

/** Plays an agent against a counterpart that never accepts, once for each of the seeds 0 to `count - 1`. */
export function playScriptSeeds(
  agent: string | OffersFactory,
  script: OpponentScript,
  count: number,
): ScriptResult[] {
  const { scenario, rounds, offers, opens = false } = script;
  const factory = typeof agent === "string" ? resolveHeuristics(LEAGUE, agent)[0] : agent;
  const game = new OffersGame(scenario, rounds);
  const { session } = game;
  const createScriptedOffer = () => {
    const offer = offers[Math.min(session.round, offers.length) - 1];
    return game.view(1).offer(typeof offer === "number" ? { x: offer } : offer);
  };
  const negotiator = factory.create(game.view(0));
  return Array.from({ length: count }, (_, seed) => {
    game.reset({ seed, opener: opens ? 0 : 1 });
    negotiator.reset?.();
    while (session.ending === undefined) {
      const violation = game.step(session.toMove === 0 ? negotiator.respond() : createScriptedOffer());
      if (violation !== undefined) throw new Error(violation.detail);
    }
    const { sent } = game.view(0);
    const turns = [...Array(sent.count).keys()];
    return {
      utilities: turns.map((turn) => Number(sent.utilityAt(turn).toFixed(6))),
      objects: turns.map((turn) => sent.offerAt(turn).toJSON()),
      ending: session.ending,
      round: session.round,
    };
  });
}

export function playScript(agent: string | OffersFactory, script: OpponentScript): ScriptResult {
  return playScriptSeeds(agent, script, 1)[0];
}

/** Returns the distinct utilities offered in `round` across `results`, in descending order. */
export function getRoundUtilities(results: readonly ScriptResult[], round: number): number[] {
  return [...new Set(results.flatMap(({ utilities }) => utilities.slice(round - 1, round)))].sort(
    (a, b) => b - a,
  );
}

export function computeFraction<Item>(items: readonly Item[], predicate: (item: Item) => boolean): number {
  return items.filter(predicate).length / items.length;
}

/** Returns an array of `roundCount` copies of `offer`. */
export function repeatOffer<Offer>(offer: Offer, roundCount: number): Offer[] {
  return new Array(roundCount).fill(offer);
}
