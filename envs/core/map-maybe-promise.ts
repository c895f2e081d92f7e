import type { MaybePromise } from "../../src/maybe-promise.ts";

/** Applies `callback` to `value`: at once, unless `value` is a promise. */
export function mapMaybePromise<Value, Result>(
  value: MaybePromise<Value>,
  callback: (value: Value) => Result,
): MaybePromise<Result> {
  return value instanceof Promise ? value.then(callback) : callback(value);
}
