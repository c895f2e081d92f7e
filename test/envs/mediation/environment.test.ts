import { expect, test } from "vitest";
import { checkEnv } from "../../../envs/core/checker.ts";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { createMediationCodec } from "../../../envs/mediation/codec.ts";
import { MediationGame } from "../../../envs/mediation/game.ts";
import { formatDeal } from "../../../envs/mediation/model/agenda.ts";
import { MediationDispute } from "../../../envs/mediation/model/dispute.ts";
import { resolveHeuristics } from "../../../policies/heuristic/heuristic-set.ts";
import { HEURISTICS } from "../../../policies/heuristic/mediation/index.ts";
import { Random } from "../../../src/random.ts";
import { extensions } from "../../../src/reasoning/argumentation/extensions.ts";
import { makeEnv } from "../../../training/setup/make-env.ts";
import { generateScenario, RESERVOIR, SALARY } from "./model/fixtures.ts";

const SEAT = { side: 0, order: 0 };

// The refund costs the company 0.1, so a collaborative company withholds its argument for it.
test.each([
  ["reveal-everything", "salary(1000) and refund(yes)"],
  ["collaborative", "salary(1000)"],
])("in the salary case, %s agents accept the mediator's %s", (agentName, expectedDeal) => {
  const game = new MediationGame(SALARY, 15);
  const [agent] = resolveHeuristics(HEURISTICS, agentName);
  for (const order of [0, 1]) {
    new SessionRunner(game).runSession({ side: 0, order }, agent, agent, 0);
    expect(game.deal && formatDeal(game.deal)).toBe(expectedDeal);
    expect(game.view(0).dialogue.getInferredDeal()).toBe(game.deal);
  }
});

test("every agent plays legally, agrees to nothing below its reservation value, and reveals as its name says", () => {
  for (const scenario of [SALARY, RESERVOIR, generateScenario(1), generateScenario(2)]) {
    const game = new MediationGame(scenario, 15);
    const runner = new SessionRunner(game);
    for (const { factory: agent } of HEURISTICS.entries) {
      for (const { factory: opponent } of HEURISTICS.entries) {
        expect(runner.runSession(SEAT, agent, opponent, 0)).toBeUndefined();
        expect(game.payoff(0)).toBeGreaterThanOrEqual(game.noDealPayoff(0));
        const view = game.view(0);
        const publicArguments = view.dialogue.publicArguments.filter(({ owner }) => owner === 0);
        if (/nothing|collaborative/.test(agent.name)) expect(publicArguments).toEqual([]);
        if (/nothing|competitive/.test(agent.name)) expect(view.getStoredArguments()).toEqual([]);
      }
    }
  }
});

test("after any legal play, the mediator agrees with the SAT solver's preferred extensions", async () => {
  let inferenceCount = 0;
  for (let seed = 0; seed < 10; seed++) {
    const scenario = generateScenario(seed);
    const game = new MediationGame(scenario, 25);
    const random = new Random(seed);
    game.reset();
    while (game.session.ending === undefined) {
      const legal = game.view(game.session.toMove).dialogue.getLegalMessages();
      // Terminal moves are delayed so that arguments accumulate, and each party proposes a different deal.
      const nonTerminalMoves = legal.filter((move) =>
        move.primitive === "propose-deal"
          ? move.deal.id === 3 + game.session.toMove
          : move.primitive !== "end-dialog" &&
            (game.session.round > 23 || !/^(depart|accept)/.test(move.primitive)),
      );
      const message = random.pick(nonTerminalMoves);
      expect(game.step(message)).toBeUndefined();
    }

    const { dialogue } = game.view(0);
    const present = [0, 1, 2].filter((party) => dialogue.isPresent(party));
    const knownArguments = [
      ...new Set([
        ...dialogue.publicArguments,
        ...present.flatMap((party) => game.view(party).getStoredArguments()),
      ]),
    ];
    const findPreferredExtensions = async (subset: typeof knownArguments) =>
      (await extensions(new MediationDispute(scenario).createFramework(subset), "preferred")).map((names) =>
        subset.filter(({ name }) => names.includes(name)),
      );
    const findDeal = (set: typeof knownArguments) =>
      dialogue.agenda.findDeal([...new Set(set.flatMap(({ terms }) => terms))]);
    const [best] = (await findPreferredExtensions(knownArguments))
      .filter((set) => findDeal(set) && present.every((party) => set.some(({ owner }) => owner === party)))
      .sort(
        (left, right) =>
          right.length - left.length || Number(findDeal(left)?.id) - Number(findDeal(right)?.id),
      );
    expect(dialogue.getInferredDeal()).toBe(present.length > 1 ? best && findDeal(best) : undefined);
    inferenceCount += Number(best !== undefined);
    const credulous = (await findPreferredExtensions([...dialogue.publicArguments])).flat();
    for (const argument of knownArguments)
      expect(dialogue.isAccepted(argument)).toBe(credulous.includes(argument));
  }
  expect(inferenceCount).toBeGreaterThan(4);
});

test("the fallback is always legal, and every masked action has a reason", () => {
  const game = new MediationGame(generateScenario(3), 15);
  const controllers = [0, 1, 2].map((party) => createMediationCodec({}).attach(game.view(party)));
  game.reset();
  while (game.session.ending === undefined) {
    const controller = controllers[game.session.toMove];
    const { mask } = controller.observe();
    expect(mask.map((_, action) => !controller.getMaskReason?.(action))).toEqual(mask);
    expect(mask[controller.fallback()]).toBe(true);
    controller.choose(controller.fallback());
    expect(game.step(controller.message())).toBeUndefined();
  }
});

test.each([1, 2, 15])("the environment passes checkEnv with three parties and %d rounds", async (rounds) => {
  const env = await makeEnv("mediation", {
    scenario: "reservoir,generated:1-3",
    opponents: "participants,random",
    rounds,
  });
  expect(() => checkEnv(env, { episodes: 8 })).not.toThrow();
});
