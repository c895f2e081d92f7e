import type { Outcome } from "../outcomes/outcome.ts";
import {
  ARGUMENTS,
  getArgumentIndex,
  isThreat,
  type PersuasionArgument,
  type Reaction,
} from "./arguments.ts";

/** Estimates the probability that a commitment is kept, by Laplace's rule of succession. */
export function computeCredibility(keptCount: number, brokenCount: number): number {
  return (keptCount + 1) / (keptCount + brokenCount + 2);
}

/** Counts of one agent's promises, appeals and threats toward another. */
export class ReputationCounters {
  promisesKept = 0;
  promisesBroken = 0;
  falseAppeals = 0;
  threatsKept = 0;
  threatsBroken = 0;
  argumentCount = 0;
  /** Sum of the threats' weights, which fall from 1 in the first round to 0.5 at the deadline. */
  weightedThreatCount = 0;

  /** Also applies to appeals. A false appeal counts as a broken promise. */
  get promiseCredibility(): number {
    return computeCredibility(this.promisesKept, this.promisesBroken + this.falseAppeals);
  }

  get threatCredibility(): number {
    return computeCredibility(this.threatsKept, this.threatsBroken);
  }
}

const NO_REACTIONS: readonly undefined[] = ARGUMENTS.map(() => undefined);

export interface CompletedNegotiation {
  readonly deal: Outcome | undefined;
}

/** The history between an agent and its partner `name`, known to both. */
export class Account<Negotiation = CompletedNegotiation> {
  readonly name: string;
  /** By party index. */
  readonly reputation: ReputationCounters[] = [];
  readonly negotiations: Negotiation[] = [];
  /** By sender and argument index: the latest reaction to that kind of argument. */
  readonly reactions: (Reaction | undefined)[][] = [];
  /** By party index: the desires that this party appealed to, and that the receiver denied having. */
  readonly deniedDesires: string[][] = [];

  /** @param partyCount The parties of the session. Only the entries of the account's two agents are used. */
  constructor(name: string, partyCount = 2) {
    this.name = name;
    for (let party = 0; party < partyCount; party++) {
      this.reputation.push(new ReputationCounters());
      this.reactions.push(NO_REACTIONS.slice());
      this.deniedDesires.push([]);
    }
  }
}

/** A promise that became binding through a deal. */
export interface Debt<Negotiation = CompletedNegotiation> {
  readonly account: Account<Negotiation>;
  /** Index of the party that made the promise. */
  readonly debtor: number;
  readonly about: string;
  readonly due: number;
  /** The index in the stored account's `obligations`, if the debt was loaded from one. */
  readonly storedIndex?: number;
}

/** An agent's accounts and debts. Accounts are created lazily, so society size has no cost. */
export class Ledger<Negotiation = CompletedNegotiation> {
  readonly accounts = new Map<string, Account<Negotiation>>();
  readonly debts: Debt<Negotiation>[] = [];

  clear(): void {
    this.accounts.clear();
    this.debts.length = 0;
  }

  /** Returns the account of the partner `name`, and creates it on first use. */
  getOrCreateAccount(name: string): Account<Negotiation> {
    let account = this.accounts.get(name);
    if (account === undefined) {
      account = new Account(name);
      this.accounts.set(name, account);
    }
    return account;
  }

  /** Finds the promise of `about` that `debtor` owes in `account`. */
  findDebt(
    account: Account<Negotiation> | undefined,
    debtor: number,
    about: string | undefined,
  ): Debt<Negotiation> | undefined {
    for (const debt of this.debts) {
      if (debt.account === account && debt.debtor === debtor && debt.about === about) return debt;
    }
    return undefined;
  }

  removeDebt(debt: Debt<Negotiation>): void {
    this.debts.splice(this.debts.indexOf(debt), 1);
  }

  /** Counts a sent argument. @param progress The fraction of the rounds that are complete. */
  recordArgument(
    { reputation }: Account,
    { primitive }: PersuasionArgument,
    sender: number,
    progress: number,
  ): void {
    reputation[sender].argumentCount++;
    if (isThreat(primitive)) reputation[sender].weightedThreatCount += 1 - 0.5 * progress;
  }

  /** Records an argument that is part of a negotiation, and appends it to `sentArguments` unless it is a repetition. */
  applyArgument(
    account: Account<Negotiation> & Account,
    argument: PersuasionArgument,
    sender: number,
    receiver: number,
    progress: number,
    sentArguments: PersuasionArgument[],
  ): void {
    const { primitive, about } = argument;
    this.recordArgument(account, argument, sender, progress);
    const debt = primitive === "Remember" ? this.findDebt(account, receiver, about) : undefined;
    if (debt !== undefined) this.removeDebt(debt);
    if (!sentArguments.some((earlier) => earlier.primitive === primitive && earlier.about === about))
      sentArguments.push(argument);
  }

  /** Makes the promises among `sentArguments` binding, after a deal. */
  recordPromises(
    account: Account<Negotiation>,
    debtor: number,
    sentArguments: readonly PersuasionArgument[],
  ): void {
    for (const { primitive, about, due } of sentArguments) {
      if (primitive === "Promise")
        this.debts.push({ account, debtor, about: about as string, due: due as number });
    }
  }

  /** Records the `reaction` of `receiver` to an argument of `sender`. */
  recordReaction(
    account: Account,
    { primitive, about }: PersuasionArgument,
    reaction: Reaction,
    sender: number,
    receiver: number,
  ): void {
    account.reactions[sender][getArgumentIndex(primitive)] = reaction;
    if (primitive === "Remember")
      account.reputation[receiver][reaction === "persuaded" ? "promisesKept" : "promisesBroken"]++;
    if (reaction !== "denies") return;
    account.reputation[sender].falseAppeals++;
    if (primitive === "CompareD") account.deniedDesires[sender].push(about as string);
  }
}
