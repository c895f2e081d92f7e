import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readBarterScenario } from "../../../../envs/barter/model/read.ts";
import { readDebateScenario } from "../../../../envs/debate/model/read.ts";
import { readMediation } from "../../../../envs/mediation/model/read.ts";
import { readProgram } from "../../../../src/reasoning/delp/program.ts";
import { answerQuery } from "../../../../src/reasoning/delp/query.ts";
import { parseLiteral, parseRule } from "../../../../src/reasoning/logic/syntax.ts";

const createFile = (text: string) => ({ name: "f", bytes: new TextEncoder().encode(text) });

test.each(["lease", "solvent", "punctual"])("%s follows from bodies of true", (query) => {
  const program = readProgram(createFile("punctual -< true.\nsolvent <- true.\nlease -< punctual, solvent."));
  expect(answerQuery(program, parseLiteral(query)).answer).toBe("YES");
});

test("only the atom true is dropped from a body", () => {
  expect(parseRule("a -< b, true, True")).toEqual(parseRule("a -< b"));
  expect(parseRule("a -< ~true, true(x), p(true)").body).toHaveLength(3);
});

test.each([
  ["debate/lease-deposit", readDebateScenario, "- gave_notice", "- gave_notice <- true", "- gave_notice"],
  ["debate/lease-deposit", readDebateScenario, "- gave_notice", "- gave_notice -< true", "- gave_notice -<"],
  ["mediation/salary", readMediation, "- myhome(roma)", "- myhome(roma) <- true", "- myhome(roma)"],
  ["barter/home-improvement", readBarterScenario, "[screw, screwDriver]", "true", "[]"],
])("%s reads true as no condition (%#)", (name, readScenario, original, withTrue, withoutTrue) => {
  const text = readFileSync(new URL(`../../../../scenarios/${name}.yaml`, import.meta.url), "utf8");
  expect(readScenario(createFile(text.replace(original, withTrue)))).toEqual(
    readScenario(createFile(text.replace(original, withoutTrue))),
  );
});

test("a comma inside a number does not add a term", () => {
  expect(() => parseLiteral("pay(ann, 1,500)")).toThrow('the comma in "1,500" is ambiguous');
  expect(() => parseLiteral("pay(2,000)")).toThrow('the comma in "2,000" is ambiguous');
  expect(parseLiteral("edge(a,1,2)")).toEqual(parseLiteral("edge(a, 1, 2)"));
});

test.each(["cell(1,2, wall)", "edge(a, 1,2)", "date(2024,1, 15)"])("%s has three terms", (text) => {
  expect(parseLiteral(text).args).toHaveLength(3);
});
