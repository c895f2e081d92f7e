import { describe, expect, test } from "vitest";
import type { Seat } from "../../../envs/core/game.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../../src/protocol/alternating-offers.ts";
import { getTranscript } from "../../../src/protocol/session.ts";
import { repeatOffer } from "../../policies/heuristic/offers/script.ts";
import {
  ANSWERING,
  createOffersEnv,
  createScriptedNegotiator,
  getRewardScheme,
  OPENING,
  playLabels,
} from "../fixtures.ts";

/** Plays the learner as the paper's A, and writes the session in the notation of its Table 1. */
function playSession(
  k: number,
  seat: Seat,
  actionLabels: string[],
  opponentScript: (number | OffersMessage)[],
) {
  const env = createOffersEnv(createScriptedNegotiator(...opponentScript), {
    rounds: k,
    seat,
    observation: "paper",
    reward: getRewardScheme("paper"),
  });
  const getStateLabel = ({ observation }: ReturnType<typeof env.reset>) =>
    env.observationSpace.describe(observation.features).state;
  const start = getStateLabel(env.reset());
  const { steps, last, total } = playLabels(env, ...actionLabels);
  const messages = getTranscript(env.game.session).map(({ party, message: { primitive } }) =>
    primitive === "Propose" ? "P" : `${primitive[0]}^${"AB"[party]}`,
  );
  expect([last.terminated, last.truncated]).toEqual([true, false]);
  return {
    actions: [...messages, ...(last.info.reply === "ok" ? ["ok"] : [])].join(" "),
    states: [start, ...steps.map(getStateLabel)],
    utility: total,
    rewards: steps.map(({ reward }) => reward),
    reply: last.info.reply,
  };
}

function createExpectedRow(actions: string, visitsToSN: number, state: string, utility: number) {
  return {
    actions,
    states: ["SI", ...repeatOffer("SN", visitsToSN), state],
    utility: expect.closeTo(utility, 12),
  };
}

const repeatModifReqPair = (n: number) => "M^A M^B ".repeat(n);
const repeatHold = (count: number) => repeatOffer("hold", count);

describe.each([2, 5, 8, 40])("with a deadline of k = %d", (k) => {
  test("{P, A^B} and {P, R^B}", () => {
    expect(playSession(k, OPENING, ["hold"], [ACCEPT])).toMatchObject(
      createExpectedRow("P A^B", 0, "SA^B", 1),
    );
    expect(playSession(k, OPENING, ["hold"], [REJECT])).toMatchObject(
      createExpectedRow("P R^B", 0, "SR^B", -1),
    );
  });

  // With n = 0 the first two are the table's third and fourth rows.
  describe.each([...new Set([0, 1, 3, k - 2])].filter((n) => n <= k - 2))("and n = %d", (n) => {
    test("{P, M^B, {M^A, M^B}^n, A^A, ok}", () => {
      expect(playSession(k, OPENING, [...repeatHold(n + 1), "accept"], [1])).toMatchObject(
        createExpectedRow(`P M^B ${repeatModifReqPair(n)}A^A ok`, n + 1, "SA^A", 1 - (2 * n + 1) / k),
      );
    });

    test("{P, M^B, {M^A, M^B}^n, R^A, ok}", () => {
      expect(playSession(k, OPENING, [...repeatHold(n + 1), "reject"], [1])).toMatchObject(
        createExpectedRow(`P M^B ${repeatModifReqPair(n)}R^A ok`, n + 1, "SR^A", -1 - (2 * n + 1) / k),
      );
    });

    test("{P, M^B, {M^A, M^B}^n, M^A, A^B}", () => {
      expect(playSession(k, OPENING, ["hold"], [...repeatOffer(1, n + 1), ACCEPT])).toMatchObject(
        createExpectedRow(`P M^B ${repeatModifReqPair(n)}M^A A^B`, n + 1, "SA^B", 1 - (2 * (n + 1)) / k),
      );
    });

    test("{P, M^B, {M^A, M^B}^n, M^A, R^B}", () => {
      expect(playSession(k, OPENING, ["hold"], [...repeatOffer(1, n + 1), REJECT])).toMatchObject(
        createExpectedRow(`P M^B ${repeatModifReqPair(n)}M^A R^B`, n + 1, "SR^B", -1 - (2 * (n + 1)) / k),
      );
    });

    test("the answering seat pays for each ModifReq too", () => {
      expect(playSession(k, ANSWERING, [...repeatHold(n), "accept"], [1])).toMatchObject(
        createExpectedRow(`P ${repeatModifReqPair(n)}A^A ok`, n, "SA^A", 1 - (2 * n) / k),
      );
      expect(playSession(k, ANSWERING, ["hold"], [...repeatOffer(1, n + 1), REJECT])).toMatchObject(
        createExpectedRow(`P ${repeatModifReqPair(n)}M^A R^B`, n, "SR^B", -1 - (2 * n + 1) / k),
      );
    });
  });

  test("the deadline counts as a Reject by the next party to move", () => {
    const utility = -1 - (2 * k - 1) / k;
    expect(playSession(k, OPENING, ["hold"], [1])).toMatchObject({
      ...createExpectedRow(`P M^B ${repeatModifReqPair(k - 1)}`.trim(), k - 1, "SR^A", utility),
      reply: "Reject",
    });
    expect(playSession(k, ANSWERING, ["hold"], [1])).toMatchObject({
      ...createExpectedRow(`P ${repeatModifReqPair(k - 1)}M^A`, k - 1, "SR^B", utility),
      reply: "Reject",
    });
  });
});

test("each cost is paid in the step that incurs it", () => {
  expect(playSession(8, OPENING, [...repeatHold(3), "accept"], [1]).rewards).toEqual([
    -1 / 8,
    -2 / 8,
    -2 / 8,
    1,
  ]);
});
