import type { Outcome } from "../outcomes/outcome.ts";
import { OutcomeSet } from "../outcomes/outcome-set.ts";
import { findStandingOfferTurn, type OffersMessage } from "../protocol/alternating-offers.ts";
import type { Session } from "../protocol/session.ts";
import type { Utility } from "../utilities/utility.ts";

/** Summary statistics of an `OfferHistory`. Before the first offer, the utilities are -Infinity. */
export class OfferSummary {
  count = 0;
  /** The number of distinct outcomes offered. */
  distinct = 0;
  firstUtility = -Infinity;
  lastUtility = -Infinity;
  bestUtility = -Infinity;
}

/**
 * Which offers a history lists, with at most one for each turn of its party:
 * - `made`: the offer that the party made.
 * - `supported`: the offer that the party made or accepted.
 * - `received`: the standing offer that the party had to answer.
 * - `unanimous`: a `received` offer that every other party supported, so that accepting it was a deal.
 */
export type OfferSelection = "made" | "supported" | "received" | "unanimous";

/**
 * The offers of one party, oldest first, each with its undiscounted utility to the viewer.
 * Values are computed lazily from the session's log. Among more than two parties an Accept need not end the session,
 * so the offers' turns are indexed. Two parties need no index, and skipping it makes training measurably faster.
 */
export class OfferHistory {
  readonly #session: Session<OffersMessage>;
  private readonly party: number;
  private readonly selection: OfferSelection;
  private readonly utility: Utility;
  /** The first `indexedOfferCount` entries are the turns of the offers of the first `indexedRoundCount` rounds. */
  private readonly offerTurns: number[] = [];
  private indexedOfferCount = 0;
  private indexedRoundCount = 0;
  /** These four fields cover the offers up to the last `updateSummary` call. */
  private readonly cachedSummary = new OfferSummary();
  private readonly seenOutcomes = new OutcomeSet();
  private readonly firstOccurrences: number[] = [];
  private bestIndex = 0;

  /** @param selection Must be `made` in a session of two parties. */
  constructor(
    session: Session<OffersMessage>,
    party: number,
    utility: Utility,
    selection: OfferSelection = "made",
  ) {
    this.#session = session;
    this.party = party;
    this.selection = selection;
    this.utility = utility;
  }

  get count(): number {
    const { turns, opener, ending, partyCount } = this.#session;
    if (partyCount > 2) return this.indexOffers();
    const offerCount = ending === undefined || ending === "deadline" ? turns : turns - 1;
    return (offerCount + (opener === this.party ? 1 : 0)) >> 1;
  }

  get last(): Outcome | undefined {
    const { count } = this;
    return count > 0 ? this.offerAt(count - 1) : undefined;
  }

  /** -Infinity before the first offer. */
  get lastUtility(): number {
    const turn = this.findLastTurn();
    return turn < 0 ? -Infinity : (this.#session.log[turn].object as Outcome).getUtility(this.utility);
  }

  /** The earliest of the best offers. */
  get best(): Outcome | undefined {
    return this.bestUtility > -Infinity ? this.offerAt(this.bestIndex) : undefined;
  }

  /** -Infinity before the first offer. */
  get bestUtility(): number {
    return this.summary.bestUtility;
  }

  /** The number of distinct outcomes offered. */
  get distinct(): number {
    return this.summary.distinct;
  }

  /** All statistics, computed in one pass. The object is reused, and is valid only until the next message. */
  get summary(): Readonly<OfferSummary> {
    const { count } = this;
    if (this.cachedSummary.count < count) this.updateSummary(count);
    return this.cachedSummary;
  }

  /** Returns a distinct outcome, in order of first occurrence. @param index From 0 to `distinct - 1`. */
  getDistinctOffer(index: number): Outcome {
    return this.offerAt(this.firstOccurrences[index]);
  }

  /** Returns an offer. @param index From 0 to `count - 1`. */
  offerAt(index: number): Outcome {
    return this.getMessage(index).object as Outcome;
  }

  /** Returns whether an offer's sender claimed that it was its last. @param index From 0 to `count - 1`. */
  isFinalAt(index: number): boolean {
    return this.getMessage(index).final === true;
  }

  /** Returns an offer's utility to the viewer. @param index From 0 to `count - 1`. */
  utilityAt(index: number): number {
    return this.offerAt(index).getUtility(this.utility);
  }

  /** Clears the index and the summary. Call when the session is reset. */
  reset(): void {
    const { cachedSummary } = this;
    this.indexedOfferCount = 0;
    this.indexedRoundCount = 0;
    if (cachedSummary.count === 0) return;
    cachedSummary.count = 0;
    cachedSummary.distinct = 0;
    cachedSummary.firstUtility = -Infinity;
    cachedSummary.lastUtility = -Infinity;
    cachedSummary.bestUtility = -Infinity;
    this.seenOutcomes.clear();
  }

  /** Returns the turn of the last offer, or a negative number. */
  private findLastTurn(): number {
    const { turns, opener, ending, partyCount } = this.#session;
    if (partyCount > 2) return this.indexOffers() > 0 ? this.offerTurns[this.indexedOfferCount - 1] : -1;
    const last = ending === undefined || ending === "deadline" ? turns - 1 : turns - 2;
    return last - ((last ^ opener ^ this.party) & 1);
  }

  private getMessage(index: number): OffersMessage {
    const { log, opener, partyCount } = this.#session;
    if (partyCount === 2) return log[2 * index + (opener === this.party ? 0 : 1)];
    if (index >= this.indexedOfferCount) this.indexOffers();
    return log[this.offerTurns[index]];
  }

  /** Indexes the messages since the last call, and returns the number of offers. */
  private indexOffers(): number {
    const { opener, partyCount, turns, ending } = this.#session;
    const { party, selection } = this;
    // An offer is received before the party's turn, unless a message has ended the session.
    const isAhead =
      (selection === "received" || selection === "unanimous") &&
      (ending === undefined || ending === "deadline");
    const order = party >= opener ? party - opener : party - opener + partyCount;
    const endTurn = isAhead ? turns + 1 : turns;
    for (let turn = order + this.indexedRoundCount * partyCount; turn < endTurn; turn += partyCount) {
      const offerTurn = this.findOfferTurn(turn);
      if (offerTurn >= 0) this.offerTurns[this.indexedOfferCount++] = offerTurn;
      this.indexedRoundCount++;
    }
    return this.indexedOfferCount;
  }

  /** Returns the turn of the offer that the history lists for the party's `turn`, or -1 if it lists none. */
  private findOfferTurn(turn: number): number {
    const { log, partyCount } = this.#session;
    const { selection } = this;
    if (selection === "made") return log[turn].object === undefined ? -1 : turn;
    if (selection === "supported")
      return log[turn].primitive === "Reject" ? -1 : findStandingOfferTurn(log, turn + 1);
    const offerTurn = findStandingOfferTurn(log, turn);
    return selection === "received" || offerTurn === turn + 1 - partyCount ? offerTurn : -1;
  }

  private updateSummary(count: number): void {
    const { cachedSummary } = this;
    let previous = cachedSummary.count > 0 ? this.offerAt(cachedSummary.count - 1) : undefined;
    for (let index = cachedSummary.count; index < count; index++) {
      const offer = this.offerAt(index);
      if (offer === previous) continue;
      previous = offer;
      const offerUtility = offer.getUtility(this.utility);
      cachedSummary.lastUtility = offerUtility;
      if (index === 0) cachedSummary.firstUtility = offerUtility;
      if (this.seenOutcomes.add(offer)) this.firstOccurrences[cachedSummary.distinct++] = index;
      if (offerUtility > cachedSummary.bestUtility) {
        cachedSummary.bestUtility = offerUtility;
        this.bestIndex = index;
      }
    }
    cachedSummary.count = count;
  }
}
