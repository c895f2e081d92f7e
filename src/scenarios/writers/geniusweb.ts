import { withErrorContext } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { NumberAttribute } from "../../outcomes/attribute.ts";
import type { Axis } from "../../outcomes/axis.ts";
import { formatAttributeContext, OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { Preferences } from "../preferences.ts";
import type { Profile, Scenario } from "../scenario.ts";
import { normalizeIssues, type WeightedIssue } from "./geniusweb-weights.ts";
import {
  computeIssueScores,
  createLabelError,
  createProfileBaseNames,
  formatCapWarnings,
  formatGridWarning,
  formatLabel,
  formatProfileContext,
  getCodeRange,
  listCodes,
  ROUNDING_ERROR,
} from "./issues.ts";
import type { WrittenScenario } from "./written-scenario.ts";

const DOMAIN_FILE = "domain.json";

interface Issue {
  readonly axis: Axis;
  /** Whether the issue is a range of numbers, instead of a list of labels. */
  readonly isRange: boolean;
}

/**
 * Writes a GeniusWeb domain and one `LinearAdditiveUtilitySpace` per profile.
 * A numeric attribute is a list of labels unless it has too many values: GeniusWeb rounds the scores of a
 * range to 8 decimals, and many of its agents accept only discrete issues.
 * @throws InputError If a utility is not additive or leaves the range 0 to 1, or an attribute has no such form.
 */
export function writeGeniusWebScenario({ name, attributes, profiles }: Scenario): WrittenScenario {
  const space = new OutcomeSpace(attributes);
  const profileScores = profiles.map((profile) => computeIssueScores(space, profile, "GeniusWeb"));
  const issues = space.axes.map((axis, index) => ({
    axis,
    isRange: axis.levelCount > LIMITS.choices && profileScores.every((scores) => scores[index].isLinear),
  }));
  const warnings = issues.flatMap(({ axis, isRange }) => {
    if (!isRange) return axis.isContinuous ? formatGridWarning(axis) : [];
    return `${formatAttributeContext(axis.attribute)}: GeniusWeb rounds the scores of a range to 8 decimals`;
  });
  const domain = { name: formatName(name), issuesValues: mapIssues(issues, createValueSet) };
  const files = new Map([[DOMAIN_FILE, formatJson(domain)]]);
  const profileFiles = createProfileBaseNames(profiles).map((baseName) => `${baseName}.json`);
  profiles.forEach((profile, index) => {
    const context = formatProfileContext(profile);
    const scores = withErrorContext(context, () => normalizeIssues(profileScores[index]));
    const { codes, utility } = findReservationBid(space, profile);
    if (Math.abs(utility - profile.reservation) > ROUNDING_ERROR) {
      warnings.push(
        `${context}: GeniusWeb stores a reservation bid; its utility is ${utility}, not ${profile.reservation}`,
      );
    }
    warnings.push(...formatCapWarnings(profile, profileScores[index]));
    if (profile.discount !== 1)
      warnings.push(`${context}: GeniusWeb has no discount, so ${profile.discount} is not written`);
    const body = {
      name: formatName(profile.name),
      domain,
      issueWeights: mapIssues(issues, (_, i) => scores[i].weight),
      issueUtilities: mapIssues(issues, (issue, i) => createValueSetUtilities(issue, scores[i])),
      reservationBid: codes && {
        issuevalues: mapIssues(issues, ({ axis, isRange }, i) =>
          isRange ? codes[i] : formatLabel(axis, codes[i]),
        ),
      },
    };
    files.set(profileFiles[index], formatJson({ LinearAdditiveUtilitySpace: body }));
  });
  return { files, domainFile: DOMAIN_FILE, profileFiles, warnings };
}

function mapIssues(issues: readonly Issue[], callback: (issue: Issue, index: number) => unknown): object {
  return Object.fromEntries(
    issues.map((issue, index) => [issue.axis.attribute.name, callback(issue, index)]),
  );
}

function createValueSet({ axis, isRange }: Issue): object {
  if (isRange) {
    const [low, high] = getCodeRange(axis);
    return { range: { low, high, step: (axis.attribute as NumberAttribute).step ?? 1 } };
  }
  const values = listCodes(axis).map((code) => formatLabel(axis, code));
  if (values.includes("")) throw createLabelError(axis, "", "GeniusWeb requires a non-empty value");
  return { values };
}

function createValueSetUtilities({ axis, isRange }: Issue, { computeScore }: WeightedIssue): object {
  if (isRange) {
    const [lowValue, highValue] = getCodeRange(axis);
    const [lowUtility, highUtility] = [lowValue, highValue].map(computeScore);
    return { NumberValueSetUtilities: { lowValue, lowUtility, highValue, highUtility } };
  }
  const entries = listCodes(axis).map((code) => [formatLabel(axis, code), computeScore(code)]);
  return { DiscreteValueSetUtilities: { valueUtilities: Object.fromEntries(entries) } };
}

/** Finds the worst outcome that is acceptable, or else the best. A reservation value of 0 needs no bid. */
function findReservationBid(
  space: OutcomeSpace,
  profile: Profile,
): { codes?: readonly number[]; utility: number } {
  if (profile.reservation <= 0) return { utility: 0 };
  const { index, utility } = new Preferences(space, profile);
  const outcome = index.outcomeAt(Math.max(0, index.countAtLeast(profile.reservation - ROUNDING_ERROR) - 1));
  return { codes: outcome.codes, utility: utility.of(outcome) };
}

/** GeniusWeb allows only ASCII letters and digits in a name. */
function formatName(name: string): string {
  return name.replace(/[^a-zA-Z0-9]/g, "") || "unnamed";
}

function formatJson(data: object): string {
  return `${JSON.stringify(data, null, 2)}\n`;
}
