import { expect, test } from "vitest";
import { ACCEPT_ACTION, ACTIONS } from "../../../envs/barter/actions.ts";
import { createBarterCodec } from "../../../envs/barter/codec.ts";
import { BarterGame } from "../../../envs/barter/game.ts";
import { generateBarterScenario } from "../../../envs/barter/model/generate.ts";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { HEURISTICS } from "../../../policies/heuristic/barter/index.ts";
import { resolveHeuristics } from "../../../policies/heuristic/heuristic-set.ts";
import { createProposal, HOME_IMPROVEMENT } from "./model/fixtures.ts";

test("each tactic selects the proposal that maximises its weighted score", () => {
  const game = new BarterGame(HOME_IMPROVEMENT, 40);
  const language = game.frame.object;
  const createTacticMessage = (label: string) => {
    game.reset({ opener: 1 });
    const controller = createBarterCodec().attach(game.view(1));
    controller.observe();
    controller.choose(ACTIONS.labels.indexOf(label));
    return controller.message();
  };
  expect(createTacticMessage("most useful")).toEqual(
    createProposal(language, "hangMirror", "", "", "hangMirror"),
  );
  expect(createTacticMessage("most informative")).toEqual(
    createProposal(language, "hammer", "screwDriver", "nail mirrorByNail", "hangMirror"),
  );
  expect(createTacticMessage("most generous")).toEqual(createTacticMessage("most informative"));
  expect(createTacticMessage("balanced")).toEqual(createTacticMessage("most useful"));
});

test("the mask excludes Accept for a negative payoff, and reports the reason", () => {
  const game = new BarterGame(HOME_IMPROVEMENT, 40);
  const codec = createBarterCodec({ sides: game.frame.parties });
  const controller = codec.attach(game.view(1));
  const observeProposal = (offers: string) => {
    game.reset();
    controller.reset();
    game.step(createProposal(game.frame.object, "nail", offers, "hammer pictureByNail", "hangPicture"));
    return controller.observe();
  };
  expect(observeProposal("").mask[ACCEPT_ACTION]).toBe(false);
  expect(controller.getMaskReason?.(ACCEPT_ACTION)).toContain("less than no deal");
  expect(codec.observationSpace.describe(observeProposal("screw mirrorByScrew").features)).toMatchObject({
    "acceptable offer": "over 1.5",
    "offered what it needs": "yes",
    side: "Ag2",
  });
  expect(controller.fallback()).toBe(ACCEPT_ACTION);
});

test("every agent plays legally, and a learner's actions never pay less than no deal", () => {
  const [random] = resolveHeuristics(HEURISTICS, "random");
  for (let seed = 0; seed < 10; seed++) {
    const game = new BarterGame({ ...generateBarterScenario(seed), name: "generated" }, 40);
    const runner = new SessionRunner(game);
    for (const { factory } of HEURISTICS.entries) {
      for (const seat of game.seats) {
        expect(runner.runSession(seat, random, factory, seed)).toBeUndefined();
        expect(game.payoff(seat.side)).toBeGreaterThanOrEqual(game.noDealPayoff());
      }
    }
  }
});

test("a view does not depend on the opponent's resources, goals or beliefs", () => {
  const otherParty = {
    name: "Ag2",
    resources: ["hammer"],
    goals: ["screw"],
    believes: { resources: [], goals: [] },
  };
  const [original, changed] = [
    HOME_IMPROVEMENT,
    { ...HOME_IMPROVEMENT, parties: [HOME_IMPROVEMENT.parties[0], otherParty] },
  ].map((scenario) => {
    const { language, ...rest } = new BarterGame(scenario, 40).view(0);
    return JSON.stringify([language.names, language.costs, rest]);
  });
  expect(changed).toBe(original);
});

test("the codec rejects unknown settings", () => {
  expect(() => createBarterCodec({ schedule: "sparse" })).toThrow("unknown decision schedule");
  expect(() => createBarterCodec({ observation: "paper" })).toThrow("unknown observation");
});
