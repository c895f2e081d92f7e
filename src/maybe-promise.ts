import { InputError } from "./errors.ts";

/** A value that is a promise only when something had to be awaited, so that the synchronous path costs nothing. */
export type MaybePromise<Value> = Value | Promise<Value>;

/** Rejects with an `InputError` if `promise` has not settled after `seconds`. */
export async function withTimeout<Value>(promise: Promise<Value>, seconds: number): Promise<Value> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new InputError(`no response within ${seconds} s`)), 1000 * seconds);
  });
  try {
    return await Promise.race([promise, timeout]);
  } finally {
    clearTimeout(timer);
  }
}

/** Work that yields promises to await, and may yield its progress from 0 to 1. Unlike `async`, it can run synchronously. */
export type Coroutine<Result> = Generator<Promise<unknown> | number, Result, unknown>;

/** Awaits `promise` inside a coroutine: `yield* waitForPromise(promise)`. A rejection ends the coroutine. */
export function* waitForPromise<Value>(promise: Promise<Value>): Coroutine<Value> {
  return (yield promise) as Value;
}

/** Runs `coroutine` to its end, synchronously up to the first promise that it yields. */
export function runCoroutine<Result>(coroutine: Coroutine<Result>, input?: unknown): MaybePromise<Result> {
  for (let step = coroutine.next(input); ; step = coroutine.next()) {
    if (step.done) return step.value;
    if (step.value instanceof Promise) return step.value.then((value) => runCoroutine(coroutine, value));
  }
}

/** Maps `items` with `transform`, one at a time. */
export async function mapSequentially<Item, Result>(
  items: readonly Item[],
  transform: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) results.push(await transform(item, index));
  return results;
}
