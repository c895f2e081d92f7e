import { InputError } from "../../../src/errors.ts";
import { compileFrame, type Frame } from "../../../src/protocol/frame.ts";
import type { Conclusion } from "../../../src/protocol/grammar.ts";
import type { Agenda, Deal } from "./agenda.ts";
import { findRuleViolation } from "./combination-rules.ts";
import type { MediationArgument, MediationDispute } from "./dispute.ts";
import { isPrivate, type MediationMessage, PRIMITIVES, SANAP } from "./locutions.ts";
import { SocialArgumentationArtifact } from "./social-argumentation.ts";
import { MEDIATOR, type PartyDeal, TupleSpace } from "./stores.ts";

/** The protocol and the public state of one dialogue. Sets of parties are bit masks. */
export class SocialDialogueArtifact {
  readonly dispute: MediationDispute;
  readonly space: TupleSpace;
  readonly mediator: SocialArgumentationArtifact;
  readonly frame: Frame<MediationMessage, Agenda>;
  /** Whether the mediator runs elsewhere: it alone sees the stored arguments, and announces its deal. */
  readonly hasExternalMediator: boolean;
  opener = 0;
  /** The arguments in the public stores, oldest first. */
  publicArguments: MediationArgument[] = [];
  /** Each party that was asked to justify a deal, with that deal. */
  requests: PartyDeal[] = [];
  /** By party index: the last round in which the party stored an argument, or 0. */
  readonly lastStoreRounds: number[];
  /** The deal reached. */
  deal: Deal | undefined = undefined;
  private announcedDeal: Deal | undefined = undefined;
  private presentMask = 0;
  private departedMask = 0;
  /** By deal id: the mask of the parties that propose the deal or whose latest answer accepts it. */
  private readonly agreementMasks: Int32Array;
  private cachedOpenDeals: Deal[] | undefined = undefined;

  constructor(dispute: MediationDispute, rounds: number, hasExternalMediator = false) {
    const { parties, agenda } = dispute;
    this.dispute = dispute;
    this.hasExternalMediator = hasExternalMediator;
    this.space = new TupleSpace(parties.length);
    this.mediator = new SocialArgumentationArtifact(dispute, this.space);
    this.lastStoreRounds = parties.map(() => 0);
    this.agreementMasks = new Int32Array(agenda.deals.length);
    this.frame = compileFrame<MediationMessage, Agenda>({
      name: "SANAP",
      primitives: PRIMITIVES,
      protocol: SANAP,
      object: agenda,
      parties,
      rounds,
      guard: (message, { toMove }) => {
        const errorMessage = findRuleViolation(this, toMove, message);
        if (errorMessage !== undefined) throw new InputError(`${message.primitive}: ${errorMessage}`);
        return isPrivate(message) ? { primitive: message.primitive } : { ...message };
      },
      apply: (message, sender, { round }) => this.applyMessage(message, sender, round),
    });
  }

  reset(): void {
    for (const store of this.space.stores) store.clear();
    this.publicArguments = [];
    this.requests = [];
    this.lastStoreRounds.fill(0);
    this.agreementMasks.fill(0);
    this.deal = this.announcedDeal = this.cachedOpenDeals = undefined;
    this.presentMask = this.departedMask = 0;
  }

  isPresent(party: number): boolean {
    return ((this.presentMask >> party) & 1) === 1;
  }

  hasDeparted(party: number): boolean {
    return ((this.departedMask >> party) & 1) === 1;
  }

  /** Returns whether `party` proposes `deal`. A proposal expires when its party departs. */
  isProposedBy(party: number, deal: Deal): boolean {
    return this.space.proposedDeals[party]?.read(MEDIATOR).includes(deal) === true && this.isPresent(party);
  }

  /** Returns the mask of the participants that have not agreed to the deal. */
  getPendingPartyMask({ id }: Deal): number {
    return this.presentMask & ~this.agreementMasks[id];
  }

  getInferredDeal(): Deal | undefined {
    if (!this.hasMultipleParticipants()) return undefined;
    return this.hasExternalMediator ? this.announcedDeal : this.mediator.inferDeal(this.presentMask);
  }

  /** Sets the deal that an external mediator infers. */
  announceDeal(deal: Deal | undefined): void {
    this.announcedDeal = deal;
    this.cachedOpenDeals = undefined;
  }

  /** Returns the deals that can be accepted or rejected: the mediator's and the participants' proposals. */
  getOpenDeals(): readonly Deal[] {
    if (this.cachedOpenDeals !== undefined) return this.cachedOpenDeals;
    const inferred = this.getInferredDeal();
    const deals = inferred === undefined ? [] : [inferred];
    for (const [party, store] of this.space.proposedDeals.entries()) {
      if (this.isPresent(party))
        for (const deal of store.read(MEDIATOR)) if (!deals.includes(deal)) deals.push(deal);
    }
    this.cachedOpenDeals = deals;
    return deals;
  }

  /** Applies a legal message to the stores, as in the paper's denotational semantics. */
  private applyMessage(message: MediationMessage, party: number, round: number): Conclusion | undefined {
    const { space } = this;
    const bit = 1 << party;
    switch (message.primitive) {
      case "wait":
        return undefined;
      case "request-argument":
        this.requests.push({ party: message.proposer, deal: message.deal });
        return undefined;
      case "accept-deal":
        space.acceptedDeals.write(party, { party, deal: message.deal });
        this.agreementMasks[message.deal.id] |= bit;
        return this.concludeIfUnanimous(message.deal);
      case "reject-deal":
        space.rejectedDeals.write(party, { party, deal: message.deal });
        this.agreementMasks[message.deal.id] &= ~bit;
        return undefined;
    }
    this.cachedOpenDeals = undefined;
    switch (message.primitive) {
      case "open-dialog":
        this.opener = party;
        this.presentMask = bit;
        break;
      case "join-dialog":
        this.presentMask |= bit;
        break;
      case "depart-dialog":
        this.presentMask &= ~bit;
        this.departedMask |= bit;
        if (!this.hasMultipleParticipants()) return "walkaway";
        return this.concludeIfUnanimous(
          this.getOpenDeals().find((deal) => this.getPendingPartyMask(deal) === 0),
        );
      case "propose-deal":
        space.proposedDeals[party].write(party, message.deal);
        this.agreementMasks[message.deal.id] |= bit;
        return this.concludeIfUnanimous(message.deal);
      case "retract-deal":
        space.proposedDeals[party].remove(party, message.deal);
        this.agreementMasks[message.deal.id] &= ~bit;
        break;
      case "provide-argument":
        space.publicArguments[party].write(party, message.argument);
        this.publicArguments.push(message.argument);
        break;
      case "retract-argument":
        space.publicArguments[party].remove(party, message.argument);
        this.publicArguments = this.publicArguments.filter((argument) => argument !== message.argument);
        break;
      case "store-argument":
        this.lastStoreRounds[party] = round;
        break;
    }
    return undefined;
  }

  private hasMultipleParticipants(): boolean {
    return (this.presentMask & (this.presentMask - 1)) !== 0;
  }

  private concludeIfUnanimous(deal: Deal | undefined): Conclusion | undefined {
    if (deal === undefined || this.getPendingPartyMask(deal) !== 0) return undefined;
    this.deal = deal;
    return "deal";
  }
}
