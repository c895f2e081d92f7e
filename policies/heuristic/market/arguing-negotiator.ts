import {
  createBargainingMessage,
  createMessage,
  createProposal,
  type MarketMessage,
} from "../../../envs/market/model/messages.ts";
import type { NegotiatorView } from "../../../envs/market/model/negotiator-view.ts";
import { selectDefaultPartner } from "../../../envs/market/model/partner-selection.ts";
import { requireNegotiatorView } from "../../../envs/market/model/seats.ts";
import { formatValue } from "../../../src/errors.ts";
import type { Negotiator } from "../../../src/negotiators/negotiator.ts";
import type { OffersFactory, OffersNegotiator } from "../../../src/negotiators/offers-view.ts";
import type { ArgumentKind, PersuasionArgument } from "../../../src/persuasion/arguments.ts";
import { parseOutcome } from "../../../src/protocol/alternating-offers.ts";
import type { MarketFactory } from "./receivers.ts";

export interface ArguingNegotiatorOptions {
  /** The `offers` agent that makes and accepts offers. */
  readonly offersFactory: OffersFactory;
  /** The argument kinds to use. */
  readonly kinds: readonly ArgumentKind[];
  /** Selects among the legal, unused arguments, which are in the order of `kinds`. @defaultValue the first */
  selectArgument?(
    legalArguments: readonly PersuasionArgument[],
    view: NegotiatorView,
  ): PersuasionArgument | undefined;
}

/** Creates a `market` negotiator: an `offers` agent plus arguments. It always sends Keep and Enforce. */
export function createArguingFactory(name: string, options: ArguingNegotiatorOptions): MarketFactory {
  return {
    name,
    create: (view) => new ArguingNegotiator(requireNegotiatorView(view, formatValue(name)), options),
  };
}

class ArguingNegotiator implements Negotiator<MarketMessage> {
  private readonly view: NegotiatorView;
  private readonly options: ArguingNegotiatorOptions;
  /** By service index. */
  private readonly offersNegotiators: OffersNegotiator[] = [];

  constructor(view: NegotiatorView, options: ArguingNegotiatorOptions) {
    this.view = view;
    this.options = options;
  }

  /** Does nothing: each Propose resets the `offers` agent, and all other state is in the ledger. */
  reset(): void {}

  respond(): MarketMessage {
    const { view } = this;
    switch (view.decisionType) {
      case "bargaining":
        return this.createReply();
      case "choosing a partner":
        return this.createOpeningMessage();
      case "promise due":
        return createMessage("Keep");
      case "threat defied":
        return createMessage("Enforce");
      default:
        return view.createForcedMessage();
    }
  }

  private createOpeningMessage(): MarketMessage {
    const { view, offersNegotiators } = this;
    const { serviceIndex } = view.marketState.current.serviceContext;
    if (offersNegotiators[serviceIndex]?.reset === undefined)
      offersNegotiators[serviceIndex] = this.options.offersFactory.create(view.offers);
    offersNegotiators[serviceIndex].reset?.();
    return createProposal(selectDefaultPartner(view), offersNegotiators[serviceIndex].respond().object);
  }

  private createReply(): MarketMessage {
    const { view, options } = this;
    const { current } = view.marketState;
    const move = this.offersNegotiators[current.serviceContext.serviceIndex].respond();
    if (move.object === undefined) return move;
    const offer = parseOutcome(view.offers.space, move.object);
    const legalArguments: PersuasionArgument[] = [];
    for (const kind of options.kinds) {
      const argument = current.hasSentArgument(kind) ? undefined : view.findArgument(kind, offer);
      if (argument !== undefined) legalArguments.push(argument);
    }
    const selected =
      options.selectArgument === undefined
        ? legalArguments.at(0)
        : options.selectArgument(legalArguments, view);
    return selected === undefined ? move : createBargainingMessage(selected, offer);
  }
}
