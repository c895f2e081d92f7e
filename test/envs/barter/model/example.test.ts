import { describe, expect, test } from "vitest";
import { BarterGame } from "../../../../envs/barter/game.ts";
import { listItems } from "../../../../envs/barter/model/items.ts";
import { compareBeliefs, MentalState, type Revision } from "../../../../envs/barter/model/mental-state.ts";
import {
  ENVIRONMENT_INTERPRETATION,
  EXPERIMENT_INTERPRETATION,
} from "../../../../envs/barter/model/paper-interpretation.ts";
import { ACCEPT, WITHDRAW } from "../../../../envs/barter/model/proposal.ts";
import { computeGoalSupports, generateSupports } from "../../../../envs/barter/model/proposal-generation.ts";
import { computeInformation, computeScore, computeUtility } from "../../../../envs/barter/model/score.ts";
import { isDeal } from "../../../../envs/barter/model/solutions.ts";
import { BeliefRevisionNegotiator } from "../../../../policies/heuristic/barter/belief-revision-negotiator.ts";
import { createProposal, HOME_IMPROVEMENT, parseScenario, readBundledText } from "./fixtures.ts";

const game = new BarterGame(HOME_IMPROVEMENT, 40);
const language = game.frame.object;
const [ag1, ag2] = [0, 1].map((side) => game.view(side).party);
const getNames = (items: readonly number[]) => items.map((item) => language.names[item]).sort();
const WEIGHTS = [
  { utility: 0.25, information: 2 },
  { utility: 2, information: 0.25 },
];
const PAPER_DIALOGUE = [
  createProposal(language, "nail", "screw", "hammer pictureByNail", "hangPicture"),
  createProposal(language, "hangMirror", "nail", "", "hangMirror"),
  createProposal(language, "nail", "screw mirrorByScrew", "hammer pictureByNail", "hangPicture"),
];

function playToEnd(barterGame: BarterGame, agents: BeliefRevisionNegotiator[], opener = 0) {
  barterGame.reset({ opener });
  while (barterGame.session.ending === undefined)
    expect(barterGame.step(agents[barterGame.session.toMove].respond())).toBeUndefined();
  return barterGame.session.ending;
}

describe("the home-improvement example", () => {
  test("the printed dialogue replays as legal moves, and ends in a deal", () => {
    game.reset();
    for (const message of [...PAPER_DIALOGUE, ACCEPT]) expect(game.step(message)).toBeUndefined();
    expect(game.session.ending).toBe("deal");
    expect(
      PAPER_DIALOGUE.map((move, turn) =>
        turn === 1 ? isDeal(language, ag2, ag1, move) : isDeal(language, ag1, ag2, move),
      ),
    ).toEqual([false, false, true]);
    expect([game.payoff(0), game.payoff(1)]).toEqual([10 + 2 - 10 - 0.2, 10 + 10 - 2 - 0.2]);
    expect(game.dialogue().at(-1)?.text).toBe(
      "I give you [nail] and you give me [screw, screw & screwDriver => hangMirror]",
    );
  });

  test("the two first proposals score 8 and 10", () => {
    const mentalState = new MentalState(language, ag1);
    const scores = generateSupports(language, computeGoalSupports(language, ag1), ag1.believes.resources).map(
      (support) => {
        const candidate = { support, offers: language.getItemIndices(["screw"]) };
        return [
          getNames(support.asks),
          computeUtility(mentalState, candidate),
          computeInformation(mentalState, candidate),
          computeScore(mentalState, candidate, WEIGHTS[0]),
        ];
      },
    );
    expect(scores).toEqual([
      [["hangPicture"], 8, 3, 8],
      [["nail"], 0, 5, 10],
    ]);
  });

  test.each([
    ["environment", "full", ENVIRONMENT_INTERPRETATION],
    ["experiment", "cumulative", EXPERIMENT_INTERPRETATION],
  ] as const)(
    "the %s's agents produce the printed dialogue, except that move 2 offers no nail",
    (_, revision, interpretation) => {
      playToEnd(
        game,
        WEIGHTS.map(
          (weights, side) => new BeliefRevisionNegotiator(game.view(side), revision, weights, interpretation),
        ),
      );
      expect(game.session.log.slice(0, game.session.turns)).toEqual([
        PAPER_DIALOGUE[0],
        { ...PAPER_DIALOGUE[1], offers: [] },
        PAPER_DIALOGUE[2],
        ACCEPT,
      ]);
    },
  );

  test.each([0, 1])("balanced agents reach a deal when side %d opens", (opener) => {
    expect(
      playToEnd(
        game,
        [0, 1].map((side) => new BeliefRevisionNegotiator(game.view(side), "full")),
        opener,
      ),
    ).toBe("deal");
  });

  test("cumulative revision adds the stated goal to the believed goals", () => {
    const mentalState = new MentalState(language, ag1);
    mentalState.interpretProposal(PAPER_DIALOGUE[1], "cumulative");
    expect(getNames(mentalState.believes.goals)).toEqual(["hangMirror", "screw"]);
  });

  test("the experiment's Gen asks only for believed resources or the goal", () => {
    const mentalState = new MentalState(language, ag2);
    const getRequests = () =>
      EXPERIMENT_INTERPRETATION.generateSupports(mentalState, computeGoalSupports(language, ag2)).map(
        ({ asks }) => getNames(asks),
      );
    expect(getRequests()).toEqual([["hangMirror"]]);
    mentalState.interpretProposal(PAPER_DIALOGUE[0], "cumulative");
    expect(getRequests()).toEqual([["hangMirror"], ["hammer"]]);
  });

  test.each<[string, string, Revision, boolean]>([
    ["nail", "screw mirrorByScrew", "resources", true],
    ["nail", "screw mirrorByScrew", "none", false],
    ["nail", "screw mirrorByScrew pictureByNail", "resources", false],
    ["nail", "screw", "resources", false],
    ["screwDriver", "screw mirrorByScrew", "resources", false],
    ["hangPicture", "screw mirrorByScrew", "resources", false],
  ])(
    "in the experiment, Ag2 giving [%s] for [%s] with revision %s: accepted is %s",
    (asks, offers, revision, expected) => {
      const received = createProposal(language, asks, offers, "", "hangPicture");
      const mentalState = new MentalState(language, ag2);
      expect(
        EXPERIMENT_INTERPRETATION.acceptsProposal(
          mentalState,
          received,
          computeGoalSupports(language, ag2),
          revision,
        ),
      ).toBe(expected);
    },
  );

  test("missing, correct and wrong beliefs are as in section 2", () => {
    const compareByName = (believed: Uint8Array, actual: Uint8Array) =>
      Object.values(compareBeliefs(believed, actual)).map(getNames);
    expect(compareByName(ag1.believes.resources, ag2.resources)).toEqual([
      ["mirrorByNail"],
      ["nail", "screwDriver"],
      [],
    ]);
    expect(compareByName(ag2.believes.resources, ag1.resources)).toEqual([
      ["hammer", "mirrorByScrew", "pictureByNail", "screw"],
      [],
      ["nail"],
    ]);
  });

  test.each<[Revision, string[], string[]]>([
    ["none", ["nail"], []],
    ["resources", ["screw"], []],
    ["partial", ["screw"], ["nail"]],
    ["support", ["hammer", "pictureByNail", "screw"], []],
    ["full", ["hammer", "pictureByNail", "screw"], ["hangPicture"]],
  ])("Ag2 has the expected beliefs after the first move, with revision %s", (revision, resources, goals) => {
    const mentalState = new MentalState(language, ag2);
    mentalState.interpretProposal(PAPER_DIALOGUE[0], revision);
    expect([
      getNames(listItems(mentalState.believes.resources)),
      getNames(mentalState.believes.goals),
    ]).toEqual([resources, goals]);
    mentalState.reset();
    expect(mentalState.believes).toEqual(ag2.believes);
  });
});

test.each<[Revision, string]>([
  ["none", "walkaway"],
  ["resources", "deal"],
  ["partial", "deal"],
  ["full", "deal"],
])("when each side needs an unknown plan of the opponent, revision %s ends in a %s", (revision, ending) => {
  const hidden = new BarterGame(parseScenario(readBundledText("hidden-plans")), 40);
  expect(
    playToEnd(
      hidden,
      [0, 1].map((side) => new BeliefRevisionNegotiator(hidden.view(side), revision)),
    ),
  ).toBe(ending);
});

describe("the barter frame", () => {
  test.each([
    [
      createProposal(language, "screwDriver", "", "hammer pictureByNail", "hangPicture"),
      "asks [screwDriver] and uses [hammer, hammer & nail => hangPicture] do not achieve goals [hangPicture]",
    ],
    [
      createProposal(language, "nail", "hammer", "hammer pictureByNail", "hangPicture"),
      "offers must be disjoint from asks and uses, got [hammer]",
    ],
    [
      createProposal(language, "hangPicture", "nail", "", "hangPicture"),
      "offers must be a subset of the sender's resources, got [nail]",
    ],
    [
      createProposal(language, "hangPicture", "", "nail", "hangPicture"),
      "uses must be a subset of the sender's resources, got [nail]",
    ],
    [
      createProposal(language, "hangPicture hammer", "", "", "hangPicture"),
      "asks must be disjoint from the sender's resources, got [hammer, hangPicture]",
    ],
    [
      createProposal(language, "hangMirror", "", "", "hangMirror"),
      "goals must be [hangPicture], got [hangMirror]",
    ],
    [{ ...PAPER_DIALOGUE[0], asks: ["nail"] }, "asks must be an ascending array"],
    [{ ...PAPER_DIALOGUE[0], offers: [99] }, "offers must be an ascending array"],
    [{ primitive: "Propose" }, "offers must be an ascending array"],
    [PAPER_DIALOGUE[0], "duplicate proposal"],
    [ACCEPT, "the sender's resources lack [hangMirror]"],
  ])("rejects %j: %s", (message, expectedMessage) => {
    game.reset();
    game.step(PAPER_DIALOGUE[0]);
    game.step(PAPER_DIALOGUE[1]);
    expect(game.step(message as never)?.detail).toContain(expectedMessage);
    expect(game.step(PAPER_DIALOGUE[2])).toBeUndefined();
  });

  test("the payoff excludes the goal unless the exchange is a solution, and is minus the round cost without a deal", () => {
    game.reset();
    game.step(PAPER_DIALOGUE[0]);
    game.step(ACCEPT);
    expect([game.payoff(0), game.payoff(1)]).toEqual([10 - 0.1, -0.1]);
    game.reset();
    for (const message of [PAPER_DIALOGUE[0], PAPER_DIALOGUE[1], WITHDRAW]) game.step(message);
    expect([game.payoff(0), game.payoff(1)]).toEqual([-0.2, -0.2]);
  });

  test("logs a copy that the sender cannot change", () => {
    const offers = [...PAPER_DIALOGUE[0].offers];
    game.reset();
    game.step({ ...PAPER_DIALOGUE[0], offers });
    offers.pop();
    expect(game.session.log[0]).toEqual(PAPER_DIALOGUE[0]);
  });
});
