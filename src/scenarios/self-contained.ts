// Shared by GeniusWeb and NegoLog, in which each profile is a JSON file that embeds the domain.
import { createUnknownNameError, InputError } from "../errors.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import type { Field } from "../parsing/field.ts";
import { parseField } from "../parsing/parse-field.ts";
import { getBaseName, type SourceFile } from "../parsing/source-file.ts";
import { type AdditiveDefinition, AdditiveUtility } from "../utilities/additive.ts";
import { catchInputError, type ParsedScenario, type ProfileCandidate, readCandidate } from "./candidates.ts";
import type { Profile } from "./scenario.ts";
import { parseFiles } from "./scenario-directory.ts";

export interface ProfileFormat {
  /** Distinguishes a profile from the statistics and domain files in the same directory. */
  isProfile(root: Field, file: SourceFile): boolean;
  /** Returns the field that declares the issues. */
  getDomain(root: Field): Field;
  readSpace(domain: Field): OutcomeSpace;
  readProfile(root: Field, space: OutcomeSpace): Omit<Profile, "name">;
}

/** Reads a directory of profiles. Every profile's domain must equal the first valid one. */
export function readSelfContainedProfiles(
  scenarioName: string,
  files: readonly SourceFile[],
  format: ProfileFormat,
): ParsedScenario {
  const parsedFiles = parseFiles(files, parseField).filter(
    ({ file, root }) => root instanceof InputError || format.isProfile(root, file),
  );
  const spaces = parsedFiles.map(({ root }) =>
    root instanceof InputError ? root : catchInputError(() => format.readSpace(format.getDomain(root))),
  );
  const space = spaces.find((result): result is OutcomeSpace => !(result instanceof InputError));
  if (space === undefined) throw spaces[0] ?? new InputError(`${scenarioName}: no profile found`);
  const candidates = parsedFiles.map(({ file, root }, index): ProfileCandidate => {
    if (root instanceof InputError) return { name: getBaseName(file.name), errorMessage: root.message };
    return readCandidate(file, space, () => {
      const declaredSpace = spaces[index];
      if (declaredSpace instanceof InputError) throw declaredSpace;
      if (getFingerprint(declaredSpace) !== getFingerprint(space))
        format.getDomain(root).throwError("the domain differs from the first profile's");
      return format.readProfile(root, space);
    });
  });
  return { space, candidates };
}

/** Returns the same text for two domains that differ only in the order of their issues and values. */
function getFingerprint({ axes }: OutcomeSpace): string {
  const sorted = axes.map(({ attribute }) =>
    attribute.type === "choice" ? [attribute.name, attribute.choices.toSorted()] : attribute,
  );
  return sorted
    .map((attribute) => JSON.stringify(attribute))
    .sort()
    .join();
}

/** Returns the index of the issue that `name` names. */
export function findIssueIndex(name: Field, { axes }: OutcomeSpace): number {
  const names = axes.map(({ attribute }) => attribute.name);
  const index = names.indexOf(name.getText());
  return index >= 0 ? index : name.throwError(createUnknownNameError("issue", name.getText(), names));
}

/** Returns the code of `value` for the issue at `index`. */
export function encodeValue(value: Field, index: number, { axes }: OutcomeSpace): number {
  const decoded = axes[index].attribute.type === "choice" ? value.getText() : value.getNumber();
  return value.withErrorContext(() => axes[index].encode(decoded));
}

/** Maps each issue index of a bid, which may be partial, to its value's code. */
export function encodeBid(bid: Field, space: OutcomeSpace): Map<number, number> {
  return new Map(
    bid.getEntries().map(([name, value]) => {
      const index = findIssueIndex(name, space);
      return [index, encodeValue(value, index, space)];
    }),
  );
}

/** Computes the additive utility of `bid`. Omitted issues contribute 0. */
export function evaluateBid(bid: Field, space: OutcomeSpace, definition: AdditiveDefinition): number {
  const utility = bid.withErrorContext(() => new AdditiveUtility(space, definition));
  return [...encodeBid(bid, space)].reduce(
    (sum, [index, code]) => sum + utility.computeContribution(index, code),
    0,
  );
}
