import { resolve } from "node:path";
import type { AnyScenario } from "../../envs/core/definition.ts";
import { resolveHeuristics } from "../../policies/heuristic/heuristic-set.ts";
import { InputError } from "../../src/errors.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import type { OneOrMany } from "../support/lists.ts";
import { parsePathList } from "../support/read-file.ts";
import type { InputResolver } from "./input-resolver.ts";
import type { TrainOptions } from "./options.ts";
import { isPretrainedName } from "./pretrained.ts";
import { isGeneratedSource, parseGeneratedSource } from "./scenario-loader.ts";
import type { AgentFactory } from "./task.ts";

/** The items for training, and the items for evaluation only. */
export interface HoldOutSplit<Item> {
  readonly training: readonly Item[];
  readonly heldOut: readonly Item[];
  /** Whether `heldOut` is the default, which never removes an item from `training`. */
  readonly isDefault: boolean;
}

/** The approximate maximum number of scenarios that are held out by default. */
const MAX_DEFAULT_SCENARIO_COUNT = 50;
/** A fixed first seed gives runs on different ranges the same held-out scenarios. */
const FIRST_HELD_OUT_SEED = 1_000_000;

/** Checks whether `options` are the saved settings of a 0.1.0 run, which had other defaults. */
export function hasLegacyDefaults({ defaultsVersion }: TrainOptions): boolean {
  return defaultsVersion === 1;
}

/** Splits the scenarios by content, so that a renamed copy of a held-out scenario is also excluded. */
export async function splitScenarios(
  resolver: InputResolver,
  options: TrainOptions,
): Promise<HoldOutSplit<AnyScenario>> {
  const { scenario, holdOutScenarios = hasLegacyDefaults(options) ? "none" : undefined } = options;
  const items = await resolver.resolveScenarios(scenario);
  if (holdOutScenarios === undefined) {
    const candidates = await resolver.resolveScenarios(listFreshSources(parsePathList(scenario ?? [])));
    return createDefaultSplit(items, candidates, getContentKey);
  }
  const heldOut = await resolver.resolveScenarios(
    parseHoldOutList(holdOutScenarios).map((source) => items.find(({ name }) => name === source) ?? source),
  );
  return splitItems("scenario", items, heldOut, getContentKey);
}

/** If `sources` are several generated scenarios, returns unused seeds of the same generators, in the same proportions. */
function listFreshSources(sources: readonly unknown[]): string[] {
  if (!sources.every(isGeneratedSource)) return [];
  const scenarios = sources.flatMap(parseGeneratedSource);
  if (scenarios.length < 2) return [];
  let firstSeed = FIRST_HELD_OUT_SEED;
  for (const { seed } of scenarios.toSorted((a, b) => a.seed - b.seed))
    if (seed >= firstSeed && seed < firstSeed + MAX_DEFAULT_SCENARIO_COUNT) firstSeed = seed + 1;
  const fraction = Math.min(1, MAX_DEFAULT_SCENARIO_COUNT / scenarios.length);
  return [...Map.groupBy(scenarios, ({ name }) => name.replace(/:\d+/, ":"))].map(([generator, { length }]) =>
    generator.replace(":", `:${firstSeed}-${firstSeed + Math.max(1, Math.round(fraction * length)) - 1}`),
  );
}

/** Omits the profile names too, since they derive from file names. */
function getContentKey({ name, profiles, ...content }: AnyScenario & Partial<Scenario>): string {
  return JSON.stringify([content, profiles?.map(({ name, ...profile }) => profile)]);
}

/** Splits the opponents into training and held-out sets. */
export async function splitOpponents(
  resolver: InputResolver,
  options: TrainOptions,
): Promise<HoldOutSplit<AgentFactory>> {
  const { opponents, holdOutOpponents = hasLegacyDefaults(options) ? "none" : undefined } = options;
  if (holdOutOpponents !== undefined) {
    const heldOut = await resolver.resolveAgents(parseHoldOutList(holdOutOpponents));
    return splitItems("opponent", await resolver.resolveAgents(opponents), heldOut, getAgentKey);
  }
  const training = await resolver.resolveAgents(opponents);
  const { heuristics } = resolver.environment;
  const splits = (heuristics.heldOutGroups ?? []).map((group) =>
    createDefaultSplit(training, resolveHeuristics(heuristics, group), getAgentKey),
  );
  return splits.find(({ heldOut }) => heldOut.length > 0) ?? { training, heldOut: [], isDefault: true };
}

/** A file agent's name is its path, so names are compared as absolute paths. */
function getAgentKey({ name }: AgentFactory): string {
  return isPretrainedName(name) ? name : resolve(name);
}

function parseHoldOutList<Item>(sources: OneOrMany<string | Item>): (string | Item)[] {
  const items = parsePathList<Item>(sources);
  return items.length === 1 && items[0] === "none" ? [] : items;
}

function createDefaultSplit<Item>(
  training: readonly Item[],
  candidates: readonly Item[],
  getKey: (item: Item) => string,
): HoldOutSplit<Item> {
  return { training, heldOut: excludeItems(candidates, training, getKey), isDefault: true };
}

function splitItems<Item>(
  kind: string,
  items: readonly Item[],
  heldOut: readonly Item[],
  getKey: (item: Item) => string,
): HoldOutSplit<Item> {
  const training = excludeItems(items, heldOut, getKey);
  if (training.length === 0) throw new InputError(`no ${kind} is left to train on`);
  return { training, heldOut, isDefault: false };
}

function excludeItems<Item>(
  items: readonly Item[],
  excluded: readonly Item[],
  getKey: (item: Item) => string,
): readonly Item[] {
  if (items.length === 0 || excluded.length === 0) return items;
  const excludedKeys = new Set(excluded.map(getKey));
  return items.filter((item) => !excludedKeys.has(getKey(item)));
}
