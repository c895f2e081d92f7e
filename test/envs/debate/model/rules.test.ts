import { describe, expect, test } from "vitest";
import { createDebateGame, formatLegalMoves, playArguments, sendArgument } from "./fixtures.ts";

const FACTS = "a. b. c. d";

describe("the protocol engine rejects an argument that is", () => {
  test.each([
    ["unsupported", "go -< p"],
    ["non-minimal", "go -< p. p -< a. q -< a"],
    ["inconsistent", "go -< p, ~p. p -< a. ~p -< b"],
  ])("%s", (flaw, argument) => {
    const game = createDebateGame(FACTS, "go -< p. p -< a. q -< a. ~p -< b. go -< p, ~p", "");
    expect(sendArgument(game, argument)).toContain(`ann rejects the argument as ${flaw}`);
    expect([game.session.turns, game.debate.revealedCounts]).toEqual([0, [0, 0]]);
  });

  test("a repetition of a line in the pool", () => {
    const game = createDebateGame(FACTS, "go -< a. go -< a, b, c", "~go -< a, b");
    playArguments(game, "go -< a", ["~go -< a, b", 0]);
    expect(sendArgument(game, "go -< a")).toContain("repeated");
    playArguments(game, ["go -< a, b, c", 1]);
    expect(sendArgument(game, "~go -< a, b", 0)).toContain("repeated");
  });

  test("in contradiction with its own side's line", () => {
    const game = createDebateGame(FACTS, "go -< p. p -< a. ~q -< b, ~p. ~p -< c", "~go -< q. q -< b");
    playArguments(game, "go -< p. p -< a", ["~go -< q. q -< b", 0]);
    expect(sendArgument(game, "~q -< b, ~p. ~p -< c", 1)).toContain("contradictory");
  });

  test("a subargument of an earlier argument in its line", () => {
    const game = createDebateGame(FACTS, "go -< p. p -< a. ~q -< p, b. go -< ~q", "q -< b. ~p -< q, a");
    playArguments(game, "go -< ~q. ~q -< p, b. p -< a", ["~p -< q, a. q -< b", 0]);
    expect(sendArgument(game, "~q -< p, b. p -< a", 1)).toContain("circular");
  });

  test("a blocking answer to a blocking defeater", () => {
    const game = playArguments(createDebateGame(FACTS, "go -< a. go -< c", "~go -< b"), "go -< a", [
      "~go -< b",
      0,
    ]);
    expect(sendArgument(game, "go -< c", 1)).toContain("double-blocking");
    expect(sendArgument(game, "go -< c")).toBeUndefined();
  });

  test("weaker than its target, addressed to an invalid target index, or for another claim", () => {
    const game = createDebateGame(FACTS, "go -< a, b. p -< a", "~go -< a");
    expect(sendArgument(game, "p -< a")).toBe("the asserted argument is not an argument for the claim");
    playArguments(game, "go -< a, b");
    expect(sendArgument(game, "~go -< a", 0)).toBe("the argument does not defeat target 0");
    expect(sendArgument(game, "~go -< a", 7)).toContain("target must be the pool index");
  });

  test("malformed", () => {
    const game = createDebateGame(FACTS, "go -< a", "");
    for (const argument of [
      undefined,
      null,
      3,
      {},
      { rules: [99] },
      { rules: ["length"] },
      { conclusion: -1, rules: [] },
    ]) {
      expect(game.step({ primitive: "Assert", argument })?.reason).toBe("content");
    }
  });
});

test("the marked tree determines the winner, even if a line has odd length", () => {
  const game = createDebateGame(FACTS, "go -< a. ~p -< b, d. ~p -< b, a", "~go -< p. p -< b. ~go -< c");
  playArguments(game, "go -< a", ["~go -< p. p -< b", 0], ["~p -< b, d", 1], ["~go -< c", 0]);
  expect(sendArgument(game, "~p -< b, a", 1)).toContain("would not change whether the claim stands");
  expect(formatLegalMoves(game)).toEqual([]);
  game.step({ primitive: "Retract" });
  expect([game.session.ending, game.payoff(0), game.payoff(1)]).toEqual(["walkaway", -1.25, 0.625]);
  expect(game.createDiagram()).toEqual({
    title: "Dialectical tree for go",
    layout: "tree",
    arguments: [
      { label: "ann: go -< a", status: "out" },
      { label: "bob (blocking): ~go -< p", status: "out" },
      { label: "ann (proper): ~p -< b, d", status: "in" },
      { label: "bob (blocking): ~go -< c", status: "in" },
    ],
    attacks: [
      [1, 0],
      [2, 1],
      [3, 0],
    ],
  });
});

test("a rule is private until used, and is then available to both sides at no cost", () => {
  const game = createDebateGame(FACTS, "go -< a. go -< p, a. p -< b", "~go -< p, a, c");
  const { dialectic, openings } = game.debate.compiled;
  expect(() => game.view(1).formatArgument(openings[0])).toThrow("has not been revealed");
  expect(game.view(1).getLegalMoves()).toEqual([]);
  expect(dialectic.getDefeaters(openings[0])).toHaveLength(1);
  expect(game.view(0).findKnownDefeat(openings[0])).toBeUndefined();
  playArguments(game, "go -< a");
  expect(formatLegalMoves(game)).toEqual([]);
  expect(sendArgument(game, "~go -< p, a, c. p -< b", 0)).toBe(
    "the argument uses a rule that is unknown to the speaker",
  );
  game.reset();
  playArguments(game, "go -< p, a. p -< b", ["~go -< p, a, c. p -< b", 0]);
  expect(game.debate.revealedCounts).toEqual([2, 1]);
});

test("at the deadline, a defeated claim gives the no-deal payoff", () => {
  const game = createDebateGame(FACTS, "go -< a. go -< b", "~go -< a, c", { rounds: 1 });
  playArguments(game, "go -< a", ["~go -< a, c", 0]);
  expect([game.session.ending, game.payoff(0)]).toEqual(["deadline", game.noDealPayoff(0)]);
});
