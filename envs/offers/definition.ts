import type { OffersView } from "../../src/negotiators/offers-view.ts";
import type { OffersMessage } from "../../src/protocol/alternating-offers.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import type { EnvironmentDefinition } from "../core/definition.ts";
import { OffersGame } from "./game.ts";
import { COMPONENT_CODECS, resolveActionSet, resolveObservation } from "./plugins/codec.ts";

export const OFFERS: EnvironmentDefinition<OffersView, OffersMessage, Scenario> = {
  summary: "alternating offers over a multi-attribute object (Florea and Kalisz)",
  defaults: { scenario: "used-car", rounds: 40, episodes: 500_000 },
  getTrainingSchedule,
  live: async () => (await import("./live.ts")).OFFERS_ADAPTER,
  createGame: (scenario, rounds) => new OffersGame(scenario, rounds),
  ...COMPONENT_CODECS,
};

function getTrainingSchedule(observation: string | undefined, forNetwork: boolean, actions?: string): string {
  const actionSet = resolveActionSet(actions)?.component;
  if (actionSet?.schedule !== undefined) return actionSet.schedule;
  const { stockName } = resolveObservation(observation ?? actionSet?.observation);
  // The paper's states do not include time, so a tactic cannot be held for a phase.
  if (stockName === "paper") return "every-round";
  if (stockName === "front") return "endgame";
  return forNetwork ? "dense" : "sparse";
}
