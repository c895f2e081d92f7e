// What the option `data` names.
import { InputError } from "../../../src/errors.ts";

export const IN_MEMORY = ":memory:";
/** The SQLite file in a data directory. */
export const DATABASE_FILE = "sessions.db";
/** The file in which earlier releases stored their sessions. */
export const JOURNAL_FILE = "journal";

/**
 * Returns whether `data` is a PostgreSQL URL.
 * @throws InputError if it resembles another connection string, whose password must not become a directory name.
 */
export function isPostgresUrl(data: string): boolean {
  if (/^postgres(ql)?:\/\//i.test(data)) return true;
  if (/:\/\/|postgres(ql)?:|password\s*=|:[^\\/]+@/i.test(data))
    throw new InputError(
      "data must be a directory or a URL that starts with postgres://, got another address",
    );
  return false;
}
