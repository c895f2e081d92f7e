import { expect, test } from "vitest";
import { OFFERS } from "../../../envs/offers/definition.ts";
import { heuristic } from "../../../policies/heuristic/offers/index.ts";
import { bench } from "../../../training/commands/bench.ts";
import { train } from "../../../training/commands/train.ts";
import { OpponentPool } from "../../../training/learning/opponent-pool.ts";

const QUICK = { rounds: 6, sessions: 5, save: false };

test.each([
  [0.01, 6],
  [0.25, 1],
  [0.5, 6],
  [0.9, 23],
])(
  "the opponent pool has the weight %d, and %d other opponents share the rest evenly",
  (fraction, opponentCount) => {
    const pool = new OpponentPool(OFFERS, "self");
    const others = Array.from({ length: opponentCount }, (_, i) => ({
      ...heuristic("linear"),
      name: `${i}`,
    }));
    const { opponents, opponentWeights } = pool.mixWithOpponents({ opponents: others }, fraction);
    expect(opponents).toEqual([...others, pool]);
    expect(opponentWeights).toEqual([
      ...others.map(() => expect.closeTo((1 - fraction) / opponentCount, 12)),
      fraction,
    ]);
  },
);

test("pure self-play learns higher action values than training against a hardliner", async () => {
  const options = { ...QUICK, opponents: "hardliner", episodes: 2000 };
  const [withoutSelfPlay, selfPlay] = await Promise.all([train(options), train({ ...options, selfPlay: 1 })]);
  const getMaxActionValue = ({ policies }: typeof withoutSelfPlay) =>
    Math.max(...policies[0].table.flatMap(({ values }) => values));
  expect(getMaxActionValue(withoutSelfPlay)).toBeLessThan(0.4);
  expect(getMaxActionValue(selfPlay)).toBeGreaterThan(0.6);
  expect(selfPlay.policies[0].training).toMatchObject({ opponents: ["self"], selfPlay: 1 });
});

test("a best response nears the upper bound against a conceder, and gains nothing against a hardliner", async () => {
  const { agents, ceiling } = await bench({
    ...QUICK,
    agents: "conceder,hardliner",
    opponents: "conceder",
    exploit: 4000,
  });
  const [conceder, hardliner] = agents.map(({ bestResponse }) => bestResponse);
  // The upper bound is computed exactly, without learning.
  expect(conceder?.taken).toBeGreaterThan(0.85 * (ceiling?.utility ?? 1));
  expect(conceder?.taken).toBeLessThanOrEqual(ceiling?.utility ?? 0);
  // The mean of the two sides' reservation values.
  expect(hardliner).toEqual({ taken: expect.closeTo(0.225), left: expect.closeTo(0.225) });
});

test.each([{ selfPlay: 0.5 }, { exploit: true }])("%j needs every seat", async (option) => {
  await expect(train({ ...QUICK, ...option, side: 1, episodes: 10 })).rejects.toThrow(
    "leave out side and order",
  );
});
