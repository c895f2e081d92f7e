// Prints the result tables of docs/persuasion.md: node dist/bench/persuasion.js DATA_DIR [EPISODES [SEEDS]]
import { join } from "node:path";
import { formatColumns } from "../cli/output.ts";
import type { EnvironmentDefinition } from "../envs/core/definition.ts";
import type { PersuasionView } from "../envs/persuasion/model/view.ts";
import type { Policy } from "../policies/file/policy.ts";
import { resolveHeuristics } from "../policies/heuristic/heuristic-set.ts";
import { FIXED_RULES, selectFixedAction } from "../policies/heuristic/persuasion/fixed-rules.ts";
import { PolicyAgent } from "../policies/policy-negotiator.ts";
import { runCoroutine } from "../src/maybe-promise.ts";
import { scoreAgents } from "../training/evaluation/scoring.ts";
import { Trainer } from "../training/learning/trainer.ts";
import { loadTask } from "../training/setup/make-env.ts";
import type { LearningOptions } from "../training/setup/options.ts";
import type { AgentFactory, Task } from "../training/setup/task.ts";
import { pairedTest } from "../training/statistics/paired.ts";
import { mean } from "../training/statistics/scores.ts";

const FIRST_SEED = 1000;
/** Scored sessions for each seed, scenario, opponent and seat. */
const SESSION_COUNT = 40;

/** By seed and opponent: the mean utility. */
type Scores = number[][];

/** Returns `definition` with a codec whose mask leaves only the action of the fixed rule `ruleName`. */
function restrictToRule(definition: EnvironmentDefinition, ruleName: string): EnvironmentDefinition {
  return {
    ...definition,
    createCodec(settings) {
      const codec = definition.createCodec(settings);
      const attach = (view: unknown) => {
        const controller = codec.attach(view);
        const observeFreely = controller.observe.bind(controller);
        controller.observe = () => {
          const observation = observeFreely();
          const { labels } = codec.actionSpace;
          const action = selectFixedAction(
            FIXED_RULES[ruleName],
            observation,
            labels,
            view as PersuasionView,
          );
          return action < 0
            ? observation
            : { ...observation, mask: labels.map((_, index) => index === action) };
        };
        return controller;
      };
      return { ...codec, attach };
    },
  };
}

/** Trains a table against the opponents of `task`. */
async function trainPolicy(task: Task, seed: number, options: LearningOptions): Promise<Policy> {
  const trainer = await Trainer.create(task, { reward: "utility", seed, ...options });
  return (await trainer.finish()).policy;
}

/** Creates the agent of `policy`. With `ruleName`, that fixed rule takes over its arguing or its answering. */
function createAgent({ environment: { definition } }: Task, policy: Policy, ruleName?: string): PolicyAgent {
  return new PolicyAgent("learned", policy, ruleName ? restrictToRule(definition, ruleName) : definition);
}

/** Returns the mean utility of `agent` against each of `opponents`, over all scenarios and seats. */
async function scoreAgent(
  task: Task,
  agent: AgentFactory,
  opponents: readonly AgentFactory[],
  seed: number,
): Promise<number[]> {
  const utilities = [];
  for (const opponent of opponents) {
    const scores = await runCoroutine(
      scoreAgents(task.with({ opponents: [opponent] }), [agent], seed, SESSION_COUNT),
    );
    const pairings = scores.flat(2);
    const fault = pairings.map((score) => score.fault ?? score.opponentFault).find(Boolean);
    if (fault !== undefined) throw new Error(`a session against ${opponent.name} was forfeited: ${fault}`);
    utilities.push(mean([pairings.map(({ tally }) => tally.computeMetrics().utility)]));
  }
  return utilities;
}

function formatLead(scores: Scores, baselineScores: Scores, opponentIndices: readonly number[]): string {
  const [agent, baseline] = [scores, baselineScores].map((bySeed) =>
    bySeed.map((utilities) => [mean([opponentIndices.map((index) => utilities[index])])]),
  );
  const { margin } = pairedTest(agent, baseline);
  const formatPercent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;
  return margin?.interval
    ? `${formatPercent(margin.value)} (${margin.interval.map(formatPercent).join(" to ")})`
    : "-";
}

/** Prints each agent's utility by opponent, and the lead of the first agent overall and against `leadOpponent`. */
async function printTable(
  task: Task,
  opponents: readonly AgentFactory[],
  agentsByName: Readonly<Record<string, readonly AgentFactory[]>>,
  leadOpponent?: string,
): Promise<void> {
  const leadIndex = opponents.findIndex(({ name }) => name === leadOpponent);
  const leadIndices = [[...opponents.keys()], ...(leadIndex < 0 ? [] : [[leadIndex]])];
  const rows = [
    [
      "agent",
      "utility",
      ...opponents.map(({ name }) => name),
      "the learner's lead",
      ...(leadOpponent ? [leadOpponent] : []),
    ],
  ];
  let learnedScores: Scores | undefined;
  for (const [name, agents] of Object.entries(agentsByName)) {
    const scores: Scores = [];
    for (const [i, agent] of agents.entries())
      scores.push(await scoreAgent(task, agent, opponents, FIRST_SEED + i));
    const utilities = [mean(scores), ...opponents.map((_, i) => mean([scores.map((row) => row[i])]))];
    const leads = leadIndices.map((indices) =>
      learnedScores ? formatLead(learnedScores, scores, indices) : "",
    );
    rows.push([name, ...utilities.map((utility) => utility.toFixed(3)), ...leads]);
    learnedScores ??= scores;
  }
  console.log(`${formatColumns(rows).join("\n")}\n`);
}

/** Creates, for each fixed rule of one decision, the agents in which it overrides `policies`. */
function createRuleAgents(
  task: Task,
  policies: readonly Policy[],
  defaultLabel: string,
): Record<string, PolicyAgent[]> {
  return Object.fromEntries(
    Object.keys(FIXED_RULES)
      .filter((name) => FIXED_RULES[name].defaultLabel === defaultLabel)
      .map((name) => [name, policies.map((policy) => createAgent(task, policy, name))]),
  );
}

async function printResults(
  dataDirectory: string,
  episodes: number | undefined,
  seedCount: number,
): Promise<void> {
  const scenario = ["2010", "2011"].map((year) => join(dataDirectory, "genius", year));
  const { task } = await loadTask("persuasion", { scenario });
  const { heuristics } = task.environment;
  const trainPolicies = async (options: LearningOptions): Promise<Policy[]> => {
    const policies = [];
    for (let i = 0; i < seedCount; i++)
      policies.push(await trainPolicy(task, FIRST_SEED + i, { episodes, ...options }));
    return policies;
  };
  const policies = await trainPolicies({});
  const learned = policies.map((policy) => createAgent(task, policy));
  const silent = (await trainPolicies({ arguments: "none" })).map((policy) => createAgent(task, policy));
  await printTable(
    task,
    resolveHeuristics(heuristics, "receivers-competition"),
    { learned, "--arguments none": silent, ...createRuleAgents(task, policies, "say nothing") },
    "spiteful-competition",
  );
  await printTable(task, resolveHeuristics(heuristics, "bluffer-competition"), {
    learned,
    ...createRuleAgents(task, policies, "doubt"),
  });
}

const [dataDirectory, episodes, seedCount = 3] = process.argv.slice(2);
if (dataDirectory === undefined) throw new Error("usage: persuasion.js DATA_DIR [EPISODES [SEEDS]]");
await printResults(dataDirectory, episodes === undefined ? undefined : Number(episodes), Number(seedCount));
