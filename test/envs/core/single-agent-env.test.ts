import { describe, expect, test } from "vitest";
import { checkEnv } from "../../../envs/core/checker.ts";
import type { Seat } from "../../../envs/core/game.ts";
import { NegotiationEnv } from "../../../envs/core/single-agent-env.ts";
import { createOffersCodec } from "../../../envs/offers/codec.ts";
import { OffersGame } from "../../../envs/offers/game.ts";
import { REJECT } from "../../../src/protocol/alternating-offers.ts";
import { getTranscript } from "../../../src/protocol/session.ts";
import {
  createOffersEnv,
  createPieScenario,
  createScriptedNegotiator,
  ERRATIC,
  getActionIndex,
  getRewardScheme,
  OPENING,
  playEpisode,
  playLabels,
} from "../fixtures.ts";
import { COMMITTEE_CODEC, Committee, createVoter } from "./committee.ts";

const reward = getRewardScheme("utility");
const createConfig = () => ({
  games: [new OffersGame(createPieScenario(), 6)],
  opponents: [ERRATIC],
  codec: createOffersCodec(),
  reward,
});

describe("observations", () => {
  test("inPlace episodes equal ordinary ones", () => {
    const recordEpisodes = (inPlace: boolean) => {
      const env = new NegotiationEnv(createConfig());
      const records: string[] = [];
      for (let seed = 0; seed < 10; seed++) {
        for (let step = env.reset({ seed, inPlace }); ; step = env.step(seed % 3)) {
          records.push(JSON.stringify(step));
          if (!step.observation.mask[seed % 3]) break;
        }
      }
      return records;
    };
    expect(recordEpisodes(true)).toEqual(recordEpisodes(false));
  });

  test("modifying a mask affects no later episode, even after an inPlace one", () => {
    const env = new NegotiationEnv(createConfig());
    const expected = structuredClone(env.reset({ seed: 1, inPlace: true }).observation);
    (env.reset({ seed: 1 }).observation.mask as boolean[]).fill(false);
    expect(env.reset({ seed: 1 }).observation).toEqual(expected);
  });
});

describe("seeding", () => {
  const createEnv = (streak?: number) =>
    new NegotiationEnv({
      streak,
      games: ["a", "b"].map((name) => new OffersGame({ ...createPieScenario(), name }, 6)),
      opponents: [ERRATIC, createScriptedNegotiator(2)],
      codec: createOffersCodec(),
      reward,
    });
  const playEpisodes = (env: ReturnType<typeof createEnv>, seed?: number) =>
    Array.from({ length: 20 }, (_, i) =>
      playEpisode(env, () => getActionIndex(env, "hold"), i === 0 ? seed : undefined),
    );

  test("a seed determines all later episodes, regardless of earlier ones", () => {
    const used = createEnv();
    const other = playEpisodes(used, 2);
    expect(playEpisodes(used, 1)).toEqual(playEpisodes(createEnv(), 1));
    expect(other).not.toEqual(playEpisodes(createEnv(), 1));
  });

  test("unseeded resets sample every scenario, seat and opponent", () => {
    const env = createEnv();
    const pairings = Array.from({ length: 400 }, () => JSON.stringify(env.reset().info.pairing));
    expect(new Set(pairings).size).toBe(2 * 4 * 2);
  });

  test("a streak keeps the scenario, and a seed starts a new streak", () => {
    const env = createEnv(5);
    const sampleScenarioNames = () =>
      Array.from(
        { length: 52 },
        (_, i) => env.reset({ seed: i === 0 ? 1 : undefined }).info.pairing.scenario,
      ).join("");
    const first = sampleScenarioNames();
    expect(first).toMatch(/^(?=.*a)(?=.*b)(a{5}|b{5}){10}(aa|bb)$/);
    expect(sampleScenarioNames()).toBe(first);
  });

  test("the opponent's random stream depends on the seed", () => {
    const env = createOffersEnv(ERRATIC, { seat: { side: 0, order: 1 } });
    const openings = Array.from({ length: 200 }, (_, seed) => {
      env.reset({ seed });
      return env.game.view(0).received.lastUtility;
    });
    expect(new Set(openings).size).toBe(11);
  });
});

describe("NegotiationEnv.step", () => {
  test("throws before a reset, for a masked action and after termination", () => {
    const env = createOffersEnv(createScriptedNegotiator(REJECT), { seat: OPENING });
    const [hold, accept] = [getActionIndex(env, "hold"), getActionIndex(env, "accept")];
    expect(() => env.step(hold)).toThrow("call reset first");
    env.reset();
    expect(() => env.step(accept)).toThrow(`the mask forbids action ${accept} (accept)`);
    expect(() => env.step(String(hold) as never)).toThrow("action must be an integer");
    expect(env.step(hold)).toMatchObject({ terminated: true, info: { reply: "Reject", turns: 2 } });
    expect(() => env.step(hold)).toThrow("call reset first");
  });

  test("ends the episode after an opponent's illegal message, so that the learner never moves out of turn", () => {
    const env = createOffersEnv(createScriptedNegotiator(11), { seat: OPENING });
    expect(() => playLabels(env, "hold")).toThrow(
      'the negotiator "script" sent an illegal message: attribute "slices"',
    );
    expect(() => env.step(getActionIndex(env, "hold"))).toThrow("call reset first");
    expect(env.game.session.turns).toBe(1);
  });
});

describe("among three parties", () => {
  const createEnv = (answers: string[], seat?: Seat) =>
    new NegotiationEnv({
      games: [new Committee()],
      opponents: [createVoter(...answers)],
      codec: COMMITTEE_CODEC,
      reward,
      getSeats: seat && (() => [seat]),
    });

  test("the checker passes, although the others sometimes end it before the learner's turn", () => {
    expect(() => checkEnv(createEnv(["Move", "Second", "Veto"]), { episodes: 100 })).not.toThrow();
  });

  test.each(new Committee().seats)(
    "side $side moves at turn index $order, and is rewarded regardless of who moves last",
    (seat) => {
      const env = createEnv(["Second"], seat);
      const { steps, total, last } = playLabels(env, seat.order === 0 ? "Move" : "Second");
      expect(getTranscript(env.game.session)[seat.order].party).toBe(seat.side);
      expect([steps.length, total, last.info.reply]).toEqual([
        1,
        (seat.side + 1) / 4,
        seat.order === 2 ? "ok" : "Second",
      ]);
      expect(last.info.result).toMatchObject({
        welfare: 1.5,
        opponentUtility: (1.5 - total) / 2,
        nash: 0.125 * 0.375 * 0.625,
      });
    },
  );

  test("the deadline is reached after every party's last turn", () => {
    const { steps, last } = playLabels(createEnv(["Move"], { side: 2, order: 1 }), "Move");
    expect(steps).toHaveLength(3);
    expect(last.info.result).toMatchObject({ ending: "deadline", turns: 9, time: 1, utility: 0.125 });
  });

  test("reset throws if the learner never gets a turn", () => {
    expect(() => createEnv(["Veto"], { side: 0, order: 2 }).reset()).toThrow(
      "before the learner's first turn",
    );
  });
});
