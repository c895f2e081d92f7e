import { expect, test } from "vitest";
import type { OffersController } from "../../../envs/offers/controller.ts";
import type { OffersGame } from "../../../envs/offers/game.ts";
import { makeEnv } from "../../../training/setup/make-env.ts";

async function createEnv(options) {
  const env = await makeEnv("offers", { side: 1, order: "opening", ...options });
  const stepTarget = (target: number) =>
    env.step((env.core.getPartyState(0).controller as OffersController).prepareTargetAction(target));
  return { env, stepTarget, view: (env.game as OffersGame).view(0) };
}

test("an offer is among the outcomes just above the target, which is not rounded to a band", async () => {
  const { env, stepTarget, view } = await createEnv({ scenario: "generated:1", opponents: "hardliner" });
  const utilities = new Set<number>();
  for (let step = 0; step <= 500; step++) {
    const scaledTarget = 1 - step / 1000;
    const target = Math.max(view.reservation, scaledTarget * view.index.best);
    env.reset();
    stepTarget(scaledTarget);
    const utility = view.sent.utilityAt(0);
    expect(utility).toBeGreaterThanOrEqual(target);
    expect(utility).toBeLessThanOrEqual(
      view.index.utilityAt(Math.max(0, view.index.countAtLeast(target) - 16)),
    );
    utilities.add(utility);
  }
  // The discrete actions reach 51 bands over the whole range.
  expect(utilities.size).toBeGreaterThan(51);
});

test("the target is the exact threshold of acceptance", async () => {
  const { env, stepTarget, view } = await createEnv({ opponents: "linear" });
  const playThreshold = (offset: number) => {
    env.reset({ seed: 1 });
    while (view.received.lastUtility <= view.reservation) stepTarget(1);
    const turn = env.game.session.turns;
    stepTarget(view.received.lastUtility / view.index.best + offset);
    return env.game.dialogue()[turn].primitive;
  };
  expect([playThreshold(-1e-9), playThreshold(1e-9)]).toEqual(["Accept", "ModifReq"]);
});

test.for([-5, 0, 5])(
  "the target %d neither offers nor accepts below the reservation value",
  async (target) => {
    const { env, stepTarget, view } = await createEnv({ opponents: "league", schedule: "sparse" });
    expect(view.reservation).toBeGreaterThan(0);
    for (let episode = 0; episode < 30; episode++) {
      let { info } = env.reset();
      while (info.result === undefined) ({ info } = stepTarget(target));
      expect(info.result.utility).toBeGreaterThanOrEqual(info.result.reservation);
      for (let index = 0; index < view.sent.count; index++)
        expect(view.sent.utilityAt(index)).toBeGreaterThanOrEqual(view.reservation);
    }
  },
);
