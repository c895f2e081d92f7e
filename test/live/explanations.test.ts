import { describe, expect, test } from "vitest";
import { LiveAgent } from "../../live/index.ts";
import { createPieScenario } from "../envs/fixtures.ts";
import { createOffer, recordTrainingEpisodes, trainPolicy } from "./fixtures.ts";

const scenario = createPieScenario([0.4, 0.1]);
const policy = trainPolicy(scenario, { schedule: "sparse" });
const { features } = policy.observation;
const { labels } = policy.actions;

describe("an explanation", () => {
  test("contains the table row, the best legal action, and a reason for each masked action", () => {
    const agent = new LiveAgent(policy, scenario);
    const kinds = new Set<string>();
    for (const { opens, moves } of recordTrainingEpisodes(policy, scenario, 80).episodes.filter(
      ({ side }) => side === 0,
    )) {
      const session = agent.open({ opens });
      while (session.status === "running") {
        const { move, explanation } = session.receive(moves[session.turns]);
        if (explanation === undefined) continue;
        const { state, legal, masked, action, chosenBy, held, decidedAt, turn } = explanation;
        const key = features.map((feature) => feature.labels.indexOf(state[feature.name])).join();
        const row = policy.table.find((candidate) => candidate.state.join() === key);
        expect(explanation.move).toEqual(move);
        expect([...legal, ...masked].map((option) => option.action).sort()).toEqual(labels.toSorted());
        for (const { action: label, value, visits } of legal) {
          expect(visits).toBe(row?.visits[labels.indexOf(label)] ?? 0);
          expect(value).toBe(visits > 0 ? row?.values[labels.indexOf(label)] : null);
        }
        expect(masked.map(({ reason }) => reason)).not.toContain("the action is not legal now");
        const eligible = legal
          .filter(({ visits }) => visits >= 5)
          .sort((a, b) => Number(b.value) - Number(a.value));
        expect(chosenBy).toBe(eligible.length > 0 ? "table" : "fallback");
        if (eligible.length > 0) expect(action).toBe(eligible[0].action);
        expect(held).toBe(decidedAt < turn);
        expect(session.explain(decidedAt)).toMatchObject({ held: false, action, state, legal, masked });
        kinds.add(`${chosenBy} ${held}`);
      }
      expect(session.moves).toEqual(moves);
    }
    expect(kinds.size).toBe(4);
  });

  test("cites the reservation value when accept is masked, even if read after later moves", () => {
    const everyRound = { ...trainPolicy(scenario, { episodes: 1, schedule: "every-round" }), table: [] };
    const session = new LiveAgent(everyRound, scenario).open();
    const replies = [createOffer(3, "Propose"), createOffer(4)].map((message) => session.receive(message));
    const reasons = replies.map(({ explanation }) => explanation?.masked.map(({ reason }) => reason));
    const tooLow = "the offer on the table is worth less than the reservation value";
    expect(reasons[0]).toContain(tooLow);
    expect(reasons[1]).not.toContain(tooLow);
    expect(replies[0].explanation?.summary).toContain("the boulware fallback decided");
  });

  test("is available only for the agent's moves", () => {
    const session = new LiveAgent(policy, scenario).open({ opens: true });
    expect(session.receive({ primitive: "Reject" }).explanation).toBeUndefined();
    expect(session.explain(0).move).toEqual(session.opening);
    expect(() => session.explain(1)).toThrow("turn 1 is the counterpart's");
    for (const turn of [-1, 0.5, 2]) expect(() => session.explain(turn)).toThrow(`move count 2, got ${turn}`);
  });
});
