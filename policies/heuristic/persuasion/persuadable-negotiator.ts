import type { PendingArgument } from "../../../envs/persuasion/model/exchange.ts";
import { createPersuasionMessage, type PersuasionMessage } from "../../../envs/persuasion/model/messages.ts";
import { addDueDay } from "../../../envs/persuasion/model/relationship.ts";
import type { PersuasionView } from "../../../envs/persuasion/model/view.ts";
import { getOrCompute } from "../../../src/cache.ts";
import type { Negotiator, NegotiatorFactory } from "../../../src/negotiators/negotiator.ts";
import type { OffersFactory } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { ARGUMENTS, type ArgumentKind, isThreat, type Reaction } from "../../../src/persuasion/arguments.ts";
import { DEFAULT_CONSTANTS } from "../../../src/persuasion/constants.ts";
import { ArgumentReceiver } from "../../../src/persuasion/receiver.ts";
import {
  computeReceiverWeights,
  RECEIVER_TYPES,
  type ReceiverType,
  type ReceiverWeights,
} from "../../../src/persuasion/receiver-weights.ts";
import {
  createOffersFrame,
  type OffersMessage,
  parseOutcome,
  REJECT,
} from "../../../src/protocol/alternating-offers.ts";
import { UtilityOffsetNegotiator } from "./utility-offset-negotiator.ts";

export type PersuasionFactory = NegotiatorFactory<PersuasionView, PersuasionMessage>;

export interface PersuadableOptions {
  /** The agents of `offers` that make its offers. Each session draws one, by their weights. */
  readonly strategies: readonly OffersFactory[];
  /** @defaultValue drawn for each session */
  readonly type?: ReceiverType;
  /** The probability that it honours its commitments. @defaultValue drawn uniformly for each session */
  readonly reliability?: number;
  /** The probability that it plans an argument of each kind, for a random round. @defaultValue 0.25 */
  readonly argumentProbability?: number;
  /** The probability that it has met another party before. @defaultValue 0.5 */
  readonly historyProbability?: number;
}

/** A party that means its threat waits for this many of its own turns, and then walks away. */
const ULTIMATUM_TURN_COUNT = 3;

const WEIGHTS_BY_TYPE = new Map(
  RECEIVER_TYPES.map((type) => [type, computeReceiverWeights(type, DEFAULT_CONSTANTS)]),
);

/** All opponents in one seat share these, as only one of them negotiates at a time. */
const wrappersByView = new WeakMap<PersuasionView, Map<OffersFactory, UtilityOffsetNegotiator>>();

/** Creates a `persuasion` opponent: an agent of `offers` that weighs arguments by its type, and sends its own. */
export function createPersuadableFactory(name: string, options: PersuadableOptions): PersuasionFactory {
  return { name, create: (view) => new PersuadableNegotiator(view, options) };
}

class PersuadableNegotiator implements Negotiator<PersuasionMessage> {
  private readonly view: PersuasionView;
  private readonly options: PersuadableOptions;
  private readonly totalWeight: number;
  private readonly wrappers: Map<OffersFactory, UtilityOffsetNegotiator>;
  /** By relationship. */
  private readonly receivers: readonly ArgumentReceiver[];
  /** By argument index: the round from which it sends that argument, or `Infinity`. */
  private readonly plannedRounds = ARGUMENTS.map(() => Infinity);
  private nextPlannedRound = Infinity;
  private walkAwayRound = Infinity;
  /** The utility that the arguments and goodwill add to a deal, less the cost of its own promises. */
  private offset = 0;
  private isOffsetStale = true;
  private wrapper!: UtilityOffsetNegotiator;

  constructor(view: PersuasionView, options: PersuadableOptions) {
    this.view = view;
    this.options = options;
    this.totalWeight = options.strategies.reduce((sum, { weight = 1 }) => sum + weight, 0);
    this.wrappers = getOrCompute(wrappersByView, view, () => new Map());
    this.receivers = view.relationships.map(() => new ArgumentReceiver());
  }

  reset(): void {
    const { view, options, plannedRounds } = this;
    const { random, relationships, side, partyCount } = view;
    const {
      type = random.pick(RECEIVER_TYPES),
      reliability = random.next(),
      argumentProbability = 0.25,
    } = options;
    const weights = WEIGHTS_BY_TYPE.get(type) as ReceiverWeights;
    view.declareCharacter({ reliability, weights, historyProbability: options.historyProbability });
    for (let i = 0; i < relationships.length; i++) {
      const { traits, account, party } = relationships[i];
      this.receivers[i].reset(traits, view.utility, weights, account.reputation[party]);
    }
    for (let i = 0; i < plannedRounds.length; i++)
      plannedRounds[i] = random.next() < argumentProbability ? 1 + random.nextInt(view.rounds) : Infinity;
    this.nextPlannedRound = Math.min(...plannedRounds);
    this.walkAwayRound = Infinity;
    this.isOffsetStale = true;
    this.wrapper = this.getWrapper(this.sampleStrategy());
    this.wrapper.reset((side - view.order + partyCount) % partyCount);
  }

  respond(): PersuasionMessage {
    const { view, wrapper } = this;
    const reaction = view.pendingArgument && this.applyPendingArgument();
    if (this.isOffsetStale || reaction !== undefined) this.updateOffset();
    // The ledger records a reaction after this turn, which can change goodwill.
    this.isOffsetStale = reaction !== undefined;
    for (let turnsAgo = view.partyCount - 1; turnsAgo > 0; turnsAgo--) {
      const message = view.getRecentMessage(turnsAgo);
      if (message !== undefined) wrapper.receiveMessage(message.object as Outcome | undefined, this.offset);
    }
    const move = wrapper.respond(this.offset);
    if (move.primitive !== "ModifReq") return createPersuasionMessage(move, reaction);
    if (view.round >= this.walkAwayRound) return createPersuasionMessage(REJECT, reaction);
    return view.round < this.nextPlannedRound
      ? createPersuasionMessage(move, reaction)
      : this.addArgument(move, reaction);
  }

  private sampleStrategy(): OffersFactory {
    const { strategies } = this.options;
    let remainder = this.view.random.next() * this.totalWeight;
    let index = 0;
    while (index < strategies.length - 1 && remainder >= (strategies[index].weight ?? 1))
      remainder -= strategies[index++].weight ?? 1;
    return strategies[index];
  }

  private getWrapper(strategy: OffersFactory): UtilityOffsetNegotiator {
    return getOrCompute(this.wrappers, strategy, () => {
      const { space, rounds, side, name, preferences, random, profile } = this.view;
      const parties = profile.others.map((other) => other.name).toSpliced(side, 0, name);
      return new UtilityOffsetNegotiator(
        createOffersFrame(space, parties, rounds),
        side,
        preferences,
        strategy,
        random,
      );
    });
  }

  private applyPendingArgument(): Reaction {
    const { view } = this;
    const { sender, argument, offer } = view.pendingArgument as PendingArgument;
    const relationship = view.getRelationship(sender);
    const receiver = this.receivers[view.relationships.indexOf(relationship)];
    return receiver.applyArgument(addDueDay(argument), offer, relationship.incoming);
  }

  private updateOffset(): void {
    this.offset = -this.view.computeCommitmentCost(true);
    for (const receiver of this.receivers) {
      receiver.updateGoodwill();
      this.offset += receiver.argumentGain + receiver.goodwill;
    }
  }

  /** Adds the earliest planned argument to `move`, addressed to a random party, if its precondition holds. */
  private addArgument(move: OffersMessage, reaction: Reaction | undefined): PersuasionMessage {
    const { view, plannedRounds } = this;
    const argumentIndex = plannedRounds.indexOf(this.nextPlannedRound);
    const kind: ArgumentKind = ARGUMENTS[argumentIndex];
    plannedRounds[argumentIndex] = Infinity;
    this.nextPlannedRound = Math.min(...plannedRounds);
    const addressee = view.random.pick(view.relationships);
    const isAddressable = view.exchange.pendingArguments[addressee.party] === undefined;
    const argument = isAddressable
      ? addressee.findArgument(kind, parseOutcome(view.space, move.object))
      : undefined;
    if (argument !== undefined && isThreat(kind) && view.sincerity.enforcesThreats)
      this.walkAwayRound = Math.min(this.walkAwayRound, view.round + ULTIMATUM_TURN_COUNT);
    this.isOffsetStale = true;
    return createPersuasionMessage(move, reaction, argument, addressee.party);
  }
}
