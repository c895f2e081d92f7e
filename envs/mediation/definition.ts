import type { EnvironmentDefinition } from "../core/definition.ts";
import { createMediationCodec } from "./codec.ts";
import { MediationGame } from "./game.ts";
import { generateMediation } from "./model/generate.ts";
import type { MediationMessage } from "./model/locutions.ts";
import type { MediationScenario } from "./model/scenario.ts";
import type { MediationView } from "./model/view.ts";

export const MEDIATION: EnvironmentDefinition<MediationView, MediationMessage, MediationScenario> = {
  summary:
    "several parties argue toward a unanimous deal, with a mediator (Oliva, McBurney, Omicini and Viroli)",
  defaults: { scenario: "salary", rounds: 15, episodes: 20_000 },
  scenarios: {
    files: /\.(ya?ml|json)$/i,
    read: async (file) => (await import("./model/read.ts")).readMediation(file),
    generate: generateMediation,
  },
  live: async () => (await import("./live.ts")).MEDIATION_ADAPTER,
  createGame: (scenario, rounds, source?: MediationGame) =>
    new MediationGame(scenario, rounds, { dispute: source?.social.dispute }),
  createCodec: createMediationCodec,
};
