import { rmSync, writeFileSync } from "node:fs";
import { PAIRINGS_FILE } from "../support/run-files.ts";
import { withWriteErrorContext } from "../support/write-file.ts";
import type { SlotWriter } from "../tournament/ranking.ts";
import type { TournamentSlot } from "../tournament/tournament.ts";
import { toCsv } from "./csv.ts";
import { getStagingPath } from "./output-directory.ts";

const ROWS_PER_WRITE = 500;

/**
 * Runs `operation` with a new pairings.csv staged in `directory`, and deletes that if the operation fails.
 * A resumed run writes every row again, from its checkpoints.
 */
export async function withPairingsFile<Result>(
  directory: string | null,
  operation: (file: PairingsFile | undefined) => Promise<Result>,
): Promise<Result> {
  if (directory === null) return operation(undefined);
  const path = getStagingPath(directory, PAIRINGS_FILE);
  try {
    const file = new PairingsFile(path);
    const result = await operation(file);
    file.finish();
    return result;
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
}

/** Writes one row per agent, seed, scenario, opponent and seat, as the results arrive. Each session is in one row. */
export class PairingsFile implements SlotWriter {
  private readonly path: string;
  private rows: object[] = [];
  private hasHeader = false;

  constructor(path: string) {
    this.path = path;
  }

  appendSlot(leaderboard: string, seed: number, { entrant, game, cells }: TournamentSlot): void {
    for (const { opponent, seat, tally } of cells) {
      this.rows.push({
        leaderboard,
        agent: entrant.name,
        seed,
        scenario: game.name,
        opponent: opponent.name,
        side: game.frame.parties[seat.side],
        order: seat.order === 0 ? "opening" : `answering${game.isMultilateral ? ` ${seat.order}` : ""}`,
        ...tally.computeMetrics(),
      });
    }
    if (this.rows.length >= ROWS_PER_WRITE) this.writeRows();
  }

  /** Writes the remaining rows, and syncs the file to disk. */
  finish(): void {
    this.writeRows(true);
  }

  private writeRows(flush = false): void {
    const { path, rows, hasHeader } = this;
    const text = toCsv(rows, { header: !hasHeader });
    withWriteErrorContext(path, () => writeFileSync(path, text, { flag: hasHeader ? "a" : "w", flush }));
    this.hasHeader = true;
    this.rows = [];
  }
}
