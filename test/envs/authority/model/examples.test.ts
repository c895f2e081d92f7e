import { describe, expect, test } from "vitest";
import { formatIllocution, validateIllocution } from "../../../../envs/authority/model/illocutions.ts";
import { parseFormula, parseIllocution } from "../../../../envs/authority/model/syntax.ts";
import {
  computeStateAfter,
  createGame,
  createHeuristicPlayer,
  createSurveyText,
  getKnownIssues,
  getTheory,
  HOLIDAY_APPEAL,
  HOLIDAY_FACTS,
  OPENING_OFFER,
  playHeuristicMove,
  playIllocutions,
} from "./fixtures.ts";

/** Creates the scenario text of the paper's full business process, with `parties` negotiating. */
const createQuoteProcessText = (...parties: string[]) => `
agents: [chairman, csd, dd, sd, vc1, vc2]
roles: [boss, contractor]
power: [boss, contractor]
relations:
  chairman: { csd: boss, dd: boss }
  dd: { sd: boss }
  csd: { vc1: contractor, vc2: contractor }
issues:
  company: [a, b]
  price: { min: 10, max: 20, step: 5 }
  time: { min: 24, max: 72, step: 24 }
  delay: { choices: [24, 48], optional: true }
parties:
${parties.map((name) => `  ${name}: { preferences: { time: { weight: 1, prefer: lower } }, unaware-of: [delay] }`).join("\n")}
`;

describe("Example 1", () => {
  const dialogue = [
    "offer(csd, vc1, company = a & price = 10 & time = 24)",
    "appeal(vc1, csd, company = a & price = 20 & time = 48, financial_status = bad & quality_vetting = high)",
    "appeal(vc1, csd, company = b & delay = 24, accept(vc1, csd, company = a & price = 20 & time = 48, t2))",
  ];

  test("is a legal thread, in which one agent speaks twice and raises an issue", () => {
    const game = playIllocutions(createGame(createQuoteProcessText("csd", "vc1")), ...dialogue.slice(0, 2));
    const [thread] = game.frame.object;
    expect(thread.lastProposal?.toJSON()).toEqual({ company: "a", price: 20, time: 48 });
    expect([...thread.raisedIssues]).toEqual([0, 0, 0, 0]);
    playIllocutions(game, dialogue[2]);
    expect(thread.illocutions.map(formatIllocution)).toEqual(dialogue);
    expect([...thread.raisedIssues]).toEqual([0, 0, 0, 1]);
    expect(thread.active).toBe(true);
  });

  test("extends the hearer's theory, and then the hearer's known issues", () => {
    const game = createGame(createQuoteProcessText("csd", "vc1"));
    const stateAfterAppeal = computeStateAfter(game, 0, "open-minded", dialogue[1]);
    expect(getTheory(stateAfterAppeal)).toContain("financial_status = bad <- financial_status = bad");
    expect(getKnownIssues(stateAfterAppeal, game)).not.toContain("delay");
    expect(getKnownIssues(computeStateAfter(game, 0, "open-minded", ...dialogue.slice(1)), game)).toContain(
      "delay",
    );
  });
});

describe.each(["minimum", "maximum"])("Example 2, by %s authority", (measure) => {
  const bossAppeal = "appeal(dd, sd, time = 24, time = 24)";
  const createSurveyGame = () =>
    createGame(createSurveyText({ sd: HOLIDAY_FACTS, dd: "{ dd: [time = 24] }", measure }));

  test("the arguments attack each other, and the boss's is preferred", () => {
    const { argumentEvaluator } = createSurveyGame().organisation;
    const holidayArgument = argumentEvaluator.getArgument(
      parseFormula("surveyor(smith) & holiday(smith)"),
      parseFormula("time = 48"),
      "sd",
    );
    const bossArgument = argumentEvaluator.getArgument(
      parseFormula("time = 24"),
      parseFormula("time = 24"),
      "dd",
    );
    expect([holidayArgument.attacks(bossArgument), bossArgument.attacks(holidayArgument)]).toEqual([
      true,
      true,
    ]);
    expect([holidayArgument.support, bossArgument.support]).toEqual([["sd"], ["dd"]]);
    expect([
      argumentEvaluator.isPreferred(bossArgument, holidayArgument),
      argumentEvaluator.isPreferred(holidayArgument, bossArgument),
    ]).toEqual([true, false]);
  });

  test("SD drops its argument and keeps its facts, and DD keeps its argument", () => {
    const holidayArgument = "time = 48 <- holiday(smith) & surveyor(smith)";
    expect(getTheory(computeStateAfter(createSurveyGame(), 1, "open-minded"))).toContain(holidayArgument);
    const theoryAfter = getTheory(computeStateAfter(createSurveyGame(), 1, "open-minded", bossAppeal));
    expect(theoryAfter).not.toContain(holidayArgument);
    expect(theoryAfter).toEqual(
      expect.arrayContaining(["time = 24 <- time = 24", "holiday(smith) <- holiday(smith)"]),
    );
    expect(getTheory(computeStateAfter(createSurveyGame(), 0, "open-minded", HOLIDAY_APPEAL))).toEqual([
      "time = 24 <- time = 24",
    ]);
  });

  test("an obedient SD appeals and then accepts, and the diagram marks its appeal as defeated", () => {
    const startedGame = playIllocutions(createSurveyGame(), OPENING_OFFER);
    const sd = createHeuristicPlayer("obedient", startedGame);
    expect(sd()).toBe("appeal(sd, dd, time = 48, holiday(smith) & surveyor(smith))");
    playIllocutions(startedGame, bossAppeal);
    expect(sd()).toBe("accept(sd, dd, time = 24 & service = survey)");
    expect(startedGame.createDiagram()).toMatchObject({
      arguments: [{ status: "out" }, { label: "dd: time = 24 [dd]", status: "in" }],
      attacks: [
        [0, 1],
        [1, 0],
      ],
    });
  });
});

describe("Example 3", () => {
  const game = createGame(createSurveyText({ sd: HOLIDAY_FACTS }));
  const theoryBefore = getTheory(computeStateAfter(game, 1, "open-minded"));
  const interpretText = (text: string) => computeStateAfter(game, 1, "open-minded", text);

  test.each([
    "offer(dd, sd, penalty = full)",
    "request(dd, sd, penalty = ?)",
    "threaten(dd, sd, not accept(sd, dd, penalty = full), withdraw(dd, sd))",
    "reward(dd, sd, accept(sd, dd, time = 24), offer(dd, sd, penalty = token))",
  ])("%s adds issues and leaves the theory unchanged", (text) => {
    expect(getKnownIssues(interpretText(text), game)).toEqual(["time", "service", "penalty"]);
    expect(getTheory(interpretText(text))).toEqual(theoryBefore);
  });

  test("an unattacked appeal adds its issues, claim and grounds", () => {
    const state = interpretText("appeal(csd, sd, penalty = full, late_before)");
    expect(getKnownIssues(state, game)).toContain("penalty");
    expect(getTheory(state).filter((text) => !theoryBefore.includes(text))).toEqual([
      "late_before <- late_before",
      "penalty = full <- late_before",
    ]);
  });

  test("grounds that are an illocution do not enter the theory", () => {
    const state = interpretText("appeal(csd, sd, penalty = full, accept(dd, csd, penalty = full, before))");
    expect(getTheory(state).filter((text) => !theoryBefore.includes(text))).toEqual([
      "penalty = full <- accept(dd, csd, penalty = full, before)",
    ]);
  });

  test("an appeal that is attacked, and not preferred, changes neither theory nor issues", () => {
    const state = interpretText("appeal(csd, sd, time = 24 & penalty = full, urgent)");
    expect(getKnownIssues(state, game)).not.toContain("penalty");
    expect(getTheory(state)).toEqual(theoryBefore);
  });
});

describe("Example 4", () => {
  const createOpenedGame = (floor = 0) => {
    const sd = "{ sd: [surveyor(smith) & holiday(smith), not fully_staffed] }";
    return playIllocutions(
      createGame(createSurveyText({ dd: "{ dd: [policy_time = 24] }", sd, floor })),
      OPENING_OFFER,
      HOLIDAY_APPEAL,
    );
  };

  test("an authoritarian DD threatens, and an obedient SD accepts a deal that reaches its reservation value", () => {
    const game = createOpenedGame();
    expect(playHeuristicMove("authoritarian", game)).toBe(
      "threaten(dd, sd, not accept(sd, dd, time = 24 & service = survey), appeal(dd, chairman, deadline_missed, not accept(sd, dd, ...)))",
    );
    expect(playHeuristicMove("obedient", game)).toBe("accept(sd, dd, time = 24 & service = survey)");
    expect(game.session.ending).toBe("deal");
  });

  test("an obedient SD makes a counter-offer if the deal is below its reservation value", () => {
    const game = createOpenedGame(0.5);
    playHeuristicMove("authoritarian", game);
    expect(playHeuristicMove("obedient", game)).toBe("offer(sd, dd, time = 48 & service = survey)");
  });

  test("an obedient agent ignores a subordinate's threat", () => {
    const threat = "threaten(sd, dd, not accept(dd, sd, time = 48), withdraw(sd, dd))";
    expect(
      playHeuristicMove("obedient", playIllocutions(createGame(createSurveyText()), OPENING_OFFER, threat)),
    ).toMatch(/^offer.*time = 24/);
  });

  test("a conciliatory DD cites the policy, and an obedient SD undercuts the appeal", () => {
    const game = createOpenedGame();
    expect(playHeuristicMove("conciliatory", game)).toBe("appeal(dd, sd, time = 24, policy_time = 24)");
    expect(playHeuristicMove("obedient", game)).toBe(
      "appeal(sd, dd, not policy_time = 24, not fully_staffed)",
    );
  });
});

describe("the sample arguments", () => {
  test.each([
    ["1", "appeal(csd, vc1, offer(vc2, csd, price = 10), true)", "I hold that vc2 offers me price = 10."],
    [
      "1",
      "threaten(csd, vc1, not offer(vc1, csd, price = 10), withdraw(csd, vc1))",
      "Unless you offer me price = 10, I will break off with you.",
    ],
    [
      "2",
      "threaten(csd, vc1, not offer(vc1, csd, time < 48), not request(csd, vc1, ..., future))",
      "Unless you offer me time < 48, I will not ask you for a deal in future.",
    ],
    [
      "3",
      "threaten(dd, sd, not accept(sd, dd, time < 48), appeal(dd, chairman, deadline_missed, not accept(sd, dd, time < 48)))",
      "I will tell chairman that deadline_missed, because you do not accept time < 48.",
    ],
    [
      "4",
      "reward(csd, dd, accept(dd, csd, time < 48), appeal(csd, chairman, satisfied(a), accept(dd, csd, time < 48)))",
      "If you accept time < 48, I will tell chairman that satisfied(a)",
    ],
    [
      "5",
      "reward(csd, vc1, accept(vc1, csd, time = 24), request(csd, vc1, price = ?, future))",
      "If you accept time = 24, I will ask you for price = ? in future.",
    ],
    [
      "6",
      "appeal(csd, vc1, time = 24 & price = 15, accept(vc1, csd, time = 24 & price = 15, before))",
      "because you did accept time = 24, price = 15 before",
    ],
    ["7", "appeal(csd, dd, time = 48, policy_time = 48)", "I hold that time = 48, because policy_time = 48."],
    [
      "8",
      "appeal(vc1, csd, time = 72, financial_status = trouble & quality_vetting = high)",
      "because financial_status = trouble and quality_vetting = high",
    ],
    [
      "9",
      "appeal(dd, csd, time > 48, surveyor(smith) & holiday(smith))",
      "I hold that time > 48, because surveyor(smith) and holiday(smith).",
    ],
    [
      "10",
      "appeal(sd, dd, time > 48, number_premises = high)",
      "I hold that time > 48, because number_premises = high.",
    ],
    [
      "in section 3.1",
      "threaten(dd, sd, not accept(sd, dd, time = 24, t2), appeal(dd, chairman, sd = incompetent, not accept(sd, dd, time = 24, t2), t3))",
      "that sd = incompetent",
    ],
  ])("argument %s round-trips, is a legal move and is formatted in English: %s", (_, text, expectedProse) => {
    const illocution = parseIllocution(text);
    const { from, to } = illocution;
    const game = createGame(createQuoteProcessText(from, to));
    validateIllocution(illocution, game.organisation.society);
    expect(formatIllocution(illocution)).toBe(text);
    playIllocutions(game, `offer(${to}, ${from}, company = a & price = 20 & time = 48)`, text);
    expect(game.dialogue()[1].text).toContain(expectedProse);
  });
});
