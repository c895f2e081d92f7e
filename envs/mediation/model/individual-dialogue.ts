import { isPrimitiveAllowed } from "../../../src/protocol/engine.ts";
import { getElapsedTime, getTranscript, type Session } from "../../../src/protocol/session.ts";
import type { Agenda, Deal, Term } from "./agenda.ts";
import { findRuleViolation } from "./combination-rules.ts";
import type { MediationArgument } from "./dispute.ts";
import type { MediationMessage } from "./locutions.ts";
import type { SocialDialogueArtifact } from "./social-dialogue.ts";
import type { PartyDeal } from "./stores.ts";

/** One party's view of the dialogue. Reads every store with that party's permissions. */
export class IndividualDialogueArtifact {
  readonly party: number;
  readonly parties: readonly string[];
  readonly agenda: Agenda;
  readonly #social: SocialDialogueArtifact;
  readonly #session: Session<MediationMessage>;

  constructor(social: SocialDialogueArtifact, session: Session<MediationMessage>, party: number) {
    this.party = party;
    this.parties = social.dispute.parties;
    this.agenda = social.dispute.agenda;
    this.#social = social;
    this.#session = session;
  }

  get turnCount(): number {
    return this.#session.turns;
  }

  get round(): number {
    return this.#session.round;
  }

  /** Excludes the current round. */
  get roundsLeft(): number {
    return this.#social.frame.rounds - this.#session.round;
  }

  get time(): number {
    return getElapsedTime(this.#social.frame, this.#session);
  }

  /** Whether a second party has joined, and the dialogue has not ended. */
  get isOpen(): boolean {
    return isPrimitiveAllowed(this.#social.frame, this.#session, "depart-dialog");
  }

  get hasEnded(): boolean {
    return this.#session.ending !== undefined;
  }

  /** The public arguments, oldest first. */
  get publicArguments(): readonly MediationArgument[] {
    return this.#social.publicArguments;
  }

  /** Returns every message so far, with its sender. */
  getHistory(): { party: number; message: MediationMessage }[] {
    return getTranscript(this.#session);
  }

  /** Returns whether `message` would be legal in this party's turn. */
  isLegal(message: MediationMessage): boolean {
    return (
      isPrimitiveAllowed(this.#social.frame, this.#session, message.primitive) &&
      findRuleViolation(this.#social, this.party, message) === undefined
    );
  }

  /** Returns every message that this party may send: the paper's "next interactions". */
  getLegalMessages(): MediationMessage[] {
    const barePrimitives = ["open-dialog", "join-dialog", "depart-dialog", "end-dialog", "wait"] as const;
    const dealPrimitives = ["propose-deal", "accept-deal", "reject-deal", "retract-deal"] as const;
    const argumentPrimitives = [
      "provide-argument",
      "retract-argument",
      "store-argument",
      "remove-argument",
    ] as const;
    const ownArguments = this.#social.dispute.arguments.filter(({ owner }) => owner === this.party);
    const messages: MediationMessage[] = [
      ...barePrimitives.map((primitive) => ({ primitive })),
      ...dealPrimitives.flatMap((primitive) => this.agenda.deals.map((deal) => ({ primitive, deal }))),
      ...argumentPrimitives.flatMap((primitive) => ownArguments.map((argument) => ({ primitive, argument }))),
      ...this.parties.flatMap((_, proposer) =>
        this.getProposals(proposer).map((deal) => ({
          primitive: "request-argument" as const,
          proposer,
          deal,
        })),
      ),
    ];
    return messages.filter((message) => this.isLegal(message));
  }

  isPresent(party: number): boolean {
    return this.#social.isPresent(party);
  }

  hasDeparted(party: number): boolean {
    return this.#social.hasDeparted(party);
  }

  /** Returns the last round in which `party` stored an argument for the mediator, or 0. */
  getLastStoreRound(party: number): number {
    return this.#social.lastStoreRounds[party];
  }

  /** Returns the proposals of `party`, oldest first. */
  getProposals(party: number): readonly Deal[] {
    return this.#social.space.proposedDeals[party].read(this.party);
  }

  getRejections(): readonly PartyDeal[] {
    return this.#social.space.rejectedDeals.read(this.party);
  }

  /** Returns the deals that can be accepted or rejected. */
  getOpenDeals(): readonly Deal[] {
    return this.#social.getOpenDeals();
  }

  /** Returns the deal that the mediator infers from the current arguments. */
  getInferredDeal(): Deal | undefined {
    return this.#social.getInferredDeal();
  }

  /** Returns a mask in which bit p is set if participant p has not agreed to `deal`. */
  getPendingPartyMask(deal: Deal): number {
    return this.#social.getPendingPartyMask(deal);
  }

  wasChallenged(party: number, deal: Deal): boolean {
    return this.#social.requests.some((request) => request.party === party && request.deal === deal);
  }

  /** Returns whether one extension of the public arguments concludes all of `terms`. */
  isWarranted(terms: readonly Term[]): boolean {
    return this.#social.mediator.isWarranted(terms);
  }

  /** Returns whether some extension of the public arguments contains `argument`. */
  isAccepted(argument: MediationArgument): boolean {
    return this.#social.mediator.isAccepted(argument);
  }

  /** Returns whether `attacker` attacks `target`. Both must be this party's own or public arguments. */
  attacks(attacker: MediationArgument, target: MediationArgument): boolean {
    const { dispute } = this.#social;
    return dispute.getAttackFlags(attacker, target) > 0 && dispute.has(attacker) && dispute.has(target);
  }

  /** Returns whether `attacker` attacks `target`, ignoring mutual attacks unless semantics is grounded. */
  defeats(attacker: MediationArgument, target: MediationArgument): boolean {
    const { semantics } = this.#social.dispute;
    return this.attacks(attacker, target) && (semantics === "grounded" || !this.attacks(target, attacker));
  }
}
