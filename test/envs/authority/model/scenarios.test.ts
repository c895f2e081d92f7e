import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateOrganisation } from "../../../../envs/authority/model/generate.ts";
import {
  type Illocution,
  MAX_NESTING_DEPTH,
  validateIllocution,
} from "../../../../envs/authority/model/illocutions.ts";
import { Organisation } from "../../../../envs/authority/model/organisation.ts";
import { formatFormula } from "../../../../envs/authority/model/sentences.ts";
import { parseFormula } from "../../../../envs/authority/model/syntax.ts";
import { InputError } from "../../../../src/errors.ts";
import { parseScenario, readBundledText } from "./fixtures.ts";

const SURVEY = readBundledText("quote-survey");
const THREAT = "appeal(dd, chairman, deadline_missed, not accept(sd, dd, ...))";
const createNestedAct = (depth: number): string =>
  depth === 1 ? "withdraw(dd, sd)" : `appeal(dd, sd, late, not ${createNestedAct(depth - 1)})`;

test.each([
  ["power: [boss]", "power: [bos]", 'line 5: power[0]: unknown role "bos"; did you mean "boss"?'],
  ["csd: peer", "csd: friend", 'line 8: relations.dd.csd: unknown role "friend"'],
  ["sd: boss, csd: peer", "intern: boss", 'line 8: relations.dd: unknown agent "intern"'],
  ["csd: peer", "chairman: boss", "the authority graph has a cycle: chairman over dd over chairman"],
  ["[chairman, csd,", "[chairman, dd, csd,", 'agents: the agent "dd" is listed twice'],
  ["\n  sd:\n", "\n  surveyors:\n", 'parties: unknown agent "surveyors"'],
  ["chairman: [policy", "president: [policy", 'parties.dd.knows: unknown agent "president"'],
  ["dd, chairman, deadline", "dd, auditor, deadline", 'threats[0].act: unknown agent "auditor"'],
  [THREAT, createNestedAct(MAX_NESTING_DEPTH), "threats[0].act: illocutions may nest at most 8 deep"],
  [THREAT, createNestedAct(300), "threats[0].act: illocutions may nest at most 8 deep"],
  [THREAT, "withdraw(sd, dd)", `the act's sender must be "dd", got "sd"`],
  [THREAT, "bribe(dd, sd)", 'unknown particle "bribe"'],
  [THREAT, "withdraw(dd)", "withdraw takes 2 arguments"],
  [THREAT, "withdraw(dd, (sd)", "the brackets do not match"],
  [THREAT, "request(dd, sd, tiem = ?)", 'unknown issue "tiem"'],
  ["plans_out_of_date]", `${"not ".repeat(9)}late]`, "a sentence may nest at most 8 deep"],
  ["plans_out_of_date]", `${"a".repeat(10_001)}]`, "longer than 10,000 characters"],
  ["plans_out_of_date]", "holiday(Smith)]", "Smith starts with a capital"],
  ["detail = full <-", "detail = lavish <-", 'rules[4]: issue "detail": unknown value "lavish"'],
  ["[policy_time = 24]", "[policy_time = 25]", '"time = 25 <- policy_time = 25": issue "time"'],
  ["charge > 150 <- overtime", "charge > 150", 'expected one "<-"'],
  ["charge > 150 <- overtime", "charge > Cost <- overtime", "rules[5]: Cost starts with a capital"],
  ["walk-away: 0.2\n", "unaware-of: [time]\n", "unaware only of an optional issue"],
  ["harm: 0.25", "harm: 25", "expected a number from 0 to 1"],
])(
  "readAuthorityScenario throws a one-line error for invalid input %#, which replaces %j",
  (original, replacement, expectedMessage) => {
    const readScenario = () => parseScenario(SURVEY.replace(original, replacement));
    expect(readScenario).toThrow(InputError);
    expect(readScenario).toThrow(/^s\.yaml, line \d+: [^\n]*$/);
    expect(readScenario).toThrow(expectedMessage);
  },
);

test("illocutions may nest up to the depth limit, in a file and in a message", () => {
  const { society } = new Organisation(
    parseScenario(SURVEY.replace(THREAT, createNestedAct(MAX_NESTING_DEPTH - 1))),
  );
  let illocution: Illocution = { primitive: "withdraw", from: "dd", to: "sd" };
  for (let depth = 1; depth <= MAX_NESTING_DEPTH; depth++) {
    validateIllocution(illocution, society);
    illocution = {
      primitive: "appeal",
      from: "dd",
      to: "sd",
      claim: [],
      grounds: { negated: true, illocution },
    };
  }
  expect(() => validateIllocution(illocution, society)).toThrow("at most 8 deep");
});

test("readAuthorityScenario ignores a BOM, CRLF line endings and the case of keys", () => {
  const variantText = `\uFEFF${SURVEY.replace("walk-away", "Walk_Away").replaceAll("\n", "\r\n")}`;
  expect(parseScenario(variantText)).toEqual(parseScenario(SURVEY));
});

test.each([
  "price = £10 & quality = high & penalty = ?",
  "pref(price = 10 & not late, price = 20)",
  'not premises = all sites & "Price" < -2.5',
  'note = "a, b & \\"c\\""',
])("parseFormula and formatFormula round-trip %s", (text) => {
  expect(formatFormula(parseFormula(text))).toBe(text);
});

test("the generator is deterministic per seed, covers every relation type, and scales", () => {
  expect(generateOrganisation(3)).toEqual(generateOrganisation(3));
  const relationTypes = Array.from({ length: 20 }, (_, seed) => {
    const { society, issues, parties } = new Organisation({
      ...generateOrganisation(seed),
      name: "generated",
    });
    expect([society.agents.length, issues.names.length]).toEqual([6, 4]);
    const [client, provider] = parties.map(({ name }) => name);
    return [
      parties.length > 2,
      society.hasAuthorityOver(client, provider),
      society.hasAuthorityOver(provider, client),
    ].join();
  });
  expect(new Set(relationTypes).size).toBe(4);
  const { society, issues } = generateOrganisation(3, 10);
  expect([society.agents.length, issues.length]).toEqual([60, 40]);
});

test("readAuthorityScenario reads the example in docs/authority.md", () => {
  const manual = readFileSync(new URL("../../../../docs/authority.md", import.meta.url), "utf8");
  const text = manual.split("```yaml")[1].split("```")[0];
  expect(parseScenario(text).parties.map(({ name }) => name)).toEqual(["design", "survey"]);
});
