import type { EnvironmentDefinition } from "../core/definition.ts";
import { createAuthorityCodec } from "./codec.ts";
import { AuthorityGame } from "./game.ts";
import type { AuthorityMove } from "./model/frame.ts";
import { generateOrganisation } from "./model/generate.ts";
import type { AuthorityScenario } from "./model/scenario.ts";
import type { AuthorityView } from "./model/view.ts";

export const AUTHORITY: EnvironmentDefinition<AuthorityView, AuthorityMove, AuthorityScenario> = {
  summary: "appeals, threats and rewards, weighed by authority (Sierra, Jennings, Noriega and Parsons)",
  defaults: { scenario: "quote-survey", rounds: 20, episodes: 60_000 },
  scenarios: {
    files: /\.(ya?ml|json)$/i,
    read: async (file) => (await import("./model/read.ts")).readAuthorityScenario(file),
    generate: generateOrganisation,
  },
  getTrainingSchedule: () => "sparse",
  trainingStreak: 50,
  live: async () => (await import("./live.ts")).AUTHORITY_ADAPTER,
  createGame: (scenario, roundCount, source?: AuthorityGame) =>
    new AuthorityGame(scenario, roundCount, source?.organisation),
  createCodec: createAuthorityCodec,
};
