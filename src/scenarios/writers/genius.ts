import { formatValue, InputError, withErrorContext } from "../../errors.ts";
import type { Axis } from "../../outcomes/axis.ts";
import { formatAttributeContext, OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { Preferences } from "../preferences.ts";
import type { Profile, Scenario } from "../scenario.ts";
import { formatAdditive } from "./genius-additive.ts";
import { fitEvaluator } from "./genius-evaluator.ts";
import { createIssue, formatIssue, formatItems, getNumericIssueType, type Issue } from "./genius-issues.ts";
import { formatAdditiveAsNonlinear, formatNonlinear } from "./genius-nonlinear.ts";
import { type NormalizedTerm, normalizeTerms } from "./genius-terms.ts";
import { formatDocument, formatElement } from "./genius-xml.ts";
import type { WrittenScenario } from "./written-scenario.ts";

const DOMAIN_FILE = "domain.xml";
const MAX_FILE_STEM_LENGTH = 60;

export interface GeniusWriterOptions {
  /** Whether additive profiles use only discrete issues, for agents that support no others. @defaultValue false */
  readonly discreteOnly?: boolean;
}

/**
 * Writes `scenario` as a Genius domain file and one file per profile, with the same utility for each written outcome.
 * A continuous attribute that Genius cannot score is reduced to its search levels, with a warning.
 * @throws InputError that names the attribute or profile that Genius cannot express.
 */
export function writeGeniusScenario(
  { attributes, profiles }: Scenario,
  { discreteOnly = false }: GeniusWriterOptions = {},
): WrittenScenario {
  const space = new OutcomeSpace(attributes);
  const profileTerms = profiles.map((profile) => getNormalizedTerms(space, profile));
  const isNonlinear = profiles.some(({ utility }) => utility.type === "rectangles");
  const issues = space.axes.map((axis, index) =>
    withErrorContext(formatAttributeContext(axis.attribute), () => {
      // Genius's hyper-rectangles apply only to integer issues.
      if (isNonlinear) return createIssue(axis, index + 1, "integer");
      const terms = profileTerms.map((terms) => terms[index]);
      return createIssue(axis, index + 1, discreteOnly ? "discrete" : chooseIssueType(axis, terms));
    }),
  );
  const files = new Map([[DOMAIN_FILE, formatDomain(issues)]]);
  const profileFiles = profiles.map((profile, index) => {
    const fileName = createProfileFileName(profile, index, profiles.length);
    const formatText = () => formatProfile(profile, issues, profileTerms[index], isNonlinear);
    files.set(fileName, withErrorContext(formatProfileContext(profile), formatText));
    return fileName;
  });
  return { files, domainFile: DOMAIN_FILE, profileFiles, warnings: issues.flatMap(listWarnings) };
}

/** Validates `profile`, and returns its terms if it is additive, or an empty list. */
function getNormalizedTerms(space: OutcomeSpace, profile: Profile): NormalizedTerm[] {
  new Preferences(space, profile);
  const { utility } = profile;
  if (utility.type === "formula")
    throw new InputError(
      `${formatProfileContext(profile)}: expected an additive utility or rectangles for Genius, got a formula`,
    );
  if (utility.type !== "additive") return [];
  return withErrorContext(formatProfileContext(profile), () => normalizeTerms(space, utility));
}

function formatProfileContext({ name }: Profile): string {
  return `profile ${formatValue(name)}`;
}

/** Chooses a numeric issue if Genius has an evaluator for each of the attribute's `terms`. */
function chooseIssueType(axis: Axis, terms: readonly NormalizedTerm[]): Issue["type"] {
  const type = getNumericIssueType(axis);
  return type && terms.every(({ points }) => fitEvaluator(type, points)) ? type : "discrete";
}

function formatDomain(issues: readonly Issue[]): string {
  const objective = formatObjective(
    issues.map((issue) =>
      withErrorContext(formatAttributeContext(issue.axis.attribute), () =>
        formatIssue(issue, formatItems(issue)),
      ),
    ),
  );
  const utilitySpace = formatElement("utility_space", { number_of_issues: issues.length }, [objective]);
  return formatDocument(formatElement("negotiation_template", {}, [utilitySpace]));
}

function formatProfile(
  { utility, discount, reservation }: Profile,
  issues: readonly Issue[],
  terms: readonly NormalizedTerm[],
  isNonlinear: boolean,
): string {
  const elements = !isNonlinear
    ? formatAdditive(issues, terms)
    : [
        utility.type === "rectangles"
          ? formatNonlinear(issues, utility)
          : formatAdditiveAsNonlinear(issues, terms),
      ];
  // Genius expects a non-linear profile's objective as the first child.
  const children = [
    formatObjective(elements),
    formatElement("discount_factor", { value: discount }),
    formatElement("reservation", { value: reservation }),
  ];
  return formatDocument(formatElement("utility_space", isNonlinear ? { type: "nonlinear" } : {}, children));
}

function formatObjective(children: readonly string[]): string {
  return formatElement(
    "objective",
    { index: 0, name: "root", type: "objective", etype: "objective" },
    children,
  );
}

/** Creates a portable file name. The number keeps names distinct, and in the profiles' order when sorted. */
function createProfileFileName({ name }: Profile, index: number, profileCount: number): string {
  const stem = name.replace(/\.(xml|json|ya?ml)$/i, "").replace(/[^\w-]+/g, "_");
  return `${String(index + 1).padStart(String(profileCount).length, "0")}-${stem.slice(0, MAX_FILE_STEM_LENGTH)}.xml`;
}

function listWarnings({ axis, items, type }: Issue): string[] {
  if (items.length === 0) return [];
  const warnings = [];
  if (axis.isContinuous) warnings.push(`wrote ${items.length} of its values instead of a continuous range`);
  if (type === "integer")
    warnings.push(
      `Genius's non-linear profiles need integer issues; wrote the values as 0 to ${items.length - 1}`,
    );
  return warnings.map((warning) => `${formatAttributeContext(axis.attribute)}: ${warning}`);
}
