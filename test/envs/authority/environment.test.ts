import { expect, test } from "vitest";
import { createAuthorityCodec } from "../../../envs/authority/codec.ts";
import { AuthorityGame } from "../../../envs/authority/game.ts";
import { generateOrganisation } from "../../../envs/authority/model/generate.ts";
import { formatIllocution, type Illocution } from "../../../envs/authority/model/illocutions.ts";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { HEURISTICS } from "../../../policies/heuristic/authority/index.ts";
import { resolveHeuristics } from "../../../policies/heuristic/heuristic-set.ts";
import {
  createGame,
  createSurveyText,
  HOLIDAY_APPEAL,
  OPENING_OFFER,
  parseScenario,
  playHeuristicMove,
  playIllocutions,
  readBundledText,
} from "./model/fixtures.ts";

const codec = createAuthorityCodec();
const { labels } = codec.actionSpace;
const TWO_ARGUMENT_SCENARIO = createSurveyText({ dd: "{ chairman: [policy_time = 24], dd: [time = 24] }" });
const COUNTER_OFFER = "offer(sd, dd, time = 48)";

/** Creates a controller for the party to move. */
function createTestController(game: AuthorityGame) {
  const controller = codec.attach(game.view(game.session.toMove));
  const { features } = controller.observe();
  return {
    observation: codec.observationSpace.describe(features),
    getMaskReason: (label: string) => controller.getMaskReason?.(labels.indexOf(label)),
    formatMove(label: string) {
      controller.choose(labels.indexOf(label));
      return formatIllocution(controller.message() as Illocution);
    },
  };
}

test.each([
  ["hold", "offer(dd, sd, time = 24 & service = survey)"],
  ["request", "request(dd, sd, time = 24 & service = survey)"],
  ["appeal to the highest authority", "appeal(dd, sd, time = 24, policy_time = 24)"],
  ["appeal to the lowest authority", "appeal(dd, sd, time = 24, time = 24)"],
  [
    "threaten",
    "threaten(dd, sd, not accept(sd, dd, time = 24 & service = survey), appeal(dd, chairman, deadline",
  ],
  ["reward", "reward(dd, sd, accept(sd, dd, time = 24 & service = survey), appeal(dd, chairman, well_done"],
  ["accept", "accept(dd, sd, time = 48 & service = survey)"],
  ["withdraw", "withdraw(dd, sd)"],
])("the action %j is unmasked and produces %s", (label, text) => {
  const controller = createTestController(
    playIllocutions(createGame(TWO_ARGUMENT_SCENARIO), OPENING_OFFER, COUNTER_OFFER),
  );
  expect(controller.getMaskReason(label)).toBeUndefined();
  expect(controller.formatMove(label)).toContain(text);
});

test.each([
  ["threaten", TWO_ARGUMENT_SCENARIO, [], "must start with an offer or a request"],
  [
    "accept",
    createSurveyText({ floor: 0.5 }),
    [OPENING_OFFER],
    "no open proposal reaches the reservation value",
  ],
  ["threaten", createSurveyText(), [OPENING_OFFER], "no act to threaten with"],
  [
    "appeal to the highest authority",
    createSurveyText(),
    [OPENING_OFFER, COUNTER_OFFER],
    "no unused argument",
  ],
  [
    "appeal to the lowest authority",
    createSurveyText({ dd: "{ dd: [time = 24] }" }),
    [OPENING_OFFER, COUNTER_OFFER],
    "only one",
  ],
  [
    "reward",
    createSurveyText().replace("    unaware", "    walk-away: 0.99\n    unaware"),
    [OPENING_OFFER, COUNTER_OFFER],
    "below the reservation value",
  ],
])("the action %j is masked with a reason (%#)", (label, text, history, expectedReason) => {
  expect(createTestController(playIllocutions(createGame(text), ...history)).getMaskReason(label)).toContain(
    expectedReason,
  );
});

test("on the final move, only accept and withdraw are unmasked", () => {
  const { getMaskReason } = createTestController(
    playIllocutions(createGame(createSurveyText(), 1), OPENING_OFFER),
  );
  expect(labels.filter((label) => getMaskReason(label) === undefined)).toEqual(["accept", "withdraw"]);
});

test("the observation contains the authority relation and the state of the arguments", () => {
  expect(
    createTestController(playIllocutions(createGame(TWO_ARGUMENT_SCENARIO), OPENING_OFFER, HOLIDAY_APPEAL))
      .observation,
  ).toMatchObject({
    "the other is": "a subordinate",
    "their last argument": "appeal",
    "its best appeal": "from above them",
  });
});

test("a request leaves values open, and the reply completes them", () => {
  const game = createGame(readBundledText("quote-survey"));
  const request = createTestController(game).formatMove("request");
  expect(request).toBe("request(dd, sd, time = 24 & detail = ? & premises = ? & charge = ?)");
  expect(playHeuristicMove("obedient", playIllocutions(game, request))).toMatch(
    /^offer\(sd, dd, time = \d+ & detail = \w+ & [^?]*$/,
  );
});

test("all agents play legally, and none proposes or accepts less than its reservation value", () => {
  const [random] = resolveHeuristics(HEURISTICS, "random");
  const scenarios = [
    ...["survey", "design", "vetting"].map((name) => parseScenario(readBundledText(`quote-${name}`))),
    ...Array.from({ length: 4 }, (_, seed) => ({ ...generateOrganisation(seed), name: "generated" })),
  ];
  const seenPrimitives = new Set<string>();
  for (const [seed, scenario] of scenarios.entries()) {
    const game = new AuthorityGame(scenario, [20, 1, 2, 20][seed % 4]);
    const runner = new SessionRunner(game);
    for (const { factory } of HEURISTICS.entries) {
      for (const seat of game.seats) {
        expect(runner.runSession(seat, random, factory, `${seed}/${factory.name}`)).toBeUndefined();
        for (const { name, utility, reservation } of game.organisation.parties) {
          const deals = game.frame.object.flatMap(({ illocutions, proposals, deal }) =>
            illocutions.flatMap(({ from, primitive }, index) => {
              seenPrimitives.add(primitive);
              return (from === name && (primitive === "accept" ? deal : proposals[index])) || [];
            }),
          );
          expect(deals.filter((deal) => utility.of(deal) < reservation)).toEqual([]);
        }
      }
    }
  }
  expect(seenPrimitives.size).toBe(8);
});

test("an agent's moves do not depend on earlier sessions", () => {
  const scenario = { ...generateOrganisation(5), name: "generated" };
  const agents = resolveHeuristics(HEURISTICS, "attitudes");
  const createSessionPlayer = () => {
    const game = new AuthorityGame(scenario, 20);
    const runner = new SessionRunner(game);
    return (index: number) => {
      runner.runSession(game.seats[index % 2], agents[index % 3], agents[Math.floor(index / 3)], 0);
      return game.dialogue();
    };
  };
  const playReusedAgents = createSessionPlayer();
  for (let index = 0; index < 9; index++)
    expect(playReusedAgents(index)).toEqual(createSessionPlayer()(index));
});
