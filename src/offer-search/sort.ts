/** A larger bucket is sorted by another bucket sort, and a smaller one by insertion. */
const MAX_INSERTION_SORT_SIZE = 32;

export interface SortResult {
  readonly values: Float64Array;
  /** The original index of each of `values`. */
  readonly indices: Uint32Array;
}

/**
 * Sorts numbers other than NaN in descending order. The sort is stable.
 * A bucket sort: with a comparison sort, ranking 400,000 outcomes takes twenty times as long.
 */
export function sortDescending(input: Float64Array): SortResult {
  const { length } = input;
  const values = new Float64Array(length);
  const indices = new Uint32Array(length);
  let max = -Infinity;
  let min = Infinity;
  for (let i = 0; i < length; i++) {
    if (input[i] > max) max = input[i];
    if (input[i] < min) min = input[i];
  }
  const scale = (length - 1) / (max - min);
  if (!(scale > 0 && scale < Infinity)) {
    // The values are equal, or their range overflows or underflows.
    for (let i = 0; i < length; i++) indices[i] = i;
    if (max > min) indices.sort((i, j) => input[j] - input[i]);
    return { values: values.map((_, i) => input[indices[i]]), indices };
  }
  // Each entry is first the size of the previous bucket, then the start of its own, and finally its end.
  const offsets = new Uint32Array(length + 1);
  for (let i = 0; i < length; i++) offsets[(((max - input[i]) * scale) | 0) + 1]++;
  for (let bucket = 1; bucket < length; bucket++) offsets[bucket] += offsets[bucket - 1];
  for (let i = 0; i < length; i++) {
    const position = offsets[((max - input[i]) * scale) | 0]++;
    values[position] = input[i];
    indices[position] = i;
  }
  for (let bucket = 0, start = 0; start < length; start = offsets[bucket++]) {
    const end = offsets[bucket];
    if (end - start <= MAX_INSERTION_SORT_SIZE) continue;
    const sorted = sortDescending(values.subarray(start, end));
    values.set(sorted.values, start);
    indices.set(
      sorted.indices.map((index) => indices[start + index]),
      start,
    );
  }
  sortByInsertion(values, indices);
  return { values, indices };
}

function sortByInsertion(values: Float64Array, indices: Uint32Array): void {
  for (let i = 1; i < values.length; i++) {
    const value = values[i];
    const index = indices[i];
    let position = i;
    for (; position > 0 && values[position - 1] < value; position--) {
      values[position] = values[position - 1];
      indices[position] = indices[position - 1];
    }
    values[position] = value;
    indices[position] = index;
  }
}
