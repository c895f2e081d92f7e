import type { Attribute } from "../outcomes/attribute.ts";
import { OutcomeSpace } from "../outcomes/outcome-space.ts";
import type { Field } from "../parsing/field.ts";
import { getBaseName, type SourceFile } from "../parsing/source-file.ts";
import type { Term } from "../utilities/additive.ts";
import type { ParsedScenario } from "./candidates.ts";
import type { Profile } from "./scenario.ts";
import { evaluateBid, findIssueIndex, readSelfContainedProfiles } from "./self-contained.ts";

/** Reads a NegoLog domain directory. Ignores specs.json, which holds only statistics. */
export function readNegoLog(scenarioName: string, files: readonly SourceFile[]): ParsedScenario {
  return readSelfContainedProfiles(scenarioName, files, {
    isProfile: (root, file) =>
      root.getOptional("issueWeights") !== undefined || /^profile/i.test(getBaseName(file.name)),
    getDomain: (root) => root.get("issues"),
    readSpace,
    readProfile,
  });
}

function readSpace(issues: Field): OutcomeSpace {
  const attributes = issues.getEntries().map(
    ([name, values]): Attribute => ({
      name: name.getText(),
      type: "choice",
      choices: values.getEntries().map(([value]) => value.getText()),
    }),
  );
  return issues.withErrorContext(() => new OutcomeSpace(attributes));
}

function readProfile(root: Field, space: OutcomeSpace): Omit<Profile, "name"> {
  const weights = root.get("issueWeights");
  for (const [name] of weights.getEntries()) findIssueIndex(name, space);
  const terms = space.axes.map(({ attribute }): Term => {
    const utilities = root.get("issues").get(attribute.name);
    const choices = attribute.type === "choice" ? attribute.choices : [];
    return {
      weight: weights.get(attribute.name).getNumber(),
      scores: choices.map((choice, code) => [code, utilities.get(choice).getNumber()]),
    };
  });
  const utility = { type: "additive", terms } as const;
  const bid = root.getOptional("reservationBid");
  // NegoLog rejects a partial reservation bid.
  for (const { attribute } of space.axes) bid?.get(attribute.name);
  // Earlier versions of NegoLog write the value in place of a bid.
  const reservation = bid
    ? evaluateBid(bid, space, utility)
    : (root.getOptional("reservationValue")?.getNumber() ?? 0);
  return { utility, reservation, discount: 1 };
}
