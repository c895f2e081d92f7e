import { SearchLimitError } from "../../errors.ts";

/** A step is about one comparison of two small sets. The default allows one to two seconds of search. */
const DEFAULT_MAX_STEPS = 50_000_000;

/** Bounds a search that can take exponential time. Several searches may share one. */
export class Budget {
  private readonly task: string;
  private readonly maxSteps: number;
  private remainingSteps: number;

  /** @param task The subject of the error message, such as "finding the kernel sets". */
  constructor(task: string, maxSteps = DEFAULT_MAX_STEPS) {
    this.task = task;
    this.maxSteps = maxSteps;
    this.remainingSteps = maxSteps;
  }

  /** Subtracts `stepCount`, and throws `SearchLimitError` if the total exceeds `maxSteps`. */
  consumeSteps(stepCount: number): void {
    this.remainingSteps -= stepCount;
    if (this.remainingSteps >= 0) return;
    const limit = this.maxSteps.toLocaleString("en");
    throw new SearchLimitError(
      `${this.task} exceeded the search budget of ${limit} steps, and stopped without an answer`,
    );
  }

  /** Restores `maxSteps`, so that one budget can bound many searches separately. */
  reset(): void {
    this.remainingSteps = this.maxSteps;
  }
}
