/**
 * A cache that holds at least the last `capacity` entries set, and at most twice as many. It drops a whole
 * generation at a time, because finding the oldest key of a `Map` is slow after many deletions.
 */
export class BoundedCache<Value> {
  private readonly capacity: number;
  private current = new Map<string, Value>();
  private previous = new Map<string, Value>();

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  /** Removes and returns the value of `key`. */
  takeValue(key: string): Value | undefined {
    const value = this.current.get(key) ?? this.previous.get(key);
    this.current.delete(key);
    this.previous.delete(key);
    return value;
  }

  setValue(key: string, value: Value): void {
    if (this.current.size >= this.capacity) [this.previous, this.current] = [this.current, new Map()];
    this.current.set(key, value);
  }
}
