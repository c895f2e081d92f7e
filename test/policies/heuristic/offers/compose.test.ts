import { describe, expect, test } from "vitest";
import {
  type Condition,
  compose,
  type StrategyComponent,
  type StrategyComponents,
} from "../../../../policies/heuristic/offers/compose.ts";
import {
  acceptCombi,
  acceptNext,
  acceptTime,
  when,
} from "../../../../policies/heuristic/offers/conditions.ts";
import { timeDependent } from "../../../../policies/heuristic/offers/time-dependent.ts";
import { ValueCounts } from "../../../../src/opponent-models/value-counts.ts";
import {
  createLinearScenario,
  createTableScenario,
  playScript,
  playScriptSeeds,
  repeatOffer,
} from "./script.ts";

const alwaysTrue = when(() => true);
const offerWorstOutcome: StrategyComponents["offers"] = ({ index }) => ({
  plan: () => index.outcomeAt(index.size - 1),
});

describe("compose", () => {
  const script = {
    scenario: createLinearScenario(10, { reservation: 0.45 }),
    rounds: 3,
    offers: [0.4, 0.4, 0.5],
  };

  test("never offers or accepts below the reservation value", () => {
    const agent = compose("meek", { offers: offerWorstOutcome, accepts: alwaysTrue });
    expect(playScript(agent, script)).toMatchObject({ utilities: [0.5, 0.5], ending: "deal", round: 3 });
  });

  test("ignores walksAway in the opening move", () => {
    const agent = compose("rude", { offers: offerWorstOutcome, walksAway: alwaysTrue });
    expect(playScript(agent, { ...script, opens: true })).toMatchObject({
      utilities: [0.5],
      ending: "walkaway",
      round: 2,
    });
  });
});

describe("acceptance conditions", () => {
  /** Returns the round, of 9, in which an agent that concedes as `1 - t^(1/e)` accepts. */
  const findAcceptanceRound = (accepts: StrategyComponent<Condition>, e: number, offers: number[]) => {
    const agent = compose("test", { offers: timeDependent(e), accepts });
    const { ending, round } = playScript(agent, { scenario: createLinearScenario(100), rounds: 9, offers });
    return ending === "deal" ? round : undefined;
  };

  test("AC_next scales and shifts the offer", () => {
    expect(findAcceptanceRound(acceptNext(), 1, [0.31])).toBe(7);
    expect(findAcceptanceRound(acceptNext(2), 1, [0.31])).toBe(4);
    expect(findAcceptanceRound(acceptNext(2, 0.1), 1, [0.31])).toBe(3);
  });

  test("AC_time depends only on turnsLeft", () => {
    expect(findAcceptanceRound(acceptTime(), 1, [1])).toBe(9);
    expect(findAcceptanceRound(acceptTime(3), 0, [0])).toBe(7);
  });

  test("AC_combi compares with as many recent offers as there are turns left", () => {
    const offers = [0.9, 0.9, 0.9, 0.9, 0.6, 0.1, 0.4, 0.3, 0.2];
    expect(findAcceptanceRound(acceptCombi("mean", 4), 0, offers)).toBe(7);
    expect(findAcceptanceRound(acceptCombi("max", 4), 0, offers)).toBe(9);
    expect(findAcceptanceRound(acceptCombi("mean", 3), 0, [0.1])).toBe(7);
    expect(findAcceptanceRound(acceptCombi(), 0, [0.1, 1])).toBe(2);
  });

  test("a condition's state is reset between sessions", () => {
    const acceptThirdOffer: StrategyComponent<Condition> = () => {
      let callCount = 0;
      const resetCallCount = () => {
        callCount = 0;
      };
      return { holds: () => ++callCount === 3, reset: resetCallCount };
    };
    const agent = compose("patient", { offers: timeDependent(0), accepts: acceptThirdOffer });
    const results = playScriptSeeds(agent, { scenario: createLinearScenario(10), rounds: 9, offers: [0] }, 3);
    expect(results.map(({ round }) => round)).toEqual(repeatOffer(3, 3));
  });
});

test("the opponent model learns only in update(), from every offer so far", () => {
  const estimates: number[] = [];
  const agent = compose("curious", {
    model: (space) => new ValueCounts(space),
    offers: (view, opponent) => ({
      plan() {
        const best = view.index.outcomeAt(0);
        estimates.push((view.round === 4 ? opponent.update() : opponent.model).estimate(best));
        return best;
      },
    }),
  });
  const offers = [
    { a: 1, b: 0 },
    { a: 0, b: 1 },
    { a: 1, b: 0 },
    { a: 0, b: 0 },
  ];
  playScriptSeeds(
    agent,
    { scenario: createTableScenario({ a: [0, 0.5], b: [0, 0.5] }), rounds: 4, offers },
    2,
  );
  expect(estimates).toEqual([0, 0, 0, 3 / 8, 0, 0, 0, 3 / 8]);
});
