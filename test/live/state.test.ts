import { describe, expect, test } from "vitest";
import { InputError, LiveAgent, type Scenario } from "../../live/index.ts";
import { createPieScenario } from "../envs/fixtures.ts";
import { createOffer, trainPolicy } from "./fixtures.ts";

const scenario = createPieScenario([0.4, 0.1]);
const policy = { ...trainPolicy(scenario, { episodes: 1, schedule: "every-round" }), table: [] };
const agent = new LiveAgent(policy, scenario);
const session = agent.open({ opens: true });
for (const slices of [0, 1, 2]) session.receive(createOffer(slices));
const state = session.toJSON();

describe("a stored session", () => {
  test("resumes under a table that would have chosen otherwise", () => {
    const retrained = trainPolicy(scenario, { episodes: 300, schedule: "every-round" });
    const table = retrained.table.map((row) => ({ ...row, values: row.values.map((value) => -value) }));
    const other = new LiveAgent({ ...retrained, table }, scenario);
    expect(other.open({ opens: true }).toJSON().choices[0]).not.toBe(state.choices[0]);
    const resumed = other.resume(state);
    expect([resumed.moves, resumed.opening, resumed.toJSON()]).toEqual([
      session.moves,
      session.opening,
      state,
    ]);
    expect(resumed.explain(0).chosenBy).toBe("fallback");
  });

  test("resumes regardless of the scenario's key order, and does not count replayed decisions", () => {
    const reversed = JSON.parse(JSON.stringify(scenario), (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
    const other = new LiveAgent(policy, reversed);
    expect(other.resume(state).moves).toEqual(session.moves);
    expect(other.decisions).toBe(0);
  });

  test.each([
    ['saved with scenario "', policy, { ...scenario, name: "cake" }, 1],
    ['saved with side "side 0", expected "side 1"', policy, scenario, 2],
    ["saved with rounds 20, expected 30", { ...policy, frame: { ...policy.frame, rounds: 30 } }, scenario, 1],
    ["saved with other attributes, preferences", policy, createPieScenario([0.5, 0.1]), 1],
    ["observations or actions", trainPolicy(scenario, { episodes: 1, schedule: "sparse" }), scenario, 1],
  ])("is rejected by another agent with %j", (expectedMessage, testPolicy, testScenario: Scenario, side) => {
    expect(() => new LiveAgent(testPolicy, testScenario, { side }).resume(state)).toThrow(expectedMessage);
  });

  test.each([
    ["not a session file", { format: undefined }],
    ["newer session file", { version: 3 }],
    ["heard[0][1]: expected number", { heard: [[1, "3"]] }],
    ["altered: checksum mismatch", { heard: state.heard.with(0, [1, 1]) }],
    ["altered: checksum mismatch", { heard: state.heard.slice(1), choices: state.choices.slice(1) }],
    ["altered: checksum mismatch", { check: state.check + 1 }],
    ["altered: the counterpart sent an illegal message", { opens: false }],
    ["altered: the counterpart sent an illegal message", { heard: [[9]] }],
    ['altered: attribute "slices"', { heard: [[1, 11]] }],
    ["altered: encoded offer [1,1,1] does not match", { heard: [[1, 1, 1]] }],
    ["altered: choices[0] is missing, expected a legal decision for turn 0", { choices: [] }],
    [
      "altered: choices[1] is 9999, expected a legal decision for turn 2",
      { choices: state.choices.with(1, 9999) },
    ],
    ['3 of 3 entries of "heard" and 4 of 5 entries of "choices"', { choices: [...state.choices, 0] }],
  ])("is rejected with %j (case %#), and other sessions are unaffected", (expectedMessage, changes) => {
    const resumeSession = () => agent.resume({ ...state, ...changes });
    expect(resumeSession).toThrow(InputError);
    expect(resumeSession).toThrow(expectedMessage);
    expect(session.toJSON()).toEqual(state);
  });

  test("is rejected if any one decision is changed", () => {
    for (const index of state.choices.keys()) {
      for (let choice = 0; choice < 40; choice++) {
        if (choice === state.choices[index]) continue;
        expect(() => agent.resume({ ...state, choices: state.choices.with(index, choice) })).toThrow(
          "altered",
        );
      }
    }
  });
});
