// The option `from`: the settings that a training inherits from the policy that it continues.
import { basename } from "node:path";
import type { AnyScenario } from "../../envs/core/definition.ts";
import { findRegistration } from "../../envs/core/plugins/registry.ts";
import { findEnvironment, formatEnvironmentId } from "../../envs/registry.ts";
import { getActionSettings, hasSameSpaces } from "../../policies/file/load.ts";
import { listTrainingStages, type Policy } from "../../policies/file/policy.ts";
import { isNeural } from "../../policies/neural/settings.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { getBundledPaths } from "./bundled-scenarios.ts";
import type { HoldOutSplit } from "./hold-out.ts";
import { loadPolicy } from "./input-resolver.ts";
import { type LoadedEnvironment, loadEnvironment } from "./loaded-environment.ts";
import type { TrainOptions } from "./options.ts";
import { loadPlugins } from "./plugins.ts";
import { applyPreset } from "./presets.ts";
import { isGeneratedSource } from "./scenario-loader.ts";
import { getMismatchWarnings, isTrainingScenario } from "./scenario-match.ts";
import { type AgentFactory, getGameScenario, type Task } from "./task.ts";

/** A trained network loses what it knows under the defaults, which are for a random one. */
const NETWORK_DEFAULTS = {
  ppo: { stepSize: "linear:0.001:0", exploration: "linear:0.01:0" },
  dqn: { stepSize: "linear:0.001:0", exploration: "linear:0.1:0.05" },
};

/**
 * Loads the policy `source`, and returns it with `options` and its own settings for those that `options` omits.
 * @throws InputError If an option conflicts with the policy.
 */
export async function loadInitialPolicy(
  source: string,
  options: TrainOptions,
): Promise<{ policy: Policy; options: TrainOptions }> {
  await loadPlugins(options.plugins ?? []);
  const policy = await loadPolicy(source);
  const environment = await loadEnvironment(policy.environment);
  return {
    policy,
    options: withErrorContext(`from ${source}`, () => inheritOptions(policy, environment, options)),
  };
}

function inheritOptions(
  policy: Policy,
  { name, heuristics }: LoadedEnvironment,
  options: TrainOptions,
): TrainOptions {
  const { frame, training, seats } = policy;
  const fixed = getFixedOptions(policy);
  const given: TrainOptions = Object.fromEntries(
    Object.entries(applyPreset(options)).filter(([, value]) => value !== undefined),
  );
  const comparable = { ...given, env: given.env && formatEnvironmentId(findEnvironment(given.env)) };
  for (const [key, expected] of Object.entries(fixed)) {
    const actual = comparable[key as keyof TrainOptions];
    if (actual !== undefined && String(actual) !== String(expected))
      throw new InputError(
        `${key} must be the policy's, ${formatValue(expected)}, got ${formatValue(actual)}`,
      );
  }
  const heuristicNames = heuristics.entries.map(({ factory }) => factory.name);
  const sides = new Set(seats.map(({ side }) => side + 1));
  const defaults: TrainOptions = {
    ...(isNeural(fixed.algorithm) && NETWORK_DEFAULTS[fixed.algorithm]),
    ...getComponentOptions(policy),
    reward: training.reward,
    rounds: frame.roundRange?.join("-") ?? (policy.hiddenDeadline ? undefined : frame.rounds),
    // The other values describe the scenarios, and are no values of the option.
    ...(/^(unknown$|ranges:)/.test(training.counterpart ?? "") && { counterpart: training.counterpart }),
    // The preset must not restore what the earlier training turned off.
    ...(training.preset === "human" && { preset: training.preset, hiddenDeadline: false, conduct: false }),
    ...(policy.hiddenDeadline && { hiddenDeadline: true }),
    // Trades belong to a scenario.
    ...(policy.conduct && {
      conduct: { ...policy.conduct, ...(given.scenario !== undefined && { trades: undefined }) },
    }),
    ...(sides.size === 1 && policy.observation.sides.length > 0 && { side: [...sides][0] }),
    ...(training.opponents.every((opponent) => heuristicNames.includes(opponent)) && {
      opponents: [...training.opponents],
    }),
    ...(given.scenario === undefined && { scenario: listScenarioSources(policy, name) }),
  };
  return { ...defaults, ...given, ...fixed };
}

/** Returns the options that decide the shape and meaning of the policy's parameters. */
function getFixedOptions(policy: Policy): TrainOptions {
  const { environment, observation, actions, training, parties } = policy;
  const fixed = {
    env: environment,
    observation: observation.name,
    schedule: actions.schedule,
    ...(parties && { parties }),
  };
  if ("table" in policy) return { ...fixed, algorithm: training.algorithm };
  const { outputs, activation, layers } = policy.network;
  if (activation !== undefined)
    throw new InputError(`the network's activation is ${activation}; only one with ReLU can be trained here`);
  if (findRegistration("learner", training.algorithm) !== undefined)
    throw new InputError(`the learner ${formatValue(training.algorithm)} cannot load a network`);
  const hidden = layers.slice(0, -1).map(({ biases }) => biases.length);
  return { ...fixed, algorithm: outputs === "values" ? "dqn" : "ppo", hidden };
}

function getComponentOptions(policy: Policy): TrainOptions {
  const { arguments: argumentNames, ...options } = getActionSettings(policy);
  const hasArguments = policy.environment.startsWith("persuasion-");
  return { ...options, ...(hasArguments && { arguments: argumentNames?.join() || "none" }) };
}

/** Returns the training scenarios, if their names suffice to load them. */
function listScenarioSources({ training: { scenarios } }: Policy, environmentName: string): string[] {
  const bundled = [getBundledPaths(), getBundledPaths(environmentName)];
  const unknown = scenarios.find(
    (name) => !isGeneratedSource(name) && !bundled.some((paths) => paths.has(name)),
  );
  if (unknown === undefined) return [...scenarios];
  throw new InputError(`the training scenario ${formatValue(unknown)} is not bundled; specify --scenario`);
}

/** Throws unless the policy's observations and actions mean the same on `task`. Warns of a changed scenario. */
export function assertContinuable(
  policy: Policy,
  task: Task,
  options: TrainOptions,
  warnings: string[],
): void {
  const { observation, training } = policy;
  const { sides } = observation;
  const other = task.games.find(({ frame }) => sides.length > 0 && `${frame.parties}` !== `${sides}`);
  if (other !== undefined) {
    throw new InputError(
      `the policy distinguishes the sides ${sides.join(" and ")}, but ${formatValue(other.name)} has ${other.frame.parties.join(" and ")}`,
    );
  }
  const request = { ...options, initialPolicy: policy };
  const codec = "table" in policy ? task.createCodec(request) : task.createNetworkCodec(request);
  if (!hasSameSpaces(policy, codec))
    throw new InputError(
      "these options give other observations or actions than the policy's; omit actions, arguments and parties",
    );
  warnings.push(...getMismatchWarnings("the initial policy", training, task.games.map(getGameScenario)));
}

/** Removes from both splits the held-out items that `policy` has trained on, and adds a warning that names them. */
export function excludeSeenItems(
  policy: Policy,
  splits: { scenarios: HoldOutSplit<AnyScenario>; opponents: HoldOutSplit<AgentFactory> },
  warnings: string[],
): typeof splits {
  const stages = listTrainingStages(policy);
  const filterSplit = <Item extends { readonly name: string }>(
    split: HoldOutSplit<Item>,
    isSeen: (item: Item) => boolean,
  ): HoldOutSplit<Item> => {
    const seen = split.heldOut.filter(isSeen);
    if (seen.length > 0)
      warnings.push(
        `not held out, because the initial policy trained on them: ${seen.map(({ name }) => name).join(", ")}`,
      );
    return { ...split, heldOut: split.heldOut.filter((item) => !seen.includes(item)) };
  };
  return {
    scenarios: filterSplit(splits.scenarios, (scenario) =>
      stages.some((stage) => isTrainingScenario(stage, scenario)),
    ),
    opponents: filterSplit(splits.opponents, ({ name }) =>
      stages.some(({ opponents }) => opponents.includes(basename(name))),
    ),
  };
}
