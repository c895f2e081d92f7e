import type { EnvironmentDefinition } from "../core/definition.ts";
import { createMarketCodec, NEGOTIATION_DISCOUNT } from "./codec.ts";
import { MarketGame } from "./game.ts";
import { generateMarket } from "./model/generate.ts";
import type { MarketMessage } from "./model/messages.ts";
import type { MarketView } from "./model/partner-view.ts";
import type { MarketScenario } from "./model/scenario.ts";

export const MARKET: EnvironmentDefinition<MarketView, MarketMessage, MarketScenario> = {
  summary: "a run of deals with promises, appeals and threats in an open society (Florea and Kalisz)",
  defaults: { scenario: "flour-mill", rounds: 20, episodes: 20_000 },
  scenarios: {
    files: /\.(ya?ml|json)$/i,
    read: async (file) => (await import("./model/read.ts")).readMarket(file),
    generate: generateMarket,
  },
  // The paper's states do not encode time, so an action cannot be held for a phase.
  getTrainingSchedule: (observation) => (observation === "paper" ? "every-round" : "sparse"),
  trainingStreak: 20,
  // An exploratory threat or Default lowers goodwill for the whole run, so exploration is reduced.
  // The observation omits the ledger, so bootstrapping (lambda < 1) would miss a broken promise's later cost.
  tableSettings: { exploration: "linear:0.2:0.03", lambda: 1 },
  negotiationDiscount: NEGOTIATION_DISCOUNT,
  live: async () => (await import("./live.ts")).MARKET_ADAPTER,
  createGame: (scenario, rounds) => new MarketGame(scenario, rounds),
  createCodec: createMarketCodec,
};
