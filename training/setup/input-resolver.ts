import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { AnyScenario } from "../../envs/core/definition.ts";
import type { DebateScenario } from "../../envs/debate/model/scenario.ts";
import type { MarketScenario } from "../../envs/market/model/scenario.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { parsePolicy } from "../../policies/file/serialize.ts";
import { FittedAgent } from "../../policies/fitted/fitted-agent.ts";
import { resolveHeuristics } from "../../policies/heuristic/heuristic-set.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { mapSequentially } from "../../src/maybe-promise.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { validateScenario } from "../../src/scenarios/scenario-json.ts";
import { isExternalName } from "../external/external-agent.ts";
import { computeDigest, computeScenarioDigest, hashContent } from "../support/digest.ts";
import { type OneOrMany, parseList } from "../support/lists.ts";
import { parsePathList, readSourceFile } from "../support/read-file.ts";
import { RUN_FILE } from "../support/run-files.ts";
import { diagnoseEnvironmentMismatch } from "./environment-mismatch.ts";
import { isFittedFile, listFittedFiles, loadFittedModel } from "./fitted-agents.ts";
import { type LoadedEnvironment, loadEnvironment } from "./loaded-environment.ts";
import { listImportedFiles } from "./module-imports.ts";
import { importNegotiator, toAgentFactory } from "./negotiator-module.ts";
import { getExternalAgent } from "./negotiator-spec.ts";
import {
  type AgentSource,
  DEFAULTS,
  type RunOptions,
  type ScenarioSource,
  type TaskOptions,
} from "./options.ts";
import { loadPlugins } from "./plugins.ts";
import { isPretrainedName, listPretrainedPolicies, resolvePolicyPath } from "./pretrained.ts";
import { loadScenarios, loadScenariosWithFormat } from "./scenario-loader.ts";
import type { AgentFactory } from "./task.ts";

export type InputResolverOptions = TaskOptions & Pick<RunOptions, "agentNames">;

/** Resolves the names and paths in options to scenarios and agents. */
export class InputResolver {
  readonly environment: LoadedEnvironment;
  /** Warnings, one line each. */
  readonly notes: string[] = [];
  /** The sources that were read. Those that are not bundled names are paths. */
  readonly inputPaths: string[] = [];
  private readonly options: InputResolverOptions;
  private readonly digests: string[] = [];
  private readonly importDigests: string[] = [];

  private constructor(environment: LoadedEnvironment, options: InputResolverOptions) {
    this.environment = environment;
    this.options = options;
  }

  static async create(options: InputResolverOptions): Promise<InputResolver> {
    const plugins = await loadPlugins(options.plugins ?? []);
    const environment = await loadEnvironment(options.env ?? DEFAULTS.env);
    if (options.parties !== undefined && environment.definition.scenarios !== undefined)
      throw new InputError(`parties does not apply to ${environment.name}, whose scenarios have no profiles`);
    const resolver = new InputResolver(environment, options);
    resolver.digests.push(...plugins.map(({ digest }) => digest));
    resolver.inputPaths.push(...plugins.flatMap(({ files }) => files));
    return resolver;
  }

  /** Returns the paths that were read, and digests of their content with and without the files that modules import. */
  describeInputs(): { inputs: string; inputsWithoutImports: string; inputPaths: readonly string[] } {
    return {
      inputs: hashContent([...this.digests, ...this.importDigests].join()),
      inputsWithoutImports: hashContent(this.digests.join()),
      inputPaths: this.inputPaths,
    };
  }

  /** Returns the name of the agent at `path`: the path itself, or its spelling when the run was started. */
  getAgentName(path: string): string {
    return isPretrainedName(path) ? path : (this.options.agentNames?.[resolve(path)] ?? path);
  }

  /** Loads the scenarios of `sources`. Duplicate names get a numeric suffix, since results are keyed by name. */
  async resolveScenarios(
    sources: OneOrMany<ScenarioSource> = this.environment.definition.defaults.scenario,
  ): Promise<AnyScenario[]> {
    const scenarios: AnyScenario[] = [];
    for (const source of parsePathList(sources))
      scenarios.push(
        ...(typeof source === "string"
          ? await this.loadScenarioSource(source).catch(
              diagnoseEnvironmentMismatch(source, "choose that with --env"),
            )
          : [this.validateScenario(source)]),
      );
    for (const scenario of scenarios) this.digests.push(computeScenarioDigest(scenario));
    const counts = new Map<string, number>();
    return scenarios.map((scenario) => {
      const count = (counts.get(scenario.name) ?? 0) + 1;
      counts.set(scenario.name, count);
      return count === 1 ? scenario : { ...scenario, name: `${scenario.name} (${count})` };
    });
  }

  /** Loads the agents of `sources` in order, without duplicates. Defaults to the environment's first group. */
  async resolveAgents(sources?: OneOrMany<AgentSource>): Promise<AgentFactory[]> {
    const { groups } = this.environment.heuristics;
    const agents: AgentFactory[] = [];
    for (const source of new Set(parsePathList(sources ?? Object.keys(groups).slice(0, 1))))
      agents.push(...(await this.resolveAgentSource(source)));
    return deduplicateAgents(agents);
  }

  /** Returns the heuristics of the group `baselines`, or `undefined` if there is no such group. */
  getBaselines(): AgentFactory[] | undefined {
    const { heuristics } = this.environment;
    return Object.hasOwn(heuristics.groups, "baselines")
      ? resolveHeuristics(heuristics, "baselines")
      : undefined;
  }

  /** Returns `options` with the environment's defaults and the default seed applied. */
  applyDefaults<Options extends RunOptions>(options: Options): Options {
    const { id, definition, heuristics } = this.environment;
    const { scenario, rounds } = definition.defaults;
    const defaults = { scenario, opponents: Object.keys(heuristics.groups)[0], rounds, seed: DEFAULTS.seed };
    const definedEntries = Object.entries(options).filter(([, value]) => value !== undefined);
    return { ...defaults, ...(Object.fromEntries(definedEntries) as Options), env: id };
  }

  /** Loads the agents of one `source`. `extraNames` are further candidates for "did you mean". */
  async resolveAgentSource(source: AgentSource, extraNames: readonly string[] = []): Promise<AgentFactory[]> {
    if (typeof source !== "string") return [toAgentFactory(source)];
    if (isExternalName(source)) return [await this.loadExternalAgent(source)];
    if (/\.[cm]?[jt]s$/i.test(source)) return [await this.loadModule(source)];
    const fittedFiles = this.isBundled(source) ? [] : listFittedFiles(source);
    if (fittedFiles.length > 0)
      return mapSequentially(fittedFiles, (file) =>
        this.loadFittedAgent(join(source, file), join(this.getAgentName(source), file)),
      );
    if (isFittedFile(source)) return [await this.loadFittedAgent(source, this.getAgentName(source))];
    if (isPretrainedName(source) || /[\\/.]/.test(source)) return [await this.loadPolicyAgent(source)];
    if (!this.isBundled(source) && existsSync(join(source, RUN_FILE)))
      throw new InputError(
        `${source}: expected a policy file, got a run directory; name a policy file in it`,
      );
    const pretrainedNames = listPretrainedPolicies(this.environment.name).map(({ name }) => name);
    return resolveHeuristics(this.environment.heuristics, source, [...extraNames, ...pretrainedNames]);
  }

  isBundled(name: string): boolean {
    const { entries: members, groups } = this.environment.heuristics;
    return (
      isPretrainedName(name) ||
      Object.hasOwn(groups, name) ||
      members.some(({ factory }) => factory.name === name)
    );
  }

  async loadPolicyAgent(source: string, name?: string): Promise<PolicyAgent> {
    return this.addPolicyInput(source, await loadPolicy(source), name);
  }

  /** Records `policy`, which was read from `source`, as an input of the run, and returns its agent. */
  addPolicyInput(source: string, policy: Policy, name = this.getAgentName(source)): PolicyAgent {
    this.inputPaths.push(resolvePolicyPath(source));
    this.digests.push(computeDigest(policy));
    return this.createPolicyAgent(name, policy);
  }

  createPolicyAgent(name: string, policy: Policy): PolicyAgent {
    return withErrorContext(name, () => {
      if (policy.environment !== this.environment.id) {
        throw new InputError(
          `the policy was trained in ${formatValue(policy.environment)}, expected ${formatValue(this.environment.id)}`,
        );
      }
      return new PolicyAgent(name, policy, this.environment.definition);
    });
  }

  private async loadFittedAgent(path: string, name: string): Promise<AgentFactory> {
    if (this.environment.name !== "offers")
      throw new InputError(
        `${path}: a fitted agent plays the environment offers, got ${this.environment.name}`,
      );
    this.inputPaths.push(path);
    const model = await loadFittedModel(path);
    this.digests.push(computeDigest(model));
    return new FittedAgent(name, model) as AgentFactory;
  }

  private async loadExternalAgent(name: string): Promise<AgentFactory> {
    const agent = await getExternalAgent(name, this.options);
    await agent.checkStartup();
    return agent;
  }

  private async loadModule(path: string): Promise<AgentFactory> {
    this.digests.push(await hashFile(path));
    const agent = await importNegotiator(path, this.getAgentName(path));
    const importedFiles = listImportedFiles(path);
    // Sorted, because concurrent imports are resolved in no fixed order.
    this.importDigests.push(...(await Promise.all(importedFiles.map(hashFile))).sort());
    this.inputPaths.push(path, ...importedFiles);
    return agent;
  }

  private validateScenario(scenario: AnyScenario): AnyScenario {
    if (this.environment.definition.scenarios !== undefined) return scenario;
    return withErrorContext(`scenario ${formatValue(scenario.name)}`, () =>
      selectParties(validateScenario(scenario), this.options.parties),
    );
  }

  private async loadScenarioSource(source: string): Promise<AnyScenario[]> {
    this.inputPaths.push(source);
    const { name, definition } = this.environment;
    const { profiles, parties } = this.options;
    if (definition.scenarios !== undefined) {
      if (profiles !== undefined) throw new InputError(`the scenarios of ${name} have no profiles to choose`);
      return loadScenariosWithFormat(source, name, definition.scenarios, this.notes);
    }
    const loaded = await loadScenarios([source], {
      profiles: profiles === undefined ? undefined : parseList<never>(profiles),
      parties,
    });
    this.notes.push(...loaded.flatMap(({ notes }) => notes));
    return loaded.map(({ scenario }) => scenario);
  }
}

/** Loads an environment's scenarios, from a bundled name, a file, a directory or `generated:FROM-TO`. */
export function loadScenariosFor(env: "debate", source: string): Promise<DebateScenario[]>;
export function loadScenariosFor(env: "market", source: string): Promise<MarketScenario[]>;
export function loadScenariosFor(env: string, source: string): Promise<AnyScenario[]>;
export async function loadScenariosFor(env: string, source: string): Promise<AnyScenario[]> {
  return (await InputResolver.create({ env })).resolveScenarios([source]);
}

/** Reads and validates a policy. `source` is a path, `pretrained` or `pretrained-table`. */
export async function loadPolicy(source: string): Promise<Policy> {
  return parsePolicy(await readSourceFile(resolvePolicyPath(source), LIMITS.policyBytes));
}

/** Keeps the first `parties` profiles of a scenario object. Two parties need only the first profile. */
function selectParties(scenario: Scenario, parties: number | undefined): Scenario {
  const { length } = scenario.profiles;
  if (parties === undefined && length > 2)
    throw new InputError(`expected 1 or 2 profiles, got ${length}; to play all, set parties to ${length}`);
  if (parties !== undefined && parties > Math.max(2, length))
    throw new InputError(`parties is ${parties}, which needs ${parties} profiles, got ${length}`);
  return { ...scenario, profiles: scenario.profiles.slice(0, parties) };
}

async function hashFile(path: string): Promise<string> {
  return hashContent((await readSourceFile(path, LIMITS.policyBytes)).bytes);
}

/** Removes duplicate agents. @throws InputError If two different agents have the same name. */
export function deduplicateAgents<Named extends { readonly name: string }>(
  agents: readonly Named[],
): Named[] {
  const uniqueAgents = [...new Set(agents)];
  const duplicate = uniqueAgents.find(
    ({ name }, i) => uniqueAgents.findIndex((other) => other.name === name) < i,
  );
  if (duplicate !== undefined) throw new InputError(`two agents are called ${formatValue(duplicate.name)}`);
  return uniqueAgents;
}
