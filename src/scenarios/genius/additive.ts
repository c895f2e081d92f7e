import { createUnknownNameError, formatValue } from "../../errors.ts";
import type { Attribute, ChoiceAttribute, NumberAttribute } from "../../outcomes/attribute.ts";
import { parseDecimal } from "../../parsing/decimal.ts";
import type { XmlElement } from "../../parsing/xml.ts";
import type { AdditiveDefinition, Term } from "../../utilities/additive.ts";
import { type GeniusDomain, indexElements, readBounds } from "./domain.ts";

type Scores = Term["scores"];

/** In Genius, an attribute contributes 0 if its maximum evaluation is below this threshold. */
const MIN_EVALUATION = 1e-5;

/** Reads an additive profile. Weights are not normalised, and the sum is capped at 1. */
export function readAdditive(root: XmlElement, domain: GeniusDomain): AdditiveDefinition {
  const issues = indexElements(root, "issue");
  const weights = indexElements(root, "weight");
  for (const [index, issue] of issues) {
    if (!domain.has(index)) issue.throwError(`the domain has no issue with the index ${index}`);
  }
  const terms = [...domain].map(([index, attribute]) => {
    const context = `issue ${formatValue(attribute.name)} (index ${index})`;
    const issue = issues.get(index) ?? root.throwError(`${context} is missing`);
    const weight = weights.get(index) ?? issue.throwError(`${context} has no weight`);
    return { weight: weight.getNumberAttribute("value"), scores: readScores(issue, attribute) };
  });
  return { type: "additive", terms, cap: 1 };
}

/** Returns whether no issue has an evaluation. Genius's editor saves such files. */
export function isBlank(root: XmlElement): boolean {
  const issues = [...indexElements(root, "issue").values()];
  const isScored = (issue: XmlElement) => issue.findChild("evaluator") || getEvaluatedItems(issue).length > 0;
  return issues.length > 0 && !issues.some(isScored);
}

/** Checks whether NegMAS wrote the profile, with evaluations that Genius rescales or a bias that it ignores. */
export function isScoredDifferentlyByNegmas(root: XmlElement): boolean {
  // NegMAS gives its objective this name, and writes the bias as one more weight.
  if (root.findChild("objective")?.findAttribute("name") !== "any") return false;
  const issues = [...indexElements(root, "issue").values()];
  const isRescaled = (items: XmlElement[]): boolean =>
    items.length > 0 &&
    Math.abs(findMaxEvaluation(items.map((item) => item.getNumberAttribute("evaluation"))) - 1) > 1e-9;
  return indexElements(root, "weight").size > issues.length || issues.map(getEvaluatedItems).some(isRescaled);
}

/** Genius saves a missing evaluation as "null". */
function getEvaluatedItems(issue: XmlElement): XmlElement[] {
  return issue.getChildren("item").filter((item) => (item.findAttribute("evaluation") ?? "null") !== "null");
}

function findMaxEvaluation(evaluations: readonly number[]): number {
  return evaluations.reduce((max, next) => Math.max(max, next), 0);
}

function readScores(issue: XmlElement, attribute: Attribute): Scores {
  const expected = attribute.type === "choice" ? "discrete" : attribute.type;
  const type = (issue.findAttribute("etype") ?? issue.findAttribute("type") ?? expected).toLowerCase();
  // NegMAS lists an evaluation for each value of an integer issue.
  if (attribute.type === "integer" && type === "discrete") return readIntegerTable(issue, attribute);
  if (type !== expected) {
    issue.throwError(
      `issue ${formatValue(attribute.name)} is ${expected} in the domain, but has the type ${formatValue(type)} here`,
    );
  }
  if (attribute.type === "choice") return readChoiceScores(issue, attribute);
  return readNumberScores(issue, attribute as NumberAttribute);
}

function readChoiceScores(issue: XmlElement, { name, choices }: ChoiceAttribute): Scores {
  const getScore = readTable(issue, name, (value) => value);
  return choices.map((choice, code) => [code, getScore(choice)]);
}

function readIntegerTable(issue: XmlElement, { name, min, max }: NumberAttribute): Scores {
  const getScore = readTable(issue, name, parseDecimal);
  const scores: [number, number][] = [];
  for (let value = min; value <= max; value++) scores.push([value, getScore(value)]);
  return scores;
}

/** Returns a lookup function from a value to its evaluation divided by the issue's maximum evaluation. */
function readTable<Key>(
  issue: XmlElement,
  name: string,
  parseKey: (value: string) => Key,
): (key: Key) => number {
  const evaluations = new Map(
    getEvaluatedItems(issue).map((item) => [
      parseKey(item.getAttribute("value")),
      item.getNumberAttribute("evaluation"),
    ]),
  );
  const max = findMaxEvaluation([...evaluations.values()]);
  return (key) => {
    const evaluation =
      evaluations.get(key) ??
      issue.throwError(`issue ${formatValue(name)} has no evaluation of ${formatValue(key)}`);
    return max < MIN_EVALUATION ? 0 : evaluation / max;
  };
}

function readNumberScores(issue: XmlElement, attribute: NumberAttribute): Scores {
  const evaluator = issue.getChild("evaluator");
  if (attribute.type === "integer" && evaluator.findAttribute("parameter0") === undefined) {
    return createClampedLine(
      attribute,
      readBounds(issue).min,
      evaluator.getNumberAttribute("offset"),
      evaluator.getNumberAttribute("slope"),
    );
  }
  const readParameter = (index: number) => evaluator.getNumberAttribute(`parameter${index}`);
  const functionType = evaluator.getAttribute("ftype").toLowerCase();
  if (functionType === "linear") return createClampedLine(attribute, 0, readParameter(0), readParameter(1));
  if (functionType === "constant") return [[attribute.min, readParameter(0)]];
  if (functionType !== "triangular") {
    evaluator.throwError(
      createUnknownNameError("ftype", functionType, ["linear", "constant", "triangular"]).message,
    );
  }
  const [start, end, peak] = [0, 1, 2].map(readParameter);
  if (!(start <= peak && peak <= end && start < end)) {
    evaluator.throwError(
      `expected parameter0 <= parameter2 <= parameter1 and parameter0 < parameter1, got parameters ${start}, ${end} and ${peak}`,
    );
  }
  return createTriangle(start, peak, end);
}

/** Returns the breakpoints of `offset + slope * (value - origin)`, clamped to [0, 1]. */
function createClampedLine(
  { min, max }: NumberAttribute,
  origin: number,
  offset: number,
  slope: number,
): Scores {
  const clampPoints = [0, 1]
    .map((score) => origin + (score - offset) / slope)
    .filter((x) => x > min && x < max);
  const breakpoints = [...new Set([min, ...clampPoints, max])].sort((a, b) => a - b);
  return breakpoints.map((x) => [x, Math.min(1, Math.max(0, offset + slope * (x - origin)))]);
}

/** Returns a triangle's breakpoints. Scores are continuous, so a vertical side is widened by `epsilon`. */
function createTriangle(start: number, peak: number, end: number): Scores {
  const epsilon = Math.max(Math.abs(start), Math.abs(end)) * 1e-14;
  return [
    [Math.min(start, peak - epsilon), 0],
    [peak, 1],
    [Math.max(end, peak + epsilon), 0],
  ];
}
