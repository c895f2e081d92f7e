import * as fc from "fast-check";
import { expect, test } from "vitest";
import { SessionRunner } from "../../../../envs/core/session-runner.ts";
import { withConduct } from "../../../../envs/offers/conduct/negotiator.ts";
import { OffersGame } from "../../../../envs/offers/game.ts";
import { ACCEPT } from "../../../../src/protocol/alternating-offers.ts";
import { Random } from "../../../../src/random.ts";
import { getMoves } from "../../../live/fixtures.ts";
import { createSeededParameters } from "../../../src/arbitraries.ts";
import { createNegotiator, createOffersEnv, ERRATIC, playableScenarios } from "../../fixtures.ts";
import { createBreachFinder, ruleSets } from "./oracle.ts";

const RUN_COUNT = Number(process.env.CONDUCT_RUNS ?? 60);
const OBSERVATIONS = ["default", "front", "open-ended", "open-ended-window", "window", "front-bins"];

/** Each entry is an offer's rank as a fraction, or repeats an earlier offer, or accepts. */
const counterparts = fc
  .array(
    fc.oneof(fc.integer({ min: 30, max: 99 }), fc.nat(99), fc.constantFrom("repeat", "repeat", "accept")),
    {
      minLength: 6,
      maxLength: 12,
    },
  )
  .map((script) =>
    createNegotiator("arbitrary", (view) => {
      const { sent, index, random } = view;
      const entry = script[sent.count % script.length];
      if (entry === "accept" && sent.count > 3) return ACCEPT;
      if (typeof entry === "string" && sent.count > 0)
        return view.offer(sent.offerAt(random.nextInt(sent.count)));
      const offer = view.offer(index.outcomeAt(Math.floor(((Number(entry) || 99) / 100) * index.size)));
      return { ...offer, final: random.next() < 0.2 };
    }),
  );
const settings = fc.record({
  scenario: playableScenarios,
  conduct: fc.oneof(fc.constant({}), ruleSets),
  rounds: fc.integer({ min: 1, max: 12 }),
  observation: fc.constantFrom(...OBSERVATIONS),
  schedule: fc.constantFrom("every-round", "sparse"),
  hiddenDeadline: fc.boolean(),
});

test("no sequence of legal, continuous or fallback actions breaks a rule, and every masked action has a reason", async () => {
  const property = fc.property(settings, counterparts, fc.nat(), (options, counterpart, seed) => {
    const env = createOffersEnv(counterpart, options);
    const random = new Random(seed);
    const findBreaches = [0, 1].map((side) => createBreachFinder(options.scenario, side, options.conduct));
    for (let episode = 0; episode < 4; episode++) {
      let { observation, info } = env.reset({ seed: seed + episode });
      const { side, order } = info.pairing.seat;
      const { controller } = env.core.getPartyState(side);
      while (info.result === undefined) {
        const { mask } = observation;
        expect(mask).toEqual(mask.map((_, action) => controller.getMaskReason(action) === undefined));
        // Offers come first, so the lower of two draws makes sessions longer.
        const sampleAction = () => env.actionSpace.sample(random, mask);
        const action = random.pick([
          () => Math.min(sampleAction(), sampleAction()),
          sampleAction,
          () => controller.fallback(),
          () => controller.prepareTargetAction(random.next()),
        ])();
        ({ observation, info } = env.step(action));
      }
      expect(findBreaches[side](getMoves(env.game.session), order === 0)).toEqual([]);
    }
  });
  await fc.assert(property, createSeededParameters(RUN_COUNT));
});

test("withConduct makes a negotiator of random moves obey every rule", async () => {
  const property = fc.property(
    settings,
    counterparts,
    fc.nat(),
    ({ scenario, conduct, rounds }, counterpart, seed) => {
      const game = new OffersGame(scenario, rounds);
      const runner = new SessionRunner(game);
      const agent = withConduct(ERRATIC, conduct);
      for (const seat of game.seats) {
        expect(runner.runSession(seat, agent, counterpart, seed)).toBeUndefined();
        expect(
          createBreachFinder(scenario, seat.side, conduct)(getMoves(game.session), seat.order === 0),
        ).toEqual([]);
      }
    },
  );
  await fc.assert(property, createSeededParameters(RUN_COUNT));
});

test("under a hidden deadline, observations, masks, fallbacks and moves are the same for every deadline", async () => {
  const property = fc.property(settings, counterparts, fc.nat(), (options, counterpart, seed) => {
    const [short, long] = [options.rounds, 60].map((rounds) => {
      const env = createOffersEnv(counterpart, { ...options, rounds, hiddenDeadline: true });
      const random = new Random(seed);
      const decisions = [];
      let { observation, info } = env.reset({ seed });
      const { controller } = env.core.getPartyState(info.pairing.seat.side);
      while (info.result === undefined) {
        const { mask } = observation;
        const dominance = mask.map((_, action) => controller.getDominanceReason(action, false));
        decisions.push({ observation, dominance, fallback: controller.fallback() });
        ({ observation, info } = env.step(
          Math.min(...[0, 1].map(() => env.actionSpace.sample(random, mask))),
        ));
      }
      return { decisions, moves: getMoves(env.game.session) };
    });
    expect(long.decisions.slice(0, short.decisions.length)).toEqual(short.decisions);
    expect(long.moves.slice(0, short.moves.length)).toEqual(short.moves);
  });
  await fc.assert(property, createSeededParameters(RUN_COUNT / 3));
});

test("the oracle finds a breach of each rule in sessions without conduct", async () => {
  const cases = await fc.sample(fc.tuple(playableScenarios, counterparts), createSeededParameters(150));
  const rules = cases.flatMap(([scenario, counterpart], seed) => {
    const game = new OffersGame(scenario, 12);
    new SessionRunner(game).runSession(game.seats[0], ERRATIC, counterpart, seed);
    return createBreachFinder(scenario, 0)(getMoves(game.session), true).map(
      (breach) => breach.split(" ")[0],
    );
  });
  expect([...new Set(rules)].sort()).toEqual([
    "askAgain",
    "keepConcessions",
    "maxChangedTerms",
    "maxStalledOffers",
    "maxUnansweredConcessions",
    "minGain",
    "onlyRequested",
    "targetGain",
  ]);
});
