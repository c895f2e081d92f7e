import { formatValue, InputError, SearchLimitError } from "../../errors.ts";

export interface TimeLimit {
  /** The timeout of one query. @defaultValue 120 */
  readonly seconds?: number;
}

/** The time at which a query times out. */
export class Deadline {
  private readonly seconds: number;
  private readonly endTime: number;

  constructor({ seconds = 120 }: TimeLimit) {
    if (!(seconds > 0))
      throw new InputError(`the budget must be above 0 seconds, got ${formatValue(seconds)}`);
    this.seconds = seconds;
    this.endTime = performance.now() + 1000 * seconds;
  }

  hasPassed(): boolean {
    return performance.now() > this.endTime;
  }

  createError(): SearchLimitError {
    return new SearchLimitError(
      `the search stopped at its budget of ${this.seconds} seconds, with no answer`,
    );
  }
}
