// Checks the conduct rules on a finished transcript. It shares only the utility function with the code under test.
import * as fc from "fast-check";
import type { Move } from "../../../../live/index.ts";
import type { ConductRules } from "../../../../src/negotiators/conduct-rules.ts";
import { OutcomeSpace } from "../../../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../../../src/scenarios/preferences.ts";
import type { Scenario } from "../../../../src/scenarios/scenario.ts";

const TOLERANCE = 1e-9;

/** The defaults that docs/people.md states. */
export const DOCUMENTED_RULES = {
  minGain: ["4%", "12%"],
  targetGain: "75%",
  maxChangedTerms: 2,
  maxUnansweredConcessions: 2,
  maxStalledOffers: 3,
  keepConcessions: true,
  onlyRequested: true,
  askAgain: true,
  trades: {},
} as const;

/** Mostly all rules together, and otherwise any subset. */
export const ruleSets: fc.Arbitrary<ConductRules> = fc.record(
  {
    minGain: fc.constantFrom(["0%", "0%"], ["10%", "50%"]),
    targetGain: fc.constantFrom("5%", "40%", false),
    maxChangedTerms: fc.constantFrom(1, 1, false),
    maxUnansweredConcessions: fc.constantFrom(0, 1, false),
    maxStalledOffers: fc.constantFrom(1, 1, false),
    keepConcessions: fc.boolean(),
    onlyRequested: fc.boolean(),
    askAgain: fc.boolean(),
  },
  { requiredKeys: [] },
);

/** Returns a function that lists the rules that the party `side` breaks in a transcript. Gains must be percentages. */
export function createBreachFinder(scenario: Scenario, side: number, partialRules: ConductRules = {}) {
  const rules = { ...DOCUMENTED_RULES, ...partialRules };
  const space = new OutcomeSpace(scenario.attributes);
  const { utility, index, reservation, name: sideName } = new Preferences(space, scenario.profiles[side]);
  const names = scenario.attributes.map(({ name }) => name);
  const maxGain = index.best - reservation;
  const parseGain = (gain) => reservation + (Number.parseFloat(gain) / 100) * maxGain;
  const [lowestFloor, highestFloor] = rules.minGain.map(parseGain);
  const evaluate = (offer) => utility.of(space.parseOutcome(offer));
  const listChanges = (a, b) => names.filter((name) => a[name] !== b[name]);
  const getPosition = (offer, name) => space.parseOutcome(offer).codes[names.indexOf(name)];
  const isBetween = (name, from, offer, to) => {
    const [a, b, c] = [from, offer, to].map((item) => getPosition(item, name));
    return (a <= b && b <= c) || (c <= b && b <= a);
  };
  const bestOutcome = index.outcomeAt(0).toJSON();
  const tradeOutcome = { ...bestOutcome, ...rules.trades[sideName] };

  return (moves: readonly Move[], opens: boolean): string[] => {
    const breaches: string[] = [];
    const sent = [];
    const received = [];
    let best: { offer: object; value: number; isAskedAgain: boolean; index: number } | undefined;
    let concessionBalance = 0;
    for (const [turn, { primitive, object }] of moves.entries()) {
      const isOffer = primitive === "Propose" || primitive === "ModifReq";
      if ((turn % 2 === 0) !== opens) {
        if (!isOffer) continue;
        const value = evaluate(object);
        if (best !== undefined && value > best.value) concessionBalance--;
        if (best === undefined || value > best.value)
          best = { offer: object, value, isAskedAgain: false, index: received.length };
        received.push(object);
        continue;
      }
      const check = (rule: string, isBroken: unknown) => isBroken && breaches.push(`${rule} in turn ${turn}`);
      const [previous, standing] = [sent.at(-1), received.at(-1)];
      const value = primitive === "Reject" ? -Infinity : evaluate(isOffer ? object : standing);
      check("minGain", primitive !== "Reject" && value < lowestFloor - TOLERANCE);
      const mustAsk = rules.askAgain && best && !best.isAskedAgain && best.value >= highestFloor + TOLERANCE;
      check("askAgain", mustAsk && value < best.value);
      check("askAgain", rules.askAgain && primitive === "Accept" && value < best.value && !best.isAskedAgain);
      if (standing && rules.targetGain !== false && !(rules.askAgain && evaluate(standing) < best.value)) {
        const meetsTarget =
          evaluate(standing) >= Math.max(highestFloor, parseGain(rules.targetGain)) + TOLERANCE;
        check("targetGain", meetsTarget && primitive !== "Accept");
      }
      if (previous && best && received.length - 1 - best.index >= (rules.maxStalledOffers || Infinity)) {
        const goodUtility = Math.max(highestFloor, reservation + (evaluate(previous) - reservation) / 3);
        const isOnTable = evaluate(standing) === best.value;
        check(
          "maxStalledOffers",
          best.value >= goodUtility + TOLERANCE && isOnTable && primitive !== "Accept",
        );
      }
      if (!isOffer) continue;
      sent.push(object);
      check("keepConcessions", rules.keepConcessions && previous && value > evaluate(previous));
      if (best && listChanges(object, best.offer).length === 0) {
        best.isAskedAgain = true;
        continue;
      }
      const base = previous ?? bestOutcome;
      const changes = listChanges(object, base);
      check("maxChangedTerms", previous && changes.length > (rules.maxChangedTerms || Infinity));
      for (const name of changes) {
        const isBetter = evaluate({ ...base, [name]: object[name] }) > evaluate(base);
        const goals = [standing, !previous && tradeOutcome].filter(Boolean);
        const isRequested = goals.some((goal) => isBetween(name, base, object, goal));
        check("keepConcessions", rules.keepConcessions && previous && isBetter);
        check("onlyRequested", rules.onlyRequested && !isBetter && !isRequested);
      }
      if (rules.keepConcessions && previous && value < evaluate(previous) - 0.01 * maxGain - TOLERANCE) {
        const limit = rules.maxUnansweredConcessions;
        check("maxUnansweredConcessions", limit !== false && ++concessionBalance > limit);
      }
    }
    return breaches;
  };
}
