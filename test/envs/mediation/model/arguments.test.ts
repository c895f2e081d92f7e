import { expect, test } from "vitest";
import { MediationDispute, REBUTTAL, UNDERCUT } from "../../../../envs/mediation/model/dispute.ts";
import { checkArgument, deduceArguments } from "../../../../envs/mediation/model/inference.ts";
import type { Inference } from "../../../../envs/mediation/model/scenario.ts";
import { InputError } from "../../../../src/errors.ts";
import { parseScenario, RESERVOIR, readBundledText, SALARY } from "./fixtures.ts";

const validateTestArgument = (beliefs: string, inference: string, conclusion: string) =>
  checkArgument({
    name: "a",
    beliefs: beliefs.split("; "),
    inference: inference as Inference,
    conclusions: [conclusion],
  });
const MORTAL = "mortal(X) <- human(X)";

test.each([
  [`human(socrates); ${MORTAL}`, "MP", "mortal(socrates)", "MT"],
  [`~mortal(heraclitus); ${MORTAL}`, "MT", "~human(heraclitus)", "MMP"],
  [`mortal(parmenides); ${MORTAL}`, "abduction", "human(parmenides)", "MMP"],
  ["mortal(socrates); human(socrates)", "induction", MORTAL, "MP"],
  ["a; b; c <- a, b", "MMP", "c", "MP"],
  ["~c; a; c <- a, b", "MT", "~b", "abduction"],
  ["a; b <- a; c <- b", "MP", "c", "abduction"],
])("from %s, %s derives %s and %s does not", (beliefs, inference, conclusion, otherInference) => {
  expect(() => validateTestArgument(beliefs, inference, conclusion)).not.toThrow();
  expect(() => validateTestArgument(beliefs, otherInference, conclusion)).toThrow(InputError);
});

test.each([
  ["a; ~b; b <- a", "MP", "b", /inconsistent/],
  ["a; z; b <- a", "MP", "b", /not minimal: "z" is not needed/],
  ["a <- b; b <- a", "MP", "a", /does not follow/],
  ["mortal(plato); human(socrates)", "induction", MORTAL, /does not follow/],
  ["n(z); n(s(X)) <- n(X)", "MP", "n(s(z))", /derives literals that nest/],
  ["human(X)", "MP", "human(a)", /has a variable/],
])("%s with %s is rejected as an argument for %s", (beliefs, inference, conclusion, expectedMessage) => {
  expect(() => validateTestArgument(beliefs, inference, conclusion)).toThrow(expectedMessage);
});

test("an inconsistent, cyclic knowledge base gives just its consistent, minimal arguments", () => {
  const deduced = deduceArguments(["p", "q <- p", "p <- q", "~p <- q", "r <- q", "r <- p, q"]);
  expect(deduced.map(({ beliefs, conclusions }) => `${conclusions} from ${beliefs.join("; ")}`)).toEqual([
    "p from p",
    "q from p; q <- p",
    "r from p; q <- p; r <- q",
    "r from p; q <- p; r <- p, q",
  ]);
});

test("attacks are undercuts and rebuttals, by negation, by issue and by declared contraries", () => {
  const getAttackType = (dispute: MediationDispute, ...names: string[]) => {
    const [attacker, target] = names.flatMap((name) =>
      dispute.arguments.filter((argument) => argument.name === name),
    );
    return dispute.getAttackFlags(attacker, target);
  };
  const salary = new MediationDispute(SALARY);
  expect(getAttackType(salary, "argCproposal", "argCrefund")).toBe(UNDERCUT);
  expect(getAttackType(salary, "argCrefund", "argCproposal")).toBe(0);
  expect(getAttackType(salary, "argCproposal", "argWsalary")).toBe(REBUTTAL);
  expect(getAttackType(salary, "argCall", "argWsalary")).toBe(0);
  const reservoir = new MediationDispute(RESERVOIR);
  expect(getAttackType(reservoir, "snowmelt", "drought")).toBe(UNDERCUT);
  expect(getAttackType(reservoir, "dampSoil", "farm-2")).toBe(UNDERCUT + REBUTTAL);
});

test.each([
  ["- myhome(roma)", "- myhome(roma", /line 27: .*column 12 of "myhome\(roma": expected "," or "\)"/],
  [
    "conclusions: salary(900)",
    "conclusions: salary(1000)",
    /line \d+: .*argCproposal: "salary\(1000\)" does not follow/,
  ],
  ["{ yes: 0.25 }", "{ yess: 0.25 }", /line 11: .*unknown option "yess"; did you mean "yes"/],
  ["argCall:", "argWsalary:", /two arguments are called "argWsalary"/],
  ["refund: [yes]", "refund: [Yes]", /line 3: .*must not start with a capital/],
  [
    "parties:",
    "contraries: [[contract(learner), salary(900)]]\nparties:",
    /"argCproposal": the beliefs and conclusions are inconsistent/,
  ],
  ["refund: [yes]", [..."abcdefgh"].map((name) => `${name}: [x, y]`).join("\n  "), /more than 5,000 deals/],
])(
  "a scenario with %s changed is rejected with the error's location",
  (original, replacement, expectedMessage) => {
    expect(() => parseScenario(readBundledText("salary").replace(original, replacement))).toThrow(
      expectedMessage,
    );
  },
);
