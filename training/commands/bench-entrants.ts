import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isAnalysableGame } from "../../envs/offers/analysis.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { TunedRule } from "../../policies/heuristic/offers/tuned-rule.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import type { Dispatcher } from "../jobs/dispatcher.ts";
import type { JobResult } from "../jobs/job.ts";
import { computeEpisodeCount, createTrainingConfig, getAlgorithms } from "../learning/training.ts";
import { listDirectoryPolicies } from "../records/directory-policies.ts";
import { listFittedFiles } from "../setup/fitted-agents.ts";
import { deduplicateAgents, type InputResolver } from "../setup/input-resolver.ts";
import { type AgentSource, type BenchOptions, DEFAULTS } from "../setup/options.ts";
import { checkScenarioMatch, type ScenarioRecord } from "../setup/scenario-match.ts";
import {
  type AgentFactory,
  type AnyGame,
  assertAgentCompatible,
  getGameScenario,
  type Task,
} from "../setup/task.ts";
import { serializeTask } from "../setup/task-data.ts";
import { parsePathList } from "../support/read-file.ts";
import { createFixedEntrant, type Entrant } from "../tournament/tournament.ts";
import { loadScenarioRecord } from "./deploy/training-scenario.ts";

/** The per-scenario training results of one agent under one seed. */
export interface TrainingResults {
  readonly agent: string;
  readonly seed: number;
  readonly scenarioResults: Omit<JobResult<"learn">, "policy">[];
}

/** An entrant as specified in the options, before the seeds are known. */
export interface EntrantSpec {
  readonly name: string;
  /** The requested seed count: that of its training run, 1 if fixed, or the default if `bench` trains it. */
  readonly seedCount: number;
  /** The policy to summarise in the report. For an agent that `bench` trains, it is set after training. */
  policy?: Policy;
  /** Validates the agent against `task` and creates the entrant, which trains on demand if it is trainable. */
  createEntrant(task: Task, seedCount: readonly number[]): Entrant;
}

const DEFAULT_TRAINING_SEED_COUNT = 5;

/** Resolves `options.agents` into entrant specifications. */
export class EntrantLoader {
  readonly trainingResults: TrainingResults[] = [];
  private readonly sources: InputResolver;
  private readonly options: BenchOptions;
  private readonly scenarioRecords = new Map<Policy, ScenarioRecord>();

  constructor(sources: InputResolver, options: BenchOptions) {
    this.sources = sources;
    this.options = options;
  }

  /** Loads one specification per distinct agent. The default is the baselines, or else `opponents`. */
  async loadSpecs(opponents: readonly AgentFactory[]): Promise<EntrantSpec[]> {
    const resolved: (AgentFactory | EntrantSpec)[] = [];
    const { agents } = this.options;
    if (agents === undefined) resolved.push(...(this.sources.getBaselines() ?? opponents));
    else
      for (const source of new Set(parsePathList(agents)))
        resolved.push(...(await this.resolveSource(source)));
    const specs = deduplicateAgents(resolved).map((item) =>
      "create" in item ? this.createFixedSpec(item) : item,
    );
    const opponentPolicies = opponents.flatMap((agent) => (agent instanceof PolicyAgent ? agent.policy : []));
    for (const policy of [...specs.flatMap((spec) => spec.policy ?? []), ...opponentPolicies])
      this.scenarioRecords.set(policy, await loadScenarioRecord(policy));
    return specs;
  }

  private async resolveSource(source: AgentSource): Promise<(AgentFactory | EntrantSpec)[]> {
    if (typeof source !== "string") return this.sources.resolveAgentSource(source);
    const trainableNames = [...Object.keys(getAlgorithms()), "tuned"];
    if (trainableNames.includes(source) && this.sources.isBundled(source))
      throw new InputError(
        `agents: ${formatValue(source)} names both a bundled agent and a learner; rename the learner`,
      );
    if (trainableNames.includes(source)) return [this.createTrainableSpec(source)];
    if (
      !this.sources.isBundled(source) &&
      existsSync(source) &&
      statSync(source).isDirectory() &&
      listFittedFiles(source).length === 0
    )
      return this.loadRunSpecs(source);
    return this.sources.resolveAgentSource(source, trainableNames);
  }

  private createFixedSpec(agent: AgentFactory): EntrantSpec {
    return {
      name: agent.name,
      seedCount: 1,
      policy: agent instanceof PolicyAgent ? agent.policy : undefined,
      createEntrant: (task) => createFixedEntrant(this.validateAgent(agent, task)),
    };
  }

  /** Loads the policies of a run or another directory: one specification per reward scheme, with one policy per seed. */
  private async loadRunSpecs(directory: string): Promise<EntrantSpec[]> {
    const runs = await listDirectoryPolicies(directory);
    if (runs.length === 0) throw new InputError(`${directory}: the run contains no policy`);
    const rewards = [...new Set(runs.map(({ reward }) => reward))];
    const specs: EntrantSpec[] = [];
    for (const reward of rewards) {
      const label = this.sources.getAgentName(directory);
      const name = rewards.length === 1 ? label : `${label} (${reward})`;
      const agents: PolicyAgent[] = [];
      for (const run of runs)
        if (run.reward === reward)
          agents.push(await this.sources.loadPolicyAgent(join(directory, run.policy), name));
      const createEntrant = (task: Task, seeds: readonly number[]): Entrant => {
        if (seeds.length > agents.length) {
          throw new InputError(
            `${directory}: seeds must be at most the run's ${agents.length} training seeds, got ${seeds.length}`,
          );
        }
        this.validateAgent(agents[0], task);
        return { name, kind: "generalist", getAgent: (_, runIndex) => agents[runIndex] };
      };
      specs.push(
        agents.length === 1
          ? this.createFixedSpec(agents[0])
          : { name, seedCount: agents.length, policy: agents[0].policy, createEntrant },
      );
    }
    return specs;
  }

  private createTrainableSpec(name: string): EntrantSpec {
    const { options, sources } = this;
    const createEntrant = (task: Task, seeds: readonly number[]): Entrant => {
      if (name === "tuned" && !isAnalysableGame(task.games[0]))
        throw new InputError('agent "tuned" supports only the offers environment');
      this.checkScenarios(task.opponents, task);
      const trainingResults = seeds.map(
        (seed): TrainingResults => ({ agent: name, seed, scenarioResults: [] }),
      );
      if (name !== "tuned") this.trainingResults.push(...trainingResults);
      const getAgent = async (
        game: AnyGame,
        runIndex: number,
        dispatcher: Dispatcher,
      ): Promise<AgentFactory> => {
        const trainingTask = task.with({ games: [game] });
        const seed = seeds[runIndex];
        if (name === "tuned") {
          const episodes = computeEpisodeCount(trainingTask, options);
          return new TunedRule(
            (await dispatcher.run({ kind: "tune", arena: serializeTask(trainingTask), episodes, seed }))
              .tuning,
          );
        }
        const config = createTrainingConfig(options, name, DEFAULTS.reward, seed);
        const { policy, ...trainingResult } = await dispatcher.run({
          kind: "learn",
          arena: serializeTask(trainingTask),
          course: config,
        });
        if (trainingResult.stopped !== undefined)
          throw new InputError(`${name} on ${formatValue(game.name)}: ${trainingResult.stopped}`);
        trainingResults[runIndex].scenarioResults[task.games.indexOf(game)] = trainingResult;
        if (runIndex === 0 && game === task.games[0]) spec.policy = policy;
        return sources.createPolicyAgent(name, policy);
      };
      return { name, kind: "specialist", getAgent };
    };
    const spec: EntrantSpec = { name, seedCount: DEFAULT_TRAINING_SEED_COUNT, createEntrant };
    return spec;
  }

  /** Throws if `agent` is incompatible with `task`, before any session is played. Warns of an untrained side. */
  private validateAgent(agent: AgentFactory, task: Task): AgentFactory {
    for (const game of task.games) assertAgentCompatible(agent, game, task.getSeats(game));
    this.checkScenarios([agent, ...task.opponents], task);
    if (!(agent instanceof PolicyAgent)) return agent;
    const { sides } = agent.policy.observation;
    const unknownSide = task.games
      .flatMap((game) => task.getSeats(game).map(({ side }) => game.frame.parties[side]))
      .find((name) => !sides.includes(name));
    if (sides.length > 0 && unknownSide !== undefined)
      this.addWarning(
        `${agent.name} was trained as ${sides.map(formatValue).join(" and ")}, not as ${formatValue(unknownSide)}`,
      );
    return agent;
  }

  private checkScenarios(agents: readonly AgentFactory[], task: Task): void {
    for (const warning of task.getDeadlineWarnings(agents)) this.addWarning(warning);
    for (const { name, policy } of agents.filter((agent) => agent instanceof PolicyAgent)) {
      const record = this.scenarioRecords.get(policy) ?? policy.training;
      for (const warning of checkScenarioMatch(name, record, task.games.map(getGameScenario)))
        this.addWarning(warning);
    }
  }

  private addWarning(warning: string): void {
    if (!this.sources.notes.includes(warning)) this.sources.notes.push(warning);
  }
}
