import { formatValue, InputError } from "../../errors.ts";
import { decodeText, getBaseName, getFileStem, type SourceFile } from "../../parsing/source-file.ts";
import { parseXml } from "../../parsing/xml.ts";
import { catchInputError } from "../candidates.ts";
import { indexElements } from "./domain.ts";

/** A domain and its profiles. */
export interface DomainGroup {
  /** The domain's file name without "-domain.xml". */
  readonly name: string;
  readonly files: SourceFile[];
}

export interface DomainSplit {
  readonly groups: DomainGroup[];
  /** An error for each profile that no single domain matches. */
  readonly unmatched: Map<SourceFile, InputError>;
}

/**
 * Finds the domain files without parsing, so that a malformed domain is still matched with its profiles.
 * A file without any tag is a domain if it has a domain's file name and a profile's name has that prefix.
 */
export function findDomainFiles(files: readonly SourceFile[]): SourceFile[] {
  const tags = files.map(getRootTag);
  const profiles = files.filter((_, index) => tags[index] === "utility_space");
  const isNamedAsDomain = (file: SourceFile): boolean =>
    getScenarioName(file) !== getFileStem(file.name) &&
    profiles.some(({ name }) => hasPrefix(getFileStem(name), getScenarioName(file)));
  return files.filter((file, index) =>
    tags[index] === undefined ? isNamedAsDomain(file) : tags[index] === "negotiation_template",
  );
}

/**
 * Assigns the profiles of a directory with several domains, as Genius ships ANAC 2012. A profile belongs to
 * the domain whose name is the longest prefix of its own or, failing that, to the only one with its issues.
 */
export function splitDomains(files: readonly SourceFile[], domains: readonly SourceFile[]): DomainSplit {
  const groups = domains.map((domain) => ({ name: getScenarioName(domain), files: [domain] }));
  const signatures = domains.map(getIssueSignature);
  const unmatched = new Map<SourceFile, InputError>();
  for (const file of files.filter((file) => !domains.includes(file))) {
    const prefixed = groups.filter(({ name }) => hasPrefix(getFileStem(file.name), name));
    const maxPrefixLength = Math.max(...prefixed.map(({ name }) => name.length));
    const signature = prefixed.length === 0 ? getIssueSignature(file) : undefined;
    const matches = signature
      ? groups.filter((_, index) => signatures[index] === signature)
      : prefixed.filter(({ name }) => name.length === maxPrefixLength);
    if (matches.length === 1) matches[0].files.push(file);
    else if (getRootTag(file) === "utility_space") {
      const example = formatValue(`${groups[0].name}-${getBaseName(file.name)}`);
      const message = `the directory has ${domains.length} domains, and the profile matches no single one`;
      unmatched.set(
        file,
        new InputError(`${file.name}: ${message}; name it after its domain, as in ${example}`),
      );
    }
  }
  return { groups, unmatched };
}

function getRootTag({ bytes }: SourceFile): string | undefined {
  return /<(\w+)/.exec(decodeText(bytes).replace(/<!--[\s\S]*?(-->|$)/g, ""))?.[1];
}

function getScenarioName(domain: SourceFile): string {
  const stem = getFileStem(domain.name);
  return stem.replace(/[-_. ]?(domain|template)$/i, "") || stem;
}

/** Ignores letter case and the kind of separator. "Shift-1" is no prefix of "Shift-10". */
function hasPrefix(name: string, prefix: string): boolean {
  const normalizeWords = (text: string): string =>
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu, " ")
      .toLowerCase()
      .concat(" ")
      .replace(/[-_. ]+/g, " ");
  return normalizeWords(name).startsWith(normalizeWords(prefix));
}

/** Returns the same text for a domain and a profile that have the same issues and values. */
function getIssueSignature(file: SourceFile): string | undefined {
  const signature = catchInputError(() => {
    const root = parseXml(file);
    const issues = [...indexElements(root.findChild("utility_space") ?? root, "issue")].map(
      ([index, issue]) => {
        const values = new Set(issue.getChildren("item").map((item) => item.getAttribute("value")));
        return JSON.stringify([index, issue.findAttribute("name"), [...values].sort()]);
      },
    );
    return issues.sort().join();
  });
  return signature instanceof InputError ? undefined : signature;
}
