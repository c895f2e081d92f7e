import type { Random } from "../../src/random.ts";
import { ENTRY, NONE } from "./cell-layout.ts";
import type { Estimates } from "./estimates.ts";

const { VALUE, VISITS, MEMORY } = ENTRY;

/** One decision of an episode, with the resulting reward. */
export interface Decision {
  /** The offset of the state's row. */
  row: number;
  mask: readonly boolean[];
  action: number;
  /** Whether `action` was the greedy action when selected. */
  greedy: boolean;
  /** Which of the entry's estimates the decision updates: that of the opponent's reply, or of `drawEstimateIndex`. */
  estimateIndex: number;
  reward: number;
  /** The discount factor for all later rewards. */
  discount: number;
}

/** The step size for an estimate that has now been updated `visits` times. */
export type StepSize = (visits: number) => number;

/** An algorithm's update toward a target return. An entry's VALUE cell must hold the value that a policy acts on. */
export interface UpdateRule {
  /** The number of memory cells per entry. */
  readonly memorySize: number;
  /** Whether the rule evaluates the exploring policy. If not, an exploratory action truncates the lambda-return. */
  readonly onPolicy: boolean;
  /** Whether the rule distinguishes the opponent's replies. */
  readonly usesReplies?: boolean;
  /** Draws the `estimateIndex` of all decisions of an episode. */
  drawEstimateIndex?(random: Random): number;
  update(cells: Float64Array, entry: number, target: number, stepSize: StepSize, estimateIndex: number): void;
  /** Returns the cell with the value of the state of `decision`, from which the preceding decision bootstraps, or `NONE`. */
  findBackupCell(estimates: Estimates, decision: Decision): number;
}

/** Moves the estimate at `cell` toward `target`, and increments its count at `cell + 1`. */
function updateValue(cells: Float64Array, cell: number, target: number, stepSize: StepSize): void {
  cells[cell] += stepSize(++cells[cell + 1]) * (target - cells[cell]);
}

// An entry's value is its first cell.
function findBestValueCell(estimates: Estimates, { row, mask }: Decision): number {
  return estimates.findBestEntry(row, mask);
}

function findTakenValueCell(estimates: Estimates, { row, action }: Decision): number {
  return estimates.findEntry(row, action);
}

/** Creates Watkins's Q-learning rule. */
export function createQLearningRule(): UpdateRule {
  return { memorySize: 0, onPolicy: false, update: updateValue, findBackupCell: findBestValueCell };
}

/** Creates the on-policy SARSA rule. */
export function createSarsaRule(): UpdateRule {
  return { memorySize: 0, onPolicy: true, update: updateValue, findBackupCell: findTakenValueCell };
}

/**
 * Creates van Hasselt's double Q-learning rule. Each episode updates one of two estimates, which selects the best
 * next action while the other evaluates it. An entry's memory holds each estimate's value and count.
 */
export function createDoubleQRule(): UpdateRule {
  return {
    memorySize: 4,
    onPolicy: false,
    drawEstimateIndex: (random) => random.nextInt(2),
    update(cells, entry, target, stepSize, estimateIndex) {
      const offset = entry + MEMORY;
      updateValue(cells, offset + 2 * estimateIndex, target, stepSize);
      cells[entry + VALUE] =
        (cells[offset] * cells[offset + 1] + cells[offset + 2] * cells[offset + 3]) / ++cells[entry + VISITS];
    },
    findBackupCell(estimates, { row, mask, estimateIndex }) {
      const activeOffset = MEMORY + 2 * estimateIndex;
      const entry = estimates.findBestEntryBy(activeOffset, row, mask);
      if (entry === NONE) return NONE;
      const otherCell = entry + MEMORY + 2 * (1 - estimateIndex);
      return estimates.cells[otherCell + 1] > 0 ? otherCell : entry + activeOffset;
    },
  };
}

/**
 * Creates Florea and Kalisz's rule over compound actions: the learner's primitive paired with the reply.
 * An entry's memory holds a value and a count for each reply.
 *
 * @param aggregation How reply values combine into an action's value. Their equation 4 takes the `maximum`, as if the
 * learner chose the reply too; `expectation` weights replies by their frequency.
 */
export function createCompoundQRule(replyCount: number, aggregation: "expectation" | "maximum"): UpdateRule {
  return {
    memorySize: 2 * replyCount,
    onPolicy: false,
    usesReplies: true,
    update(cells, entry, target, stepSize, reply) {
      const memoryStart = entry + MEMORY;
      updateValue(cells, memoryStart + 2 * reply, target, stepSize);
      let sum = 0;
      let maxValue = -Infinity;
      for (let offset = memoryStart; offset < memoryStart + 2 * replyCount; offset += 2) {
        sum += cells[offset] * cells[offset + 1];
        if (cells[offset + 1] > 0) maxValue = Math.max(maxValue, cells[offset]);
      }
      const visits = ++cells[entry + VISITS];
      cells[entry + VALUE] = aggregation === "maximum" ? maxValue : sum / visits;
    },
    findBackupCell: findBestValueCell,
  };
}
