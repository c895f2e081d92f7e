import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bench } from "../../index.ts";
import { LiveAgent } from "../../live/index.ts";
import { InputResolver } from "../../training/setup/input-resolver.ts";
import { createPieScenario } from "../envs/fixtures.ts";
import { createOffer, trainPolicy } from "./fixtures.ts";

const ROUNDS = 4;
const BASE = trainPolicy(createPieScenario([0.35, 0.1]), { episodes: 3000 }, { rounds: ROUNDS });
const LABELS = BASE.actions.labels;

function createScenario(reservation: number, discount = 1) {
  const { profiles, ...scenario } = createPieScenario([reservation, 0.1]);
  return { ...scenario, profiles: [{ ...profiles[0], discount }, profiles[1]] };
}

/** Returns a table with the same estimates, by action label, in every state. Other actions were never tried. */
function createPolicy(estimates: Record<string, [value: number, visits: number]>, reward = "utility") {
  const values = LABELS.map((label) => estimates[label]?.[0] ?? 0);
  const visits = LABELS.map((label) => estimates[label]?.[1] ?? 0);
  const table = BASE.table.map(({ state }) => ({ state, values, visits, memory: [] }));
  return { ...BASE, training: { ...BASE.training, reward }, table };
}

const PREFERS_REJECT = { reject: [9, 100], hold: [8, 100], accept: [0, 100] };
const getReply = (policy, scenario, slices: number) =>
  new LiveAgent(policy, scenario).open().receive(createOffer(slices, "Propose"));

describe("a value from too few visits", () => {
  test("does not beat a lower value with enough visits", () => {
    const policy = createPolicy({ accept: [9, 4], hold: [0.5, 5] });
    expect(getReply(policy, createScenario(0.35), 5).explanation).toMatchObject({
      action: "hold",
      chosenBy: "table",
    });
  });

  test("leaves the decision to the fallback", () => {
    const reply = getReply(createPolicy({ accept: [9, 1] }), createScenario(0.35), 5);
    expect(reply.explanation.chosenBy).toBe("fallback");
    expect(reply.status).toBe("running");
  });
});

describe("a table that ranks reject first", () => {
  test.each([
    ["without a discount", 0.35, 1, "utility", "running"],
    ["with a discount and nothing to lose", 0, 0.5, "utility", "running"],
    ["with a discounted reservation value", 0.35, 0.5, "utility", "walkaway"],
    ["with a reward that charges for time", 0.35, 1, "utility - time", "walkaway"],
  ])("answers a bad opening %s", (_, reservation, discount, reward, expected) => {
    const reply = getReply(createPolicy(PREFERS_REJECT, reward), createScenario(reservation, discount), 0);
    expect(reply.status).toBe(expected);
  });

  test("explains why reject is masked", () => {
    const { masked } = getReply(createPolicy(PREFERS_REJECT), createScenario(0.35), 0).explanation;
    expect(masked).toContainEqual({
      action: "reject",
      reason: expect.stringContaining("waiting costs nothing"),
    });
  });

  test.each([false, { exploration: 1 }])(
    "never ends without a deal after an acceptable offer, with learn %j",
    async (learn) => {
      const agents = [1, 0.5].map(
        (discount) => new LiveAgent(createPolicy(PREFERS_REJECT), createScenario(0.35, discount), { learn }),
      );
      const offers = fc.array(fc.integer({ min: 0, max: 9 }), { minLength: ROUNDS, maxLength: ROUNDS });
      await fc.assert(
        fc.property(fc.constantFrom(0, 1), offers, (index, slices) => {
          const session = agents[index].open();
          let count = 0;
          for (; session.status === "running"; count++)
            session.receive(createOffer(slices[count], count ? "ModifReq" : "Propose"));
          if (session.status === "deal") return;
          expect(slices[count - 1] / 10).toBeLessThan(0.35);
          if (index === 0) expect(count).toBe(ROUNDS);
        }),
        { seed: 1, numRuns: 300 },
      );
    },
  );

  test("follows the same rules in a benchmark", async () => {
    const agents = (await InputResolver.create({})).createPolicyAgent("policy", createPolicy(PREFERS_REJECT));
    const options = { scenario: createScenario(0.35), rounds: ROUNDS, side: 1, order: "answering" } as const;
    const result = await bench({ ...options, agents, opponents: "linear", sessions: 5, save: false });
    expect(result.agents[0].agreementRate).toBe(1);
  });
});
