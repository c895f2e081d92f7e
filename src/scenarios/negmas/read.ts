import { formatValue, InputError } from "../../errors.ts";
import type { Attribute } from "../../outcomes/attribute.ts";
import { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Field } from "../../parsing/field.ts";
import { parseField } from "../../parsing/parse-field.ts";
import { getBaseName, type SourceFile } from "../../parsing/source-file.ts";
import type { AdditiveDefinition } from "../../utilities/additive.ts";
import { type ParsedScenario, type ProfileCandidate, readCandidate } from "../candidates.ts";
import type { Profile } from "../scenario.ts";
import { getDomainFile, parseFiles } from "../scenario-directory.ts";
import { getClassName } from "./class-name.ts";
import { readUtility } from "./utility.ts";

const DISCRETE_ISSUE_CLASSES = [
  "CategoricalIssue",
  "DiscreteCardinalIssue",
  "DiscreteOrdinalIssue",
  "SingletonIssue",
];

/** Reads a NegMAS directory: one file for the outcome space, and one per utility function. */
export function readNegmas(scenarioName: string, files: readonly SourceFile[]): ParsedScenario {
  // NegMAS keeps statistics in files such as _info.yml and _stats.yaml.
  const parsedFiles = parseFiles(
    files.filter(({ name }) => !getBaseName(name).startsWith("_")),
    parseField,
  );
  const domain = getDomainFile(
    scenarioName,
    parsedFiles,
    (root) =>
      getClassName(root).endsWith("OutcomeSpace") ||
      (getClassName(root) === "" && root.getOptional("issues") !== undefined),
  );
  const issues = domain.root.get("issues");
  const attributes = issues.getItems().map(readAttribute);
  const space = issues.withErrorContext(() => new OutcomeSpace(attributes));
  const candidates = parsedFiles.flatMap(({ file, root }): ProfileCandidate[] => {
    if (root instanceof InputError) return [{ name: getBaseName(file.name), errorMessage: root.message }];
    return file === domain.file ? [] : [readCandidate(file, space, () => readProfile(root, space))];
  });
  return { space, candidates };
}

function readAttribute(issue: Field): Attribute {
  const name = issue.get("name").getText();
  const className = getClassName(issue);
  const values = issue.get("values");
  if (DISCRETE_ISSUE_CLASSES.includes(className))
    return { name, type: "choice", choices: values.getItems().map((item) => item.getText()) };
  if (className !== "ContiguousIssue" && className !== "ContinuousIssue")
    issue.throwError(`the issue type ${formatValue(className)} is not supported`);
  const [min, max, step, ...rest] = values.getItems().map((bound) => bound.getNumber());
  const type = className === "ContiguousIssue" ? "integer" : "real";
  if (max === undefined || rest.length > 0 || (type === "real" && step !== undefined))
    values.throwError("expected a minimum, a maximum and, for a ContiguousIssue, an optional step");
  return { name, type, min, max, ...(step !== undefined && { step }) };
}

function readProfile(root: Field, space: OutcomeSpace): Omit<Profile, "name"> {
  const isDiscounted = getClassName(root) === "ExpDiscountedUFun";
  const ufun = isDiscounted ? root.get("ufun") : root;
  const utility = readUtility(ufun, space);
  // NegMAS discounts per step, but its published scenarios hold Genius's factors, which are per negotiation.
  const discount = (isDiscounted && root.getOptional("discount")?.getNumber()) || 1;
  const reservation =
    readReservedValue(root) ?? readReservedValue(ufun) ?? computeDefaultReservation(utility);
  const dynamicReservation = root.getOptional("dynamic_reservation");
  if (discount !== 1 && reservation !== 0 && dynamicReservation?.getBoolean() === false) {
    dynamicReservation.throwError("a reservation value that is exempt from the discount is not supported");
  }
  return { utility, reservation, discount };
}

function readReservedValue(ufun: Field): number | undefined {
  const field = ufun.getOptional("reserved_value");
  // Python writes -Infinity in JSON.
  return field?.value === Number.NEGATIVE_INFINITY || field?.value === "-Infinity"
    ? undefined
    : field?.getNumber();
}

/** Replaces minus infinity with min(0, the worst outcome's utility), so that every deal is acceptable. */
function computeDefaultReservation({ terms }: AdditiveDefinition): number {
  const minContributions = terms.map(({ weight, scores }) =>
    scores.reduce((min, [, score]) => Math.min(min, weight * score), Infinity),
  );
  return Math.min(
    0,
    minContributions.reduce((sum, contribution) => sum + contribution),
  );
}
