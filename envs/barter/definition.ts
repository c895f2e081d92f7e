import type { EnvironmentDefinition } from "../core/definition.ts";
import { createBarterCodec } from "./codec.ts";
import { BarterGame } from "./game.ts";
import { generateBarterScenario } from "./model/generate.ts";
import type { BarterMessage } from "./model/proposal.ts";
import type { BarterScenario } from "./model/scenario.ts";
import type { BarterView } from "./model/view.ts";

export const BARTER: EnvironmentDefinition<BarterView, BarterMessage, BarterScenario> = {
  summary: "arguing for exchanges of objects and plans, with belief revision (Pilotti, Casali and Chesnevar)",
  defaults: { scenario: "generated:1-100", rounds: 40, episodes: 10_000 },
  scenarios: {
    files: /\.(ya?ml|json)$/i,
    read: async (file) => (await import("./model/read.ts")).readBarterScenario(file),
    generate: generateBarterScenario,
  },
  live: async () => (await import("./live.ts")).BARTER_ADAPTER,
  createGame: (scenario, roundCount) => new BarterGame(scenario, roundCount),
  createCodec: createBarterCodec,
};
