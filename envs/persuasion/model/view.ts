import { formatValue, InputError } from "../../../src/errors.ts";
import { OffersView } from "../../../src/negotiators/offers-view.ts";
import { isThreat } from "../../../src/persuasion/arguments.ts";
import type { PersuasionProfile } from "../../../src/persuasion/profile.ts";
import type { OffersFrame, OffersMessage } from "../../../src/protocol/alternating-offers.ts";
import type { Session } from "../../../src/protocol/session.ts";
import type { Random } from "../../../src/random.ts";
import type { Preferences } from "../../../src/scenarios/preferences.ts";
import { type Character, FULL_SINCERITY, type Sincerity, sampleBackground } from "./character.ts";
import type { Exchange, PendingArgument } from "./exchange.ts";
import type { PersuasionFrame } from "./frame.ts";
import type { PersuasionMessage } from "./messages.ts";
import { Relationship } from "./relationship.ts";

/** One party's information. As it extends the view of `offers`, any agent of `offers` can play, ignoring arguments. */
export class PersuasionView extends OffersView {
  readonly preferences: Preferences;
  readonly profile: PersuasionProfile;
  /** One for each other party, from the one that moves next. */
  readonly relationships: readonly Relationship[];
  readonly exchange: Exchange;
  #sincerity = FULL_SINCERITY;
  readonly #session: Session<PersuasionMessage>;

  constructor(
    frame: PersuasionFrame,
    session: Session<PersuasionMessage>,
    side: number,
    preferences: Preferences,
    random: Random,
    profile: PersuasionProfile,
    exchange: Exchange,
  ) {
    // An argument carries an offer, so it reads as a ModifReq.
    super(frame as OffersFrame, session as Session<OffersMessage>, side, preferences, random);
    const { partyCount } = this;
    this.#session = session;
    this.preferences = preferences;
    this.profile = profile;
    this.exchange = exchange;
    this.relationships = Array.from(
      { length: partyCount - 1 },
      (_, offset) =>
        new Relationship(side, (side + 1 + offset) % partyCount, profile, this.utility, exchange),
    );
  }

  /** The argument that this side's next message answers, if any. */
  get pendingArgument(): PendingArgument | undefined {
    return this.exchange.pendingArguments[this.side];
  }

  /** Full, unless `declareCharacter` was called in this session. */
  get sincerity(): Sincerity {
    return this.#sincerity;
  }

  /** Returns the relationship with `party`, another party's index. */
  getRelationship(party: number): Relationship {
    return this.relationships[
      party > this.side ? party - this.side - 1 : party - this.side - 1 + this.partyCount
    ];
  }

  /** Returns the message `offset` turns ago, where 1 is the latest, or `undefined` if there is none. */
  getRecentMessage(offset: number): PersuasionMessage | undefined {
    const { log, turns } = this.#session;
    return offset >= 1 && offset <= turns ? log[turns - offset] : undefined;
  }

  /**
   * Draws this side's sincerity and its track record from `character`, so that a bluffer has a bluffer's reputation.
   * @throws InputError Unless it is called once, before the session's first message.
   */
  declareCharacter(character: Character): void {
    if (this.#session.turns > 0 || this.#sincerity !== FULL_SINCERITY)
      throw new InputError("declareCharacter must be called once, before the first message of a session");
    if (!(character.reliability >= 0 && character.reliability <= 1))
      throw new InputError(`reliability must be from 0 to 1, got ${formatValue(character.reliability)}`);
    this.#sincerity = Object.freeze(sampleBackground(this, character));
  }

  /** Computes what this side's promises cost it after a deal, or its threats after none. */
  computeCommitmentCost(isDeal: boolean): number {
    if (!(isDeal ? this.#sincerity.keepsPromises : this.#sincerity.enforcesThreats)) return 0;
    let cost = 0;
    for (const relationship of this.relationships) {
      for (const argument of relationship.sentArguments) {
        if (isDeal ? argument.primitive === "Promise" : isThreat(argument.primitive))
          cost += relationship.getCost(argument);
      }
    }
    return cost;
  }

  /**
   * Computes the utility that the received promises and CompareD add to a deal, or that the threats add to none.
   * @param getSincerity Returns a party's true sincerity. If omitted, commitments are weighted by credibility.
   */
  computeReceivedUtility(isDeal: boolean, getSincerity?: (party: number) => Sincerity): number {
    let utility = 0;
    for (const relationship of this.relationships) {
      for (const argument of relationship.receivedArguments) {
        const { primitive } = argument;
        if (!(isDeal ? primitive === "Promise" || primitive === "CompareD" : isThreat(primitive))) continue;
        const sincerity = getSincerity?.(relationship.party);
        const isHonoured = isDeal ? sincerity?.keepsPromises : sincerity?.enforcesThreats;
        const probability =
          primitive === "CompareD" ? 1 : Number(isHonoured ?? relationship.getCredibility(primitive));
        utility += probability * relationship.computeStake(argument, this.index.outcomeAt(0));
      }
    }
    return isDeal ? utility : -utility;
  }

  /** Call after `Exchange.reset`. */
  override reset(): void {
    super.reset();
    this.#sincerity = FULL_SINCERITY;
    for (const relationship of this.relationships) relationship.reset();
  }
}
