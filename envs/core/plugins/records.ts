import { InputError } from "../../../src/errors.ts";
import { type ComponentRecord, formatComponent } from "./registry.ts";

/**
 * Throws an `InputError` unless the registered component matches its `expected` record.
 * @param actual The record of the registered component, or `undefined` if there is none.
 */
export function assertRecordMatches(expected: ComponentRecord, actual: ComponentRecord | undefined): void {
  const label = formatComponent(expected);
  if (actual === undefined)
    throw new InputError(`${label} is not registered; load its plugin with --plugin, or register it first`);
  if (actual.version !== expected.version)
    throw new InputError(`${label} has version ${actual.version}, expected ${expected.version}`);
  if (actual.behaviour !== expected.behaviour)
    throw new InputError(`${label} has changed: it computes other results than when it was recorded`);
  // Bundlers rewrite code, so `source` is comparable only between two plugin files.
  if (actual.source && expected.source && actual.source !== expected.source)
    throw new InputError(`${label} has changed: its code was edited after it was recorded`);
}
