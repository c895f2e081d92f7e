import type { OffersFactory, OffersNegotiator, OffersView } from "../../../src/negotiators/offers-view.ts";
import { canAccept, findLowestAcceptableRank } from "../../../src/negotiators/tactics.ts";
import { FrequencyModel, type OpponentModel } from "../../../src/opponent-models/frequency-model.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../../src/protocol/alternating-offers.ts";
import { createOpponentModel, type LazyOpponentModel } from "./lazy-opponent-model.ts";

/** Selects the next offer. `plan` is called once per turn, before the conditions. */
export interface OfferRule {
  plan(): Outcome;
  /** The minimum acceptable utility, read after `plan`. @defaultValue the planned offer's utility */
  readonly aspiration?: number;
  /** Clears the state of the previous session. */
  reset?(): void;
}

/** Decides whether to accept, or to walk away. `holds` is called only when that move is allowed. */
export interface Condition {
  holds(aspiration: number): boolean;
  /** Clears the state of the previous session. */
  reset?(): void;
}

/** Creates a rule instance for one negotiator, so the rule may keep state. */
export type StrategyComponent<Rule> = (view: OffersView, opponent: LazyOpponentModel) => Rule;

export interface StrategyComponents {
  readonly offers: StrategyComponent<OfferRule>;
  /** @defaultValue accept an offer that meets the offer rule's aspiration (AC_next) */
  readonly accepts?: StrategyComponent<Condition>;
  /** Evaluated if the offer is not accepted. @defaultValue never */
  readonly walksAway?: StrategyComponent<Condition>;
  /** Creates the model of each other party, which the other components share. @defaultValue a `FrequencyModel` */
  readonly model?: (space: OutcomeSpace) => OpponentModel;
}

/**
 * Builds a negotiator from components. Regardless of the components, the negotiator never offers or accepts
 * less than its reservation value, and never opens with Reject.
 */
export function compose(name: string, components: StrategyComponents): OffersFactory {
  return { name, create: (view) => new ComposedNegotiator(view, components) };
}

class ComposedNegotiator implements OffersNegotiator {
  private readonly view: OffersView;
  private readonly opponent: LazyOpponentModel;
  private readonly offers: OfferRule;
  private readonly accepts: Condition | undefined;
  private readonly walksAway: Condition | undefined;

  constructor(view: OffersView, { offers, accepts, walksAway, model }: StrategyComponents) {
    this.view = view;
    this.opponent = createOpponentModel(view, model ?? ((space) => new FrequencyModel(space)));
    this.offers = offers(view, this.opponent);
    this.accepts = accepts?.(view, this.opponent);
    this.walksAway = walksAway?.(view, this.opponent);
  }

  reset(): void {
    this.opponent.reset();
    this.offers.reset?.();
    this.accepts?.reset?.();
    this.walksAway?.reset?.();
  }

  respond(): OffersMessage {
    const { view, accepts, walksAway } = this;
    let planned = this.offers.plan();
    let utility = planned.getUtility(view.utility);
    if (utility < view.reservation) {
      planned = view.index.outcomeAt(findLowestAcceptableRank(view));
      utility = planned.getUtility(view.utility);
    }
    const aspiration = this.offers.aspiration ?? utility;
    if (
      accepts === undefined
        ? view.received.lastUtility >= aspiration && canAccept(view)
        : canAccept(view) && accepts.holds(aspiration)
    ) {
      return ACCEPT;
    }
    if (walksAway !== undefined && view.allows("Reject") && walksAway.holds(aspiration)) return REJECT;
    return view.offer(planned);
  }
}
