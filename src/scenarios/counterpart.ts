// Draws the preferences of a counterpart that is unknown, or known only within ranges.
import { formatValue, InputError } from "../errors.ts";
import { ABSENT, type Axis } from "../outcomes/axis.ts";
import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import { Random, type Seed } from "../random.ts";
import type { Term } from "../utilities/additive.ts";
import type { Preferences } from "./preferences.ts";
import type { Counterpart, NumberRange, Profile, TermRanges } from "./scenario.ts";

/** The number of points of a drawn curve over a numeric attribute. */
const CURVE_POINT_COUNT = 5;
/** The probability that the counterpart wants a numeric attribute to move the other way. */
const OPPOSED_DIRECTION_PROBABILITY = 0.85;

/** What all unknown terms of one draw have in common. */
interface Style {
  /** From 0 (scores are independent of the own side's) to 1 (they are its reverse). */
  readonly opposition: number;
  /** 1 for uniform scores. More skews them toward 0. */
  readonly skew: number;
  /** The upper bound of an attribute's lowest score. */
  readonly maxFloor: number;
}

/** Draws an additive profile within the ranges of `counterpart`. What they leave out is drawn broadly against `own`. */
export function sampleCounterpart(counterpart: Counterpart, own: Preferences, seed: Seed): Profile {
  const { axes } = own.utility.space;
  const { name, terms: ranges = axes.map((): TermRanges => ({})), reservation, discount } = counterpart;
  if (ranges.length !== axes.length)
    throw new InputError(`the counterpart has ${ranges.length} terms for ${axes.length} attributes`);
  const random = new Random(seed, "counterpart");
  const style = sampleStyle(random);
  const maxWeight = Math.max(...ranges.map(({ weight }) => weight?.[1] ?? 0));
  const terms = axes.map((axis, index): Term => {
    const { weight, scores, absent } = ranges[index];
    if (axis.attribute.modifiable === false) return { weight: 0, scores: [[0, 0]] };
    const drawn = sampleUnknownScores(own, index, style, random);
    return normalizeTerm({
      weight: weight ? random.nextUniform(...weight) : sampleUnknownWeight(maxWeight, style, random),
      scores: scores ? sampleScoresInRanges(scores, axis, random) : drawn.scores,
      absent: absent && axis.attribute.optional ? random.nextUniform(...absent) : drawn.absent,
    });
  });
  const totalWeight = terms.reduce((sum, { weight }) => sum + weight, 0);
  if (!(totalWeight > 0))
    throw new InputError("the counterpart needs a weight above 0 on an attribute that is not fixed");
  const unknownReservation = random.next() < 0.5 ? 0 : random.nextUniform(0, 0.6);
  return {
    name,
    utility: {
      type: "additive",
      terms: terms.map((term) => ({ ...term, weight: term.weight / totalWeight })),
      cap: 1,
    },
    reservation: reservation ? random.nextUniform(...reservation) : unknownReservation,
    discount: discount ? random.nextUniform(...discount) : own.discount,
  };
}

/**
 * Describes `profile` by ranges of `width` that contain its weights, scores and reservation value at random offsets.
 * The largest weight and each attribute's largest score are scaled to 1. The discount is kept.
 * @throws InputError If the utility is not additive.
 */
export function blurProfile(profile: Profile, width: number, seed: Seed): Counterpart {
  const { name, utility, reservation, discount } = profile;
  if (utility.type !== "additive")
    throw new InputError(
      `profile ${formatValue(name)} is not additive, so it has no weights and scores to give ranges for`,
    );
  const random = new Random(seed, "counterpart ranges");
  const blurValue = (value: number): NumberRange => {
    const min = Math.max(0, Math.min(1 - width, value - width * random.next()));
    return [min, min + width];
  };
  // Other formats allow negative weights and scores, so each term is shifted to start at 0 or above.
  const extents = utility.terms.map(({ weight, scores, absent }) => {
    const contributions = [absent ?? 0, ...scores.map(([, score]) => score)].map((score) => weight * score);
    const offset = Math.min(0, ...contributions);
    return { offset, span: Math.max(...contributions) - offset };
  });
  const maxSpan = Math.max(...extents.map(({ span }) => span));
  const totalSpan = extents.reduce((sum, { span }) => sum + span, 0);
  const totalOffset = extents.reduce((sum, { offset }) => sum + offset, 0);
  const terms = utility.terms.map(({ weight, scores, absent = 0 }, index): TermRanges => {
    const { offset, span } = extents[index];
    const blurScore = (score: number): NumberRange =>
      blurValue(span > 0 ? (weight * score - offset) / span : 1);
    return {
      weight: blurValue(span / maxSpan),
      scores: scores.map(([code, score]) => [code, blurScore(score)]),
      absent: blurScore(absent),
    };
  });
  return {
    name,
    terms,
    reservation: blurValue((reservation - totalOffset) / totalSpan),
    discount: [discount, discount],
  };
}

function sampleStyle(random: Random): Style {
  const opposition = random.next() < 0.3 ? 0 : random.next();
  return random.next() < 0.5
    ? { opposition, skew: 1, maxFloor: 0.35 }
    : { opposition, skew: random.nextUniform(1.5, 3), maxFloor: 0 };
}

/** @param maxWeight The largest weight of the known ranges, or 0 if there is none. */
function sampleUnknownWeight(maxWeight: number, { skew }: Style, random: Random): number {
  if (maxWeight > 0) return maxWeight * random.next();
  return skew > 1 ? -Math.log(1 - random.next()) : 0.15 + random.next() ** 2;
}

/** Draws scores with a maximum of 1. Those of a numeric attribute are monotone. */
function sampleUnknownScores(
  own: Preferences,
  attributeIndex: number,
  { opposition, skew, maxFloor }: Style,
  random: Random,
): Omit<Term, "weight"> {
  const axis = own.utility.space.axes[attributeIndex];
  const isNumeric = "min" in axis.attribute;
  const levels = listScoredLevels(axis);
  const ownScores = computeOwnScores(own, attributeIndex, levels);
  const noisyScores = rescaleToUnit(
    ownScores.map((score) => opposition * (1 - score) + (1 - opposition) * random.next()),
  ).map((score) => score ** skew);
  const valueCount = levels.length - Number(axis.attribute.optional ?? false);
  const curve = isNumeric ? sampleCurve(ownScores.slice(0, valueCount), random) : noisyScores;
  const floor = maxFloor * random.next();
  const raiseScore = (score: number): number => floor + (1 - floor) * score;
  return {
    scores: levels.slice(0, valueCount).map((level, i) => [axis.getCode(level), raiseScore(curve[i])]),
    absent: valueCount < levels.length ? raiseScore(noisyScores[valueCount]) : undefined,
  };
}

/** Lists every level, or evenly spaced ones of a numeric attribute. An optional attribute's last is `ABSENT`. */
function listScoredLevels(axis: Axis): number[] {
  const isOptional = axis.getCode(axis.levelCount - 1) === ABSENT;
  const valueCount = axis.levelCount - Number(isOptional);
  const count = "min" in axis.attribute ? Math.min(valueCount, CURVE_POINT_COUNT) : valueCount;
  const levels = Array.from({ length: count }, (_, i) =>
    Math.round((i * (valueCount - 1)) / Math.max(1, count - 1)),
  );
  return isOptional ? [...levels, valueCount] : levels;
}

/** Scores `levels` by the own side's best outcome with only that attribute changed, which needs no additive utility. */
function computeOwnScores(
  { utility, index }: Preferences,
  attributeIndex: number,
  levels: readonly number[],
): number[] {
  const builder = new OutcomeBuilder(utility.space);
  builder.copyOutcome(index.outcomeAt(0));
  return rescaleToUnit(
    levels.map((level) => {
      builder.setLevel(attributeIndex, level);
      return utility.of(builder);
    }),
  );
}

/** Draws a monotone curve between 0 and 1, from convex to concave, which usually opposes `ownScores`. */
function sampleCurve(ownScores: readonly number[], random: Random): number[] {
  const lastIndex = ownScores.length - 1;
  if (lastIndex === 0) return [1];
  const ownDirection = Math.sign(ownScores[lastIndex] - ownScores[0]);
  const isRising = random.next() < 0.5 - ownDirection * (OPPOSED_DIRECTION_PROBABILITY - 0.5);
  const exponent = 2 ** random.nextUniform(-1, 1);
  return ownScores.map((_, i) => (isRising ? i / lastIndex : 1 - i / lastIndex) ** exponent);
}

/** Draws each score within its range. Over a numeric attribute, ranges that only rise or only fall give such a curve. */
function sampleScoresInRanges(
  ranges: NonNullable<TermRanges["scores"]>,
  axis: Axis,
  random: Random,
): Term["scores"] {
  const scores = ranges.map(([, range]) => random.nextUniform(...range));
  const directions = [1, -1].filter((direction) =>
    ranges.every(
      ([, range], i) =>
        i === 0 || range.every((bound, end) => direction * (bound - ranges[i - 1][1][end]) >= 0),
    ),
  );
  // If both bounds are monotone, sorting leaves every score within its range.
  if ("min" in axis.attribute && directions.length === 1) scores.sort((a, b) => directions[0] * (a - b));
  return ranges.map(([code], i) => [code, scores[i]]);
}

/** Divides the scores by their maximum, as a scenario file's are. */
function normalizeTerm({ weight, scores, absent }: Term): Term {
  const maxScore = scores.reduce((max, [, score]) => Math.max(max, score), absent ?? 0) || 1;
  return {
    weight,
    scores: scores.map(([code, score]) => [code, score / maxScore]),
    ...(absent !== undefined && { absent: absent / maxScore }),
  };
}

/** Rescales `values` linearly to [0, 1]. Equal values become 1. */
function rescaleToUnit(values: readonly number[]): number[] {
  const min = Math.min(...values);
  const span = Math.max(...values) - min;
  return values.map((value) => (span > 0 ? (value - min) / span : 1));
}
