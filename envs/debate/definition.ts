import type { EnvironmentDefinition } from "../core/definition.ts";
import { createDebateCodec } from "./codec.ts";
import { DebateGame } from "./game.ts";
import type { DebateMessage } from "./model/frame.ts";
import { generateDebate } from "./model/generate.ts";
import type { DebateScenario } from "./model/scenario.ts";
import type { DebateView } from "./model/view.ts";

export const DEBATE: EnvironmentDefinition<DebateView, DebateMessage, DebateScenario> = {
  summary: "a dispute by defeasible arguments on whether a proposal stands (Stankevicius and Garcia)",
  defaults: { scenario: "credit-line", rounds: 40, episodes: 15_000 },
  scenarios: {
    files: /\.(ya?ml|json)$/i,
    read: async (file) => (await import("./model/read.ts")).readDebateScenario(file),
    generate: generateDebate,
  },
  live: async () => (await import("./live.ts")).DEBATE_ADAPTER,
  createGame: (scenario, roundCount, source?: DebateGame) =>
    new DebateGame(scenario, roundCount, undefined, { compiled: source?.debate.compiled }),
  createCodec: createDebateCodec,
};
