// Genius scores a numeric issue with a line that is clamped to [0, 1], or, if the issue is real, with a triangle.

/** A piecewise-linear function, as breakpoints in ascending order of value. */
export type Breakpoints = readonly (readonly [value: number, score: number])[];

/** The attributes of an `evaluator` element. */
export type Evaluator = Readonly<Record<string, string | number>>;

const MAX_SCORE_ERROR = 1e-11;

/** The function `offset + slope * (value - origin)`. */
interface Line {
  readonly origin: number;
  readonly offset: number;
  readonly slope: number;
}

/**
 * Finds the evaluator that equals `points`, whose scores are in [0, 1], between their first and last value.
 * @returns `undefined` if Genius has no such evaluator.
 */
export function fitEvaluator(type: "integer" | "real", points: Breakpoints): Evaluator | undefined {
  const [minValue, firstScore] = points[0];
  const lines = points.slice(1).flatMap(([value, score], index): Line[] => {
    const [origin, offset] = points[index];
    return score === offset ? [] : [{ origin, offset, slope: (score - offset) / (value - origin) }];
  });
  const line = lines[0] ?? { origin: minValue, offset: firstScore, slope: 0 };
  const origin = type === "integer" ? minValue : 0;
  // If clamping ends between two integers, the line is the second sloped segment.
  for (const { slope, ...point } of [line, ...lines.slice(1, 2)]) {
    const offset = point.offset + slope * (origin - point.origin);
    const clampLine = (value: number) => Math.min(1, Math.max(0, offset + slope * (value - origin)));
    if (!isEqualToPoints(clampLine, points, type)) continue;
    return type === "integer"
      ? { ftype: "linear", offset, slope }
      : { ftype: "linear", parameter0: offset, parameter1: slope };
  }
  const fallingLine = lines.at(-1);
  if (type === "integer" || !fallingLine || line.slope <= 0 || fallingLine.slope >= 0) return undefined;
  const [start, peak, end] = [solveLine(line, 0), solveLine(line, 1), solveLine(fallingLine, 0)];
  const computeTriangle = (value: number) =>
    Math.max(0, Math.min((value - start) / (peak - start), (end - value) / (end - peak)));
  if (!isEqualToPoints(computeTriangle, points, type)) return undefined;
  return { ftype: "triangular", parameter0: start, parameter1: end, parameter2: peak };
}

function solveLine({ origin, offset, slope }: Line, score: number): number {
  return origin + (score - offset) / slope;
}

/** Compares at each breakpoint, and inside each segment, where `computeScore` may have breakpoints of its own. */
function isEqualToPoints(
  computeScore: (value: number) => number,
  points: Breakpoints,
  type: "integer" | "real",
): boolean {
  return points.every(([value, score], index) => {
    const [nextValue, nextScore] = points[index + 1] ?? points[index];
    const fractions = type === "integer" && nextValue - value <= 1 ? [0] : [0, 1 / 3, 2 / 3];
    return fractions.every((fraction) => {
      const actual = computeScore(value + fraction * (nextValue - value));
      return Math.abs(actual - (score + fraction * (nextScore - score))) <= MAX_SCORE_ERROR;
    });
  });
}
