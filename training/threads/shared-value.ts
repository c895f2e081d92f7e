// `postMessage` serialises its argument once for each receiver. A large value for all workers is serialised once here.
import { deserialize, serialize } from "node:v8";

export interface SharedValue<Value> {
  readonly bytes: Uint8Array;
  /** Never set. It only carries the type. */
  readonly value?: Value;
}

/** Serialises `value`, which must hold no shared memory itself, into shared memory. */
export function shareValue<Value>(value: Value): SharedValue<Value> {
  const serialized = serialize(value);
  const bytes = new Uint8Array(new SharedArrayBuffer(serialized.length));
  bytes.set(serialized);
  return { bytes };
}

/** Returns this thread's own copy of a shared value. */
export function copySharedValue<Value>({ bytes }: SharedValue<Value>): Value {
  // Typed arrays in the result are views of the input, so the input must be private.
  return deserialize(Buffer.from(bytes));
}
