import { describe, expect, test } from "vitest";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { OffersGame } from "../../../envs/offers/game.ts";
import { PersuasionGame } from "../../../envs/persuasion/game.ts";
import { heuristic } from "../../../policies/heuristic/offers/index.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import { readNative } from "../../../src/scenarios/native/read.ts";
import { validateScenario } from "../../../src/scenarios/scenario-json.ts";
import { writeYamlScenario } from "../../../src/scenarios/writers/yaml.ts";
import { createOffer, createOpenedGame, createScenario, sendMessages } from "./fixtures.ts";

const ACCEPT = { primitive: "Accept" };
const REJECT = { primitive: "Reject" };
const createArgument = (primitive, fields) => createOffer(20, { primitive, ...fields });
const PROMISE = createArgument("Promise", { about: "refer" });
const THREAT = createArgument("ThreatDo", { about: "complain" });
const APPEAL = createArgument("CompareD", { about: "turnover" });

describe("payoffs", () => {
  test.each([
    ["a promise with a deal", [PROMISE, ACCEPT], 0.8 - 0.05, 0.2 + 0.3],
    ["a repeated promise", [PROMISE, createOffer(90), PROMISE, ACCEPT], 0.8 - 0.05, 0.2 + 0.3],
    ["a promise without a deal", [PROMISE, REJECT], 0.1, 0.1],
    ["a threat with a deal", [THREAT, ACCEPT], 0.8, 0.2],
    ["a defied threat", [THREAT, REJECT], 0.1 - 0.07, 0.1 - 0.4],
    ["a defied ThreatForbid", [createArgument("ThreatForbid", { about: "return" }), REJECT], 0.08, 0.1 - 0.3],
    ["a CompareD", [APPEAL, ACCEPT], 0.8, 0.2 + 0.12],
    ["a CompareO", [createArgument("CompareO", { other: { price: 10 } }), ACCEPT], 0.8, 0.2],
  ])("%s", (_, messages, buyerPayoff, sellerPayoff) => {
    const game = sendMessages(createOpenedGame(), ...messages);
    expect([game.payoff(0), game.payoff(1)]).toEqual([
      expect.closeTo(buyerPayoff),
      expect.closeTo(sellerPayoff),
    ]);
  });

  test("a bluffer pays for no commitment, and has the track record of one", () => {
    const game = new PersuasionGame(createScenario(), 20);
    let brokenCount = 0;
    for (let seed = 0; seed < 10; seed++) {
      game.reset({ seed, opener: 1 });
      game.view(0).declareCharacter({ reliability: 0 });
      const { promisesKept, threatsKept, threatsBroken } =
        game.view(1).relationships[0].account.reputation[0];
      expect([promisesKept, threatsKept]).toEqual([0, 0]);
      brokenCount += threatsBroken;
      sendMessages(game, createOffer(100, { primitive: "Propose" }), THREAT, REJECT);
      expect([game.payoff(0), game.payoff(1)]).toEqual([0.1, 0.1]);
    }
    expect(brokenCount).toBeGreaterThan(0);
    expect(() => game.view(1).declareCharacter({ reliability: 1 })).toThrow("before the first message");
  });

  test("without arguments the game equals offers", () => {
    const scenario = { ...generateScenario({ seed: 3 }), name: "g" };
    const [expected, actual] = [OffersGame, PersuasionGame].map((GameClass) => {
      const game = new GameClass(scenario, 12);
      new SessionRunner(game).runSession(
        { side: 1, order: 0 },
        heuristic("atlas3"),
        heuristic("random-late"),
        5,
      );
      return JSON.stringify([game.session, game.payoff(0), game.payoff(1)]);
    });
    expect(actual).toBe(expected);
  });
});

describe("preconditions", () => {
  const falseBeliefs = { buyer: { beliefs: { seller: { desires: { turnover: 0.1 } } } } };

  test.each([
    [createArgument("Promise", { about: "refr" }), {}, 'unknown action "refr"; did you mean "refer"?'],
    [createArgument("Promise", {}), {}, '"about" must name the action, got nothing'],
    [createArgument("Promise", { about: "return" }), {}, 'the precondition of Promise "return" fails'],
    [
      createArgument("ThreatForbid", { about: "refer" }),
      {},
      'the precondition of ThreatForbid "refer" fails',
    ],
    [
      THREAT,
      falseBeliefs,
      `the precondition of ThreatDo "complain" fails in its sender's beliefs about "seller"`,
    ],
    [createArgument("CompareD", { about: "fame" }), {}, 'satisfies no desire called "fame"'],
    [createArgument("CompareO", { other: { price: 11 } }), {}, "were never offered on the market"],
    [createOffer(5, { primitive: "CompareO", other: { price: 10 } }), {}, "the precondition of CompareO"],
    [createArgument("Remember", { about: "service" }), {}, 'no promise of "service" is owed'],
    [{ ...PROMISE, to: 0 }, {}, `"to" must be another party's index`],
    [createOffer(20, { reaction: "persuaded" }), {}, '"reaction" is allowed only'],
  ])("%j is rejected", (message, overrides, expected) => {
    const game = createOpenedGame(overrides);
    expect(game.step(message)?.detail).toContain(expected);
    expect(game.session.turns).toBe(1);
  });

  test("a denied appeal costs credibility, and cannot be repeated", () => {
    const game = sendMessages(createOpenedGame(), APPEAL, createOffer(90, { reaction: "denies" }));
    expect(game.view(1).relationships[0].getCredibility("Promise")).toBeCloseTo(1 / 3);
    expect(game.step(APPEAL)?.detail).toContain('the precondition of CompareD "turnover" fails');
  });

  test("among three parties an argument addresses one, which must answer before it gets another", () => {
    const broker = {
      preferences: { price: { weight: 1, prefer: "higher" } },
      desires: { customers: 0.1, privacy: 0.2 },
    };
    const game = sendMessages(createOpenedGame({ others: { broker } }), { ...PROMISE, to: 2 });
    expect(game.step(createArgument("ThreatDo", { about: "gossip" }))?.detail).toContain(
      '"broker" has yet to answer',
    );
    sendMessages(game, ACCEPT, { ...ACCEPT, reaction: "persuaded" });
    expect([0, 1, 2].map((party) => game.payoff(party))).toEqual(
      [0.75, 0.2, 0.3].map((value) => expect.closeTo(value)),
    );
    expect(game.dialogue()[1].text).toBe(
      "To broker: If we agree, you can count on me: refer. I offer price 20.",
    );
  });
});

describe("scenarios", () => {
  test.each([
    [
      { promises: { refer: { satisfies: "custmers" } } },
      'promises.refer.satisfies: unknown desire "custmers"; did you mean "customers"?',
    ],
    [{ appeals: ["fame"] }, 'unknown desire "fame"'],
    [{ threats: { shout: { cost: 0.1 } } }, 'threats.shout: expected a desire in "thwarts" or "satisfies"'],
    [{ desires: { servicing: 2, privacy: 0 } }, "desires.servicing: expected a number from 0 to 1"],
    [{ beliefs: { seler: {} } }, 'unknown party "seler"; did you mean "seller"?'],
    [{ threats: { refer: { cost: 0.5, satisfies: "customers" } } }, 'action "refer": expected the same cost'],
    [{ offered: [{ price: 101 }] }, "offered[0]"],
  ])("the buyer %j is rejected", (buyer, expected) => {
    expect(() => createScenario({ buyer })).toThrow(expected);
  });

  test("a profile survives JSON, and holds no cost or unbelieved desire of another party", () => {
    const scenario = createScenario({ buyer: { beliefs: { anyone: { desires: { customers: 0.1 } } } } });
    expect(validateScenario(JSON.parse(JSON.stringify(scenario)))).toEqual(scenario);
    expect(scenario.profiles[0].persuasion.others).toMatchObject([
      {
        name: "seller",
        desires: [{ name: "customers", worth: 0.1 }],
        promises: [{ name: "service", cost: 0 }],
      },
    ]);
  });

  test("the YAML writer keeps the desires, actions and beliefs", () => {
    const scenario = createScenario({ buyer: { beliefs: { seller: { desires: { customers: 0.1 } } } } });
    const { files, warnings } = writeYamlScenario(scenario);
    const { candidates } = readNative({
      name: "s.yaml",
      bytes: new TextEncoder().encode(files.get("scenario.yaml")),
    });
    expect(warnings).toEqual([]);
    expect(candidates.map(({ profile }) => profile.persuasion)).toEqual(
      scenario.profiles.map(({ persuasion }) => persuasion),
    );
  });

  test("generated traits depend on the scenario's name alone", () => {
    const getDesires = (name, seed) => {
      const { desires, promises } = new PersuasionGame({ ...generateScenario({ seed }), name }, 5).view(
        0,
      ).profile;
      return { desires, promises };
    };
    expect(getDesires("a", 1)).toEqual(getDesires("a", 2));
    expect(getDesires("a", 1)).not.toEqual(getDesires("b", 1));
  });
});
