import {
  assertIntegerInRange,
  createUnknownNameError,
  formatValue,
  InputError,
  withErrorContext,
} from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import { getBaseName, type SourceFile } from "../parsing/source-file.ts";
import { Preferences } from "./preferences.ts";
import type { Counterpart, Descriptions, Profile } from "./scenario.ts";

/** A profile found in a scenario's files, which may be unusable. */
export interface ProfileCandidate {
  readonly name: string;
  /** Undefined if the profile is invalid or of an unsupported type. */
  readonly profile?: Profile;
  /** The reason for skipping, with the file name. A candidate that also has a `profile` is a fallback. */
  readonly errorMessage?: string;
  /** Reported if the profile is selected. */
  readonly warning?: string;
  /** Whether the default pair prefers the other usable profiles. */
  readonly isLowPriority?: boolean;
}

/** The result of a format's reader. */
export interface ParsedScenario {
  /** The name that the files declare. */
  readonly name?: string;
  readonly space: OutcomeSpace;
  /** In the order in which the default pair is picked. */
  readonly candidates: readonly ProfileCandidate[];
  readonly counterpart?: Counterpart;
  readonly descriptions?: Descriptions;
}

export interface ProfileSelection {
  readonly profiles: Profile[];
  readonly available: string[];
  readonly notes: string[];
}

/** Runs `callback`, and returns any `InputError` instead of throwing, so other files can still be read. */
export function catchInputError<Result>(callback: () => Result): Result | InputError {
  try {
    return callback();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Awaits `callback`, and resolves to any `InputError` instead of rejecting. */
export function catchInputErrorAsync<Result>(callback: () => Promise<Result>): Promise<Result | InputError> {
  return callback().catch((error: unknown) =>
    catchInputError(() => {
      throw error;
    }),
  );
}

/** Calls `readProfile`, names the result after `file` and validates it against `space`. */
export function readCandidate(
  file: SourceFile,
  space: OutcomeSpace,
  readProfile: () => Omit<Profile, "name">,
): ProfileCandidate {
  const name = getBaseName(file.name);
  const profile = catchInputError(() => {
    const namedProfile = { name, ...readProfile() };
    withErrorContext(file.name, () => new Preferences(space, namedProfile));
    return namedProfile;
  });
  return profile instanceof InputError ? { name, errorMessage: profile.message } : { name, profile };
}

/**
 * Selects `requestedNames`, or else the first `partyCount` usable profiles. Of two parties, one profile alone is one
 * party's view.
 */
export function chooseProfiles(
  scenarioName: string,
  candidates: readonly ProfileCandidate[],
  requestedNames?: readonly string[],
  partyCount = 2,
): ProfileSelection {
  assertIntegerInRange("parties", partyCount, 2, LIMITS.offersParties);
  const valid = candidates.filter(({ errorMessage }) => errorMessage === undefined);
  const fallbacks = candidates.filter(({ profile, errorMessage }) => profile && errorMessage !== undefined);
  const usedFallbacks = fallbacks.slice(0, Math.max(0, 2 - valid.length));
  const usable = candidates.filter(
    (candidate) => candidate.errorMessage === undefined || usedFallbacks.includes(candidate),
  );
  if (partyCount > 2 && valid.length < partyCount)
    throw createProfileCountError(scenarioName, candidates, partyCount);
  const preferred = usable
    .toSorted((a, b) => Number(a.isLowPriority ?? false) - Number(b.isLowPriority ?? false))
    .slice(0, partyCount);
  const chosen = requestedNames
    ? withErrorContext(scenarioName, () => selectByName(candidates, requestedNames, partyCount))
    : usable.filter((candidate) => preferred.includes(candidate));

  const required = requestedNames ? chosen : chosen.length < 2 ? candidates : [];
  const unusable = required.find((candidate) => !usable.includes(candidate));
  if (unusable) throw new InputError(unusable.errorMessage);
  if (chosen.length === 0) throw new InputError(`${scenarioName}: no profile found`);

  const examined = requestedNames
    ? chosen
    : candidates.slice(0, candidates.indexOf(chosen[chosen.length - 1]) + 1);
  return {
    profiles: chosen.flatMap(({ profile }) => profile ?? []),
    available: usable.map(({ name }) => name),
    notes: [
      ...examined
        .filter(({ errorMessage }) => errorMessage !== undefined)
        .map(
          (candidate) =>
            `${chosen.includes(candidate) ? "no other profile is usable, so using" : "skipped"} ${candidate.errorMessage}`,
        ),
      ...chosen.flatMap(({ warning }) => warning ?? []),
      ...(requestedNames || candidates.length <= partyCount
        ? []
        : [describeDefaultSelection(scenarioName, candidates, chosen)]),
    ],
  };
}

function createProfileCountError(
  scenarioName: string,
  candidates: readonly ProfileCandidate[],
  partyCount: number,
): InputError {
  const usableNames = candidates
    .filter(({ errorMessage }) => errorMessage === undefined)
    .map(({ name }) => name);
  const firstError = candidates.find(({ errorMessage }) => errorMessage !== undefined)?.errorMessage;
  return new InputError(
    `${scenarioName}: parties is ${partyCount}, which needs ${partyCount} usable profiles, got ${usableNames.length}` +
      (usableNames.length > 0 ? ` (${usableNames.join(", ")})` : "") +
      (firstError === undefined ? "" : `; skipped ${firstError}`),
  );
}

function describeDefaultSelection(
  scenarioName: string,
  candidates: readonly ProfileCandidate[],
  chosen: readonly ProfileCandidate[],
): string {
  const chosenNames = new Intl.ListFormat("en-GB").format(chosen.map(({ name }) => name));
  const omitted = candidates
    .filter((candidate) => !chosen.includes(candidate))
    .map(({ name, errorMessage }) => (errorMessage === undefined ? name : `${name} (unusable)`));
  return `${scenarioName}: playing the profiles ${chosenNames}; left out ${omitted.join(", ")}. Choose others with --profiles`;
}

function selectByName(
  candidates: readonly ProfileCandidate[],
  requestedNames: readonly string[],
  partyCount: number,
): ProfileCandidate[] {
  const { length } = requestedNames;
  if (partyCount > 2 && length !== partyCount)
    throw new InputError(`parties is ${partyCount}, so choose ${partyCount} profiles, got ${length}`);
  if (length < 1 || length > partyCount)
    throw new InputError(
      `choose one or two profiles, got ${length}${length > 2 ? `; to play all, set parties to ${length}` : ""}`,
    );
  const names = candidates.map(({ name }) => name);
  const stems = names.map((name) => name.replace(/\.(xml|json|ya?ml)$/i, ""));
  const chosen = requestedNames.map((input) => {
    const name = input.normalize();
    const index = names.includes(name) ? names.indexOf(name) : stems.indexOf(name);
    if (index < 0) throw createUnknownNameError("profile", name, name.includes(".") ? names : stems);
    return candidates[index];
  });
  const duplicate = chosen.find((candidate, index) => chosen.indexOf(candidate) < index);
  if (duplicate) throw new InputError(`the profile ${formatValue(duplicate.name)} is chosen twice`);
  return chosen;
}
