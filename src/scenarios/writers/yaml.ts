import { Document, isScalar, visit } from "yaml";
import { formatValue, InputError, withErrorContext } from "../../errors.ts";
import type { Attribute } from "../../outcomes/attribute.ts";
import { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { catchInputError } from "../candidates.ts";
import { readNative } from "../native/read.ts";
import type { Profile, Scenario } from "../scenario.ts";
import { formatScenario } from "../scenario-json.ts";
import type { WrittenScenario } from "./written-scenario.ts";
import { describeCounterpart } from "./yaml-counterpart.ts";
import { describeFormula } from "./yaml-formula.ts";
import { describePersuasion } from "./yaml-persuasion.ts";
import { describePreferences } from "./yaml-preferences.ts";
import { describeRectangles } from "./yaml-rectangles.ts";

const FILE_NAME = "scenario.yaml";

/**
 * Writes `scenario` as one file in the hand-written format. That format normalises utilities, so a scenario that
 * it would alter is written, with a warning, as plain scenario JSON, which is valid YAML too.
 */
export function writeYamlScenario(scenario: Scenario): WrittenScenario {
  const text = catchInputError(() => formatNativeScenario(scenario));
  const isNative = typeof text === "string";
  return {
    files: new Map([[FILE_NAME, isNative ? text : formatScenario(scenario)]]),
    domainFile: FILE_NAME,
    profileFiles: scenario.profiles.map(() => FILE_NAME),
    warnings: isNative ? [] : [`written as scenario JSON, which keeps every utility: ${text.message}`],
  };
}

function formatNativeScenario({ name, attributes, profiles, counterpart }: Scenario): string {
  const space = new OutcomeSpace(attributes);
  const parties = new Map(
    profiles.map((profile) => [
      profile.name,
      { ...describeParty(profile, space), ...describePersuasion(profile, profiles) },
    ]),
  );
  if (parties.size < profiles.length)
    throw new InputError(`both profiles are named ${formatValue(profiles[0].name)}`);
  const declarations = new Map(attributes.map((attribute) => [attribute.name, describeAttribute(attribute)]));
  const document = new Document(
    {
      version: 1,
      name,
      attributes: declarations,
      parties,
      counterpart: counterpart && describeCounterpart(counterpart, space),
    },
    { aliasDuplicateObjects: false },
  );
  visit(document, {
    Scalar(_, node): void {
      // The reader takes an unquoted "//" or "/*" for a misplaced comment.
      if (typeof node.value === "string" && node.value.startsWith("/")) node.type = "QUOTE_DOUBLE";
    },
    Collection(_, node): void {
      node.flow = node.items.every((item) => isScalar(item) || isScalar(Object(item).value));
    },
  });
  const text = document.toString({ lineWidth: 110, blockQuote: false });
  // The reader has the format's remaining restrictions, such as no negative score and no empty name.
  readNative({ name: FILE_NAME, bytes: new TextEncoder().encode(text) });
  return text;
}

function describeAttribute(attribute: Attribute): unknown {
  const { type, value: fixed } = attribute;
  const optional = attribute.optional || undefined;
  const isPlain = fixed === undefined && !optional;
  if (attribute.type === "choice")
    return isPlain ? attribute.choices : { choices: attribute.choices, fixed, optional };
  if (attribute.type === "boolean") return isPlain ? type : { type, fixed, optional };
  const { min, max, step } = attribute;
  return { type: type === "real" ? type : undefined, min, max, step, fixed, optional };
}

function describeParty({ name, utility, reservation, discount }: Profile, space: OutcomeSpace): object {
  if (utility.type === "formula")
    return { ...describeFormula(utility, reservation, space), ...(discount !== 1 && { discount }) };
  return withErrorContext(`profile ${formatValue(name)}`, () => ({
    ...(utility.type === "additive"
      ? { preferences: describePreferences(utility, space) }
      : { rectangles: describeRectangles(utility.root, space), scale: utility.scale }),
    ...(reservation !== 0 && { "walk-away": reservation }),
    ...(discount !== 1 && { discount }),
  }));
}
