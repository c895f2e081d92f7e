import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { areContradictory } from "../../../../envs/authority/model/sentences.ts";
import { type AuthorityMeasure, Society } from "../../../../envs/authority/model/society.ts";
import { parseFormula } from "../../../../envs/authority/model/syntax.ts";
import {
  computeStateAfter,
  createGame,
  createSurveyText,
  getTheory,
  HOLIDAY_APPEAL,
  HOLIDAY_FACTS,
  OPENING_OFFER,
  playHeuristicMove,
  playIllocutions,
} from "./fixtures.ts";

const AGENTS = ["a", "b", "c", "d", "e"];
const createSociety = (relations: [string, string, string][], measure: AuthorityMeasure = "minimum") =>
  new Society({ agents: AGENTS, roles: ["boss", "peer"], power: ["boss"], relations, measure });

describe("the authority graph", () => {
  test("is the transitive closure of the power roles, and is rejected if and only if cyclic", () => {
    const agent = fc.constantFrom(...AGENTS);
    const relations = fc.array(fc.tuple(agent, agent, fc.constantFrom("boss", "peer")), { maxLength: 8 });
    fc.assert(
      fc.property(relations, (input) => {
        const closure = new Set(input.filter(([, , role]) => role === "boss").map(([x, y]) => x + y));
        for (const via of AGENTS)
          for (const x of AGENTS)
            for (const y of AGENTS) if (closure.has(x + via) && closure.has(via + y)) closure.add(x + y);
        if (AGENTS.some((x) => closure.has(x + x)))
          return void expect(() => createSociety(input)).toThrow("cycle");
        const society = createSociety(input);
        const actual = AGENTS.flatMap((x) =>
          AGENTS.filter((y) => society.hasAuthorityOver(x, y)).map((y) => x + y),
        );
        expect(new Set(actual)).toEqual(closure);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("ranks a set of agents by its weakest or strongest member, according to the measure", () => {
    const chain: [string, string, string][] = [
      ["a", "b", "boss"],
      ["b", "c", "boss"],
    ];
    const compareSets = (society: Society) => [
      society.isOutranked(["a", "c"], ["b"]),
      society.isOutranked(["b"], ["a", "c"]),
      society.isOutranked(["d"], ["a"]),
    ];
    expect(compareSets(createSociety(chain, "minimum"))).toEqual([true, false, false]);
    expect(compareSets(createSociety(chain, "maximum"))).toEqual([false, true, false]);
  });
});

test.each([
  ["late", "not late", true],
  ["late(a)", "not late(b)", false],
  ["time = 24", "time = 48", true],
  ["time = 24", "time = 24.0", false],
  ["time = 24", "price = 48", false],
  ["time = 24", "not time = 48", false],
  ["time = 24", "time > 24", true],
  ["time = 24", "time < 48", false],
  ["time < 24", "time > 24", true],
  ["time < 48", "time > 24", false],
  ["time < 24", "not time < 48", true],
  ["time < 48", "not time < 24", false],
  ["not time < 48", "not time > 24", true],
  ["not time < 24", "not time > 24", false],
  ["pref(price = 10, price = 20)", "pref(price = 20, price = 10)", true],
  ["pref(price = 10, price = 20)", "pref(price = 10, price = 30)", false],
])("areContradictory(%s, %s) is %s in both argument orders", (firstText, secondText, expected) => {
  const [[first], [second]] = [firstText, secondText].map(parseFormula);
  expect([areContradictory(first, second), areContradictory(second, first)]).toEqual([expected, expected]);
});

describe("an argument's support", () => {
  const game = createGame(createSurveyText({ sd: "{ chairman: [surveyor(smith)], sd: [holiday(smith)] }" }));
  const getSupport = (grounds: string, speaker: string) =>
    game.organisation.argumentEvaluator.getArgument(parseFormula(grounds), parseFormula("time = 48"), speaker)
      .support;

  test("is the sources of the grounds, or the speaker for grounds without a source", () => {
    expect(getSupport("surveyor(smith) & holiday(smith)", "sd")).toEqual(["chairman", "sd"]);
    expect(getSupport("made_up", "sd")).toEqual(["sd"]);
    expect(getSupport("true", "dd")).toEqual(["dd"]);
  });

  test.each([
    ["minimum", false],
    ["maximum", true],
  ])("from the chairman and SD, under measure %s, outranks DD: %s", (measure, isAccepted) => {
    const sd = "{ chairman: [surveyor(smith)], sd: [holiday(smith)] }";
    const state = computeStateAfter(
      createGame(createSurveyText({ dd: "{ dd: [time = 24] }", sd, measure })),
      0,
      "open-minded",
      HOLIDAY_APPEAL,
    );
    expect(getTheory(state).includes("time = 24 <- time = 24")).toBe(!isAccepted);
  });

  test("excludes the sender of a cited illocution that is not a known precedent", () => {
    const unverifiedAppeal = "appeal(sd, dd, time = 48, accept(chairman, sd, time = 48, before))";
    const text = createSurveyText({ dd: "{ dd: [time = 24] }" });
    expect(getTheory(computeStateAfter(createGame(text), 0, "open-minded", unverifiedAppeal))).toEqual([
      "time = 24 <- time = 24",
    ]);
    const textWithPrecedent = `${text}    precedents: ["accept(chairman, sd, time = 48, before)"]`;
    expect(
      getTheory(computeStateAfter(createGame(textWithPrecedent), 0, "open-minded", unverifiedAppeal)),
    ).toEqual(["time = 48 <- accept(chairman, sd, time = 48, before)"]);
  });
});

describe("interpretation", () => {
  test("a conservative agent accepts only an appeal whose support outranks the agent", () => {
    const isAccepted = (sd: string, interpretation: "conservative" | "open-minded") =>
      getTheory(computeStateAfter(createGame(createSurveyText({ sd })), 0, interpretation, HOLIDAY_APPEAL))
        .length > 0;
    expect(isAccepted(HOLIDAY_FACTS, "open-minded")).toBe(true);
    expect(isAccepted(HOLIDAY_FACTS, "conservative")).toBe(false);
    expect(isAccepted(HOLIDAY_FACTS.replace("sd", "chairman"), "conservative")).toBe(true);
  });

  test("an accepted appeal changes the next proposal, unless the result is below the reservation value", () => {
    const bossAppeal = "appeal(dd, sd, time = 24, urgent)";
    const getReply = (reservation: number, lastIllocution: string) =>
      playHeuristicMove(
        "conciliatory",
        playIllocutions(createGame(createSurveyText({ floor: reservation })), OPENING_OFFER, lastIllocution),
      );
    expect(getReply(0, OPENING_OFFER)).toMatch(/^offer.*time = 48/);
    expect(getReply(0, bossAppeal)).toMatch(/^accept.*time = 24/);
    expect(getReply(0.5, bossAppeal)).toMatch(/^offer.*time = 48/);
  });

  test("an accepted appeal to a preference changes the next proposal", () => {
    const game = playIllocutions(
      createGame(createSurveyText()),
      OPENING_OFFER,
      "appeal(dd, sd, pref(time = 24, time = 48), urgent)",
    );
    expect(playHeuristicMove("conciliatory", game)).toMatch(/^accept.*time = 24/);
  });

  test("reset restores the initial theory and awareness", () => {
    const state = computeStateAfter(
      createGame(createSurveyText()),
      0,
      "open-minded",
      HOLIDAY_APPEAL,
      "offer(sd, dd, penalty = full)",
    );
    state.reset();
    expect([getTheory(state), [...state.awareness]]).toEqual([[], [1, 1, 0]]);
  });
});
