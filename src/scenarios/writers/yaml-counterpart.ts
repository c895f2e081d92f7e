import type { Axis } from "../../outcomes/axis.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Counterpart, NumberRange, TermRanges } from "../scenario.ts";

/** Returns the value of the key `counterpart`. What is unknown is omitted. */
export function describeCounterpart(
  { name, terms, reservation, discount }: Counterpart,
  { axes }: OutcomeSpace,
): object {
  const preferences = terms?.flatMap((term, index) =>
    (term.weight ?? term.scores ?? term.absent)
      ? [[axes[index].attribute.name, describeTermRanges(term, axes[index])] as const]
      : [],
  );
  return {
    name,
    preferences: preferences && new Map(preferences),
    "walk-away": describeRange(reservation),
    discount: describeRange(discount),
  };
}

function describeTermRanges({ weight, scores, absent }: TermRanges, axis: Axis): object {
  return {
    weight: describeRange(weight),
    scores: scores && new Map(scores.map(([code, range]) => [axis.decode(code), describeRange(range)])),
    absent: describeRange(absent),
  };
}

function describeRange(range: NumberRange | undefined): number | string | undefined {
  return range && (range[0] === range[1] ? range[0] : range.join(" to "));
}
