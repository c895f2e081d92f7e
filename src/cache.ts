interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** Does what `Map.getOrInsertComputed` does, for code that runs in browsers with only ES2023. */
export function getOrCompute<Key, Value>(
  cache: Cache<Key, Value>,
  key: Key,
  computeValue: (key: Key) => Value,
): Value {
  const cached = cache.get(key);
  if (cached !== undefined) return cached;
  const value = computeValue(key);
  cache.set(key, value);
  return value;
}
