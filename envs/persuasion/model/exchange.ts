import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { isArgument, type PersuasionArgument } from "../../../src/persuasion/arguments.ts";
import { Account, Ledger } from "../../../src/persuasion/ledger.ts";
import type { Session } from "../../../src/protocol/session.ts";
import type { PersuasionMessage } from "./messages.ts";

/** An argument that its receiver has not yet answered. */
export interface PendingArgument {
  readonly sender: number;
  readonly argument: PersuasionArgument;
  readonly offer: Outcome;
}

/** The public state of the arguments in one negotiation. Holds no desires, costs or utilities. */
export class Exchange {
  readonly ledger = new Ledger();
  /** By sender and receiver: the distinct arguments sent. */
  readonly sentArguments: readonly (readonly PersuasionArgument[][])[];
  /** By sender: the number of its arguments that persuaded. */
  readonly persuadedCounts: number[];
  /** By receiver. */
  readonly pendingArguments: (PendingArgument | undefined)[];
  /** By party and other party. Both orders give the same account. */
  private readonly accounts: Account[][];

  constructor(partyCount: number) {
    const parties = Array.from({ length: partyCount });
    this.sentArguments = parties.map(() => parties.map(() => []));
    this.persuadedCounts = parties.map(() => 0);
    this.pendingArguments = parties.map(() => undefined);
    this.accounts = parties.map(() => []);
    this.reset();
  }

  /** Starts a negotiation among parties that have not met. */
  reset(): void {
    const { accounts, sentArguments } = this;
    this.ledger.debts.length = 0;
    for (let party = 0; party < accounts.length; party++) {
      this.persuadedCounts[party] = 0;
      this.pendingArguments[party] = undefined;
      for (let other = 0; other < party; other++) {
        accounts[party][other] = accounts[other][party] = new Account("", accounts.length);
        sentArguments[party][other].length = 0;
        sentArguments[other][party].length = 0;
      }
    }
  }

  getAccount(party: number, other: number): Account {
    return this.accounts[party][other];
  }

  /** Records the reaction and the argument of a validated, logged message. */
  applyMessage(message: PersuasionMessage, sender: number, { round }: Session, roundCount: number): void {
    const { ledger, pendingArguments } = this;
    const pending = pendingArguments[sender];
    if (pending !== undefined) {
      const { reaction = "unmoved" } = message;
      const account = this.getAccount(sender, pending.sender);
      ledger.recordReaction(account, pending.argument, reaction, pending.sender, sender);
      if (reaction === "persuaded") this.persuadedCounts[pending.sender]++;
      pendingArguments[sender] = undefined;
    }
    if (message.primitive === "ModifReq" || !isArgument(message)) return;
    const receiver = message.to as number;
    const account = this.getAccount(sender, receiver);
    const progress = (round - 1) / roundCount;
    ledger.applyArgument(account, message, sender, receiver, progress, this.sentArguments[sender][receiver]);
    pendingArguments[receiver] = { sender, argument: message, offer: message.object as Outcome };
  }
}
