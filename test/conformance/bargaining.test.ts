import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { MultiAgentEnv } from "../../envs/core/multi-agent-env.ts";
import { SCHEMES } from "../../envs/core/reward-schemes.ts";
import { createSplitCodec } from "../../envs/split/codec.ts";
import { SplitGame } from "../../envs/split/game.ts";
import { getStandardInstances } from "../../envs/split/model/generate.ts";
import { OFFERS } from "../../envs/split/model/moves.ts";
import { readSplitScenario } from "../../envs/split/model/read.ts";
import { Random } from "../../src/random.ts";
import { getDataPath } from "./data.ts";

interface Trace {
  instance: number;
  pool: number[];
  values: number[][];
  max_turns: number;
  discount: number;
  prob_end: number;
  moves: {
    player: number;
    legal: number;
    action: number;
    move: number[] | "agree";
    obs?: string;
    chance_after?: string;
  }[];
  returns: number[];
}

const { instances } = readSplitScenario({
  name: "instances.txt",
  bytes: readFileSync(getDataPath("bargaining", "instances.txt")),
});

/** Replays the recorded chance outcomes, each exactly once. */
class RecordedRandom extends Random {
  instance = 0;
  pending: string | undefined;
  override nextInt = () => this.instance;
  override next() {
    const outcome = this.pending;
    this.pending = undefined;
    if (outcome === undefined) throw new Error("sampled a chance outcome, but OpenSpiel's trace has none");
    return outcome === "continue" ? 0.999 : 0;
  }
}

test("OpenSpiel's 1,000 instances are read, and the generator can draw each", () => {
  const standard = new Set(getStandardInstances().map((instance) => JSON.stringify(instance)));
  expect(instances.filter((instance) => standard.has(JSON.stringify(instance)))).toHaveLength(1000);
});

test.each([
  ["traces.jsonl", false],
  ["traces-with-observations.jsonl", true],
])(
  "the 300 games of %s replay with the same legal moves, observations and returns",
  (file, hasObservations) => {
    const traces: Trace[] = readFileSync(getDataPath("bargaining", file), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(traces).toHaveLength(300);
    const { discount, prob_end: breakdown, max_turns: turnCount } = traces[0];
    const chanceRandom = new RecordedRandom(0);
    const game = new SplitGame({ name: file, instances, discount, breakdown }, turnCount / 2, chanceRandom);
    const env = new MultiAgentEnv({
      games: [game],
      codec: createSplitCodec({ observation: "openspiel" }),
      reward: SCHEMES[0],
    });

    for (const trace of traces) {
      expect(trace).toMatchObject({
        discount,
        prob_end: breakdown,
        max_turns: turnCount,
        ...instances[trace.instance],
      });
      chanceRandom.instance = trace.instance;
      let turn = env.reset({ opener: 0 });
      for (const [index, { player, legal, action, move, obs, chance_after }] of trace.moves.entries()) {
        // A trace records only the number of legal moves, so their ids are derived from the pool.
        const legalOfferIds = OFFERS.filter(({ keep }) =>
          keep.every((count, i) => count <= trace.pool[i]),
        ).map(({ id }) => id);
        expect(env.legalActions()).toEqual(index === 0 ? legalOfferIds : [...legalOfferIds, 120]);
        expect([turn?.party, env.legalActions().length]).toEqual([player, legal]);
        if (hasObservations) expect(turn?.observation.features.join("")).toBe(obs);
        chanceRandom.pending = chance_after;
        turn = env.step(action);
        expect(chanceRandom.pending).toBeUndefined();
        expect(game.session.log[index]).toMatchObject(
          move === "agree" ? { primitive: "Accept" } : { keep: move },
        );
      }
      expect(turn).toBeUndefined();
      expect([0, 1].map((party) => env.ending(party).reward)).toEqual(
        trace.returns.map((reward) => expect.closeTo(reward, 12)),
      );
    }
  },
);
