import type { Negotiator, NegotiatorFactory } from "../../../src/negotiators/negotiator.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { Session, TerminationReason } from "../../../src/protocol/session.ts";
import { getSender } from "../../../src/protocol/session.ts";
import type { Random } from "../../../src/random.ts";
import type { ArgumentEvaluator } from "./arguments.ts";
import type { AuthorityFrame, AuthorityMove } from "./frame.ts";
import type { Issues } from "./issues.ts";
import type { Organisation } from "./organisation.ts";
import type { AuthorityParty } from "./party.ts";
import type { Society } from "./society.ts";
import type { Thread } from "./thread.ts";

export type AuthorityNegotiator = Negotiator<AuthorityMove>;
export type AuthorityFactory = NegotiatorFactory<AuthorityView, AuthorityMove>;

/** The information available to one party: the dialogical framework and its threads, preferences and theory. */
export class AuthorityView {
  readonly side: number;
  readonly name: string;
  readonly party: AuthorityParty;
  readonly society: Society;
  readonly issues: Issues;
  readonly argumentEvaluator: ArgumentEvaluator;
  /** The party's negotiation history H. */
  readonly threads: readonly Thread[];
  readonly partyCount: number;
  /** The deadline, in rounds. */
  readonly roundCount: number;
  /** The party's private random stream. */
  readonly random: Random;
  readonly #organisation: Organisation;
  readonly #session: Session<AuthorityMove>;

  constructor(
    organisation: Organisation,
    frame: AuthorityFrame,
    session: Session<AuthorityMove>,
    side: number,
    random: Random,
  ) {
    this.#organisation = organisation;
    this.#session = session;
    this.side = side;
    this.name = frame.parties[side];
    this.party = organisation.parties[side];
    this.society = organisation.society;
    this.issues = organisation.issues;
    this.argumentEvaluator = organisation.argumentEvaluator;
    this.threads = side === 0 ? frame.object : [frame.object[side - 1]];
    this.partyCount = frame.parties.length;
    this.roundCount = frame.rounds;
    this.random = random;
  }

  /** The current round, counted from 1. */
  get round(): number {
    return this.#session.round;
  }

  get ending(): TerminationReason | undefined {
    return this.#session.ending;
  }

  /** Returns whether this party moves before the other agent of thread `threadIndex` in each round. */
  speaksFirst(threadIndex: number): boolean {
    const other = this.side === 0 ? threadIndex + 1 : 0;
    for (let turn = 0; ; turn++) {
      const sender = getSender(this.#session, turn);
      if (sender === this.side || sender === other) return sender === this.side;
    }
  }

  /**
   * Computes the party's payoff if the negotiation ended now, with `deal` agreed in `thread` or with no deal.
   * The payoff is the utility plus the binding threats and rewards; message costs are excluded.
   */
  computePayoff(thread?: Thread, deal?: Outcome): number {
    const { party, threads } = this;
    let payoff = deal === undefined ? party.reservation : deal.getUtility(party.utility);
    for (let threadIndex = 0; threadIndex < threads.length; threadIndex++) {
      for (const commitment of threads[threadIndex].commitments) {
        if (!threads[threadIndex].isBinding(commitment, threads[threadIndex] === thread ? deal : undefined))
          continue;
        const { conditional } = commitment;
        const sanction = this.#organisation.findSanction(
          conditional,
          this.side === 0 ? threadIndex : this.side - 1,
        );
        if (sanction === undefined) continue;
        if (conditional.from === this.name) payoff -= sanction.cost;
        else payoff += conditional.primitive === "reward" ? sanction.effect : -sanction.effect;
      }
    }
    return payoff;
  }
}
