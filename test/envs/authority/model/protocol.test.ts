import { describe, expect, test } from "vitest";
import { parseIllocution } from "../../../../envs/authority/model/syntax.ts";
import {
  createGame,
  createSurveyText,
  HOLIDAY_APPEAL,
  OPENING_OFFER,
  playHeuristicMove,
  playIllocutions,
  readBundledText,
  sendIllocution,
} from "./fixtures.ts";

const game = createGame(createSurveyText({ floor: 0.1 }));
const resetAndPlay = (...texts: string[]) => {
  game.reset();
  return playIllocutions(game, ...texts);
};

describe("the protocol engine", () => {
  test.each([
    [[], "request(dd, sd, time = 24 & penalty = ?)"],
    [[OPENING_OFFER], "reject(sd, dd, time = 24)"],
    [[OPENING_OFFER], "accept(sd, dd, ...)"],
    [[OPENING_OFFER, HOLIDAY_APPEAL], "accept(dd, sd, time = 48)"],
    [[OPENING_OFFER, "offer(sd, dd, penalty = token)"], "offer(dd, sd, time = 48)"],
  ])("after %j allows %s", (history, text) => {
    expect(sendIllocution(resetAndPlay(...history), text)).toBeUndefined();
  });

  test.each([
    [[], "appeal(dd, sd, time = 24, true)", "appeal is not legal now"],
    [[], "withdraw(dd, sd)", "withdraw is not legal now"],
    [[], "offer(dd, sd, time = ?)", "only a request may leave a value open"],
    [[], "offer(dd, sd, service = survey)", "time"],
    [[], "offer(dd, sd, time = 24 & colour = red)", 'unknown issue "colour"'],
    [[], "offer(dd, sd, time = 30)", 'issue "time"'],
    [[], "offer(dd, sd, time < 48)", "must give each issue one value"],
    [[], "offer(dd, csd, time = 24)", 'has no thread with "csd"'],
    [[], "offer(dd, dd, time = 24)", 'must be different agents, got "dd" for both'],
    [[OPENING_OFFER], "accept(sd, dd, time = 48)", "not the last proposal"],
    [[OPENING_OFFER], "accept(dd, sd, time = 24)", "no open proposal"],
    [[OPENING_OFFER, "reject(sd, dd, ...)"], "accept(sd, dd, ...)", "no open proposal"],
    [["request(dd, sd, time = ?)"], "accept(sd, dd, ...)", "no open proposal"],
    [
      [OPENING_OFFER],
      "threaten(sd, dd, not accept(dd, sd, ...), withdraw(sd, nobody))",
      'unknown agent "nobody"',
    ],
  ])("after %j rejects %s", (history, text, expectedMessage) => {
    expect(sendIllocution(resetAndPlay(...history), text)?.detail).toContain(expectedMessage);
    expect(game.frame.object[0].illocutions).toHaveLength(history.length);
  });

  test("rejects a wrong sender and a malformed illocution", () => {
    expect(resetAndPlay(OPENING_OFFER).step(parseIllocution(OPENING_OFFER))?.detail).toBe(
      '"sd" cannot speak for "dd"',
    );
    for (const primitive of ["offer", "appeal", "threaten"])
      expect(game.step({ primitive, from: "sd", to: "dd" } as never)?.detail).toContain(`${primitive} needs`);
  });

  test("requires a value for an optional issue that was raised at any nesting depth", () => {
    const deal = game.organisation.issues.space.parseOutcome({ time: 24, service: "survey" });
    const plainOffer = { primitive: "offer", from: "dd", to: "sd", deal } as const;
    expect(resetAndPlay(OPENING_OFFER, HOLIDAY_APPEAL).step(plainOffer)).toBeUndefined();
    const nestedMention = "reward(sd, dd, accept(dd, sd, time = 48), offer(sd, dd, penalty = full, future))";
    expect(resetAndPlay(OPENING_OFFER, nestedMention).step(plainOffer)?.detail).toContain(
      '"penalty" has been raised',
    );
    expect(playHeuristicMove("obedient", game)).toContain("penalty = ");
  });
});

describe("the payoff", () => {
  const THREAT =
    "threaten(dd, sd, not accept(sd, dd, time = 24), appeal(dd, chairman, deadline_missed, not accept(sd, dd, ...)))";
  const REWARD =
    "reward(dd, sd, accept(sd, dd, time = 24), appeal(dd, chairman, well_done, accept(sd, dd, ...)))";
  const UNLISTED_THREAT = "threaten(dd, sd, not accept(sd, dd, time = 24), withdraw(dd, sd))";
  const ACCEPT = "accept(sd, dd, ...)";
  const OTHER_DEAL = ["offer(sd, dd, time = 48)", "accept(dd, sd, ...)"];

  test.each([
    ["a plain deal", [ACCEPT], 0.99, -0.01],
    ["no deal", ["withdraw(sd, dd)"], -0.01, 0.09],
    ["a threat whose deal is accepted", [THREAT, ACCEPT], 0.98, -0.01],
    ["a threat followed by a withdrawal", [THREAT, "withdraw(sd, dd)"], -0.12, -0.21],
    ["a repeated threat", [THREAT, THREAT, "withdraw(sd, dd)"], -0.13, -0.21],
    ["a threat, and another deal", [THREAT, ...OTHER_DEAL], -0.13, 0.69],
    ["a threat that the scenario does not list", [UNLISTED_THREAT, "withdraw(sd, dd)"], -0.02, 0.09],
    ["a reward whose deal is accepted", [REWARD, ACCEPT], 0.93, 0.19],
    ["a reward, and another deal", [REWARD, ...OTHER_DEAL], -0.03, 0.99],
  ])("of %s", (_, texts, dd, sd) => {
    resetAndPlay(OPENING_OFFER, ...texts);
    expect([game.payoff(0), game.payoff(1)]).toEqual([expect.closeTo(dd), expect.closeTo(sd)]);
  });
});

describe("one-to-many negotiation", () => {
  const vetting = createGame(readBundledText("quote-vetting"));
  const TERMS = "company = a & price = 20 & time = 48 & quality = standard";
  const openAllThreads = () => {
    vetting.reset();
    return playIllocutions(
      vetting,
      ...["vc1", "vc2", "vc3"].map((provider) => `offer(${provider}, csd, ${TERMS})`),
    );
  };

  test("a provider sees only its own thread, and cannot address another provider", () => {
    expect(
      openAllThreads()
        .view(2)
        .threads.map(({ agents }) => agents),
    ).toEqual([["csd", "vc2"]]);
    expect(sendIllocution(vetting, `offer(vc1, vc2, ${TERMS})`)?.detail).toContain("no thread");
  });

  test("a withdrawal closes one thread, and closing the last thread ends the negotiation", () => {
    playIllocutions(openAllThreads(), "withdraw(csd, vc1)", "withdraw(vc2, csd)");
    expect(sendIllocution(vetting, "accept(csd, vc1, ...)")?.detail).toContain("closed");
    expect(vetting.session.ending).toBeUndefined();
    expect(playIllocutions(vetting, "withdraw(csd, vc3)").session.ending).toBe("walkaway");
  });

  test("the first deal ends all threads, and the other providers get their reservation values", () => {
    expect(playIllocutions(openAllThreads(), "accept(csd, vc2, ...)").session.ending).toBe("deal");
    expect([1, 2, 3].map((side) => vetting.payoff(side))).toEqual(
      [0.245, 0.65 * 0.5 + 0.15 * 0.6 + 0.2 * 0.6 - 0.005, 0.245].map((value) => expect.closeTo(value, 6)),
    );
    expect(vetting.dialogue().at(-1)?.text).toMatch(/^To vc2: Agreed: company = a, price = 20/);
  });
});
