/** The cells of one record: the arguments of `TabularLearner.updateEntry`. */
export const RECORD = { ROW: 0, ACTION: 1, ESTIMATE_INDEX: 2, TARGET: 3, BASELINE: 4, WIDTH: 5 } as const;

/** The shard of the updates that add a row or an entry. One thread applies them, because they allocate. */
export const INSERTION_SHARD = 255;

/** The table updates of one lane, in shared memory. A full log is replaced by a larger one. */
export interface UpdateLog {
  /** One element: the number of records. */
  readonly count: Int32Array;
  /** The shard of each record. It is apart from `records`, so that a thread reads only its own shard's records. */
  readonly shards: Uint8Array;
  readonly records: Float64Array;
}

/** Creates a log for `capacity` records, with the records of `source`. */
export function createUpdateLog(capacity: number, source?: UpdateLog): UpdateLog {
  const recordBytes = capacity * RECORD.WIDTH * Float64Array.BYTES_PER_ELEMENT;
  const buffer = new SharedArrayBuffer(recordBytes + Int32Array.BYTES_PER_ELEMENT + capacity);
  const log = {
    records: new Float64Array(buffer, 0, capacity * RECORD.WIDTH),
    count: new Int32Array(buffer, recordBytes, 1),
    shards: new Uint8Array(buffer, recordBytes + Int32Array.BYTES_PER_ELEMENT),
  };
  if (source !== undefined)
    for (const key of ["records", "count", "shards"] as const) log[key].set(source[key]);
  return log;
}
