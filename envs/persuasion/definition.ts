import type { Scenario } from "../../src/scenarios/scenario.ts";
import type { EnvironmentDefinition } from "../core/definition.ts";
import type { Game } from "../core/game.ts";
import { OFFERS } from "../offers/definition.ts";
import { createPersuasionCodec, createPersuasionNetworkCodec } from "./codec.ts";
import { PersuasionGame } from "./game.ts";
import type { PersuasionMessage } from "./model/messages.ts";
import type { PersuasionView } from "./model/view.ts";

export const PERSUASION: EnvironmentDefinition<PersuasionView, PersuasionMessage, Scenario> = {
  summary: "alternating offers with promises, appeals and threats from every side (Florea and Kalisz)",
  defaults: OFFERS.defaults,
  getTrainingSchedule: OFFERS.getTrainingSchedule,
  // The states of arguing and answering omit the bargaining, so bootstrapping from them would hide a tactic's effect.
  // An exploratory action cuts the return, and an argument changes it little, hence the low rate and the long average.
  tableSettings: { exploration: "linear:0.25:0.03", lambda: 1, stepSize: "visits:0.9:0.0003" },
  live: async () => (await import("./live.ts")).PERSUASION_ADAPTER,
  // `OffersGame` types its messages as those of `offers`, which are a subset.
  createGame: (scenario, rounds) =>
    new PersuasionGame(scenario, rounds) as Game<unknown, PersuasionMessage> as Game<
      PersuasionView,
      PersuasionMessage
    >,
  createCodec: createPersuasionCodec,
  createNetworkCodec: createPersuasionNetworkCodec,
};
