import type { SourceFile } from "../../src/parsing/source-file.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Codec, CodecSettings } from "./codec.ts";
import type { Game } from "./game.ts";
import type { LiveAdapter } from "./live-adapter.ts";
import type { ComponentRecord } from "./plugins/registry.ts";
import type { LabelledSpace } from "./spaces.ts";

/** The fields common to all scenarios. A scenario is plain JSON, so that jobs can serialise it. */
export interface AnyScenario {
  readonly name: string;
}

/** Reads and generates the scenarios of an environment that has a custom scenario type. */
export interface ScenarioFormat<ScenarioType extends AnyScenario> {
  /** Matches the file names to read from a directory. */
  readonly files: RegExp;
  /** The size limit of one file. @defaultValue `LIMITS.fileBytes` */
  readonly maxFileBytes?: number;
  /** Parses a scenario. @throws InputError With the file name, the location and the cause. */
  read(file: SourceFile): Promise<ScenarioType>;
  /** Generates a random scenario. @param scale Multiplier of the default size. */
  generate(seed: number, scale: number): Omit<ScenarioType, "name">;
}

/** All that learners, the benchmark and policy files require of an environment. */
export interface EnvironmentDefinition<
  View = unknown,
  Move extends Message = Message,
  ScenarioType extends AnyScenario = AnyScenario,
> {
  readonly summary: string;
  /** Default option values. `episodes` is for one scenario, and is scaled up for several. */
  readonly defaults: { readonly scenario: string; readonly rounds: number; readonly episodes: number };
  /** If omitted, the environment uses the multi-attribute scenarios of `offers`. */
  readonly scenarios?: ScenarioFormat<ScenarioType>;
  /** Returns the default decision schedule for training. A bare `Env` decides every round. */
  getTrainingSchedule?(observation: string | undefined, forNetwork: boolean, actions?: string): string;
  /** Consecutive tabular training episodes per scenario, for when switching costs more in cache misses than an episode. */
  readonly trainingStreak?: number;
  /** Overrides the tabular learner's defaults where those perform badly. */
  readonly tableSettings?: {
    readonly exploration: string;
    readonly lambda: number;
    readonly stepSize?: string;
  };
  /** For an episode of several negotiations: the learner's discount factor from one to the next. */
  readonly negotiationDiscount?: number;
  /** The built-in environment whose heuristics can play this one. @defaultValue the environment's own name */
  readonly opponentSet?: string;
  /** Loads the adapter that runs the policies live. If omitted, they cannot be deployed. */
  readonly live?: () => Promise<LiveAdapter>;
  /** @param source An earlier result for `scenario`. The new game may share its compiled data, but no session state. */
  createGame(scenario: ScenarioType, rounds: number, source?: Game<View, Move>): Game<View, Move>;
  /** Creates a codec, with defaults for missing `settings`. Throws on an unknown observation or schedule. */
  createCodec(settings: Partial<CodecSettings>): Codec<View, Move, LabelledSpace>;
  /** Creates a codec with the default observation of networks. If omitted, they use `createCodec`. */
  createNetworkCodec?(settings: Partial<CodecSettings>): Codec<View, Move, LabelledSpace>;
  /** Throws unless these components of a policy are registered and unchanged. If omitted, the codecs take none. */
  assertComponents?(records: readonly ComponentRecord[]): void;
}

export type CodecFactories<View, Move extends Message> = Pick<
  EnvironmentDefinition<View, Move>,
  "createCodec" | "createNetworkCodec" | "assertComponents"
>;

/** Creates the environment's network codec, or the tabular codec if there is none. */
export function resolveNetworkCodec<View, Move extends Message>(
  environment: CodecFactories<View, Move>,
  settings: Partial<CodecSettings>,
): Codec<View, Move, LabelledSpace> {
  return environment.createNetworkCodec?.(settings) ?? environment.createCodec(settings);
}
