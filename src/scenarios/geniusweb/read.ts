import { formatValue } from "../../errors.ts";
import type { Attribute } from "../../outcomes/attribute.ts";
import { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Field } from "../../parsing/field.ts";
import type { SourceFile } from "../../parsing/source-file.ts";
import type { ParsedScenario } from "../candidates.ts";
import type { Profile } from "../scenario.ts";
import { readSelfContainedProfiles } from "../self-contained.ts";
import { readLinearAdditive } from "./linear-additive.ts";
import { readSumOfGroups } from "./sum-of-groups.ts";

const READERS = new Map([
  ["LinearAdditiveUtilitySpace", readLinearAdditive],
  ["SumOfGroupsUtilitySpace", readSumOfGroups],
]);

/** Reads a directory of GeniusWeb profiles. Each embeds the domain, so the domain's own file is not needed. */
export function readGeniusWeb(scenarioName: string, files: readonly SourceFile[]): ParsedScenario {
  return readSelfContainedProfiles(scenarioName, files, {
    isProfile,
    getDomain: (root) => root.getEntries()[0][1].get("domain"),
    readSpace,
    readProfile,
  });
}

/** A profile is wrapped in one key, which names its class. */
function isProfile(root: Field): boolean {
  if (root.kind !== "map" || root.getEntries().length !== 1) return false;
  const [[key, body]] = root.getEntries();
  return READERS.has(String(key.value)) || body.getOptional("domain") !== undefined;
}

function readSpace(domain: Field): OutcomeSpace {
  const issues = domain.get("issuesValues");
  const attributes = issues.getEntries().map(([key, issue]): Attribute => {
    const name = key.getText();
    const range = issue.getOptional("range");
    if (!range) {
      const values = issue.get("values").getItems();
      return { name, type: "choice", choices: values.map((value) => value.getText()) };
    }
    const bounds =
      range.kind === "list" ? range.getItems() : ["low", "high", "step"].map((key) => range.get(key));
    if (bounds.length !== 3) range.throwError(`expected [low, high, step], got ${bounds.length} entries`);
    const [min, max, step] = bounds.map((bound) => bound.getNumber());
    return { name, type: [min, max, step].every(Number.isInteger) ? "integer" : "real", min, max, step };
  });
  return issues.withErrorContext(() => new OutcomeSpace(attributes));
}

function readProfile(root: Field, space: OutcomeSpace): Omit<Profile, "name"> {
  const [[key, body]] = root.getEntries();
  const readUtility =
    READERS.get(key.getText()) ??
    root.throwError(
      `unsupported profile type ${formatValue(key.getText())}; expected ${[...READERS.keys()].join(" or ")}`,
    );
  return { ...readUtility(body, space, body.getOptional("reservationBid")?.get("issuevalues")), discount: 1 };
}
