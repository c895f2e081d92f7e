import type { Value } from "../../../src/outcomes/attribute.ts";
import {
  createConstant,
  formatLiteral,
  formatTerm,
  getConstantText,
  type Literal,
  matchLiteral,
  negateLiteral,
  type Term,
} from "../../../src/reasoning/logic/terms.ts";

/**
 * A conjunction in the shared languages L and ML. The empty conjunction is `true`.
 * As in the paper's quoting, `time = 24` is the literal `equal(time, 24)`, and a preference is `pref(better, worse)`.
 */
export type Formula = readonly Literal[];

export const RELATIONS = { "=": "equal", "<": "less", ">": "greater" } as const;
const OPERATOR_BY_PREDICATE = new Map<string, string>(
  Object.entries(RELATIONS).map(([operator, name]) => [name, operator]),
);

/** The value that a request leaves for the other side to fill in. */
export const OPEN_VALUE = "?";
const OPEN_VALUE_NAME = createConstant(OPEN_VALUE).name;

/** Matches a quoted constant that parses identically in a comparison without its quotation marks. */
const PLAIN_QUOTED = /^"(?!\s|not\b|\p{Lu})[^"\\(),&=<>]+(?<!\s)"$/u;

/** Creates the sentence `issue = value`. */
export function createEquality(issue: string, value: Value): Literal {
  return {
    negated: false,
    predicate: "equal",
    args: [issue, value].map((side) => createConstant(String(side).normalize())),
  };
}

/** Returns whether a sentence compares two terms with `=`, `<` or `>`, negated or not. */
export function isComparison({ predicate, args }: Literal): boolean {
  return args.length === 2 && OPERATOR_BY_PREDICATE.has(predicate);
}

/** Returns whether `sentence` has the form `subject = value`, where the value may be open. */
export function isEquality(sentence: Literal): boolean {
  return !sentence.negated && sentence.predicate === "equal" && sentence.args.length === 2;
}

/** Returns whether `sentence` has the form `subject = ?`. */
export function isOpen(sentence: Literal): boolean {
  return isEquality(sentence) && sentence.args[1].name === OPEN_VALUE_NAME;
}

/** Evaluates a comparison with `value` as its subject and `bound` as its right side. */
export function evaluateComparison({ negated, predicate }: Literal, value: number, bound: number): boolean {
  const isTrue =
    predicate === "equal" ? value === bound : predicate === "less" ? value < bound : value > bound;
  return isTrue !== negated;
}

/** Creates the sentence `pref(better, worse)`. */
export function createPreference(better: Formula, worse: Formula): Literal {
  return { negated: false, predicate: "pref", args: [quoteFormula(better), quoteFormula(worse)] };
}

/** Returns the better and the worse formula of a `pref` sentence, or `undefined` for any other sentence. */
export function getPreferenceOperands({ predicate, args }: Literal): Formula[] | undefined {
  return predicate === "pref" && args.length === 2 ? args.map(unquoteFormula) : undefined;
}

function quoteFormula(formula: Formula): Term {
  const createTerm = (name: string, args: readonly Term[]): Term => ({ name, variable: false, args });
  const conjuncts = formula.map(({ negated, predicate, args }) =>
    negated ? createTerm("not", [createTerm(predicate, args)]) : createTerm(predicate, args),
  );
  return createTerm("and", conjuncts);
}

function unquoteFormula({ args }: Term): Formula {
  return args.map((conjunct) => {
    const negated = conjunct.name === "not" && conjunct.args.length === 1;
    const { name, args } = negated ? conjunct.args[0] : conjunct;
    return { negated, predicate: name, args };
  });
}

/** Returns whether two ground sentences cannot both be true. */
export function areContradictory(left: Literal, right: Literal): boolean {
  if (left.predicate === right.predicate && matchLiteral(negateLiteral(left), right) !== undefined)
    return true;
  if (isComparison(left) && isComparison(right))
    return areTermsEqual(left.args[0], right.args[0]) && areMutuallyExclusive(left, right);
  if (left.predicate !== "pref" || left.negated) return false;
  return matchLiteral({ ...left, args: left.args.toReversed() }, right) !== undefined;
}

/** Returns whether two comparisons of the same subject are mutually exclusive. Only numbers are ordered. */
function areMutuallyExclusive(left: Literal, right: Literal): boolean {
  if (isEquality(left) && isEquality(right)) return !areTermsEqual(left.args[1], right.args[1]);
  const [firstBound, secondBound] = [left, right].map(({ args }) => Number(args[1].name));
  if (Number.isNaN(firstBound + secondBound)) return false;
  const samplePoints = [-Infinity, firstBound, (firstBound + secondBound) / 2, secondBound, Infinity];
  return !samplePoints.some(
    (value) => evaluateComparison(left, value, firstBound) && evaluateComparison(right, value, secondBound),
  );
}

function areTermsEqual(left: Term, right: Term): boolean {
  return left.name === right.name && (left.args.length === 0 || formatTerm(left) === formatTerm(right));
}

/** Formats `sentence` in the scenario syntax. */
export function formatSentence(sentence: Literal): string {
  if (sentence.negated) return `not ${formatSentence({ ...sentence, negated: false })}`;
  const operands = getPreferenceOperands(sentence);
  if (operands !== undefined) return `pref(${operands.map((side) => formatFormula(side)).join(", ")})`;
  if (!isComparison(sentence)) return formatLiteral(sentence);
  const sides = sentence.args.map((side) =>
    PLAIN_QUOTED.test(side.name) ? getConstantText(side) : formatTerm(side),
  );
  return sides.join(` ${OPERATOR_BY_PREDICATE.get(sentence.predicate)} `);
}

/** Formats `formula` in the scenario syntax, with `separator` between conjuncts. */
export function formatFormula(formula: Formula, separator = " & "): string {
  return formula.map(formatSentence).join(separator) || "true";
}
