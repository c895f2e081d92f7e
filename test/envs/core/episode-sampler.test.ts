import { expect, test } from "vitest";
import { createOffersCodec, heuristic, NegotiationEnv, OffersGame, rewardScheme } from "../../../index.ts";
import { createPieScenario } from "../fixtures.ts";

const reward = await rewardScheme("utility");
const createEnv = (config: object, games = [new OffersGame(createPieScenario(), 10)]) =>
  new NegotiationEnv({
    games,
    opponents: ["hardliner", "linear"].map(heuristic),
    codec: createOffersCodec(),
    reward,
    ...config,
  });

test("opponentWeights sets the probability of each opponent", () => {
  const env = createEnv({ opponentWeights: [99, 1] });
  const names = Array.from({ length: 20_000 }, () => env.reset().info.pairing.opponent);
  // 200 expected, with a standard deviation of 14.
  expect(Math.abs(names.filter((name) => name === "linear").length - 200)).toBeLessThan(45);
});

test("a sampler's SessionConfig sets the deadline and reservation value, on the same offer index", () => {
  const game = new OffersGame(createPieScenario(), 10);
  const seat = { side: 0, order: 0 };
  const sample = (random) => {
    const rounds = 2 + random.nextInt(3);
    const session = { rounds, reservationValues: [rounds / 10, 0] };
    return { gameIndex: 0, session, opener: 0, opponentIndices: [null, 0], seat, pairingId: rounds };
  };
  const env = createEnv({ sampler: { sample } }, [game]);
  const games = new Set();
  for (let episode = 0; episode < 30; episode++) {
    let { info } = env.reset();
    while (info.result === undefined) ({ info } = env.step(0));
    expect(info.result).toMatchObject({
      ending: "deadline",
      rounds: info.pairing.id,
      utility: info.pairing.id / 10,
    });
    expect(env.game.view(0).index).toBe(game.view(0).index);
    games.add(env.game);
  }
  expect(games.size).toBe(3);
});
