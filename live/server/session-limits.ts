import { assertIntegerInRange, formatValue, InputError } from "../../src/errors.ts";
import { SERVER_DEFAULTS } from "./defaults.ts";
import { HttpError } from "./http-error.ts";
import type { Logger } from "./logger.ts";
import type { SessionRow, SessionStore } from "./storage/session-store.ts";

export interface LimitOptions {
  /** Seconds after its last move at which a running session expires. @defaultValue a week */
  readonly idle?: number;
  /** The limit on running sessions and, separately, on sessions that ended without a deal. @defaultValue 200,000 */
  readonly maxSessions?: number;
  /** With this many deals stored, new sessions are refused until the operator deletes some. @defaultValue 1,000,000 */
  readonly maxDeals?: number;
}

const NO_DEAL_STATUSES = ["walkaway", "deadline", "expired"] as const;
const MAX_SESSION_LIMIT = 1_000_000_000;

/** Fills in the defaults. @throws InputError if a limit is invalid. */
export function resolveLimits({
  idle = SERVER_DEFAULTS.idle,
  maxSessions = SERVER_DEFAULTS.maxSessions,
  maxDeals = SERVER_DEFAULTS.maxDeals,
}: LimitOptions): Required<LimitOptions> {
  if (!(idle > 0)) throw new InputError(`idle must be a number of seconds above 0, got ${formatValue(idle)}`);
  return {
    idle,
    maxSessions: assertIntegerInRange("maxSessions", maxSessions, 1, MAX_SESSION_LIMIT),
    maxDeals: assertIntegerInRange("maxDeals", maxDeals, 1, MAX_SESSION_LIMIT),
  };
}

/** Enforces the limits on the age and number of stored sessions. It never deletes a deal. */
export class SessionLimits {
  private readonly limits: Required<LimitOptions>;
  private readonly store: SessionStore;
  private readonly logger: Logger;
  /** The number of new sessions whose first write is pending. */
  private pendingSessionCount = 0;
  private isDealLimitReported = false;

  constructor(limits: Required<LimitOptions>, store: SessionStore, logger: Logger) {
    this.limits = limits;
    this.store = store;
    this.logger = logger;
  }

  isIdle({ status, updatedAt }: Pick<SessionRow, "status" | "updatedAt">): boolean {
    return status === "running" && updatedAt <= this.getExpiryTime();
  }

  /** Yields pages of the running sessions that have been idle too long. */
  scanIdleSessions(): AsyncGenerator<SessionRow[]> {
    return this.store.scanSessions({ statuses: ["running"] }, this.getExpiryTime());
  }

  /** Calls `insertSession` unless a limit is reached. Instances that call it together can each take the last slot. */
  async withCapacity<Result>(insertSession: () => Promise<Result>): Promise<Result> {
    const { running, deal } = await this.store.readCounts();
    this.assertDealCapacity(deal);
    if (running + this.pendingSessionCount >= this.limits.maxSessions)
      throw new HttpError("full", "the server has reached its limit of running sessions; try again later", {
        "retry-after": "5",
      });
    this.pendingSessionCount++;
    try {
      return await insertSession();
    } finally {
      this.pendingSessionCount--;
    }
  }

  /** Deletes the oldest sessions that ended without a deal, while there are more than `maxSessions`. */
  async deleteExcessSessions(signal: AbortSignal): Promise<void> {
    const { store } = this;
    const countExcess = async (): Promise<number> => {
      const counts = await store.readCounts();
      return NO_DEAL_STATUSES.reduce((sum, status) => sum + counts[status], -this.limits.maxSessions);
    };
    if ((await countExcess()) <= 0) return;
    for await (const page of store.scanSessions({ statuses: NO_DEAL_STATUSES }, Date.now())) {
      // Counted after the page is read, so an instance that deletes at the same time selects the same sessions.
      const excessCount = await countExcess();
      if (excessCount <= 0 || signal.aborted) return;
      await Promise.all(page.slice(0, excessCount).map((row) => store.deleteSession(row)));
    }
  }

  private getExpiryTime(): number {
    return Date.now() - 1000 * this.limits.idle;
  }

  /** Running sessions may still end in deals, so the deal count is bounded by `maxDeals + maxSessions`. */
  private assertDealCapacity(dealCount: number): void {
    const { maxDeals } = this.limits;
    const isFull = dealCount >= maxDeals;
    if (isFull && !this.isDealLimitReported)
      this.logger.logEvent("warn", "deal-limit-reached", {
        message:
          `new sessions are refused: ${dealCount} deals are stored, and maxDeals is ${maxDeals}; ` +
          "list them with GET /operator/sessions?status=deal, and delete them with DELETE /operator/sessions/:id",
      });
    this.isDealLimitReported = isFull;
    if (isFull)
      throw new HttpError(
        "full",
        "the server's session storage is full until its operator deletes ended sessions",
      );
  }
}
