import * as z from "zod/mini";
import { COUNT_SCHEMA, type ReadonlyOutput } from "../parsing/schemas.ts";

const GAIN_ERROR = 'expected a number of at least 0, or a percentage such as "5%"';
const isGain = (value: unknown): boolean =>
  typeof value === "string"
    ? /^(100|\d\d?(\.\d+)?)%$/.test(value)
    : Number.isFinite(value) && (value as number) >= 0;

/** An amount above the walk-away value: a number in the user's units, or a percentage of the largest possible gain. */
export type Gain = number | `${number}%`;

const isLimit = (value: unknown, min: number): boolean =>
  value === false || (COUNT_SCHEMA.safeParse(value).success && (value as number) >= min);

/** The conduct rules. An omitted rule has its default, and `false` disables one. */
export const CONDUCT_SCHEMA = z.partial(
  z.strictObject({
    /** The range that each session draws its minimum gain from. A single gain G is the range from G to 1.5 G. */
    minGain: z.custom<Gain | [Gain, Gain]>(
      (value) => (Array.isArray(value) ? value.length === 2 && value.every(isGain) : isGain(value)),
      `${GAIN_ERROR}, or a pair of those`,
    ),
    /** An offer with at least this gain is accepted at once. */
    targetGain: z.custom<Gain | false>(
      (value) => value === false || isGain(value),
      `${GAIN_ERROR}, or false`,
    ),
    /** The number of terms in which an offer may differ from the agent's previous one. */
    maxChangedTerms: z.custom<number | false>(
      (value) => isLimit(value, 1),
      "expected an integer of at least 1, or false",
    ),
    /** The number of concessions by which the agent may be ahead of the counterpart. */
    maxUnansweredConcessions: z.custom<number | false>(
      (value) => isLimit(value, 0),
      "expected an integer of at least 0, or false",
    ),
    /** The number of offers in a row that do not improve on a good one, after which the agent takes that one. */
    maxStalledOffers: z.custom<number | false>(
      (value) => isLimit(value, 1),
      "expected an integer of at least 1, or false",
    ),
    /** No offer is better for the agent than its previous one, in total or in any term. */
    keepConcessions: z.boolean(),
    /** A term moves only toward the counterpart's last offer or, in the first offer, toward `trades`. */
    onlyRequested: z.boolean(),
    /** The best offer received is offered back before the agent settles for less. */
    askAgain: z.boolean(),
    /** By side name: the values that its counterparts usually want, which its first offer may give unasked. */
    trades: z.record(z.string(), z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))),
  }),
);

export type ConductRules = ReadonlyOutput<typeof CONDUCT_SCHEMA>;

const DEFAULT_RULES: Required<ConductRules> = {
  minGain: ["4%", "12%"],
  targetGain: "75%",
  maxChangedTerms: 2,
  maxUnansweredConcessions: 2,
  maxStalledOffers: 3,
  keepConcessions: true,
  onlyRequested: true,
  askAgain: true,
  trades: {},
};

/** Returns every rule: from the last of `ruleSets` that defines it, or else its default. */
export function mergeConductRules(...ruleSets: (ConductRules | undefined)[]): Required<ConductRules> {
  const merged: Record<string, unknown> = { ...DEFAULT_RULES };
  for (const rules of ruleSets)
    for (const name in rules) merged[name] = rules[name as keyof ConductRules] ?? merged[name];
  return merged as Required<ConductRules>;
}
