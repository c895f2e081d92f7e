import type { Codec } from "../../envs/core/codec.ts";
import { MultiAgentEnv } from "../../envs/core/multi-agent-env.ts";
import type { RewardScheme } from "../../envs/core/reward-schemes.ts";
import type { NegotiationEnv } from "../../envs/core/single-agent-env.ts";
import type { LabelledSpace } from "../../envs/core/spaces.ts";
import { rewardScheme } from "../../envs/rewards/resolve.ts";
import { InputError } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { InputResolver, type InputResolverOptions } from "./input-resolver.ts";
import { ENV_OPTIONS } from "./option-schemas.ts";
import { type CodecOptions, DEFAULTS, type TaskOptions } from "./options.ts";
import { applyPreset } from "./presets.ts";
import { Task } from "./task.ts";

export interface EnvOptions extends Omit<TaskOptions, "env">, CodecOptions {
  /** A scheme's name, a formula or a scheme of your own. @defaultValue "utility" */
  readonly reward?: string | RewardScheme;
}

export type TurnEnvOptions = Omit<EnvOptions, "side" | "order" | "counterpart">;

/**
 * Creates a single-agent environment by name or versioned id. Without `schedule`, a step is one round.
 * The result is typed for discrete observations; `makeNetworkEnv` is typed for real-valued ones too.
 */
export async function makeEnv(id: string = DEFAULTS.env, options: EnvOptions = {}): Promise<NegotiationEnv> {
  const { task, reward } = await loadTask(id, options);
  return task.createEnv(task.createCodec(options) as Codec<unknown, Message>, reward);
}

/** Creates an environment like `makeEnv`, by default with the network observation: in `offers`, the recent offers. */
export async function makeNetworkEnv(
  id: string = DEFAULTS.env,
  options: EnvOptions = {},
): Promise<NegotiationEnv<unknown, Message, LabelledSpace>> {
  const { task, reward } = await loadTask(id, options);
  return task.createEnv(task.createNetworkCodec(options), reward);
}

/**
 * Creates an environment in which the caller acts for every party that has a seat.
 * `opponents` applies only where a party has none, such as the partners in `market`.
 */
export async function makeTurnEnv(
  id: string = DEFAULTS.env,
  options: TurnEnvOptions = {},
): Promise<MultiAgentEnv> {
  const { task, reward } = await loadTask(id, options);
  const hasOpponents = !task.hasSeatForEveryParty();
  const invalidOption = ["side", "order", "counterpart", ...(hasOpponents ? [] : ["opponents"])].find(
    (key) => key in options,
  );
  if (invalidOption !== undefined)
    throw new InputError(`${invalidOption} does not apply where the caller acts for every party`);
  const codec = task.createCodec(options) as Codec<unknown, Message>;
  const opponents = hasOpponents ? task.getIsolatedOpponents() : [];
  return new MultiAgentEnv({ games: task.games, codec, reward, opponents, ...task.getVariantOptions() });
}

/** Resolves the inputs of an environment. @throws InputError If an option is invalid. */
export async function loadTask(id: string, input: EnvOptions): Promise<{ task: Task; reward: RewardScheme }> {
  parseWithSchema(ENV_OPTIONS, input);
  const options = applyPreset({ ...input, env: id });
  const { reward = DEFAULTS.reward } = options;
  return {
    task: await resolveTask(options),
    reward: typeof reward === "string" ? await rewardScheme(reward) : reward,
  };
}

/** Resolves the scenarios and opponents of `options`, which must be validated and have their preset applied. */
export async function resolveTask(
  options: InputResolverOptions & Pick<EnvOptions, "scenario" | "opponents">,
): Promise<Task> {
  const resolver = await InputResolver.create(options);
  const scenarios = await resolver.resolveScenarios(options.scenario);
  const opponents = await resolver.resolveAgents(options.opponents);
  return Task.create(resolver.environment, scenarios, opponents, options);
}
