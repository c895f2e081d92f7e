import { expect, test, vi } from "vitest";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";

const space = new OutcomeSpace([{ name: "colour", type: "choice", choices: ["red", "blue"] }]);

test.each([1, 2, 3, 5])("getUtility returns the value of each of %i evaluators", (evaluatorCount) => {
  const outcome = space.parseOutcome({ colour: "red" });
  const utilities = Array.from({ length: evaluatorCount }, (_, index) => index / 10);
  const evaluators = utilities.map((utility) => ({ of: vi.fn(() => utility) }));
  for (let round = 0; round < 3; round++)
    expect(evaluators.map((evaluator) => outcome.getUtility(evaluator))).toEqual(utilities);
  if (evaluatorCount <= 3) for (const { of } of evaluators) expect(of).toHaveBeenCalledOnce();
});
