import { expect, test } from "vitest";
import { checkEnv } from "../../../envs/core/checker.ts";
import { createPersuasionCodec } from "../../../envs/persuasion/codec.ts";
import { PersuasionGame } from "../../../envs/persuasion/game.ts";
import { ARGUMENTS } from "../../../src/persuasion/arguments.ts";
import { Random } from "../../../src/random.ts";
import { makeEnv, makeNetworkEnv } from "../../../training/setup/make-env.ts";
import { createOffer, createScenario, sendMessages } from "./fixtures.ts";

test.each([
  { schedule: "sparse" },
  { observation: "paper" },
  { observation: "front-bins", rounds: 2 },
  { observation: "window", rounds: 1 },
  { observation: "front", rounds: "3-9" },
  { counterpart: "unknown", rounds: 6 },
  { scenario: "generated:1", parties: 3, rounds: 8 },
])("persuasion passes checkEnv with %j", async (options) => {
  const env = await makeNetworkEnv("persuasion", { observation: "default", ...options });
  expect(() => checkEnv(env, { episodes: 12 })).not.toThrow();
});

test.each([
  [undefined, ARGUMENTS],
  ["threat-do, promise", ["Promise", "ThreatDo"]],
  ["none", []],
])("the option arguments %j gives the actions %j", async (list, expected) => {
  const { labels } = (await makeEnv("persuasion", { arguments: list })).actionSpace;
  expect(labels.filter((label) => ARGUMENTS.includes(label))).toEqual(expected);
});

test.each([
  ["persuasion", { arguments: "Promis" }, 'unknown argument "Promis"; did you mean "Promise"?'],
  ["offers", { arguments: "none" }, "arguments applies only to persuasion, not to offers"],
  ["persuasion", { hiddenDeadline: true }, "only to"],
])("%s rejects %j", async (id, options, expected) => {
  await expect(makeEnv(id, options)).rejects.toThrow(expected);
});

test("no actions make the learner offer or accept less than its reservation value plus its promises", async () => {
  const scenario = createScenario({ buyer: { "walk-away": 0.45 }, seller: { "walk-away": 0.4 } });
  const env = await makeEnv("persuasion", { scenario, opponents: "bluffer", rounds: 8 });
  const random = new Random(0);
  const rejectAction = env.actionSpace.labels.indexOf("reject");
  let promisedDealCount = 0;
  for (let seed = 0; seed < 400; seed++) {
    let { observation, info } = env.reset({ seed });
    const view = env.game.view(info.pairing.seat.side);
    while (info.result === undefined)
      ({ observation, info } = env.step(
        env.actionSpace.sample(random, observation.mask.with(rejectAction, false)),
      ));
    for (let i = 0; i < view.sent.count; i++)
      expect(view.sent.utilityAt(i)).toBeGreaterThanOrEqual(view.reservation);
    if (info.result.ending !== "deal") continue;
    const cost = view.computeCommitmentCost(true);
    expect(env.game.deal.getUtility(view.utility)).toBeGreaterThanOrEqual(view.reservation + cost);
    promisedDealCount += Number(cost > 0);
  }
  expect(promisedDealCount).toBeGreaterThan(20);
});

test.each([
  ["believe", 15, { primitive: "Accept", reaction: "persuaded" }],
  ["believe", 25, { primitive: "ModifReq", reaction: "persuaded" }],
  ["doubt", 15, { primitive: "ModifReq", reaction: "unmoved" }],
  ["accept", 60, { primitive: "Accept", reaction: "persuaded" }],
])("the answer %s to a promise worth 0.2 with the price %d sends %j", (answer, price, expected) => {
  const game = new PersuasionGame(createScenario(), 20);
  const codec = createPersuasionCodec({ schedule: "sparse", arguments: [] });
  const controller = codec.attach(game.view(0));
  game.reset();
  controller.reset();
  controller.choose(0);
  sendMessages(game, controller.message(), createOffer(price, { primitive: "Promise", about: "service" }));
  expect(codec.actionSpace.labels.filter((_, action) => controller.observe().mask[action])).toEqual([
    "accept",
    "believe",
    "doubt",
  ]);
  controller.choose(codec.actionSpace.labels.indexOf(answer));
  expect(controller.needsAction()).toBe(false);
  expect(controller.message()).toMatchObject(expected);
});
