/** A scenario as the files of one format. */
export interface WrittenScenario {
  /** File names to their text. */
  readonly files: ReadonlyMap<string, string>;
  readonly domainFile: string;
  /** One file name for each profile, in the scenario's order. */
  readonly profileFiles: readonly string[];
  /** What the format could not store, one line each. */
  readonly warnings: readonly string[];
}
