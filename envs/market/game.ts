import { formatValue, withErrorContext } from "../../src/errors.ts";
import type { AgentAction } from "../../src/persuasion/agent.ts";
import { sumDesireUtility } from "../../src/persuasion/bdi-state.ts";
import type { Violation } from "../../src/protocol/frame.ts";
import type { GameOptions } from "../core/game.ts";
import type { TranscriptEntry } from "../core/transcript.ts";
import { BaseMarketGame } from "./base-game.ts";
import { Facilitator } from "./model/facilitator.ts";
import { STATES } from "./model/frame.ts";
import { createMessage, type MarketMessage, NEGOTIATOR } from "./model/messages.ts";
import type { MarketNegotiation } from "./model/negotiation.ts";
import { type MarketView, PartnerView } from "./model/partner-view.ts";
import type { MarketScenario } from "./model/scenario.ts";
import { createSociety, type PartnerContext } from "./model/society.ts";
import { createTranscript } from "./transcript.ts";

const ACKNOWLEDGE = createMessage("Acknowledge");
const LEAVE = createMessage("Leave");

/**
 * A run of negotiations with arguments in an open society (Florea and Kalisz's extended negotiation set).
 * The game sends the facilitator's messages and Leave itself, so an opponent only has to bargain.
 */
export class MarketGame extends BaseMarketGame {
  private readonly partnerView: PartnerView;
  private readonly facilitator: Facilitator;

  constructor(scenario: MarketScenario, roundCount: number) {
    super(scenario, roundCount);
    const society = withErrorContext(`scenario ${formatValue(scenario.name)}`, () =>
      createSociety(scenario, this.marketState),
    );
    this.partnerView = new PartnerView(scenario, society, this.marketState, this.session, this.randoms[1]);
    this.facilitator = new Facilitator(scenario, roundCount);
  }

  view(party: number): MarketView {
    return party === NEGOTIATOR ? this.negotiator : this.partnerView;
  }

  override reset(options: GameOptions = {}): void {
    if (options.opener)
      throw new RangeError(`opener must be ${NEGOTIATOR} (the negotiator), got ${options.opener}`);
    if (options.seed !== undefined) this.facilitator.reseed(options.seed);
    super.reset(options);
    this.facilitator.reset();
  }

  override step(message: MarketMessage): Violation | undefined {
    const violation = super.step(message);
    const automaticMessage = violation === undefined ? this.getAutomaticMessage() : undefined;
    return automaticMessage === undefined ? violation : super.step(automaticMessage);
  }

  override dialogue(): TranscriptEntry[] {
    return createTranscript(this.frame, this.session);
  }

  /** Includes the desires that a deal satisfies, even without a CompareD, and the effects of settlements. */
  protected computePartnerPayoff({
    account,
    serviceContext,
    day,
    deal,
    time,
    settlements,
  }: MarketNegotiation): number {
    let payoff = 0;
    if (account !== undefined) {
      const { agent, preferences } = this.getPartner(account.name);
      payoff = preferences[serviceContext.serviceIndex]?.payoff(deal, time) ?? 0;
      if (deal !== undefined) payoff += sumDesireUtility(day, agent, serviceContext.service.satisfies);
    }
    for (const { primitive, agent: name, about, due } of settlements) {
      const { agent } = this.getPartner(name as string);
      const { satisfies, thwarts } = this.marketState.actions.get(about as string) as AgentAction;
      if (primitive === "Keep") payoff += sumDesireUtility(due as number, agent, satisfies);
      if (primitive === "Enforce")
        payoff -= sumDesireUtility(day, agent, thwarts.length > 0 ? thwarts : satisfies);
    }
    return payoff;
  }

  protected computePartnerNoDealPayoff({ account, serviceContext, time }: MarketNegotiation): number {
    return (
      (account &&
        this.getPartner(account.name).preferences[serviceContext.serviceIndex]?.payoff(undefined, time)) ??
      0
    );
  }

  private getPartner(name: string): PartnerContext {
    return this.partnerView.society.get(name) as PartnerContext;
  }

  /** Returns the market's next message, or `undefined` if an agent must choose the next message. */
  private getAutomaticMessage(): MarketMessage | undefined {
    const { state, ending } = this.session;
    const { current, round } = this.marketState;
    if (ending !== undefined) return undefined;
    if (state === STATES.answer)
      return this.facilitator.checkDeparture(this.partnerView.partner.agent, current.day, round)
        ? LEAVE
        : undefined;
    return state === STATES.told
      ? ACKNOWLEDGE
      : state === STATES.asked
        ? this.facilitator.answerAsk(current)
        : undefined;
  }
}
