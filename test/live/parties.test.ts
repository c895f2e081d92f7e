import { expect, test } from "vitest";
import { SessionRunner } from "../../envs/core/session-runner.ts";
import { OFFERS } from "../../envs/offers/definition.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import { LiveAgent, ownSide } from "../../live/index.ts";
import { heuristic } from "../../policies/heuristic/offers/index.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { getTranscript } from "../../src/protocol/session.ts";
import { addGeneratedParties, generateScenario } from "../../src/scenarios/generate.ts";
import { trainPolicy } from "./fixtures.ts";

const createScenario = (seed: number) =>
  addGeneratedParties(generateScenario({ seed, attributes: 3, values: 4, reservation: 0.3 }), 3);
const scenario = createScenario(1);
const policy = trainPolicy(scenario);
const offer = { issue1: "v1", issue2: "v1", issue3: "v1" };

test("a live agent makes the policy's moves in every seat, resumed after each message, and learns from them", () => {
  const game = new OffersGame(scenario, 20);
  const { parties } = game.frame;
  const policyAgent = new PolicyAgent("policy", policy, OFFERS);
  for (const [seatIndex, seat] of game.seats.entries()) {
    const lineup = ["boulware", "linear", "atlas3", "micro"].slice(seatIndex % 2).map(heuristic);
    new SessionRunner(game).runSession(seat, policyAgent, lineup, 0);
    const transcript = JSON.parse(JSON.stringify(getTranscript(game.session)));
    const agent = new LiveAgent(policy, ownSide(scenario, parties[seat.side]), { learn: true });
    let session = agent.open({ opener: parties[game.session.opener] });
    for (const [turn, { party, message }] of transcript.entries()) {
      if (party === seat.side) continue;
      session = agent.resume(JSON.parse(JSON.stringify(session)));
      const { move } = session.receive({ ...message, sender: parties[party] });
      expect(move !== undefined).toBe(transcript[turn + 1]?.party === seat.side);
    }
    expect(session.moves).toMatchObject(transcript.map(({ message }) => message));
    expect(session.senders).toEqual(transcript.map(({ party }) => parties[party]));
    expect(session).toMatchObject({ status: game.session.ending, payoff: game.payoff(seat.side) });
    expect(agent.learned).toBe(1);
    expect(session.explain(seat.order).move).toEqual(session.moves[seat.order]);
  }
});

test("a message needs the sender whose turn it is, and an Accept names the standing offer", () => {
  const session = new LiveAgent(policy, scenario, { side: "c" }).open({ opener: "a" });
  const proposal = { primitive: "Propose", object: offer };
  expect(() => session.receive(proposal)).toThrow('sender: it is the turn of "a"');
  expect(() => session.receive({ ...proposal, sender: "b" })).toThrow('it is the turn of "a", got "b"');
  expect(session.receive({ ...proposal, sender: "a" }).move).toBeUndefined();
  expect(session.nextParty).toBe("b");
  expect(session.receive({ primitive: "Accept", sender: "b" }).move).toBeDefined();
  expect(session.moves[1]).toEqual({ primitive: "Accept", object: offer });
  expect(["a", "b"].map((sender) => session.isSameMove(1, { primitive: "Accept", sender }))).toEqual([
    false,
    true,
  ]);
});

test("a generalist with only its own profile numbers its counterparts", () => {
  const generalist = trainPolicy([scenario, createScenario(2)], { episodes: 5 });
  expect(new LiveAgent(generalist, scenario).parties).toEqual(["a", "b", "c"]);
  expect(new LiveAgent(generalist, ownSide(scenario, "b")).parties).toEqual([
    "b",
    "counterpart 1",
    "counterpart 2",
  ]);
});

test("an unknown opener, another profile count and conduct rules are rejected", () => {
  const agent = new LiveAgent(policy, scenario);
  expect(() => agent.open()).toThrow("with 3 parties, give the opener");
  expect(() => agent.open({ opens: true, terms: { conduct: true } })).toThrow(
    "conduct needs 2 parties, got 3",
  );
  const twoSides = { ...scenario, profiles: scenario.profiles.slice(0, 2) };
  expect(() => new LiveAgent(policy, twoSides)).toThrow("profiles must have 1 or 3 entries, got 2");
});
