import { formatValue, InputError, lookUpByName, withErrorContext } from "../src/errors.ts";
import { getNumberFormatHint } from "../src/parsing/separators.ts";

/**
 * A rate that changes over training.
 * @param progress The completed fraction of training.
 * @param visits The visit count of the state (for exploration) or the estimate (for a step size), including this visit.
 */
export type Schedule = (progress: number, visits: number) => number;

const SCHEDULE_FACTORIES: Readonly<Record<string, (first: number, second: number) => Schedule>> = {
  linear: (from, to) => (progress) => from + (to - from) * progress,
  exponential(from, to) {
    if (from === 0 || to === 0) throw new InputError("an exponential schedule cannot start or end at 0");
    return (progress) => from ** (1 - progress) * to ** progress;
  },
  visits(power, floor) {
    // Exponentiation is slower than the update itself, so the first rates are precomputed.
    const precomputedRates = Float64Array.from({ length: 8192 }, (_, visits) =>
      Math.max(floor, visits ** -power),
    );
    const visitsAtFloor = power > 0 ? 1 + floor ** (-1 / power) : Infinity;
    return (_, visits) =>
      visits < precomputedRates.length
        ? precomputedRates[visits]
        : visits > visitsAtFloor
          ? floor
          : Math.max(floor, visits ** -power);
  },
};

/**
 * Parses a constant (`0.1`), `linear:FROM:TO`, `exponential:FROM:TO` or `visits:POWER:FLOOR`,
 * which is 1 / visits^POWER down to FLOOR. Every number must be from 0 to 1.
 */
export function parseSchedule(name: string, text: string | number): Schedule {
  return withErrorContext(`${name} ${formatValue(text)}`, () => {
    const [shape, ...numbers] = String(text).split(":");
    if (numbers.length === 0 && !/^[a-z]/i.test(shape)) {
      const rate = parseRate(shape);
      return () => rate;
    }
    const createSchedule = lookUpByName("schedule", shape, SCHEDULE_FACTORIES);
    if (numbers.length !== 2) throw new InputError(`expected two numbers, as in ${shape}:0.5:0.01`);
    return createSchedule(parseRate(numbers[0]), parseRate(numbers[1]));
  });
}

function parseRate(text: string): number {
  const rate = text.trim() === "" ? Number.NaN : Number(text);
  if (!(rate >= 0 && rate <= 1)) {
    const hint = Number.isNaN(rate) ? getNumberFormatHint(text) : "";
    throw new InputError(`expected a number from 0 to 1, got ${formatValue(text)}${hint}`);
  }
  return rate;
}
