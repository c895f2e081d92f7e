import { type ScalarTag, stringify } from "yaml";
import type { Axis } from "../../outcomes/axis.ts";
import { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Profile, Scenario } from "../scenario.ts";
import {
  computeIssueScores,
  createLabelError,
  createProfileBaseNames,
  formatCapWarnings,
  formatGridWarning,
  formatLabel,
  getCodeRange,
  type IssueScores,
  listCodes,
} from "./issues.ts";
import type { WrittenScenario } from "./written-scenario.ts";

const DOMAIN_FILE = "domain.yml";

type IssueClass = "CategoricalIssue" | "ContiguousIssue" | "ContinuousIssue" | "DiscreteOrdinalIssue";

/** Writes a `number` as a Python float, for which PyYAML requires a point. A `bigint` stays an integer. */
const FLOAT_TAG: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: (value) => typeof value === "number",
  test: /^-?\d+\.\d+(e[-+]\d+)?$/,
  resolve: Number,
  stringify: ({ value }) => String(value).replace(/^(-?\d+)(?=e|$)/, "$1.0"),
};

/** Matches the plain scalars that only PyYAML takes for another type, so that such a string is quoted. */
const RESERVED_TEXT_TAG: ScalarTag = { tag: "!reserved", default: true, test: /^(=|<<)$/, resolve: String };

/**
 * Writes a NegMAS outcome space and one linear additive utility function per profile, as YAML.
 * @throws InputError If a utility is not additive, or an attribute has no such form.
 */
export function writeNegmasScenario({ name, attributes, profiles }: Scenario): WrittenScenario {
  const space = new OutcomeSpace(attributes);
  const { axes } = space;
  const profileScores = profiles.map((profile) => computeIssueScores(space, profile, "NegMAS"));
  const classes = axes.map((axis, index) =>
    selectIssueClass(
      axis,
      profileScores.every((scores) => scores[index].isLinear),
    ),
  );
  const domain = {
    type: classes.includes("ContinuousIssue") ? "CartesianOutcomeSpace" : "EnumerableCartesianOutcomeSpace",
    name,
    issues: axes.map((axis, index) => ({
      type: classes[index],
      name: axis.attribute.name,
      values: listIssueValues(axis, classes[index]),
    })),
  };
  const files = new Map([[DOMAIN_FILE, formatYaml(domain)]]);
  const profileFiles = createProfileBaseNames(profiles).map((baseName) => `${baseName}.yml`);
  profiles.forEach((profile, index) => {
    const scores = profileScores[index];
    const ufun = {
      type: "LinearAdditiveUtilityFunction",
      name: profile.name,
      reserved_value: profile.reservation,
      weights: scores.map(({ weight }) => weight),
      values: axes.map((axis, i) => createValueFunction(axis, classes[i], scores[i])),
    };
    files.set(profileFiles[index], formatYaml(addDiscount(ufun, profile)));
  });
  const warnings = axes
    .filter((axis, index) => axis.isContinuous && classes[index] !== "ContinuousIssue")
    .map(formatGridWarning)
    .concat(profiles.flatMap((profile, index) => formatCapWarnings(profile, profileScores[index])));
  return { files, domainFile: DOMAIN_FILE, profileFiles, warnings };
}

function selectIssueClass({ attribute, levelCount, isContinuous }: Axis, isLinear: boolean): IssueClass {
  if (!("min" in attribute) || attribute.optional || levelCount === 1) return "CategoricalIssue";
  if (attribute.type === "integer") return "ContiguousIssue";
  return isContinuous && isLinear ? "ContinuousIssue" : "DiscreteOrdinalIssue";
}

function listIssueValues(axis: Axis, issueClass: IssueClass): unknown[] {
  if (issueClass === "ContinuousIssue") return getCodeRange(axis);
  if (issueClass !== "ContiguousIssue") return listCodes(axis).map((code) => getKey(axis, issueClass, code));
  const step = axis.getCode(1) - axis.getCode(0);
  return [...getCodeRange(axis), ...(step === 1 ? [] : [step])].map(BigInt);
}

/** Returns the value of `code` as NegMAS has it in an outcome. */
function getKey(axis: Axis, issueClass: IssueClass, code: number): string | number | bigint {
  if (issueClass !== "CategoricalIssue") return issueClass === "ContiguousIssue" ? BigInt(code) : code;
  const label = formatLabel(axis, code);
  if (label === "type" || label.startsWith("_"))
    throw createLabelError(axis, label, 'NegMAS reserves the key "type" and keys that start with "_"');
  return label;
}

function createValueFunction(axis: Axis, issueClass: IssueClass, scores: IssueScores): object {
  const { isLinear, computeScore } = scores;
  if (isLinear && (issueClass === "ContiguousIssue" || issueClass === "ContinuousIssue")) {
    const [first, last] = getCodeRange(axis);
    const slope = (computeScore(last) - computeScore(first)) / (last - first);
    return { type: "AffineFun", slope, bias: computeScore(first) - slope * first };
  }
  const mapping = new Map(
    listCodes(axis).map((code) => [getKey(axis, issueClass, code), computeScore(code)]),
  );
  return { type: "TableFun", mapping };
}

/** NegMAS's `relative_time` is r / (N + 1) in round r of N, which is also the exponent of our discount. */
function addDiscount(ufun: object, { name, reservation, discount }: Profile): object {
  if (discount === 1) return ufun;
  return {
    type: "ExpDiscountedUFun",
    name,
    discount,
    factor: "relative_time",
    reserved_value: reservation,
    dynamic_reservation: true,
    ufun,
  };
}

/** Quotes every string that PyYAML, which follows YAML 1.1, or a YAML 1.2 parser would take for another type. */
function formatYaml(data: object): string {
  return stringify(data, {
    compat: "yaml-1.1",
    customTags: (tags) => [FLOAT_TAG, ...tags, RESERVED_TEXT_TAG],
    lineWidth: 0,
  });
}
