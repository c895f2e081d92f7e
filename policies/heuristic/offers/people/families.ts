// The opponents of `people`. Only `person-fitted` comes from data; the others add what that corpus cannot show.
import type { OffersView } from "../../../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../../../src/negotiators/tactics.ts";
import type { OffersMessage } from "../../../../src/protocol/alternating-offers.ts";
import type { HeuristicEntry } from "../../heuristic-set.ts";
import { FITTED_BEHAVIOUR } from "./fitted-behaviour.ts";
import { Person, type PersonParameters } from "./person.ts";

function drawFittedPerson(view: OffersView): PersonParameters {
  const { random, index } = view;
  const fit = FITTED_BEHAVIOUR;
  const range = index.best - index.worst;
  const drawExponential = (): number => -Math.log(1 - random.next());
  const normal = Math.sqrt(2 * drawExponential()) * Math.cos(2 * Math.PI * random.next());
  const logistic = Math.log(drawExponential() / drawExponential());
  return {
    opening: Math.min(index.best, index.worst + range * (fit.openingMean + fit.openingDeviation * normal)),
    limit: getMinUtility(view),
    tolerance: range * (fit.toleranceLocation + fit.toleranceScale * logistic),
    ignoresExtras: false,
    exitProbability: fit.exitProbability,
    retractionProbability: fit.retractionProbability,
    claimProbability: 0,
    bluffProbability: 0,
    computeTarget: (target) =>
      random.next() < fit.concessionProbability
        ? target - range * fit.meanConcession * drawExponential()
        : target,
  };
}

/** Draws a person with a private limit, who reaches it in the last offer along Faratin's curve with `exponent`. */
function drawHaggler(view: OffersView, exponent: number): PersonParameters {
  const { random, index } = view;
  const minUtility = getMinUtility(view);
  const limit = minUtility + 0.7 * random.next() * (index.best - minUtility);
  const opening = limit + random.nextUniform(0.1, 0.9) * (index.best - limit);
  return {
    opening,
    limit,
    tolerance: 0,
    ignoresExtras: random.next() < 0.6,
    exitProbability: random.nextUniform(0, 3 * FITTED_BEHAVIOUR.exitProbability),
    retractionProbability: random.pick([0, 0, FITTED_BEHAVIOUR.retractionProbability]),
    claimProbability: random.pick([0, 1]),
    bluffProbability: random.pick([0, 0, 0.2]),
    computeTarget: (_, progress) => opening - (opening - limit) * progress ** (1 / exponent),
  };
}

function drawReciprocalPerson(view: OffersView): PersonParameters {
  const { random, received } = view;
  const haggler = drawHaggler(view, 1);
  const reciprocity = random.nextUniform(0.3, 1.2);
  return {
    ...haggler,
    computeTarget: () => haggler.opening - reciprocity * (received.lastUtility - received.utilityAt(0)),
  };
}

function createFamily(
  name: string,
  weight: number,
  summary: string,
  drawParameters: (view: OffersView) => PersonParameters,
): HeuristicEntry<OffersView, OffersMessage> {
  return {
    summary,
    isRandomised: true,
    factory: { name, weight, create: (view) => new Person(view, drawParameters) },
  };
}

export const PEOPLE_ENTRIES = [
  createFamily(
    "person-fitted",
    4,
    "opens, concedes, accepts and leaves as people did in one corpus",
    drawFittedPerson,
  ),
  createFamily("person-haggler", 3, "concedes to a private limit, then goes silent", (view) =>
    drawHaggler(view, 3 ** view.random.nextUniform(-1, 1)),
  ),
  createFamily(
    "person-reciprocal",
    2,
    "matches a share of the other side's concessions",
    drawReciprocalPerson,
  ),
  createFamily(
    "person-staller",
    1,
    "repeats its offer, often as final, and concedes only in its last",
    (view) => ({
      ...drawHaggler(view, 0.01),
      bluffProbability: view.random.next(),
    }),
  ),
];
