import * as fc from "fast-check";
import type { CodecSettings } from "../../envs/core/codec.ts";
import type { Env, Observation } from "../../envs/core/env.ts";
import type { Seat } from "../../envs/core/game.ts";
import { type RewardScheme, SCHEMES } from "../../envs/core/reward-schemes.ts";
import { NegotiationEnv } from "../../envs/core/single-agent-env.ts";
import { createOffersCodec } from "../../envs/offers/codec.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import type { OffersFactory, OffersView } from "../../src/negotiators/offers-view.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../src/protocol/alternating-offers.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { createScenario, createTenthsArbitrary } from "../src/analysis/scenarios.ts";
import { utilityCases } from "../src/arbitraries.ts";

/** Creates a scenario that divides ten slices. An offer's `slices` go to the first side, each with utility 0.1. */
export function createPieScenario(reservations?: [number, number], discounts?: [number, number]): Scenario {
  const createLinearUtility = (from: number, to: number) => ({
    type: "additive" as const,
    terms: [
      {
        weight: 1,
        scores: [
          [0, from],
          [10, to],
        ] as const,
      },
    ],
  });
  const attributes = [{ name: "slices", type: "integer", min: 0, max: 10 }] as const;
  return createScenario(
    attributes,
    [createLinearUtility(0, 1), createLinearUtility(1, 0)],
    reservations,
    discounts,
  );
}

/** Both sides have one arbitrary utility function. The reservation value often equals an outcome's utility. */
export const playableScenarios: fc.Arbitrary<Scenario> = fc
  .tuple(utilityCases, fc.nat(), fc.constantFrom(0, 0, 0.03, 5), createTenthsArbitrary(0.5, 1))
  .map(([{ attributes, definition }, rank, slack, discount]) => {
    const profile = { name: "", utility: definition, reservation: 0, discount };
    const { index } = new Preferences(new OutcomeSpace(attributes), profile);
    const reservation = index.utilityAt(rank % index.size) - slack;
    const scenario = createScenario(
      attributes,
      [definition, definition],
      [reservation, reservation],
      [discount, 1],
    );
    return index.best === 0 && index.worst === 0 ? createPieScenario() : scenario;
  });

export function createNegotiator(name: string, respond: (view: OffersView) => OffersMessage): OffersFactory {
  return { name, create: (view) => ({ respond: () => respond(view) }) };
}

/** Creates a negotiator that sends `script` in order, then repeats the last entry. A number offers that many slices. */
export function createScriptedNegotiator(...script: (number | OffersMessage)[]): OffersFactory {
  return createNegotiator("script", (view) => {
    const entry = script[Math.min(view.round, script.length) - 1];
    return typeof entry === "number" ? view.offer({ slices: entry }) : entry;
  });
}

/** Offers uniformly random outcomes, and ends the negotiation with probability 0.06 per turn. */
export const ERRATIC = createNegotiator("erratic", (view) => {
  const { random, index } = view;
  if (view.allows("Accept") && random.next() < 0.06) return random.pick([ACCEPT, REJECT]);
  return view.offer(index.outcomeAt(random.nextInt(index.size)));
});

export const OPENING: Seat = { side: 0, order: 0 };
export const ANSWERING: Seat = { side: 0, order: 1 };

export const getRewardScheme = (name: string) => SCHEMES.filter((scheme) => scheme.name === name)[0];

interface OffersEnvOptions extends Partial<CodecSettings> {
  readonly scenario?: Scenario;
  readonly rounds?: number;
  readonly reward?: RewardScheme;
  /** @defaultValue all seats */
  readonly seat?: Seat;
}

/** Creates the real `offers` environment with one opponent. */
export function createOffersEnv(opponent: OffersFactory, options: OffersEnvOptions = {}) {
  const {
    scenario = createPieScenario(),
    rounds = 10,
    reward = getRewardScheme("utility"),
    seat,
    ...codec
  } = options;
  return new NegotiationEnv({
    games: [new OffersGame(scenario, rounds)],
    opponents: [opponent],
    codec: createOffersCodec(codec),
    reward,
    getSeats: seat && (() => [seat]),
  });
}

export function getActionIndex({ actionSpace }: Pick<Env, "actionSpace">, label: string): number {
  if (!actionSpace.labels.includes(label)) throw new Error(`no action is labelled ${label}`);
  return actionSpace.labels.indexOf(label);
}

/** Plays one episode, and returns its steps. */
export function playEpisode<Info>(
  env: Env<Info>,
  selectAction: (observation: Observation) => number,
  seed?: number,
) {
  const steps = [env.step(selectAction(env.reset({ seed }).observation))];
  for (let last = steps[0]; !last.terminated && !last.truncated; steps.push(last)) {
    last = env.step(selectAction(last.observation));
  }
  return steps;
}

/** Plays the actions with these `labels`, repeating the last until the episode ends. */
export function playLabels<Info>(env: Env<Info>, ...labels: string[]) {
  let stepCount = 0;
  const steps = playEpisode(env, () => getActionIndex(env, labels[Math.min(stepCount++, labels.length - 1)]));
  return { steps, last: steps[steps.length - 1], total: steps.reduce((sum, { reward }) => sum + reward, 0) };
}
