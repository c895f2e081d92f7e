// The layout of a Q-table in one Float64Array. Rows, lists and entries are identified by their offsets.
// On a large table a cache miss costs more than an update, so a row stores all that a greedy step reads.
// Destructure these at the top of a file: an imported constant is looked up at each use, which slows the tests.

/** The cells of a row. */
export const ROW = {
  /** The encoded state. */
  KEY: 0,
  /** The sum of the entries' visit counts. */
  TOTAL_VISITS: 1,
  /** The mean baseline of the episodes that visited the state. Estimates are stored minus this value. */
  BASELINE: 2,
  /** The offset of the list of all entries except the best. */
  LIST_OFFSET: 3,
  /** An upper bound on the values in that list. */
  LIST_MAX_VALUE: 4,
  /** The start of the best entry, whose action is -1 while the row is empty. */
  BEST_ENTRY: 5,
} as const;

/** The cells of a list: the end offset of its entries, the end offset of its capacity, and then the entries. */
export const LIST = { END: 0, CAPACITY_END: 1, ENTRIES: 2 } as const;

/** The cells of an entry, which holds one state-action estimate. The update rule owns the memory cells. */
export const ENTRY = { VALUE: 0, VISITS: 1, ACTION: 2, MEMORY: 3 } as const;

/** The offset of a missing row or entry. Read as an entry, all cells are 0. */
export const NONE = 0;
