// Public types of the market agent. An exported module's types are ../contract.ts, ../arguing/contract.ts and this file.
import type {
  Accounts,
  ArguingAgentOptions,
  ArgumentFields,
  LedgerAgent,
  LedgerSession,
} from "../arguing/contract.ts";
import type { Agent, Explanation, Move, SessionHeader } from "../contract.ts";

/** A message of a run. docs/market.md says which fields go with which primitive. */
export interface MarketMove extends Move, Omit<ArgumentFields, "to"> {
  /** The recipient of a Propose, Keep, Default, Enforce or Relent. */
  readonly agent?: string;
  /** The agents that the facilitator introduces. */
  readonly agents?: readonly string[];
  /** A service, an action or a desire. */
  readonly about?: string;
  /** The day on which a Promise falls due. */
  readonly due?: number;
  /** The frame that the facilitator supplies with an Introduce. */
  readonly frame?: { readonly name: string; readonly parties: number; readonly arguments: readonly string[] };
}

/** How one agent has behaved toward another. */
export interface Reputation {
  readonly promisesKept: number;
  readonly promisesBroken: number;
  readonly falseAppeals: number;
  readonly threatsKept: number;
  readonly threatsBroken: number;
  readonly promiseCredibility: number;
  readonly threatCredibility: number;
}

export interface MarketLedger {
  readonly accounts: readonly {
    readonly partner: string;
    readonly negotiations: number;
    readonly deals: number;
    readonly own: Reputation;
    readonly theirs: Reputation;
  }[];
  /** Promises made in deals that are not yet settled or used. */
  readonly debts: readonly {
    readonly debtor: string;
    readonly creditor: string;
    readonly about: string;
    readonly due: number;
  }[];
}

/** A run as plain JSON. Reveals the agent's tactics, so never send it to a partner. */
export interface MarketSessionState extends Omit<SessionHeader, "format"> {
  readonly format: "negotiation-gym/market-session";
  readonly opens: true;
  /** The messages received from the market. */
  readonly heard: readonly MarketMove[];
  /** The agent's encoded decisions, which determine its moves and its ledger. */
  readonly choices: readonly number[];
  /** A checksum of `choices` and both parties' moves. */
  readonly check: number;
}

/** A run of negotiations, with one ledger. */
export interface MarketSession extends LedgerSession {
  /** The agent's first message, which asks the facilitator for providers. */
  readonly opening: MarketMove;
  readonly status: "running" | "closed";
  /** Counted from 1. */
  readonly day: number;
  /** Both parties' moves, oldest first. The agent's moves have even indices. */
  readonly moves: MarketMove[];
  readonly ledger: MarketLedger;
  /** The agent's mean payoff over the ended negotiations. For the operator. */
  readonly payoff: number;
  /**
   * Applies a message of the facilitator or the partner, and returns the agent's moves until it needs another.
   * @throws IllegalMove if `message` is illegal; the run is unchanged.
   */
  receive(message: MarketMove): MarketMove[];
  /** Closes a running run, because the market went silent. */
  expire(): void;
  /** Explains the move at index `turn` of `moves`. Returns `undefined` if the move was forced. */
  explain(turn: number): Explanation | undefined;
  toJSON(): MarketSessionState;
}

export interface MarketOpenOptions {
  /** `accounts` has the history with partners, by name. */
  readonly terms?: { readonly accounts?: Accounts };
}

export interface MarketAgentOptions extends Pick<ArguingAgentOptions, "learn" | "allowThreats"> {
  /** The expected deadline. A policy trained for another deadline is rejected. @defaultValue the policy's */
  readonly rounds?: number;
}

/** Runs a trained `market` policy for the negotiator of one scenario. */
export interface MarketAgentApi
  extends LedgerAgent,
    Pick<Agent, "learned" | "learnFromSession" | "toPolicy"> {
  /** The negotiator's name. */
  readonly side: string;
  /** The deadline of each negotiation. */
  readonly rounds: number;
  /** The number of decisions in all runs, and the number of those made by the fallback. */
  readonly decisions: number;
  readonly fallbacks: number;
  open(options?: MarketOpenOptions): MarketSession;
  /** Restores a `MarketSessionState`. @throws InputError if `state` was altered or has a different header. */
  resume(state: unknown): MarketSession;
}
