import * as fc from "fast-check";
import { expect, test } from "vitest";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { createOffersFrame, getStandingOffer } from "../../../src/protocol/alternating-offers.ts";
import { applyMessage } from "../../../src/protocol/engine.ts";
import { openSession } from "../../../src/protocol/session.ts";

const space = new OutcomeSpace([{ name: "x", type: "integer", min: 0, max: 9 }]);

/**
 * The rules of Genius's StackedAlternatingOffersProtocol, which has no states. After each action it counts the
 * acceptances since the latest offer, and that offer's sender. An action is an offer's value, "Accept" or "Reject".
 */
function runGeniusRules(actions, partyCount: number, roundCount: number) {
  for (let turns = 1; ; turns++) {
    const played = actions.slice(0, turns);
    const offerIndex = played.findLastIndex((action) => typeof action === "number");
    if (played.at(-1) === "Reject") return { turns, ending: "walkaway", deal: undefined };
    if (turns - offerIndex === partyCount) return { turns, ending: "deal", deal: played[offerIndex] };
    if (turns === partyCount * roundCount) return { turns, ending: "deadline", deal: undefined };
  }
}

test("the frame ends a session in the same turn and with the same deal as Genius's rules", async () => {
  const action = fc.oneof(
    { arbitrary: fc.nat(9), weight: 10 },
    { arbitrary: fc.constant("Accept"), weight: 12 },
    fc.constant("Reject"),
  );
  const endings = new Set();
  await fc.assert(
    fc.property(
      fc.integer({ min: 2, max: 5 }),
      fc.integer({ min: 1, max: 4 }),
      fc.nat(),
      fc.array(action, { minLength: 20, maxLength: 20 }),
      (partyCount, roundCount, opener, answers) => {
        const actions = [0, ...answers];
        const frame = createOffersFrame(space, [..."ABCDE"].slice(0, partyCount), roundCount);
        const session = openSession(partyCount, opener % partyCount);
        while (session.ending === undefined) {
          const next = actions[session.turns];
          const message =
            typeof next === "number"
              ? { primitive: session.turns === 0 ? "Propose" : "ModifReq", object: { x: next } }
              : { primitive: next };
          const party = (opener + session.turns) % partyCount;
          expect(applyMessage(frame, session, party, message)).toBeUndefined();
        }
        const { turns, ending } = session;
        const deal = ending === "deal" ? getStandingOffer(session).toJSON().x : undefined;
        expect({ turns, ending, deal }).toEqual(runGeniusRules(actions, partyCount, roundCount));
        endings.add(ending);
      },
    ),
    { numRuns: 300 },
  );
  expect(endings.size).toBe(3);
});
