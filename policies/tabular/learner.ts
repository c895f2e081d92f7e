import type { Env, Observation, StepResult } from "../../envs/core/env.ts";
import type { Discrete, MultiDiscrete } from "../../envs/core/spaces.ts";
import { formatValue, InputError, lookUpByName } from "../../src/errors.ts";
import { Random, type Seed } from "../../src/random.ts";
import { parseSchedule, type Schedule } from "../schedule.ts";
import { ALGORITHMS } from "./algorithms.ts";
import { ENTRY, NONE, ROW } from "./cell-layout.ts";
import type { Estimates } from "./estimates.ts";
import { QTable } from "./q-table.ts";
import type { Decision, StepSize, UpdateRule } from "./update-rules.ts";

const { TOTAL_VISITS, BASELINE } = ROW;
const { VALUE } = ENTRY;

export interface LearnerSettings {
  /** A key of `ALGORITHMS`. */
  readonly algorithm: string;
  /** From 0 (one-step backups) to 1 (whole returns). */
  readonly lambda: number;
  /** The probability of an exploratory action, as a schedule. */
  readonly exploration: string | number;
  /** The step size, as a schedule. */
  readonly stepSize: string | number;
}

/** Fills in the default settings. @throws InputError If `lambda` is outside [0, 1]. */
export function resolveLearnerSettings({
  algorithm = "q-learning",
  lambda = lookUpByName("algorithm", algorithm, ALGORITHMS).lambda,
  exploration = "linear:0.6:0.1",
  stepSize = "visits:0.8:0.001",
}: Partial<LearnerSettings>): LearnerSettings {
  if (!(lambda >= 0 && lambda <= 1))
    throw new InputError(`lambda must be from 0 to 1, got ${formatValue(lambda)}`);
  return { algorithm, lambda, exploration, stepSize };
}

const BASELINE_STEP = 0.002;

/** The environment properties that a learner reads. Only the compound rules use `replies`. */
export type TabularEnvSpaces = Pick<
  Env<unknown, MultiDiscrete>,
  "observationSpace" | "actionSpace" | "replies"
>;

/**
 * Learns a Q-table from episodes: call `act`, pass the step result to `observe`, and repeat.
 * Updates run backward at the end of an episode, so the terminal reward reaches the first decision at once.
 * Within a negotiation there is no discount factor, because payoffs are discounted already.
 */
export class TabularLearner {
  readonly table: QTable;
  readonly settings: LearnerSettings;
  /** The learner keeps no reference to an observation's features. */
  readonly copiesFeatures = true;
  /** The completed fraction of training. Set by the training loop, and read by the schedules. */
  progress = 0;
  /** The arguments with which another learner can share `table`. */
  readonly spaces: TabularEnvSpaces;
  protected readonly estimates: Estimates;
  protected readonly rule: UpdateRule;
  private readonly actionSpace: Discrete;
  private readonly replies: readonly string[];
  private readonly exploration: Schedule;
  protected readonly stepSize: StepSize;
  private readonly random: Random;
  /** The first `decisionCount` elements belong to the current episode. */
  private readonly decisions: Decision[] = [];
  protected decisionCount = 0;

  /** @param table The table of another learner with the same `env` and algorithm. @defaultValue an empty one */
  constructor(
    env: TabularEnvSpaces,
    { seed = 0, ...options }: Partial<LearnerSettings> & { readonly seed?: Seed } = {},
    table?: QTable,
  ) {
    this.settings = resolveLearnerSettings(options);
    this.spaces = env;
    this.actionSpace = env.actionSpace;
    this.replies = env.replies ?? ["ok"];
    this.rule = lookUpByName("algorithm", this.settings.algorithm, ALGORITHMS).createRule(
      this.replies.length,
    );
    this.table = table ?? new QTable(env.observationSpace, env.actionSpace.size, this.rule.memorySize);
    this.estimates = this.table.estimates;
    this.exploration = parseSchedule("exploration", this.settings.exploration);
    const stepSize = parseSchedule("step size", this.settings.stepSize);
    // A first sample replaces the 0 that a row starts with, which is no estimate.
    this.stepSize = (visits) => (visits === 1 ? 1 : stepSize(this.progress, visits));
    this.random = new Random(seed, "learner");
  }

  /** Reseeds the random stream used for exploration. */
  reseed(seed: Seed): void {
    this.random.reseed(seed);
  }

  /** Selects and records the greedy action or, with the exploration probability, an exploratory one. */
  act({ features, mask }: Observation): number {
    const row = this.getRow(features, mask);
    const greedyAction = this.getGreedyAction(row, mask);
    const action = this.shouldExplore(row) ? this.selectExploratoryAction(row, mask) : greedyAction;
    this.pushDecision(row, mask, action, action === greedyAction);
    return action;
  }

  /** Records an `action` that was selected externally. Replaces the call to `act`. */
  recordAction({ features, mask }: Observation, action: number): void {
    const row = this.getRow(features, mask);
    this.pushDecision(row, mask, action, action === this.getGreedyAction(row, mask));
  }

  /** Returns an exploratory action with the exploration probability, or else -1. Does not record the action. */
  sampleExploratoryAction({ features, mask }: Observation): number {
    const row = this.table.findRowOffset(features);
    return row !== NONE && this.shouldExplore(row) ? this.selectExploratoryAction(row, mask) : -1;
  }

  /**
   * Records the result of the last action, and updates the table if the episode has ended.
   * @param baseline The expected excess return of this episode's pairing. Subtracting it removes the variance between
   * pairings, which can far exceed the gap between two actions. `table.rows()` adds it back.
   * @param discount The discount factor for all rewards after this step.
   */
  observe(
    { observation, reward, terminated, truncated, info }: StepResult<unknown>,
    baseline = 0,
    discount = 1,
  ): void {
    if (!Number.isFinite(reward)) throw new InputError(`reward must be a finite number, got ${reward}`);
    const decision = this.decisions[this.decisionCount - 1];
    decision.reward = reward;
    decision.discount = discount;
    if (this.rule.usesReplies) {
      const reply = (info as { reply?: string } | undefined)?.reply ?? "ok";
      decision.estimateIndex = Math.max(0, this.replies.indexOf(reply));
    }
    if (!terminated && !truncated) return;

    const estimateIndex = this.rule.drawEstimateIndex?.(this.random);
    if (!terminated) this.act(observation);
    if (estimateIndex !== undefined)
      for (let i = 0; i < this.decisionCount; i++) this.decisions[i].estimateIndex = estimateIndex;
    const bootstrapValue = terminated ? -baseline : this.getBackup(this.decisions[--this.decisionCount], 0);
    this.updateEstimates(bootstrapValue, baseline);
  }

  /** Discards the decisions of an unfinished episode. */
  abandon(): void {
    this.decisionCount = 0;
  }

  /** Moves the estimate of one action toward `target`. Only an action without an entry in `row` allocates memory. */
  updateEntry(row: number, action: number, estimateIndex: number, target: number, baseline: number): void {
    const { estimates } = this;
    const entry = estimates.getOrAddEntry(row, action);
    const { cells } = estimates;
    const previousValue = cells[entry + VALUE];
    this.rule.update(cells, entry, target, this.stepSize, estimateIndex);
    estimates.updateBestEntry(row, entry, previousValue);
    cells[row + BASELINE] +=
      Math.max(1 / ++cells[row + TOTAL_VISITS], BASELINE_STEP) * (baseline - cells[row + BASELINE]);
  }

  /** Returns the row of the next decision. A subclass that does not write to the table may return `NONE`. */
  protected getRow(features: readonly number[], mask: readonly boolean[]): number {
    return this.table.getOrAddRow(features, mask);
  }

  /** Returns the value of the state of `decision` after its update toward `target`. */
  protected getUpdatedBackup(decision: Decision, target: number): number {
    return this.getBackup(decision, target);
  }

  private pushDecision(row: number, mask: readonly boolean[], action: number, greedy: boolean): void {
    if (this.decisionCount === this.decisions.length) {
      this.decisions.push({ row, mask, action, greedy: true, estimateIndex: 0, reward: 0.5, discount: 0.5 });
    }
    const decision = this.decisions[this.decisionCount++];
    decision.row = row;
    decision.mask = mask;
    decision.action = action;
    decision.greedy = greedy;
  }

  private getGreedyAction(row: number, mask: readonly boolean[]): number {
    const best = row === NONE ? -1 : this.estimates.findBestAction(row, mask);
    return best < 0 ? mask.indexOf(true) : best;
  }

  private shouldExplore(row: number): boolean {
    return this.random.next() < this.exploration(this.progress, this.estimates.cells[row + TOTAL_VISITS] + 1);
  }

  /** Returns the better of two random legal actions, so that few episodes are spent on clearly bad ones. */
  private selectExploratoryAction(row: number, mask: readonly boolean[]): number {
    const { estimates } = this;
    const firstAction = this.actionSpace.sample(this.random, mask);
    if (row === NONE) return firstAction;
    const secondAction = this.actionSpace.sample(this.random, mask);
    const firstEntry = estimates.findEntry(row, firstAction);
    if (firstEntry === NONE) return firstAction;
    const secondEntry = estimates.findEntry(row, secondAction);
    return secondEntry !== NONE && estimates.cells[firstEntry + VALUE] >= estimates.cells[secondEntry + VALUE]
      ? firstAction
      : secondAction;
  }

  /** Applies the lambda-return updates. @param bootstrapValue The value of the state after the last decision. */
  private updateEstimates(bootstrapValue: number, baseline: number): void {
    const { rule, decisions } = this;
    let futureReturn = bootstrapValue;
    while (this.decisionCount > 0) {
      const decision = decisions[--this.decisionCount];
      const target = decision.reward + decision.discount * futureReturn;
      this.updateEntry(decision.row, decision.action, decision.estimateIndex, target, baseline);
      const lambda = decision.greedy || rule.onPolicy ? this.settings.lambda : 0;
      futureReturn = lambda * target + (1 - lambda) * this.getUpdatedBackup(decision, target);
    }
  }

  /** Returns the value of the state of `decision`, or `fallback` if the table has no estimate of it. */
  private getBackup(decision: Decision, fallback: number): number {
    const cell = decision.row === NONE ? NONE : this.rule.findBackupCell(this.estimates, decision);
    return cell === NONE ? fallback : this.estimates.cells[cell];
  }
}
