import { formatValue, InputError } from "../../../src/errors.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { AgentAction, AgentTraits } from "../../../src/persuasion/agent.ts";
import {
  ARGUMENTS,
  type ArgumentKind,
  createArgument,
  getArgumentIndex,
  isThreat,
  type PersuasionArgument,
} from "../../../src/persuasion/arguments.ts";
import { BdiState, isBelievedBetter } from "../../../src/persuasion/bdi-state.ts";
import { DEFAULT_CONSTANTS } from "../../../src/persuasion/constants.ts";
import type { ArgumentContext } from "../../../src/persuasion/context.ts";
import type { Account, Debt, Ledger } from "../../../src/persuasion/ledger.ts";
import { validateArgument } from "../../../src/persuasion/preconditions.ts";
import type { PartyTraits, PersuasionProfile } from "../../../src/persuasion/profile.ts";
import { computeTrueStake } from "../../../src/persuasion/receiver.ts";
import { parseOutcome } from "../../../src/protocol/alternating-offers.ts";
import type { Utility } from "../../../src/utilities/utility.ts";
import type { Exchange } from "./exchange.ts";

/** A negotiation takes one day, and its promises fall due on the next. */
const TODAY = 1;
const DUE_DAY = 2;

/** Why a party has no legal argument of a kind. */
export const PRECONDITION_FAILURES: Readonly<Record<ArgumentKind, string>> = {
  CompareO: "none of the sender's offered terms is believed to be worse for the receiver than its offer",
  CompareD: "none of the sender's appeals names a believed desire of the receiver",
  Remember: "the receiver owes the sender no promise",
  Promise: "no promise that is not already owed satisfies a believed desire of the receiver",
  ThreatForbid: "no allowed threat withholds a believed desire of the receiver",
  ThreatDo: "no allowed threat thwarts a believed desire of the receiver",
};

/** The context of the arguments from one party to another. */
class Channel implements ArgumentContext {
  readonly day = TODAY;
  readonly actions: ReadonlyMap<string, AgentAction>;
  readonly subject: AgentAction;
  readonly comparableOffers: readonly Outcome[];
  readonly ledger: Ledger;
  account!: Account;

  constructor(
    { promises, threats, appeals }: PartyTraits,
    comparableOffers: readonly Outcome[],
    ledger: Ledger,
  ) {
    this.actions = new Map([...promises, ...threats].map((action) => [action.name, action]));
    this.subject = { name: "a deal", cost: 0, satisfies: appeals, thwarts: [] };
    this.comparableOffers = comparableOffers;
    this.ledger = ledger;
  }
}

/** What one party knows of another, and the arguments that can pass between them. */
export class Relationship {
  /** The other party's index. */
  readonly party: number;
  /** The other party's actions and believed desires. */
  readonly counterpart: PersuasionProfile["others"][number];
  /** The viewer's true desires. */
  readonly traits: AgentTraits;
  readonly incoming: Channel;
  /** The distinct arguments of this negotiation, in each direction. */
  readonly sentArguments: readonly PersuasionArgument[];
  readonly receivedArguments: readonly PersuasionArgument[];
  private readonly side: number;
  private readonly exchange: Exchange;
  private readonly utility: Utility;
  private readonly outgoing: Channel;
  private readonly beliefs: AgentTraits;
  private readonly bdiState: BdiState;
  private readonly threatNames: readonly string[];
  /** By argument index: the strongest argument, or `null` for none. */
  private readonly cachedArguments: (PersuasionArgument | null | undefined)[] = ARGUMENTS.map(
    () => undefined,
  );

  constructor(side: number, party: number, profile: PersuasionProfile, utility: Utility, exchange: Exchange) {
    const offered = profile.offered.map((terms) => utility.space.parseOutcome(terms));
    this.side = side;
    this.party = party;
    this.exchange = exchange;
    this.utility = utility;
    this.counterpart = profile.others[party < side ? party : party - 1];
    this.traits = createAgentTraits(profile);
    this.beliefs = createAgentTraits(this.counterpart);
    this.outgoing = new Channel(profile, offered, exchange.ledger);
    this.incoming = new Channel(this.counterpart, [], exchange.ledger);
    this.sentArguments = exchange.sentArguments[side][party];
    this.receivedArguments = exchange.sentArguments[party][side];
    const abilities = [...this.outgoing.actions.keys()];
    this.bdiState = new BdiState(
      { name: "", desires: [], abilities, beliefs: [], intentions: [] },
      side,
      this.outgoing,
    );
    this.bdiState.allowedPromises = new Set(getNames(profile.promises));
    this.threatNames = getNames(profile.threats);
    this.restrictThreats(undefined);
    this.reset();
  }

  /** The history of the two parties. */
  get account(): Account {
    return this.outgoing.account;
  }

  reset(): void {
    this.outgoing.account = this.incoming.account = this.exchange.getAccount(this.side, this.party);
  }

  /** Makes every threat illegal but those in `names`. `undefined` allows all of the profile's. */
  restrictThreats(names: readonly string[] | undefined): void {
    this.bdiState.allowedThreats = new Set(this.threatNames.filter((name) => names?.includes(name) ?? true));
    this.cachedArguments.fill(undefined);
  }

  /** Returns the strongest legal argument of the kind `primitive` that can go with `offer`, if there is one. */
  findArgument(primitive: ArgumentKind, offer: Outcome): PersuasionArgument | undefined {
    const { bdiState, cachedArguments } = this;
    if (primitive === "CompareO") return bdiState.findComparison(offer, this.utility);
    if (primitive === "Remember") {
      const debt = this.findDebt(this.party);
      return debt && createArgument(primitive, debt.about);
    }
    const argumentIndex = getArgumentIndex(primitive);
    // Only a debt or a denial can rule out the argument that is strongest between strangers.
    const isRestricted =
      primitive === "Promise"
        ? this.findDebt(this.side) !== undefined
        : primitive === "CompareD" && this.account.deniedDesires[this.side].length > 0;
    if (isRestricted) return bdiState.findStrongestArgument(primitive, this.beliefs);
    if (cachedArguments[argumentIndex] === undefined)
      cachedArguments[argumentIndex] = bdiState.findStrongestArgument(primitive, this.beliefs) ?? null;
    return cachedArguments[argumentIndex] ?? undefined;
  }

  /** Computes the utility that a received `argument` puts at stake for the viewer, if it is true. */
  computeStake(argument: PersuasionArgument, offer: Outcome): number {
    if (argument.primitive === "Remember") return DEFAULT_CONSTANTS.favour;
    return computeTrueStake(addDueDay(argument), offer, this.traits, this.utility, this.incoming);
  }

  /** Returns the other party's credibility for arguments of the kind `primitive`. A debt is certain. */
  getCredibility(primitive: ArgumentKind): number {
    const reputation = this.account.reputation[this.party];
    if (primitive === "Remember") return 1;
    return isThreat(primitive) ? reputation.threatCredibility : reputation.promiseCredibility;
  }

  /** Returns what it costs the viewer to keep its promise or to enforce its threat. */
  getCost({ about }: PersuasionArgument): number {
    return DEFAULT_CONSTANTS.cost * (this.outgoing.actions.get(about as string) as AgentAction).cost;
  }

  /** Returns the form to log of the viewer's `argument`. @throws InputError If its precondition fails. */
  validateSentArgument(argument: PersuasionArgument, offer: Outcome): PersuasionArgument {
    const { side, party, utility } = this;
    const validated = validateArgument(
      this.outgoing,
      addDueDay(argument),
      side,
      party,
      utility.space,
      DUE_DAY,
    );
    const { primitive, about, other } = validated;
    if (primitive === "Remember") return validated;
    const isBelieved =
      primitive === "CompareO"
        ? isBelievedBetter(offer, other as Outcome, utility)
        : this.bdiState.computeBelievedStake(validated, this.beliefs) > 0;
    if (isBelieved) return validated;
    throw new InputError(
      `the precondition of ${primitive} ${formatValue(about ?? other)} fails in its sender's beliefs about ${formatValue(this.counterpart.name)}`,
    );
  }

  /** Like `validateSentArgument`, for a real counterpart, whose beliefs and offered terms are unknown. */
  validateReceivedArgument(argument: PersuasionArgument): PersuasionArgument {
    const { space } = this.utility;
    if (argument.primitive === "CompareO")
      return createArgument("CompareO", undefined, undefined, parseOutcome(space, argument.other));
    return validateArgument(this.incoming, addDueDay(argument), this.party, this.side, space, DUE_DAY);
  }

  /** Finds the oldest promise that `debtor` owes the other party. */
  private findDebt(debtor: number): Debt | undefined {
    for (const debt of this.exchange.ledger.debts)
      if (debt.account === this.account && debt.debtor === debtor) return debt;
    return undefined;
  }
}

/** Returns `argument` as `src/persuasion` takes it: a Promise has a due day. */
export function addDueDay(argument: PersuasionArgument): PersuasionArgument {
  return argument.primitive === "Promise" ? createArgument("Promise", argument.about, DUE_DAY) : argument;
}

/** An action belongs to its party, so no receiver can perform a promised action itself. */
function createAgentTraits({ desires }: PartyTraits): AgentTraits {
  return {
    desires: desires.map(({ name, worth }) => ({ name, worth, from: TODAY, until: DUE_DAY })),
    abilities: [],
  };
}

function getNames(actions: readonly AgentAction[]): string[] {
  return actions.map(({ name }) => name);
}
