import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { isArgument, type PersuasionArgument } from "../../src/persuasion/arguments.ts";
import { isPrimitiveAllowed } from "../../src/protocol/engine.ts";
import type { Violation } from "../../src/protocol/frame.ts";
import type { TerminationReason } from "../../src/protocol/session.ts";
import { Game, type Seat } from "../core/game.ts";
import type { NegotiationResult } from "../core/result.ts";
import type { RewardAccumulator } from "../core/reward-accumulator.ts";
import { assertPlayable } from "../offers/game.ts";
import { checkMarket } from "./model/check.ts";
import { createMarketFrame, type MarketFrame, STATES } from "./model/frame.ts";
import { validateMessage } from "./model/guard.ts";
import { MarketState } from "./model/market-state.ts";
import { type MarketMessage, NEGOTIATOR } from "./model/messages.ts";
import type { MarketNegotiation } from "./model/negotiation.ts";
import { NegotiatorView } from "./model/negotiator-view.ts";
import type { MarketView } from "./model/partner-view.ts";
import type { MarketScenario } from "./model/scenario.ts";
import { MarketRewardAccumulator } from "./reward-accumulator.ts";

/** The negotiator's side of a run. Subclasses add a simulated society (training) or a real one (live). */
export abstract class BaseMarketGame extends Game<MarketView, MarketMessage> {
  declare readonly frame: MarketFrame;
  private readonly rewardAccumulator: MarketRewardAccumulator;
  readonly marketState: MarketState;
  readonly negotiator: NegotiatorView;

  constructor(scenario: MarketScenario, roundCount: number) {
    const context = `scenario ${formatValue(scenario.name)}`;
    const marketState = withErrorContext(context, () => new MarketState(checkMarket(scenario), roundCount));
    super(scenario.name, createMarketFrame(marketState, scenario.negotiator.name, roundCount));
    this.marketState = marketState;
    this.negotiator = withErrorContext(context, () => {
      const view = new NegotiatorView(scenario, marketState, this.session, this.randoms[NEGOTIATOR]);
      view.preferences.forEach(assertPlayable);
      return view;
    });
    this.rewardAccumulator = new MarketRewardAccumulator(this.negotiator, this.session, (negotiation) =>
      this.createResult(negotiation),
    );
  }

  /** Return the partner's payoff from `negotiation`, and its payoff without a deal. */
  protected abstract computePartnerPayoff(negotiation: MarketNegotiation): number;
  protected abstract computePartnerNoDealPayoff(negotiation: MarketNegotiation): number;

  override get seats(): Seat[] {
    return [{ side: NEGOTIATOR, order: 0 }];
  }

  override createRewardAccumulator(party: number): RewardAccumulator {
    return party === NEGOTIATOR ? this.rewardAccumulator : super.createRewardAccumulator(party);
  }

  /** Returns the mean payoff over the run's negotiations. */
  payoff(party: number): number {
    return this.computeMean((negotiation) =>
      party === NEGOTIATOR
        ? this.negotiator.computePayoff(negotiation)
        : this.computePartnerPayoff(negotiation),
    );
  }

  noDealPayoff(party: number): number {
    return this.computeMean((negotiation) =>
      party === NEGOTIATOR
        ? this.computeNoDealPayoff(negotiation)
        : this.computePartnerNoDealPayoff(negotiation),
    );
  }

  override step(message: MarketMessage): Violation | undefined {
    const { toMove, state } = this.session;
    const violation =
      (toMove === NEGOTIATOR ? this.checkBeliefPrecondition(message) : undefined) ?? super.step(message);
    if (violation !== undefined) return violation;
    if (state === STATES.answer || state === STATES.reply)
      this.rewardAccumulator.recordMessage(message, toMove);
    else if (message.primitive === "Ask") this.negotiator.offers.reset();
    return undefined;
  }

  protected begin(): void {
    this.marketState.reset();
  }

  /** Rejects an otherwise legal argument whose precondition fails in the negotiator's beliefs. */
  private checkBeliefPrecondition(message: MarketMessage): Violation | undefined {
    if (!message || !isArgument(message) || !isPrimitiveAllowed(this.frame, this.session, message.primitive))
      return undefined;
    try {
      const validated = validateMessage(this.marketState, message, this.session);
      if (
        this.negotiator.isPreconditionBelieved(validated as PersuasionArgument, validated.object as Outcome)
      )
        return undefined;
      return {
        reason: "content",
        detail: `the precondition of ${message.primitive} fails in its sender's beliefs`,
      };
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  private computeNoDealPayoff({ serviceContext, time }: MarketNegotiation): number {
    return this.negotiator.preferences[serviceContext.serviceIndex].payoff(undefined, time);
  }

  private computeMean(getValue: (negotiation: MarketNegotiation) => number): number {
    const { history } = this.marketState;
    let sum = 0;
    for (const negotiation of history) sum += getValue(negotiation);
    return sum / Math.max(1, history.length);
  }

  private createResult(negotiation: MarketNegotiation): NegotiationResult {
    const { ending, turns, rounds, time } = negotiation;
    const utility = this.negotiator.computePayoff(negotiation);
    const reservation = this.computeNoDealPayoff(negotiation);
    const opponentUtility = this.computePartnerPayoff(negotiation);
    const nash =
      Math.max(0, utility - reservation) *
      Math.max(0, opponentUtility - this.computePartnerNoDealPayoff(negotiation));
    const welfare = utility + opponentUtility;
    return {
      ending: ending as TerminationReason,
      utility,
      opponentUtility,
      reservation,
      welfare,
      nash,
      turns,
      rounds,
      time,
    };
  }
}
