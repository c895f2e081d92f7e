import { describe, expect, test } from "vitest";
import { SessionRunner } from "../../../../envs/core/session-runner.ts";
import { DebateGame } from "../../../../envs/debate/game.ts";
import { generateDebate } from "../../../../envs/debate/model/generate.ts";
import { PROTOCOLS } from "../../../../envs/debate/model/protocols.ts";
import { HEURISTICS } from "../../../../policies/heuristic/debate/index.ts";
import { Program } from "../../../../src/reasoning/delp/program.ts";
import { answerQuery } from "../../../../src/reasoning/delp/query.ts";
import { parseLiteral, parseRule } from "../../../../src/reasoning/logic/syntax.ts";
import { createDebateGame, formatLegalMoves, playArguments, sendArgument } from "./fixtures.ts";

const debaters = HEURISTICS.entries.map(({ factory }) => factory);
const [exhaustive] = debaters;
const isUndefeated = (entry) => !entry.defeaters.some(isUndefeated);

test("all 48 protocols terminate on generated programs without a deadline, with the result of the marked pool", () => {
  expect(new Set(PROTOCOLS.map((protocol) => JSON.stringify(protocol))).size).toBe(48);
  const endings = new Set();
  for (const [seed, protocol] of PROTOCOLS.entries()) {
    const game = new DebateGame({ name: "generated", ...generateDebate(seed, 1, protocol) }, 100_000);
    for (const debater of debaters) {
      expect(
        new SessionRunner(game).runSession(game.seats[seed % 2], debater, exhaustive, seed),
      ).toBeUndefined();
      const { entries, roots } = game.debate.pool;
      expect(entries.map(({ undefeated }) => undefeated)).toEqual(entries.map(isUndefeated));
      expect(game.session.ending).toBe(roots.some(isUndefeated) ? "deal" : "walkaway");
      endings.add(game.session.ending);
    }
  }
  expect(endings.size).toBe(2);
});

test("without private rules, exhaustive debaters reach a deal if and only if the claim is warranted", () => {
  const answers = new Set();
  for (let seed = 0; seed < 25; seed++) {
    const scenario = generateDebate(seed);
    const shared = [...scenario.shared, ...scenario.debaters.flatMap(({ rules }) => rules)];
    const publicDebaters = scenario.debaters.map((debater) => ({ ...debater, rules: [] }));
    const game = new DebateGame({ ...scenario, name: "open", shared, debaters: publicDebaters }, 100_000);
    new SessionRunner(game).runSession(game.seats[0], exhaustive, exhaustive, 0);
    const { answer } = answerQuery(new Program(shared.map(parseRule)), parseLiteral(scenario.claim));
    expect(game.session.ending === "deal").toBe(answer === "YES");
    answers.add(answer === "YES");
  }
  expect(answers.size).toBe(2);
});

describe("criteria", () => {
  // Bob's argument is the more specific and the longer.
  const getDefeatType = (setting, ...criteria) => {
    const game = createDebateGame("a. b", "go -< a", "~go -< a, p. p -< b", {
      protocol: { criteria: setting },
      criteria,
    });
    return playArguments(game, "go -< a").view(1).getLegalMoves()[0]?.defeat;
  };

  test.each([
    ["default", ["brevity"], ["brevity"], "proper"],
    ["common", ["specificity", "none"], ["brevity", "none"], "blocking"],
    ["judge", ["specificity"], ["specificity"], "proper"],
    ["judge", ["specificity"], ["none"], undefined],
    ["setup", ["brevity", "specificity"], ["specificity", "none", "brevity"], "proper"],
    ["setup", ["brevity"], ["specificity"], "blocking"],
  ])("setting %s with criteria %j and %j gives the defeat %s", (setting, first, second, defeat) => {
    expect(getDefeatType(setting, first, second)).toBe(defeat);
  });

  test("DebateGame accepts custom criteria", () => {
    const debaters = [
      { name: "ann", criteria: ["late"], rules: ["go -< a"] },
      { name: "bob", criteria: ["late"], rules: ["~go -< a"] },
    ] as const;
    const scenario = { ...generateDebate(0), name: "own", claim: "go", shared: ["a"], debaters };
    const game = new DebateGame(scenario, 5, {
      late: () => (first, second) => first.rules[0] > second.rules[0],
    });
    game.reset();
    expect(playArguments(game, "go -< a").view(1).getLegalMoves()).toMatchObject([{ defeat: "proper" }]);
  });

  test("setting common rejects disjoint criteria", () => {
    expect(() => getDefeatType("common", ["brevity"], ["none"])).toThrow(
      "both sides list, got [brevity] and [none]",
    );
  });
});

describe("knowledge", () => {
  const createGameWithSetting = (knowledge, ann, bob) =>
    createDebateGame("a", `go -< b. ${ann}`, bob, { protocol: { knowledge } });

  test("shared allows no private fact", () => {
    expect(() => createGameWithSetting("shared", "b", "")).toThrow('"b" is strict and private to one side');
    expect(formatLegalMoves(createGameWithSetting("shared", "b", "b"))).toEqual(["go, because go -< b"]);
  });

  test("a consistent union allows private facts, which arguments cite", () => {
    expect(formatLegalMoves(createGameWithSetting("consistent-union", "b", "c"))).toEqual([
      "go, because go -< b; b",
    ]);
    expect(() => createGameWithSetting("consistent-union", "b", "~b <- a")).toThrow(
      'together derive both "b" and its negation',
    );
  });

  test("conflict-free subsets drop the later of two conflicting clauses", () => {
    expect(formatLegalMoves(createGameWithSetting("conflict-free-subsets", "b. c", "~b"))).toHaveLength(1);
    expect(formatLegalMoves(createGameWithSetting("conflict-free-subsets", "c. b", "~b"))).toEqual([]);
    expect(() => createGameWithSetting("conflict-free-subsets", "b. ~b", "")).toThrow(
      'strict rules of "ann" derive both',
    );
  });
});

describe("trust", () => {
  const createGameWithSetting = (trust, ann, bob) =>
    createDebateGame("a", ann, bob, { protocol: { trust, knowledge: "consistent-union" } });
  const getRejectingChecker = (game) =>
    sendArgument(game, "go -< p. p -< a")?.split(" rejects the argument as inconsistent")[0];

  test.each([
    ["total", "ann", undefined],
    ["adversary", "bob", "bob"],
    ["judge", "the judge", "the judge"],
    ["own-knowledge", undefined, "bob"],
  ])(
    "%s: a conflict with the speaker's facts is detected by %s, and with the listener's by %s",
    (trust, speakerFactChecker, second) => {
      expect(getRejectingChecker(createGameWithSetting(trust, "go -< p. p -< a. ~p", ""))).toBe(
        speakerFactChecker,
      );
      expect(getRejectingChecker(createGameWithSetting(trust, "go -< p. p -< a", "~p"))).toBe(second);
    },
  );

  test("setting adversary discloses the strict knowledge, and setting judge does not", () => {
    expect(formatLegalMoves(createGameWithSetting("adversary", "go -< b", "b"))).toEqual([
      "go, because go -< b",
    ]);
    expect(formatLegalMoves(createGameWithSetting("judge", "go -< b", "b"))).toEqual([]);
  });

  test("a private fact is a proper defeater that cannot be rebutted", () => {
    const game = playArguments(createGameWithSetting("total", "go -< p. p -< a", "~p"), "go -< p. p -< a", [
      "~p",
      0,
    ]);
    expect([game.session.log[1].defeat, formatLegalMoves(game)]).toEqual(["proper", []]);
  });
});
