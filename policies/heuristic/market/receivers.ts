import {
  createBargainingMessage,
  MARKET,
  type MarketMessage,
  NEGOTIATOR,
} from "../../../envs/market/model/messages.ts";
import type { MarketView, PartnerView } from "../../../envs/market/model/partner-view.ts";
import type { PartnerSpec } from "../../../envs/market/model/scenario.ts";
import { requirePartnerView } from "../../../envs/market/model/seats.ts";
import { formatValue, getErrorMessage } from "../../../src/errors.ts";
import {
  type Negotiator,
  type NegotiatorFactory,
  UnsupportedRoleError,
} from "../../../src/negotiators/negotiator.ts";
import type { OffersFactory } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { isArgument, type PersuasionArgument } from "../../../src/persuasion/arguments.ts";
import type { Account } from "../../../src/persuasion/ledger.ts";
import { ArgumentReceiver } from "../../../src/persuasion/receiver.ts";
import {
  computeReceiverWeights,
  RECEIVER_TYPES,
  type ReceiverType,
  type ReceiverWeights,
} from "../../../src/persuasion/receiver-weights.ts";
import type { Preferences } from "../../../src/scenarios/preferences.ts";
import { heuristic } from "../offers/index.ts";
import { UtilityOffsetNegotiator } from "../persuasion/utility-offset-negotiator.ts";

export type MarketFactory = NegotiatorFactory<MarketView, MarketMessage>;

export interface ReceiverOptions {
  /** The type of every partner. @defaultValue each partner's `type` in the scenario */
  readonly type?: ReceiverType;
  /** The `offers` agent of every partner. @defaultValue each partner's `strategy` in the scenario */
  readonly offersFactory?: OffersFactory;
}

/** Creates a `market` opponent: partners that bargain as `offers` agents and weight arguments by type. */
export function createReceiverFactory(name: string, options: ReceiverOptions = {}): MarketFactory {
  return { name, create: (view) => new ReceiverNegotiator(requirePartnerView(view, name), options) };
}

function resolveStrategy({ name, strategy }: PartnerSpec, scenario: string): OffersFactory {
  try {
    return heuristic(strategy);
  } catch (error) {
    throw new UnsupportedRoleError(
      `scenario ${formatValue(scenario)}: the strategy of ${formatValue(name)}: ${getErrorMessage(error)}`,
    );
  }
}

class ReceiverNegotiator implements Negotiator<MarketMessage> {
  private readonly view: PartnerView;
  private readonly type: ReceiverType | undefined;
  private readonly weightsByType: ReadonlyMap<ReceiverType, ReceiverWeights>;
  private readonly strategies = new Map<string, OffersFactory>();
  /** Partners with the same profile and strategy share an instance, since only one negotiates at a time. */
  private readonly offersNegotiators = new Map<Preferences, Map<OffersFactory, UtilityOffsetNegotiator>>();
  private readonly receiver = new ArgumentReceiver();
  /** That of the current negotiation, set at its Propose. */
  private offersNegotiator!: UtilityOffsetNegotiator;

  constructor(view: PartnerView, { type, offersFactory }: ReceiverOptions) {
    this.view = view;
    this.type = type;
    this.weightsByType = new Map(
      RECEIVER_TYPES.map((receiverType) => [
        receiverType,
        computeReceiverWeights(receiverType, view.constants),
      ]),
    );
    for (const { agent } of view.society.values()) {
      if (!this.strategies.has(agent.strategy))
        this.strategies.set(agent.strategy, offersFactory ?? resolveStrategy(agent, view.scenarioName));
    }
  }

  /** Does nothing: each Propose resets the negotiation's fields, and all other state is in the ledger. */
  reset(): void {}

  respond(): MarketMessage {
    const { receivedMessage, marketState } = this.view;
    const offer = receivedMessage.object as Outcome;
    if (receivedMessage.primitive === "Propose") this.beginNegotiation();
    const { receiver } = this;
    const reaction = isArgument(receivedMessage)
      ? receiver.applyArgument(receivedMessage, offer, marketState)
      : undefined;
    const offset = receiver.argumentGain + receiver.goodwill;
    this.offersNegotiator.receiveMessage(offer, offset);
    const move = this.offersNegotiator.respond(offset);
    const promise = move.object && this.findPromise();
    if (promise) return createBargainingMessage(promise, move.object, reaction);
    return reaction === undefined ? move : createBargainingMessage(move, move.object, reaction);
  }

  private beginNegotiation(): void {
    const { partner, marketState, random } = this.view;
    const { frame, serviceIndex } = marketState.current.serviceContext;
    const preferences = partner.preferences[serviceIndex] as Preferences;
    const strategy = this.strategies.get(partner.agent.strategy) as OffersFactory;
    this.offersNegotiator =
      this.offersNegotiators.get(preferences)?.get(strategy) ??
      this.offersNegotiators
        .getOrInsert(preferences, new Map())
        .getOrInsert(strategy, new UtilityOffsetNegotiator(frame, MARKET, preferences, strategy, random));
    this.offersNegotiator.reset(NEGOTIATOR);
    const weights = this.weightsByType.get(this.type ?? partner.agent.type) as ReceiverWeights;
    const { reputation } = marketState.account as Account;
    this.receiver.reset(partner.agent, preferences.utility, weights, reputation[NEGOTIATOR]);
  }

  /** Returns a Promise to send with the offer halfway to the deadline, unless goodwill is negative. */
  private findPromise(): PersuasionArgument | undefined {
    const { marketState, constants, negotiatorName } = this.view;
    const { libraryFrame, serviceContext } = marketState.current;
    const { frame, session } = serviceContext;
    const isMidpoint = session.round === (frame.rounds + 1) >> 1;
    if (
      !isMidpoint ||
      constants.favour === 0 ||
      this.receiver.goodwill < 0 ||
      !libraryFrame.arguments.includes("Promise")
    )
      return undefined;
    const { bdiState } = this.view.partner;
    return bdiState.findStrongestArgument("Promise", bdiState.getBeliefs(negotiatorName));
  }
}
