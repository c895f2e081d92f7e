import { formatValue, withErrorContext } from "../../../src/errors.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { AgentAction, Desire } from "../../../src/persuasion/agent.ts";
import {
  getArgumentIndex,
  isArgument,
  isThreat,
  type PersuasionArgument,
} from "../../../src/persuasion/arguments.ts";
import type { ArgumentContext } from "../../../src/persuasion/context.ts";
import { type Debt, Ledger } from "../../../src/persuasion/ledger.ts";
import { PlanExecutor } from "../../../src/persuasion/plans.ts";
import {
  ACCEPT,
  getCounterOffer,
  getStandingOffer,
  type OffersMessage,
  REJECT,
} from "../../../src/protocol/alternating-offers.ts";
import { applyMessage } from "../../../src/protocol/engine.ts";
import type { Conclusion } from "../../../src/protocol/grammar.ts";
import {
  getElapsedTime,
  getSender,
  resetSession,
  type Session,
  type TerminationReason,
} from "../../../src/protocol/session.ts";
import { MARKET, type MarketMessage, NEGOTIATOR } from "./messages.ts";
import { type MarketAccount, MarketNegotiation } from "./negotiation.ts";
import type { MarketScenario } from "./scenario.ts";
import { getLibraryFrame, ServiceContext } from "./service-context.ts";

/** The public state of a run. Holds no utilities or beliefs, and of desires only their day ranges. */
export class MarketState implements ArgumentContext {
  readonly serviceContexts: ReadonlyMap<string, ServiceContext>;
  /** By name, including services. */
  readonly actions: ReadonlyMap<string, AgentAction>;
  readonly ledger = new Ledger<MarketNegotiation>();
  /** The negotiator's plans, which the results of the negotiations advance. */
  readonly plans: PlanExecutor;
  /** Completed negotiations. */
  readonly history: MarketNegotiation[] = [];
  /** The negotiation in progress, or else the latest. Before the first, a placeholder with day 0. */
  current: MarketNegotiation;
  /** Between negotiations, the day that the next Ask opens. */
  nextDay = 1;
  /** The providers of the latest Introduce. */
  candidates: readonly string[] = [];
  /** The negotiator's defied threats that await an Enforce or a Relent. */
  readonly defiedThreats: PersuasionArgument[] = [];
  /** Day ranges of the negotiator's desires that an intended service satisfies. */
  private readonly desireIntervals: readonly Pick<Desire, "from" | "until">[];
  private readonly emptyNegotiation: MarketNegotiation;
  private readonly initialDebts: MarketScenario["debts"];

  /** @param scenario Must have passed `checkMarket`. */
  constructor(scenario: MarketScenario, roundCount: number) {
    const serviceContexts = scenario.services.map((service, serviceIndex) =>
      withErrorContext(
        `service ${formatValue(service.name)}`,
        () => new ServiceContext(service, serviceIndex, getLibraryFrame(scenario, service.frame), roundCount),
      ),
    );
    this.serviceContexts = new Map(
      serviceContexts.map((serviceContext) => [serviceContext.service.name, serviceContext]),
    );
    this.actions = new Map(
      [...scenario.actions, ...scenario.services].map((action) => [action.name, action]),
    );
    this.initialDebts = scenario.debts;
    const { desires, intentions, plans = [] } = scenario.negotiator;
    this.plans = new PlanExecutor(plans, desires);
    const intendedDesires = intentions.flatMap(
      (service) => (this.actions.get(service) as AgentAction).satisfies,
    );
    this.desireIntervals = desires.filter(({ name, worth }) => worth > 0 && intendedDesires.includes(name));
    this.emptyNegotiation = new MarketNegotiation(0, serviceContexts[0]);
    this.current = this.emptyNegotiation;
  }

  reset(): void {
    const { ledger } = this;
    for (const { serviceContext } of this.history) serviceContext.reset();
    ledger.clear();
    this.plans.reset();
    for (const { debtor, service } of this.initialDebts) {
      ledger.debts.push({
        account: ledger.getOrCreateAccount(debtor),
        debtor: MARKET,
        about: service,
        due: 1,
      });
    }
    this.history.length = 0;
    this.defiedThreats.length = 0;
    this.current = this.emptyNegotiation;
    this.nextDay = 1;
  }

  /** Returns the first day after `day` with a plan or in `desireIntervals`, or `day + 1` if there is none. */
  private getNextActiveDay(day: number): number {
    let next = this.plans.findNextDay(day);
    for (const { from, until } of this.desireIntervals)
      if (until > day) next = Math.min(next, Math.max(from, day + 1));
    return next === Infinity ? day + 1 : next;
  }

  get account(): MarketAccount | undefined {
    return this.current.account;
  }

  get day(): number {
    return this.current.day;
  }

  get subject(): AgentAction {
    return this.current.serviceContext.service;
  }

  get comparableOffers(): readonly Outcome[] {
    return this.current.serviceContext.offeredTerms;
  }

  /** The round of the current negotiation. */
  get round(): number {
    return this.current.serviceContext.session.round;
  }

  /** The first promise that the negotiator must keep or break before the next day. */
  get dueDebt(): Debt<MarketNegotiation> | undefined {
    for (const debt of this.ledger.debts) {
      if (debt.debtor === NEGOTIATOR && debt.due <= this.nextDay) return debt;
    }
    return undefined;
  }

  /** Applies a validated, logged message. On Close, returns the conclusion of the last negotiation. */
  applyMessage(
    message: MarketMessage,
    sender: number,
    session: Session<MarketMessage>,
  ): Conclusion | undefined {
    const { current } = this;
    switch (message.primitive) {
      case "ModifReq":
        this.applyReply(message, sender, session.log[session.turns - 2]);
        break;
      case "Acknowledge":
        break;
      case "Ask":
        this.current = new MarketNegotiation(
          this.nextDay,
          this.serviceContexts.get(message.about as string) as ServiceContext,
        );
        resetSession(this.current.serviceContext.session, NEGOTIATOR);
        break;
      case "Introduce":
        this.candidates = message.agents as string[];
        current.libraryFrame = message.frame ?? current.libraryFrame;
        break;
      case "Nobody":
        this.endNegotiation("walkaway", sender);
        break;
      case "Propose":
        current.account = this.ledger.getOrCreateAccount(message.agent as string);
        current.firstTurn = session.turns - 1;
        this.applyOffer(sender, { primitive: "Propose", object: message.object });
        break;
      case "Keep":
      case "Default":
      case "Enforce":
      case "Relent":
        this.applySettlement(message);
        break;
      case "Close":
        return this.history.at(-1)?.ending === "deal" ? "deal" : "walkaway";
      default:
        if (current.ending === undefined) this.applyReply(message, sender, session.log[session.turns - 2]);
    }
    return undefined;
  }

  private applyReply(message: MarketMessage, sender: number, previous: MarketMessage): void {
    const { primitive, object } = message;
    if (sender === MARKET && primitive !== "Leave" && isArgument(previous)) {
      const { reaction = "unmoved" } = message;
      this.ledger.recordReaction(this.account as MarketAccount, previous, reaction, NEGOTIATOR, MARKET);
      if (reaction === "persuaded") this.current.persuaded = true;
    }
    if (isArgument(message)) this.recordArgument(message, sender);
    // A partner that leaves has not defied a threat.
    if (primitive === "Leave") this.current.sentArguments[NEGOTIATOR].length = 0;
    this.applyOffer(
      sender,
      object ? getCounterOffer(object as Outcome) : primitive === "Accept" ? ACCEPT : REJECT,
    );
  }

  private applyOffer(sender: number, offer: OffersMessage): void {
    const { current } = this;
    const { frame, session } = current.serviceContext;
    applyMessage(frame, session, sender, offer);
    if (session.ending === undefined) return;
    current.turns = session.turns;
    current.rounds = session.round;
    current.time = getElapsedTime(frame, session);
    current.account?.negotiations.push(current);
    if (session.ending === "deal") this.recordDeal(getStandingOffer(session) as Outcome);
    else
      this.defiedThreats.push(
        ...current.sentArguments[NEGOTIATOR].filter(({ primitive }) => isThreat(primitive)),
      );
    this.endNegotiation(session.ending, sender);
  }

  private endNegotiation(ending: TerminationReason, sender: number): void {
    const { current } = this;
    current.ending = ending;
    current.endedBy = sender;
    this.history.push(current);
    this.plans.recordResult(current.day, current.serviceContext.service.name, ending === "deal");
    this.nextDay = this.getNextActiveDay(current.day);
  }

  private recordDeal(deal: Outcome): void {
    const { current, ledger } = this;
    current.deal = deal;
    current.serviceContext.offeredTerms.push(deal);
    for (let debtor = NEGOTIATOR; debtor <= MARKET; debtor++)
      ledger.recordPromises(current.account as MarketAccount, debtor, current.sentArguments[debtor]);
  }

  private recordArgument(argument: PersuasionArgument, sender: number): void {
    const { current } = this;
    const { frame, session } = current.serviceContext;
    this.ledger.applyArgument(
      current.account as MarketAccount,
      argument,
      sender,
      getSender(session, session.turns + 1),
      (session.round - 1) / frame.rounds,
      current.sentArguments[sender],
    );
    if (sender === NEGOTIATOR) current.sentArgumentMask |= 1 << getArgumentIndex(argument.primitive);
  }

  private applySettlement(message: MarketMessage): void {
    const { primitive } = message;
    const reputation = this.ledger.getOrCreateAccount(message.agent as string).reputation[NEGOTIATOR];
    if (primitive === "Keep" || primitive === "Default") {
      const debt = this.dueDebt as Debt<MarketNegotiation>;
      this.current.settlements.push({ ...message, due: debt.due });
      this.ledger.removeDebt(debt);
      reputation[primitive === "Keep" ? "promisesKept" : "promisesBroken"]++;
    } else {
      this.current.settlements.push(message);
      this.defiedThreats.shift();
      reputation[primitive === "Enforce" ? "threatsKept" : "threatsBroken"]++;
    }
  }
}
