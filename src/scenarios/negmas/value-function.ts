import { formatValue } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Axis } from "../../outcomes/axis.ts";
import { parseDecimal } from "../../parsing/decimal.ts";
import type { Field } from "../../parsing/field.ts";
import type { Term } from "../../utilities/additive.ts";
import { getClassName } from "./class-name.ts";

type Scores = Term["scores"];

export interface NumericFunction {
  evaluate(x: number): number;
  /** The values of x where the slope changes, if the function is piecewise linear. */
  readonly breakpoints?: readonly number[];
}

const NUMERIC_FUNCTIONS = new Map<string, (field: Field, bias: number) => NumericFunction>([
  ["AffineFun", (field, bias) => createLine(field.get("slope").getNumber(), bias)],
  ["LinearFun", (field, bias) => createLine(field.get("slope").getNumber(), bias)],
  ["IdentityFun", (_, bias) => createLine(1, bias)],
  ["TriangularFun", readTriangle],
  ["QuadraticFun", (field, bias) => readPolynomial([field.get("a1"), field.get("a2")], bias)],
  ["PolynomialFun", (field, bias) => readPolynomial(field.get("coefficients").getItems(), bias)],
]);

/** Reads the scores that a value function gives to one issue. */
export function readValueFunction(field: Field, axis: Axis): Scores {
  const className = getClassName(field);
  if (className === "TableFun") return readTable(field.get("mapping"), axis);
  const bias = field.getOptional("bias")?.getNumber() ?? 0;
  if (className === "ConstFun") return [[0, bias]];
  const supported = ["TableFun", "ConstFun", ...NUMERIC_FUNCTIONS.keys()].join(", ");
  const readFunction =
    NUMERIC_FUNCTIONS.get(className) ??
    field.throwError(`the value function ${formatValue(className)} is not supported; use ${supported}`);
  return sampleFunction(field, axis, readFunction(field, bias));
}

/** Creates the function `bias + slope * x`. */
export function createLine(slope: number, bias: number): NumericFunction {
  return { evaluate: (x) => bias + slope * x, breakpoints: [] };
}

/** Evaluates a function at its breakpoints, or else at every level of `axis`. Errors point at `source`. */
export function sampleFunction(
  source: Field,
  axis: Axis,
  { evaluate, breakpoints }: NumericFunction,
): Scores {
  const { attribute } = axis;
  if (!("min" in attribute)) {
    return ("choices" in attribute ? attribute.choices : []).map((choice, code) => [
      code,
      evaluate(
        parseDecimal(choice) ??
          source.throwError(`a numeric function requires numeric values, got ${formatValue(choice)}`),
      ),
    ]);
  }
  const { min, max } = attribute;
  if (!breakpoints && (axis.isContinuous || axis.levelCount > LIMITS.choices))
    source.throwError(`a ${getClassName(source)} needs a discrete issue of at most ${LIMITS.choices} values`);
  const points = breakpoints
    ? [min, ...breakpoints.filter((x) => x > min && x < max), max]
    : Array.from({ length: axis.levelCount }, (_, level) => axis.getCode(level));
  return [...new Set(points)].map((x) => [x, evaluate(x)]);
}

function readTable(mapping: Field, axis: Axis): Scores {
  if (axis.isContinuous) mapping.throwError("a table cannot score a continuous issue");
  // In Python, 2 and 2.0 are the same key.
  const scoresByNumericKey = new Map(
    mapping.getEntries().map(([key, score]) => [parseDecimal(String(key.value)), score]),
  );
  scoresByNumericKey.delete(undefined);
  const scores: [number, number][] = [];
  for (let level = 0; level < axis.levelCount; level++) {
    const code = axis.getCode(level);
    const key = String(axis.decode(code));
    const score =
      mapping.getOptional(key) ?? scoresByNumericKey.get(parseDecimal(key)) ?? mapping.throwMissingKey(key);
    scores.push([code, score.getNumber()]);
  }
  return scores;
}

function readTriangle(field: Field, bias: number): NumericFunction {
  const [start, middle, end] = ["start", "middle", "end"].map((key) => field.get(key).getNumber());
  if (!(start <= middle && middle <= end))
    field.throwError(`expected start <= middle <= end, got ${start}, ${middle} and ${end}`);
  const scale = field.getOptional("scale")?.getNumber() ?? 1;
  const evaluateTriangle = (x: number): number => {
    if (x <= start || x >= end) return bias;
    return bias + scale * (x <= middle ? (x - start) / (middle - start) : (end - x) / (end - middle));
  };
  // A vertical side is a discontinuity, which only a table of every value represents.
  return start < middle && middle < end
    ? { evaluate: evaluateTriangle, breakpoints: [start, middle, end] }
    : { evaluate: evaluateTriangle };
}

/** The first coefficient multiplies x, the second its square, and so on. */
function readPolynomial(fields: readonly Field[], bias: number): NumericFunction {
  const coefficients = fields.map((field) => field.getNumber());
  return {
    evaluate: (x) => bias + coefficients.reduceRight((sum, coefficient) => (sum + coefficient) * x, 0),
  };
}
