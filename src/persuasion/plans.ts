import type { Desire } from "./agent.ts";

/** A way to achieve a goal: negotiations for actions, in order. */
export interface Plan {
  readonly name: string;
  /** The desire that the plan serves. The plan applies only on days when the agent has that desire. */
  readonly goal: string;
  /** Each step lists alternative actions. A deal for any of them completes the step. */
  readonly steps: readonly (readonly string[])[];
  /** How often each alternative of a step may end without a deal, before the plan fails. */
  readonly attempts: number;
  /** Whether the plan starts again when it is complete. Otherwise its goal is achieved for good. */
  readonly repeat: boolean;
}

export interface PlanProgress {
  readonly plan: Plan;
  status: "waiting" | "active" | "achieved" | "failed";
  stepIndex: number;
  /** The negotiations of the current step that ended without a deal. */
  failureCount: number;
}

/**
 * Turns an agent's plans into one intention per day. It stays with the active plan until that ends or its goal is no
 * longer desired, and otherwise adopts the first plan that applies.
 */
export class PlanExecutor {
  /** In order of priority. */
  readonly progress: readonly PlanProgress[];
  private readonly desires: readonly Pick<Desire, "name" | "from" | "until">[];

  /** @param desires The agent's desires. Only their day ranges are kept. */
  constructor(plans: readonly Plan[], desires: readonly Desire[]) {
    this.progress = plans.map((plan) => ({ plan, status: "waiting", stepIndex: 0, failureCount: 0 }));
    this.desires = desires
      .filter(({ worth }) => worth > 0)
      .map(({ name, from, until }) => ({ name, from, until }));
  }

  reset(): void {
    for (const progress of this.progress)
      Object.assign(progress, { status: "waiting", stepIndex: 0, failureCount: 0 });
  }

  /** Returns the action to negotiate for on `day`, or `undefined` if no plan applies. */
  getIntention(day: number): string | undefined {
    const progress = this.selectPlan(day);
    return progress && getNextAction(progress);
  }

  /** Returns the first day after `day` on which a plan applies, or `Infinity`. */
  findNextDay(day: number): number {
    let nextDay = Infinity;
    for (const progress of this.progress)
      nextDay = Math.min(nextDay, this.findApplicableDay(progress, day + 1));
    return nextDay;
  }

  /** Advances the plan of `day` by the result of a negotiation for `action`. Ignores an action that it did not intend. */
  recordResult(day: number, action: string, isDeal: boolean): void {
    const progress = this.selectPlan(day);
    if (progress === undefined || getNextAction(progress) !== action) return;
    const { goal, steps, attempts, repeat } = progress.plan;
    for (const other of this.progress) if (other.status === "active") other.status = "waiting";
    progress.status = "active";
    if (!isDeal) {
      if (++progress.failureCount === attempts * steps[progress.stepIndex].length) progress.status = "failed";
      return;
    }
    progress.failureCount = 0;
    if (++progress.stepIndex < steps.length) return;
    progress.stepIndex = 0;
    progress.status = "waiting";
    if (repeat) return;
    for (const other of this.progress)
      if (other.plan.goal === goal && other.status === "waiting") other.status = "achieved";
  }

  private selectPlan(day: number): PlanProgress | undefined {
    let selected: PlanProgress | undefined;
    for (const progress of this.progress) {
      if (
        (selected === undefined || progress.status === "active") &&
        this.findApplicableDay(progress, day) === day
      )
        selected = progress;
    }
    return selected;
  }

  /** Returns the first day from `day` on when the plan applies, or `Infinity`. */
  private findApplicableDay({ plan, status }: PlanProgress, day: number): number {
    if (status === "achieved" || status === "failed") return Infinity;
    let firstDay = Infinity;
    for (const { name, from, until } of this.desires)
      if (name === plan.goal && until >= day) firstDay = Math.min(firstDay, Math.max(from, day));
    return firstDay;
  }
}

/** The alternatives of a step take turns. */
function getNextAction({ plan, stepIndex, failureCount }: PlanProgress): string {
  const alternatives = plan.steps[stepIndex];
  return alternatives[failureCount % alternatives.length];
}
