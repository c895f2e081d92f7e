import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { findNearestAcceptableRank } from "../../../src/negotiators/tactics.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { TimeSchedule } from "./clock.ts";
import type { OfferRule, StrategyComponents } from "./compose.ts";
import { computeCounterpartUtility, countCounterpartOffers, getLastDemand } from "./reciprocity.ts";
import { normaliseUtility } from "./search/scale.ts";
import { bezier } from "./time-dependent.ts";

/** The final utility of the time curve, for spaces with fewer than `outcomeLimit` outcomes. */
const FINAL_UTILITIES = [
  { outcomeLimit: 450, finalUtility: 0.8 },
  { outcomeLimit: 1500, finalUtility: 0.775 },
  { outcomeLimit: 4500, finalUtility: 0.75 },
  { outcomeLimit: 18_000, finalUtility: 0.725 },
  { outcomeLimit: 33_000, finalUtility: 0.7 },
];
const MIN_FINAL_UTILITY = 0.675;
/** The weights of the opponent's latest two, three or four steps, oldest first. */
const WEIGHTS = [
  [0.25, 0.75],
  [0.11, 0.22, 0.66],
  [0.05, 0.15, 0.3, 0.5],
];

/** Keskin, Çakan and Aydoğan (2021): blends a behaviour-dependent target with a time curve, whose weight is t^2. */
export const HYBRID: StrategyComponents = { offers: (view) => new Hybrid(view) };

class Hybrid implements OfferRule {
  aspiration = Infinity;
  private readonly view: OffersView;
  private readonly timeTarget: TimeSchedule;
  private plannedRank = 0;

  constructor(view: OffersView) {
    const outcomeCount = view.space.searchSize;
    const finalUtility =
      FINAL_UTILITIES.find(({ outcomeLimit }) => outcomeCount < outcomeLimit)?.finalUtility ??
      MIN_FINAL_UTILITY;
    const curve = bezier(1, 0.75, Math.max(finalUtility, normaliseUtility(view, view.reservation)));
    this.view = view;
    this.timeTarget = new TimeSchedule(view, (time) => curve(time, view));
  }

  plan(): Outcome {
    const { view } = this;
    let target = this.timeTarget.currentValue;
    if (countCounterpartOffers(view) >= 3) {
      const timeWeight = view.time * view.time;
      target = timeWeight * target + (1 - timeWeight) * this.computeBehaviourTarget();
    }
    this.aspiration = Math.min(target, view.index.best);
    this.plannedRank = findNearestAcceptableRank(view, target);
    return view.index.outcomeAt(this.plannedRank);
  }

  private computeBehaviourTarget(): number {
    const { view } = this;
    const offerCount = countCounterpartOffers(view);
    const weights = WEIGHTS[Math.min(offerCount - 3, WEIGHTS.length - 1)];
    const firstIndex = offerCount - weights.length;
    let concession = 0;
    for (let i = 0; i < weights.length; i++) {
      concession +=
        weights[i] *
        (computeCounterpartUtility(view, firstIndex + i) -
          computeCounterpartUtility(view, firstIndex + i - 1));
    }
    return getLastDemand(view, this.plannedRank) - 0.5 * (1 + view.time) * concession;
  }
}
