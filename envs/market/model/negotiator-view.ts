import { formatValue, withErrorContext } from "../../../src/errors.ts";
import { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { AgentAction, AgentTraits } from "../../../src/persuasion/agent.ts";
import {
  ARGUMENTS,
  type ArgumentKind,
  createArgument,
  getArgumentIndex,
  type PersuasionArgument,
} from "../../../src/persuasion/arguments.ts";
import { BdiState, isBelievedBetter } from "../../../src/persuasion/bdi-state.ts";
import { DEFAULT_CONSTANTS } from "../../../src/persuasion/constants.ts";
import type { Account } from "../../../src/persuasion/ledger.ts";
import type { Session, TerminationReason } from "../../../src/protocol/session.ts";
import type { Random } from "../../../src/random.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import { STATES } from "./frame.ts";
import type { MarketState } from "./market-state.ts";
import { createMessage, MARKET, type MarketMessage, NEGOTIATOR } from "./messages.ts";
import type { MarketNegotiation } from "./negotiation.ts";
import { MARKET_LIMITS, type MarketScenario, type NegotiatorSpec } from "./scenario.ts";

/** The decision that the negotiator's turn requires. In a `formality` the message is forced. */
export const DECISION_TYPES = [
  "choosing a partner",
  "promise due",
  "threat defied",
  "over",
  "bargaining",
  "formality",
] as const;
export type DecisionType = (typeof DECISION_TYPES)[number];

/** The negotiator's information: the rules, the message log, and its own BDI state. */
export class NegotiatorView {
  readonly agent: NegotiatorSpec;
  readonly bdiState: BdiState;
  readonly marketState: MarketState;
  /** By service index. */
  readonly preferences: readonly Preferences[];
  readonly offersViews: readonly OffersView[];
  readonly random: Random;
  private readonly costScale: number;
  readonly #session: Session<MarketMessage>;
  /** By argument index; `null` means none. Beliefs and debts change little within a negotiation. */
  private readonly cachedArguments: (PersuasionArgument | null | undefined)[] = ARGUMENTS.map(
    () => undefined,
  );
  private cachedNegotiation: MarketNegotiation | undefined = undefined;

  constructor(
    scenario: MarketScenario,
    marketState: MarketState,
    session: Session<MarketMessage>,
    random: Random,
  ) {
    const serviceContexts = [...marketState.serviceContexts.values()];
    this.agent = scenario.negotiator;
    this.bdiState = new BdiState(this.agent, NEGOTIATOR, marketState);
    this.marketState = marketState;
    this.random = random;
    this.costScale = scenario.constants.cost ?? DEFAULT_CONSTANTS.cost;
    this.#session = session;
    this.preferences = serviceContexts.map(({ frame, service }) =>
      withErrorContext(
        `service ${formatValue(service.name)}`,
        () => new Preferences(frame.object, service.customer),
      ),
    );
    this.offersViews = serviceContexts.map(
      (serviceContext) =>
        new OffersView(
          serviceContext.frame,
          serviceContext.session,
          NEGOTIATOR,
          this.preferences[serviceContext.serviceIndex],
          random,
        ),
    );
  }

  /** The current negotiation as an `offers` view. */
  get offers(): OffersView {
    return this.offersViews[this.marketState.current.serviceContext.serviceIndex];
  }

  get ending(): TerminationReason | undefined {
    return this.#session.ending;
  }

  /** Valid only in the negotiator's turn, or after the run has ended. */
  get decisionType(): DecisionType {
    const { marketState } = this;
    const { state, ending } = this.#session;
    if (ending !== undefined) return "over";
    if (state === STATES.reply) return marketState.current.ending === undefined ? "bargaining" : "formality";
    if (state === STATES.introduced) return "choosing a partner";
    return marketState.defiedThreats.length > 0
      ? "threat defied"
      : marketState.dueDebt !== undefined
        ? "promise due"
        : "formality";
  }

  /** Returns the primitive of the message `offset` turns ago; 1 is the latest. */
  getRecentPrimitive(offset: number): MarketMessage["primitive"] {
    return this.#session.log[this.#session.turns - offset].primitive;
  }

  /** Creates the message of a turn that requires no decision. */
  createForcedMessage(): MarketMessage {
    if (this.#session.state === STATES.reply) return createMessage("Reject");
    const { nextDay, plans } = this.marketState;
    const about =
      nextDay <= MARKET_LIMITS.days
        ? (plans.getIntention(nextDay) ?? this.bdiState.getIntention(nextDay))
        : undefined;
    return about === undefined ? createMessage("Close") : createMessage("Ask", about);
  }

  /** The believed traits of the current partner. */
  get beliefs(): AgentTraits {
    return this.bdiState.getBeliefs((this.marketState.account as Account).name);
  }

  /** Returns the strongest `primitive` argument for `offer` that the frame and precondition allow. */
  findArgument(primitive: ArgumentKind, offer: Outcome): PersuasionArgument | undefined {
    const { current, ledger } = this.marketState;
    const { service } = current.serviceContext;
    const argumentIndex = getArgumentIndex(primitive);
    if (!current.libraryFrame.arguments.includes(primitive)) return undefined;
    if (primitive === "Remember")
      return (
        ledger.findDebt(current.account, MARKET, service.name) && createArgument(primitive, service.name)
      );
    if (primitive === "CompareO") return this.bdiState.findComparison(offer, this.offers.utility);
    const { cachedArguments } = this;
    if (this.cachedNegotiation !== current) {
      this.cachedNegotiation = current;
      cachedArguments.fill(undefined);
    }
    if (
      cachedArguments[argumentIndex] === undefined ||
      (primitive === "CompareD" && current.hasSentArgument(primitive))
    )
      cachedArguments[argumentIndex] = this.bdiState.findStrongestArgument(primitive, this.beliefs) ?? null;
    return cachedArguments[argumentIndex] ?? undefined;
  }

  /** Checks the part of the precondition that depends on beliefs. `validateMessage` checks the rest. */
  isPreconditionBelieved(argument: PersuasionArgument, offer: Outcome): boolean {
    if (argument.primitive === "CompareO")
      return isBelievedBetter(offer, argument.other as Outcome, this.offers.utility);
    return (
      argument.primitive === "Remember" || this.bdiState.computeBelievedStake(argument, this.beliefs) > 0
    );
  }

  /** Computes a negotiation's payoff. A promise's cost is charged at the deal, and refunded on Default. */
  computePayoff({ serviceContext, deal, time, sentArguments, settlements }: MarketNegotiation): number {
    let payoff = this.preferences[serviceContext.serviceIndex].payoff(deal, time);
    for (const { primitive, about } of sentArguments[NEGOTIATOR]) {
      if (primitive === "Promise" && deal !== undefined) payoff -= this.getActionCost(about);
    }
    for (const { primitive, about } of settlements) {
      if (primitive === "Default") payoff += this.getActionCost(about);
      if (primitive === "Enforce") payoff -= this.getActionCost(about);
    }
    return payoff;
  }

  private getActionCost(action: string | undefined): number {
    return this.costScale * (this.marketState.actions.get(action as string) as AgentAction).cost;
  }
}
