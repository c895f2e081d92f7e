// The interface of both SQL engines. Statements use the syntax that SQLite and PostgreSQL share, with `$1` parameters.

export type SqlValue = string | number | null;

export interface Statement {
  readonly sql: string;
  readonly parameters?: readonly SqlValue[];
}

/** An atomic, conditional change. */
export interface Write {
  /** An INSERT, UPDATE or DELETE. The write is applied if this changes a row, or is omitted. */
  readonly guard?: Statement;
  /**
   * Run only if the write is applied, under a lock that all instances share and that is held until the commit.
   * They must not change a row that a guard may change, because that could deadlock.
   */
  readonly effects?: readonly Statement[];
}

export interface Database {
  /** The location without credentials, for messages. */
  readonly label: string;
  /** The data directory, if the database is a file. */
  readonly directory?: string;
  queryRows<Row>(statement: Statement): Promise<Row[]>;
  /**
   * Runs `writes` in one transaction, and resolves when it is durable with whether each was applied.
   * After a rejection, either all writes or none are stored.
   */
  commitWrites(writes: readonly Write[]): Promise<boolean[]>;
  close(): Promise<void>;
}

/** Creates a statement from a template whose substitutions become parameters. */
export function sql(strings: TemplateStringsArray, ...parameters: SqlValue[]): Statement {
  const text = textByTemplate.getOrInsertComputed(strings, () =>
    strings.reduce((prefix, part, index) => `${prefix}$${index}${part}`),
  );
  return { sql: text, parameters };
}

const textByTemplate = new WeakMap<TemplateStringsArray, string>();
