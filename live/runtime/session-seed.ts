import { formatValue, InputError } from "../../src/errors.ts";
import type { Seed } from "../../src/random.ts";

const MAX_SEED_LENGTH = 200;

/** Creates a seed that a counterpart cannot predict. */
export function createSeed(): Seed {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** Returns `seed`. @throws InputError unless it is `undefined`, a finite number or a short string. */
export function validateSeed(seed: unknown): Seed | undefined {
  if (
    seed === undefined ||
    Number.isFinite(seed) ||
    (typeof seed === "string" && seed.length <= MAX_SEED_LENGTH)
  )
    return seed as Seed | undefined;
  throw new InputError(
    `seed: expected a number, or a string of at most ${MAX_SEED_LENGTH} characters, got ${formatValue(seed)}`,
  );
}
