import { describe, expect, test } from "vitest";
import { checkEnv } from "../../../envs/core/checker.ts";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { createSplitCodec } from "../../../envs/split/codec.ts";
import { SplitGame } from "../../../envs/split/game.ts";
import { createDemandOffer } from "../../../envs/split/model/demand.ts";
import { generateSplit } from "../../../envs/split/model/generate.ts";
import { ACCEPT, OFFERS, type SplitMessage, type Triple } from "../../../envs/split/model/moves.ts";
import type { SplitScenario } from "../../../envs/split/model/scenario.ts";
import { resolveHeuristics } from "../../../policies/heuristic/heuristic-set.ts";
import { HEURISTICS } from "../../../policies/heuristic/split/index.ts";
import { Random } from "../../../src/random.ts";
import { train } from "../../../training/commands/train.ts";
import { makeEnv, makeTurnEnv } from "../../../training/setup/make-env.ts";

const createOffer = (...counts: number[]): SplitMessage => ({
  primitive: "Offer",
  keep: counts as unknown as Triple,
});

/** Plays `messages` on a pool of 1 book, 2 hats and 2 balls. */
function playMessages(
  messages: SplitMessage[],
  overrides: Partial<SplitScenario> = {},
  roundCount = 5,
  opponentValues: Triple = [6, 0, 2],
) {
  const game = new SplitGame(
    { name: "one", instances: [{ pool: [1, 2, 2], values: [[2, 3, 1], opponentValues] }], ...overrides },
    roundCount,
  );
  game.reset({ seed: 1 });
  for (const message of messages) expect(game.step(message)).toBeUndefined();
  return game;
}

const getEndingAndPayoffs = (game: SplitGame) => [game.session.ending, game.payoff(0), game.payoff(1)];

describe("the rules", () => {
  test("an offer names what its sender keeps, and each move after the second is discounted", () => {
    expect(getEndingAndPayoffs(playMessages([createOffer(0, 2, 1), ACCEPT], { discount: 0.5 }))).toEqual([
      "deal",
      7,
      8,
    ]);
    expect(
      getEndingAndPayoffs(
        playMessages([createOffer(1, 2, 2), createOffer(1, 0, 2), ACCEPT], { discount: 0.5 }),
      ),
    ).toEqual(["deal", 3, 5]);
  });

  test("the last move can accept, and an offer on the last move pays 0", () => {
    expect(getEndingAndPayoffs(playMessages([createOffer(1, 2, 0), ACCEPT], {}, 1))).toEqual(["deal", 8, 4]);
    expect(
      getEndingAndPayoffs(playMessages([createOffer(1, 2, 0), createOffer(0, 0, 0)], { breakdown: 1 }, 1)),
    ).toEqual(["deadline", 0, 0]);
  });

  test("breakdowns start at the second offer, with the configured probability", () => {
    const game = playMessages([], { breakdown: 0.25 });
    const lengths = Array.from({ length: 4000 }, () => {
      game.reset();
      while (game.session.ending === undefined) game.step(OFFERS[0]);
      return game.session.turns;
    });
    const getFrequency = (turns: number) =>
      lengths.filter((length) => length === turns).length / lengths.length;
    expect([1, 2, 3, 10].map(getFrequency)).toEqual(
      [0, 0.25, 0.1875, 0.75 ** 8].map((rate) => expect.closeTo(rate, 1.3)),
    );
  });

  test.each([
    [ACCEPT, "not-now"],
    [{ primitive: "Reject" }, "unknown-primitive"],
    [createOffer(2, 0, 0), "content"],
    [createOffer(0, -1, 0), "content"],
    [createOffer(0, 0.5, 0), "content"],
    [createOffer(0, 0), "content"],
    [{ primitive: "Offer", id: 0 }, "content"],
    [OFFERS[7], "content"],
  ])("%j is rejected as an opening", (message, reason) => {
    const game = playMessages([]);
    expect([game.step(message as SplitMessage)?.reason, game.session.turns]).toEqual([reason, 0]);
  });

  test.each([
    [{ discount: 2 }, "discount must be from 0 to 1"],
    [{ instances: [] }, "instances must be a non-empty list, got []"],
    [{ instances: [{ pool: [0, 2, 2], values: [] }] }, "instances[0]: a pool is"],
  ])("a scenario with %j is rejected", (overrides, expectedMessage) => {
    expect(() => playMessages([], overrides as Partial<SplitScenario>)).toThrow(
      `scenario "one": ${expectedMessage}`,
    );
  });
});

describe("the codec", () => {
  const getObservation = (game: SplitGame, side: number, observation: string, schedule?: string) =>
    createSplitCodec({ observation, schedule }).attach(game.view(side)).observe();

  test("actions have OpenSpiel's ids", () => {
    const { labels } = createSplitCodec().actionSpace;
    expect([0, 7, 8, 36, 119, 120].map((id) => labels[id])).toEqual([
      "keep 0-0-0",
      "keep 7-0-0",
      "keep 0-1-0",
      "keep 0-0-1",
      "keep 0-0-7",
      "accept",
    ]);
  });

  test("OpenSpiel's tensor shows the agreement, the offers made, the pool, own values and the last offer", () => {
    const featureGroups = [
      "1",
      "01000000000",
      "110000001110000011100000",
      "111111100001000000000011100000000",
      "100000001110000011000000",
    ];
    expect(
      getObservation(playMessages([createOffer(0, 2, 1), ACCEPT]), 1, "openspiel").features.join(""),
    ).toBe(featureGroups.join(""));
  });

  test("the length of OpenSpiel's tensor depends on the deadline", () => {
    expect(getObservation(playMessages([], {}, 10), 0, "openspiel:20").features).toHaveLength(103);
    expect(() => getObservation(playMessages([], {}, 10), 0, "openspiel")).toThrow("use openspiel:20");
  });

  const VARIANTS = [
    ["default", "demands"],
    ["default", "every-round"],
    ["exact", "every-round"],
    ["openspiel", "every-round"],
  ];

  test.each(VARIANTS)("%s under %s does not depend on the opponent's values", (observation, schedule) => {
    const [first, second] = (
      [
        [6, 0, 2],
        [0, 1, 4],
      ] as const
    ).map((opponentValues) =>
      getObservation(
        playMessages([createOffer(1, 2, 2), createOffer(1, 0, 2)], {}, 5, opponentValues),
        0,
        observation,
        schedule,
      ),
    );
    expect(first).toEqual(second);
  });

  test.each(VARIANTS)("%s under %s passes the checker", async (observation, schedule) => {
    const env = await makeEnv("split", {
      scenario: "flea-market",
      opponents: "baselines",
      observation,
      schedule,
    });
    expect(() => checkEnv(env, { episodes: 8 })).not.toThrow();
  });

  test("a masked action has a reason, and the fallback accepts only 7 or more points or on the last move", () => {
    const createController = (...messages: SplitMessage[]) =>
      createSplitCodec().attach(playMessages(messages, {}, 2).view(messages.length % 2));
    expect([1, 2, 120].map((action) => createController().getMaskReason?.(action))).toEqual([
      undefined,
      "the pool holds only 1 book, 2 hats, 2 balls",
      "there is no offer to accept",
    ]);
    const [good, poor] = [createOffer(0, 2, 1), createOffer(1, 2, 1)];
    expect(
      [createController(good), createController(poor), createController(poor, poor, poor)].map(
        (first) => first.fallback() === 120,
      ),
    ).toEqual([true, false, true]);
  });
});

describe("the heuristics", () => {
  test("a demand concedes the items that the opponent's offers keep", () => {
    // Seven points are two hats with a ball, or with a book.
    const getReplyCounts = (opponentOffer: SplitMessage) =>
      createDemandOffer(playMessages([createOffer(1, 2, 2), opponentOffer]).view(0), 7).keep;
    expect([getReplyCounts(createOffer(1, 0, 0)), getReplyCounts(createOffer(0, 0, 2))]).toEqual([
      [0, 2, 1],
      [1, 2, 0],
    ]);
  });

  test.each([1, 5, 40])(
    "all play legally over %d rounds, and none agrees to less than its minimum points",
    (roundCount) => {
      const game = new SplitGame({ name: "many", ...generateSplit(1) }, roundCount);
      const runner = new SessionRunner(game);
      const minPointsByAgent: Record<string, number> = { fair: 5, hardliner: 8, "tit-for-tat": 3, random: 0 };
      const agents = resolveHeuristics(HEURISTICS, "baselines");
      for (const agent of agents) {
        const points = agents.flatMap((opponent) =>
          game.seats.flatMap((seat, seed) => {
            expect(runner.runSession(seat, agent, opponent, `${opponent.name}${seed}`)).toBeUndefined();
            return game.session.ending === "deal" ? game.payoff(seat.side) : [];
          }),
        );
        expect(points.length).toBeGreaterThan(0);
        expect(Math.min(...points)).toBeGreaterThanOrEqual(minPointsByAgent[agent.name] ?? 1);
      }
    },
  );
});

test("a tabular learner outscores every heuristic against a conceder", async () => {
  const { leaderboards } = await train({
    env: "split",
    scenario: "flea-market",
    opponents: "conceder",
    episodes: 15_000,
    sessions: 100,
    save: false,
  });
  const [learned, ...heuristics] = leaderboards[0].agents.map(({ utility }) => utility);
  expect(learned).toBeGreaterThan(Math.max(...heuristics));
});

test("an openspiel observation does not depend on the earlier ones of its controller", async () => {
  const env = await makeTurnEnv("split", { observation: "openspiel" });
  const random = new Random(0);
  for (let episode = 0; episode < 40; episode++) {
    for (let turn = env.reset(); turn; turn = env.step(random.pick(env.legalActions())))
      expect(turn.observation).toEqual(env.codec.attach(env.game.view(turn.party)).observe());
  }
});
