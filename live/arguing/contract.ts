// Public types of the agents that argue. An exported module's types are ../contract.ts followed by this file.
import type {
  Agent,
  AgentOptions,
  Message,
  Move,
  Offer,
  OpenOptions,
  Reply,
  Session,
  Terms,
} from "../contract.ts";

export type Reaction = "unmoved" | "persuaded" | "offended" | "denies";

/** The fields that arguments add to a message. */
export interface ArgumentFields {
  /** The action of a Promise, a Remember or a threat; or the desire of a CompareD. */
  readonly about?: string;
  /** The second offer of a CompareO. */
  readonly other?: Offer;
  /** The reaction to the argument that this message answers. @defaultValue "unmoved" */
  readonly reaction?: Reaction;
  /** Among more than two parties, the index in the agent's `parties` of the party that an argument addresses. */
  readonly to?: number;
  /** An argument as readable sentences. Ignored in a message to the agent. */
  readonly text?: string;
}

export type ArguingMove = Move & ArgumentFields;

/** A promise that a deal made binding, or a threat that was defied. */
export interface Obligation {
  /** Who has to act: the agent or the counterpart. */
  readonly debtor: "own" | "theirs";
  readonly kind: "promise" | "threat";
  /** The action. */
  readonly about: string;
}

/** How one party has behaved toward the other. */
export interface PartyRecord {
  readonly promisesKept: number;
  readonly promisesBroken: number;
  readonly falseAppeals: number;
  readonly threatsKept: number;
  readonly threatsBroken: number;
  readonly argumentCount: number;
  readonly weightedThreatCount: number;
  /** By kind of argument: the latest reaction that this party got. */
  readonly reactions: Readonly<Record<string, Reaction | undefined>>;
  /** The desires that this party appealed to, and that the other denied having. */
  readonly deniedDesires: readonly string[];
}

/** The history with one counterpart, as plain JSON. */
export interface Account {
  readonly own: PartyRecord;
  readonly theirs: PartyRecord;
  /** Those not yet settled, oldest first. */
  readonly obligations: readonly Obligation[];
}

/** Accounts by counterpart id. Null stands for a counterpart that the agent has not met. */
export type Accounts = Readonly<Record<string, Account | null>>;

/** The members of a session that concern arguments. */
export interface LedgerSession {
  /** The moves as readable text. */
  readonly transcript: { readonly speaker: string; readonly primitive: string; readonly text: string }[];
  /** The accounts that the session was opened with, after its messages so far. */
  readonly accounts: Record<string, Account>;
  /** Returns `accounts`, which may have changed since the session opened, with what the session added. Call it once. */
  mergeAccounts(accounts: Accounts): Record<string, Account>;
}

export interface ArguingSession extends Session, LedgerSession {
  readonly opening: ArguingMove | undefined;
  readonly moves: ArguingMove[];
  receive(message: Message & ArgumentFields): Reply & { readonly move?: ArguingMove };
}

export interface ArguingOpenOptions extends OpenOptions {
  readonly terms?: Terms & { readonly accounts?: Accounts };
}

export interface ArguingAgentOptions extends AgentOptions {
  /** The actions that the agent may threaten to perform or to withhold, by name. @defaultValue none */
  readonly allowThreats?: readonly string[];
}

/** The members of an agent that concern arguments. */
export interface LedgerAgent {
  /** The names that `allowThreats` may list. */
  readonly threats: readonly string[];
  /** Returns `account` without its obligation at `index`, which counts toward its debtor's credibility. */
  settleObligation(account: Account, index: number, isKept: boolean): Account;
}

/** Runs a trained `persuasion` policy for one side of one scenario. */
export interface ArguingAgentApi extends Agent, LedgerAgent {
  open(options?: ArguingOpenOptions): ArguingSession;
  resume(state: unknown): ArguingSession;
}
