// Runs a user's learner behind the interface that the trainer uses.
import type { Observation, StepResult } from "../../envs/core/env.ts";
import { ComponentError, callComponent } from "../../envs/core/plugins/isolation.ts";
import type { Discrete, LabelledSpace } from "../../envs/core/spaces.ts";
import type {
  LearnerComponent,
  LearnerContext,
  LearnerInstance,
  TableRow,
} from "../../policies/learner-component.ts";
import { parseSchedule } from "../../policies/schedule.ts";
import { createTableFullError } from "../../policies/tabular/estimates.ts";
import type { LearnerSettings } from "../../policies/tabular/learner.ts";
import type { QTableRow } from "../../policies/tabular/q-table.ts";
import { formatValue } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { Random, type Seed } from "../../src/random.ts";

type Spaces = { readonly observationSpace: LabelledSpace; readonly actionSpace: Discrete };

/** As many as a stock network learner keeps for its policy's action histograms. */
const RECENT_OBSERVATION_CAPACITY = 16_384;

/** Gives a user's learner frozen copies of its inputs, and checks its actions. */
export class ComponentLearner<Settings extends LearnerSettings, Instance extends LearnerInstance> {
  readonly settings: Settings;
  progress = 0;
  /** The latest observations passed to `act`, unordered. */
  readonly recentObservations: Observation[] = [];
  private readonly component: LearnerComponent;
  private readonly actionSpace: Discrete;
  private readonly random = new Random(0, "learner");
  private readonly instance: Instance;
  private decisionCount = 0;
  /** The observation of the last step with its copy, because the next `act` usually gets the same one. */
  private lastObservation: [original: Observation, copy: Observation] | undefined = undefined;

  constructor(
    component: LearnerComponent,
    { observationSpace, actionSpace }: Spaces,
    settings: Settings,
    seed: Seed,
    create: (context: LearnerContext<Settings>) => Instance,
  ) {
    const exploration = parseSchedule("exploration", settings.exploration);
    const stepSize = parseSchedule("step size", settings.stepSize);
    this.settings = settings;
    this.component = component;
    this.actionSpace = actionSpace;
    this.random.reseed(seed);
    this.instance = callComponent(component, () =>
      create({
        ...createFrozenCopy({ observationSpace, actionSpace, settings }),
        random: this.random,
        getProgress: () => this.progress,
        getExploration: (visitCount = 1) => exploration(this.progress, visitCount),
        getStepSize: (visitCount = 1) => stepSize(this.progress, visitCount),
      }),
    );
  }

  reseed(seed: Seed): void {
    this.random.reseed(seed);
  }

  act(observation: Observation): number {
    const copy = this.copyObservation(observation);
    const action = this.callInstance((instance) => instance.act(copy));
    this.recentObservations[this.decisionCount++ % RECENT_OBSERVATION_CAPACITY] = observation;
    if (typeof action === "number" && observation.mask[this.actionSpace.getIndex(action)]) return action;
    const legalActions = observation.mask.flatMap((isLegal, index) => (isLegal ? index : []));
    throw new ComponentError(
      this.component,
      `chose ${formatValue(action)}; expected one of the legal actions ${formatValue(legalActions)}`,
    );
  }

  observe(
    { observation, reward, terminated, truncated }: StepResult<unknown>,
    baseline: number,
    discount = 1,
  ): void {
    const step = {
      observation: this.copyObservation(observation),
      reward,
      terminated,
      truncated,
      baseline,
      discount,
    };
    this.callInstance((instance) => instance.observe(Object.freeze(step)));
  }

  /** Calls the user's instance. @throws ComponentError If it throws. */
  callInstance<Result>(use: (instance: Instance) => Result): Result {
    return callComponent(this.component, () => use(this.instance));
  }

  /** Returns a copy of the instance's own state. */
  getState(): unknown {
    return this.callInstance((instance) => structuredClone(instance.getState?.()));
  }

  restore(state: unknown): void {
    this.callInstance((instance) => instance.restore?.(state as never));
  }

  private copyObservation(observation: Observation): Observation {
    if (this.lastObservation?.[0] !== observation) {
      const copy = {
        features: Object.freeze([...observation.features]),
        mask: Object.freeze([...observation.mask]),
      };
      this.lastObservation = [observation, Object.freeze(copy)];
    }
    return this.lastObservation[1];
  }
}

/** The table that a user's learner writes to. */
export class ComponentTable {
  private readonly component: LearnerComponent;
  private readonly actionCount: number;
  private readonly rows = new Map<string, TableRow>();

  constructor(component: LearnerComponent, actionCount: number) {
    this.component = component;
    this.actionCount = actionCount;
  }

  readonly getRow = ({ features }: Observation): TableRow =>
    this.rows.getOrInsertComputed(features.join(), () => {
      const { actionCount } = this;
      if (2 * actionCount * this.rows.size >= LIMITS.tableCells)
        throw createTableFullError(LIMITS.tableCells, "numbers");
      return Object.freeze({ values: Array(actionCount).fill(0), visits: Array(actionCount).fill(0) });
    });

  readonly getBestAction = (observation: Observation): number => {
    const { values, visits } = this.getRow(observation);
    let bestAction = -1;
    for (let action = 0; action < this.actionCount; action++) {
      if (observation.mask[action] && visits[action] > 0 && !(values[action] <= values[bestAction]))
        bestAction = action;
    }
    return bestAction < 0 ? observation.mask.indexOf(true) : bestAction;
  };

  /** Returns a copy of the rows. @throws ComponentError If a row could not be stored in a policy file. */
  copyRows(): QTableRow[] {
    return Array.from(this.rows, ([key, { values, visits }]) => {
      const isValid =
        values.length === this.actionCount &&
        visits.length === this.actionCount &&
        values.every(Number.isFinite) &&
        visits.every((count) => Number.isSafeInteger(count) && count >= 0);
      if (isValid)
        return { state: key.split(",").map(Number), values: [...values], visits: [...visits], memory: [] };
      throw new ComponentError(
        this.component,
        `left the values [${values}] and the visits [${visits}] in the state [${key}]; expected ${this.actionCount} finite values and as many whole counts`,
      );
    });
  }

  loadRows(rows: readonly QTableRow[]): void {
    for (const { state, values, visits } of rows) {
      const row = this.getRow({ features: state, mask: [] });
      Object.assign(row.values, values);
      Object.assign(row.visits, visits);
    }
  }
}

/** Copies `value` deeply, with its prototypes, and freezes the copy. */
function createFrozenCopy<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return structuredClone(value);
  const copy = Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value));
  for (const [key, item] of Object.entries(value)) copy[key] = createFrozenCopy(item);
  return Object.freeze(copy);
}
