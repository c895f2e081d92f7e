import { expect, test } from "vitest";
import { checkMarket } from "../../../../envs/market/model/check.ts";
import { generateMarket } from "../../../../envs/market/model/generate.ts";
import { InputError } from "../../../../src/errors.ts";
import { bench } from "../../../../training/commands/bench.ts";
import { createScenario } from "./fixtures.ts";

test.each([
  [
    { ann: { desires: { customer: 1 } } },
    'agent "Ann": unknown desire "customer"; did you mean "customers"?',
  ],
  [{ service: { satisfies: "glory" } }, 'service "haulage": unknown desire "glory"'],
  [{ mill: { beliefs: { Ann: { desires: { glory: 1 } } } } }, 'beliefs about "Ann": unknown desire "glory"'],
  [{ mill: { beliefs: { Anne: {} } } }, 'beliefs: unknown agent "Anne"; did you mean "Ann"?'],
  [{ mill: { acquaintances: "Zed" } }, 'acquaintances: unknown agent "Zed"'],
  [{ top: { negotiator: "Mil" } }, 'unknown agent "Mil"; did you mean "Mill"?'],
  [{ mill: { abilities: "fly" } }, 'unknown action "fly"'],
  [{ mill: { intentions: "refer" } }, 'intentions: unknown service "refer"'],
  [{ ann: { owes: "storage" } }, 'unknown service "storage"'],
  [{ ann: { profile: "farm" } }, 'unknown profile "farm"; did you mean "firm"?'],
  [{ ann: { type: "timmid" } }, 'unknown type "timmid"'],
  [{ service: { frame: "auction" } }, 'unknown frame "auction"'],
  [{ top: { constants: { threat: -1 } } }, "the constant threat must be from 0 to 100"],
  [{ top: { days: 1001 } }, "must be a whole number from 1 to 1,000"],
  [{ ann: { desires: { customers: { worth: 1, from: 3, until: 2 } } } }, 'desire "customers": until must be'],
  [{ mill: { desires: {} } }, "intentions: expected a service that satisfies"],
])("readMarket rejects %j with a one-line error that names the cause", (overrides, expectedError) => {
  expect(() => createScenario(overrides)).toThrow(InputError);
  expect(() => createScenario(overrides)).toThrow(expectedError);
  expect(() => createScenario(overrides)).toThrow(/^s\.json[^\n]*$/);
});

test.each([
  [
    { scenario: createScenario({ ann: { strategy: "linaer" } }) },
    'the strategy of "Ann": unknown agent "linaer"',
  ],
  [{ agents: "timid" }, '"timid" plays the partners'],
  [{ opponents: "silent" }, '"silent" plays the negotiator'],
])("bench rejects an unknown strategy or an agent in the wrong seat (%#)", async (options, expectedError) => {
  const baseOptions = { env: "market", agents: "silent", sessions: 1, workers: 1, save: false };
  await expect(bench({ ...baseOptions, ...options })).rejects.toThrow(expectedError);
});

test("generateMarket is deterministic, returns plain JSON and includes false beliefs", () => {
  const scenario = checkMarket({ ...generateMarket(7, 10), name: "seven" });
  expect(JSON.parse(JSON.stringify(scenario))).toEqual({ ...generateMarket(7, 10), name: "seven" });
  expect(generateMarket(8, 10).partners).not.toEqual(scenario.partners);
  const correctlyBelieved = scenario.partners.filter(
    ({ desires }, i) => JSON.stringify(desires) === JSON.stringify(scenario.negotiator.beliefs[i].desires),
  );
  expect(scenario.partners).toHaveLength(100);
  expect(correctlyBelieved.length).toBeGreaterThan(20);
  expect(correctlyBelieved.length).toBeLessThan(60);
});
