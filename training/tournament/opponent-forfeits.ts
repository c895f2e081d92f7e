import { formatValue, InputError } from "../../src/errors.ts";
import { MetricAccumulator } from "../evaluation/metric-accumulator.ts";
import type { PairingScore } from "../evaluation/scoring.ts";
import type { AgentFactory } from "../setup/task.ts";

/** Counts the sessions that each opponent of a tournament finishes and forfeits. */
export class OpponentForfeits {
  private readonly records = new Map<AgentFactory, { readonly total: MetricAccumulator; cause?: string }>();

  addCells(cells: readonly (PairingScore & { readonly opponent: AgentFactory })[]): void {
    for (const { opponent, tally, opponentFault } of cells) {
      const record = this.records.getOrInsertComputed(opponent, () => ({ total: new MetricAccumulator() }));
      record.total.addSums(tally);
      record.cause ??= opponentFault;
    }
  }

  /** Throws if an opponent forfeited and finished no session, since no score against it measures the agent. */
  assertOpponentsPlayed(): void {
    for (const [{ name }, { total, cause }] of this.records) {
      const { sessions, forfeits, opponentForfeits } = total;
      if (opponentForfeits === 0 || forfeits + opponentForfeits < sessions) continue;
      throw new InputError(
        `opponent ${formatValue(name)} forfeited every session (${opponentForfeits.toLocaleString("en")}), so no agent can be scored against it; first cause: ${cause}`,
      );
    }
  }
}
