import type { EnvironmentDefinition } from "../core/definition.ts";
import { createSplitCodec } from "./codec.ts";
import { SplitGame } from "./game.ts";
import { generateSplit } from "./model/generate.ts";
import { MAX_INSTANCE_FILE_BYTES } from "./model/limits.ts";
import type { SplitMessage } from "./model/moves.ts";
import type { SplitScenario } from "./model/scenario.ts";
import type { SplitView } from "./model/view.ts";

export const SPLIT: EnvironmentDefinition<SplitView, SplitMessage, SplitScenario> = {
  summary: "dividing books, hats and balls with private values (Deal or No Deal, as in OpenSpiel)",
  defaults: { scenario: "generated:1", rounds: 5, episodes: 500_000 },
  scenarios: {
    maxFileBytes: MAX_INSTANCE_FILE_BYTES,
    files: /\.(ya?ml|json|txt)$/i,
    read: async (file) => (await import("./model/read.ts")).readSplitScenario(file),
    generate: generateSplit,
  },
  // The game's native observations imply its native actions, with one decision per round.
  getTrainingSchedule: (observation = "default") => (observation === "default" ? "demands" : "every-round"),
  live: async () => (await import("./live.ts")).SPLIT_ADAPTER,
  createGame: (scenario, rounds) => new SplitGame(scenario, rounds),
  createCodec: createSplitCodec,
};
