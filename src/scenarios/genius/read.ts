import { InputError, withErrorContext } from "../../errors.ts";
import { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { parseDecimal } from "../../parsing/decimal.ts";
import { getBaseName, type SourceFile } from "../../parsing/source-file.ts";
import { parseXml, type XmlElement } from "../../parsing/xml.ts";
import type { UtilityDefinition } from "../../utilities/utility.ts";
import { type ParsedScenario, type ProfileCandidate, readCandidate } from "../candidates.ts";
import { getDomainFile, parseFiles } from "../scenario-directory.ts";
import { isBlank, isScoredDifferentlyByNegmas, readAdditive } from "./additive.ts";
import { type GeniusDomain, readDomain } from "./domain.ts";
import { readNonlinear } from "./nonlinear.ts";

/** Reads a Genius directory as Genius 10.4 does. The root tag, not the file name, identifies the domain. */
export function readGenius(scenarioName: string, files: readonly SourceFile[]): ParsedScenario {
  // Genius's pareto.xml is a list of numbers, not XML.
  const parsedFiles = parseFiles(
    files.filter(({ name }) => getBaseName(name) !== "pareto.xml"),
    parseXml,
  );
  const { file, root } = getDomainFile(
    scenarioName,
    parsedFiles,
    ({ tag }) => tag === "negotiation_template",
  );
  const domain = readDomain(root);
  const space = withErrorContext(file.name, () => new OutcomeSpace([...domain.values()]));
  const candidates = parsedFiles.flatMap(({ file, root }): ProfileCandidate[] => {
    if (root instanceof InputError) return [{ name: getBaseName(file.name), errorMessage: root.message }];
    return root.tag === "utility_space" ? [readProfile(file, root, domain, space)] : [];
  });
  return { space, candidates };
}

function readProfile(
  file: SourceFile,
  root: XmlElement,
  domain: GeniusDomain,
  space: OutcomeSpace,
): ProfileCandidate {
  const profileType = root.findAttribute("type")?.toLowerCase();
  if (profileType === "constraint") {
    const errorMessage = `${file.name}: constraint profiles are not supported`;
    return { name: getBaseName(file.name), errorMessage };
  }
  let isBlankProfile = false;
  const candidate = readCandidate(file, space, () => {
    const isNonlinear =
      profileType === "nonlinear" || root.findChild("objective")?.findChild("utility") !== undefined;
    isBlankProfile = !isNonlinear && isBlank(root);
    const readUtility = isNonlinear ? readNonlinear : isBlankProfile ? createZeroUtility : readAdditive;
    const reservation = root.findChild("reservation")?.getNumberAttribute("value") ?? 0;
    return { utility: readUtility(root, domain), reservation, discount: readDiscount(root) };
  });
  if (isBlankProfile)
    return { ...candidate, errorMessage: `${file.name}: the profile is blank: no value has an evaluation` };
  if (profileType === "uncertain") {
    const warning = `${file.name}: the profile is UNCERTAIN; its agent sees the full utility, where Genius shows it a partial ranking`;
    return { ...candidate, warning, isLowPriority: true };
  }
  if (candidate.profile && isScoredDifferentlyByNegmas(root)) {
    const warning = `${file.name}: scored as in Genius, which rescales each issue and has no bias; for NegMAS's own utilities, save it as YAML or JSON`;
    return { ...candidate, warning };
  }
  return candidate;
}

function createZeroUtility(_: XmlElement, domain: GeniusDomain): UtilityDefinition {
  return { type: "additive", terms: [...domain].map(() => ({ weight: 0, scores: [[0, 0]] })) };
}

/** Reads the discount factor. As in Genius, any value other than a number in (0, 1] means 1. */
function readDiscount(root: XmlElement): number {
  const discount = parseDecimal(root.findChild("discount_factor")?.findAttribute("value") ?? "") ?? 1;
  return discount > 0 && discount <= 1 ? discount : 1;
}
