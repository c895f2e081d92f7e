// Public types of the live agent. This file has no imports, because exported modules ship it as their types.

/** Attribute names to values. */
export type Offer = Readonly<Record<string, string | number | boolean>>;

/**
 * An offer as a person may send it: only what changes, with numbers as text. Null removes an optional attribute.
 * Here and below, `Values` is the type of a whole offer. An exported module supplies that of its scenario.
 */
export type TypedOffer<Values = Offer> = string extends keyof Values
  ? Readonly<Record<string, string | number | boolean | null>>
  : { readonly [Name in keyof Values]?: Values[Name] | (undefined extends Values[Name] ? null : never) };

/** A message from the counterpart. */
export interface Message<Values = Offer> {
  readonly primitive: string;
  readonly object?: TypedOffer<Values>;
  /** At most 2,000 characters. Stored and returned as text, and never interpreted. */
  readonly note?: string;
  /** The sender's claim that this offer is its last. */
  readonly final?: boolean;
  /** One of the agent's `parties`, whose turn it must be. Required for a policy that was trained with more than two. */
  readonly sender?: string;
}

/** A Propose or a ModifReq carries its offer, an Accept the offer accepted, and a Reject nothing. */
export interface Move<Values = Offer> extends Omit<Message, "object"> {
  /** The whole offer, as it was understood. If the move has `warnings`, a value is illegal or missing. */
  readonly object?: Values;
  /** The counterpart's object as it was sent, unless that was a complete and legal offer in the scenario's spelling. */
  readonly sent?: TypedOffer;
  /** Why the counterpart's offer cannot become a deal, one line for each illegal or missing value. */
  readonly warnings?: readonly string[];
}

export type Status = "running" | "deal" | "walkaway" | "deadline" | "expired";

/** `JSON.stringify` and spreading include only `move`, `status` and `warnings`, which are safe to send to the counterpart. */
export interface Reply<Values = Offer> {
  /** The agent's answer, unless the message ended the session or another party moves next. */
  readonly move?: Move<Values>;
  readonly status: Status;
  /** Why the offer just received cannot become a deal, if so. */
  readonly warnings?: readonly string[];
  /** The explanation of `move`, for the operator. Computed on first access. */
  readonly explanation?: Explanation<Values>;
}

export interface ActionValue {
  readonly action: string;
  /** The expected return, or the action's probability for PPO. Null if a table never tried the action here. */
  readonly value: number | null;
  /** The visit count. Null for a network. */
  readonly visits: number | null;
}

/** Why the agent made a move. Reveals utilities and limits, so never send it to the counterpart. */
export interface Explanation<Values = Offer> {
  /** The move's index in `moves`. */
  readonly turn: number;
  readonly round: number;
  readonly move: Move<Values>;
  /** The agent's undiscounted utility of the move's object, in the user's units. */
  readonly utility: number | null;
  /** The tactic that made the move. */
  readonly action: string;
  readonly chosenBy: "table" | "network" | "fallback" | "exploration" | "heuristic";
  /** The fallback's name if `chosenBy` is "fallback". */
  readonly fallback: string | null;
  /** Whether the tactic was chosen in an earlier turn. The fields below describe that decision. */
  readonly held: boolean;
  readonly decidedAt: number;
  /** Feature names to value labels. */
  readonly state: Readonly<Record<string, string>>;
  /** The legal actions with their current values, which on-line learning may have changed since the decision. */
  readonly legal: readonly ActionValue[];
  readonly masked: readonly { readonly action: string; readonly reason: string }[];
  /** Where a turn takes several decisions, as in `persuasion`, those after the one above. */
  readonly laterDecisions?: readonly Decision[];
  /** A summary on one line. */
  readonly summary: string;
}

/** One choice of an action. */
export type Decision = Pick<Explanation, "action" | "chosenBy" | "fallback" | "state" | "legal" | "masked">;

/** A primitive's index, then a code for each attribute. */
export type MessageCodes = readonly (number | null)[];

/** A session as plain JSON. Reveals the agent's tactics, so never send it to the counterpart. */
export interface SessionState {
  readonly format: "negotiation-gym/session";
  /** 2 if the state has a key or a message that version 1 lacks. */
  readonly version: 1 | 2;
  readonly scenario: string;
  readonly side: string;
  readonly rounds: number;
  /** A digest of the attributes, the agent's profile, and the policy's observation and action definitions. */
  readonly terms: number;
  readonly opens: boolean;
  /** The agent's index in the turn order of each round, if it is above 1. */
  readonly order?: number;
  /** The counterpart's messages. */
  readonly heard: readonly (
    | MessageCodes
    | ({ readonly codes: MessageCodes } & Pick<Move, "sent" | "note" | "final">)
  )[];
  /** The agent's encoded decisions, which determine its moves. */
  readonly choices: readonly number[];
  /** A checksum of `terms`, `opens`, `choices` and both parties' moves. */
  readonly check: number;
  /** The `terms` that the session was opened with, as JSON. */
  readonly ownTerms?: string;
  /** Present if it was given, or if the agent's moves depend on it. */
  readonly seed?: number | string;
  readonly expired?: true;
}

/** The fields that are equal in the states of all sessions of one agent that have no terms of their own. */
export type SessionHeader = Pick<
  SessionState,
  "format" | "version" | "scenario" | "side" | "rounds" | "terms"
>;

/** One negotiation with one counterpart. */
export interface Session<Values = Offer> {
  /** Whether the agent sent the first message. */
  readonly opens: boolean;
  /** The first message, if `opens` is true. */
  readonly opening: Move<Values> | undefined;
  readonly status: Status;
  /** The number of moves so far. */
  readonly turns: number;
  /** Both parties' moves, oldest first. */
  readonly moves: Move<Values>[];
  /** The party that sent each of `moves`. */
  readonly senders: string[];
  /** The party whose message the session awaits, or `undefined` once it has ended. */
  readonly nextParty: string | undefined;
  /** The session's deadline. For the operator, if the agent has a hidden deadline. */
  readonly rounds: number;
  /** A copy of the `terms` that the session was opened with. For the operator. */
  readonly terms: Terms<Values> | undefined;
  /** A copy of the agent's profile in this session. For the operator. */
  readonly profile: object;
  /** The agent's discounted payoff in the user's units, once the session has ended. For the operator. */
  readonly payoff: number | undefined;
  /** The payoff of ending now without a deal, in the user's units. For the operator. */
  readonly noDealPayoff: number;
  /** Applies the counterpart's message. @throws IllegalMove if it is illegal; the session is unchanged. */
  receive(message: Message<Values>): Reply<Values>;
  /** Ends a running session without a deal, because the counterpart went silent. Does nothing to an ended one. */
  expire(): void;
  /** Returns whether `message` means the same as the counterpart's move at index `turn`, as a retry does. */
  isSameMove(turn: number, message: Message<Values>): boolean;
  /** Explains one of the agent's moves. @param turn The move's index in `moves`. */
  explain(turn: number): Explanation<Values>;
  toJSON(): SessionState;
}

/** An amount above the walk-away value: a number in the user's units, or a percentage of the largest possible gain. */
export type Gain = number | `${number}%`;

/** The conduct rules. An omitted rule is the agent's, the policy's or the default, and `false` disables one. */
export interface Conduct {
  /** The range that each session draws its minimum gain from. A single gain G is the range from G to 1.5 G. */
  readonly minGain?: Gain | readonly [Gain, Gain];
  /** An offer with at least this gain is accepted at once. */
  readonly targetGain?: Gain | false;
  readonly maxChangedTerms?: number | false;
  readonly maxUnansweredConcessions?: number | false;
  readonly keepConcessions?: boolean;
  readonly onlyRequested?: boolean;
  readonly askAgain?: boolean;
  /** By side name: the values that its first offer may give unasked. */
  readonly trades?: Readonly<Record<string, Offer>>;
}

/** Overrides the agent's own side for one session, in the syntax of a party in a YAML scenario. */
export interface Terms<Values = Offer> {
  /** Attribute names to `{ weight, prefer }` or `{ weight, scores }`. Requires `walkAway`, unless the agent has none. */
  readonly preferences?: { readonly [Name in keyof Values]?: object };
  /** A formula in the user's units, in place of `preferences`. Requires `walkAway`. */
  readonly utility?: string;
  /** The formula's constants, and the values of choices. Alone, it overrides those of the agent's formula. */
  readonly values?: Readonly<Record<string, number | Readonly<Record<string, number>>>>;
  readonly unit?: string;
  /** A utility, an amount in the formula's units, or a deal that is worth as much as no deal. */
  readonly walkAway?: number | TypedOffer<Values>;
  readonly discount?: number;
  /** The deadline. A policy trained for one other deadline rejects it. */
  readonly rounds?: number;
  /** Enables the conduct rules, and overrides those of the agent. */
  readonly conduct?: boolean | Conduct;
}

export interface OpenOptions<Values = Offer> {
  /** Whether the agent sends the first message. @defaultValue false */
  readonly opens?: boolean;
  /** The party that sends the first message, by name. An alternative to `opens`. */
  readonly opener?: string;
  /** @defaultValue the agent's own */
  readonly terms?: Terms<Values>;
  /** Decides all that is random in the session. Keep it from the counterpart. @defaultValue unpredictable */
  readonly seed?: number | string;
}

export interface LearnOptions {
  /** The probability of an exploratory action, as a number or a schedule. @defaultValue 0 */
  readonly exploration?: string | number;
  /** @defaultValue the final value of the policy's step size schedule */
  readonly stepSize?: string | number;
  /** Seeds exploration and the update rule. @defaultValue 0 */
  readonly seed?: number | string;
  /** If false, only `learnFromSession` learns, so a caller can store the session first. @defaultValue true */
  readonly automatic?: boolean;
  /** For a policy that was trained on a formula: that formula, compiled by `rewardScheme`. */
  readonly reward?: { readonly name: string; atEnd(result: never): number };
}

export interface AgentOptions {
  /** The agent's profile, by name or 1-based index. @defaultValue the first */
  readonly side?: string | number;
  /** The deadline. A policy trained for one other deadline is rejected. @defaultValue the policy's */
  readonly rounds?: number;
  /** Updates the agent's copy of the table after each session. Not for networks. @defaultValue false */
  readonly learn?: boolean | LearnOptions;
  /** Enables the conduct rules, and overrides those of the policy. @defaultValue only the policy's rules, if any */
  readonly conduct?: boolean | Conduct;
}

/** Runs a trained policy for one side of one scenario. */
export interface Agent<Values = Offer> {
  /** The name of the agent's profile. */
  readonly side: string;
  /** The names of all parties, in turn order. */
  readonly parties: readonly string[];
  /** The deadline. */
  readonly rounds: number;
  /** Whether the policy is never told the deadline. Then keep `rounds` from the counterpart too. */
  readonly hiddenDeadline: boolean;
  /** Warnings, one line each, such as for a deadline outside the policy's range. */
  readonly notes: readonly string[];
  /** The move orders that the policy was trained in for `side`. */
  readonly orders: readonly ("opening" | "answering")[];
  /** The name of the heuristic that decides in states with too little training data. */
  readonly fallback: string;
  /** The number of decisions in all sessions, and the number of those made by the fallback. */
  readonly decisions: number;
  readonly fallbacks: number;
  /** The number of sessions learned from. */
  readonly learned: number;
  /** The header that a state must have for `resume` to accept it. */
  readonly sessionHeader: SessionHeader;
  /** Opens a session. @throws InputError if an option is invalid. */
  open(options?: OpenOptions<Values>): Session<Values>;
  /** Restores a `SessionState`. @throws InputError if `state` was altered or has a different header. */
  resume(state: unknown): Session<Values>;
  /** Learns from the state of an ended session; repeated calls learn again. Requires the option `learn`. */
  learnFromSession(state: unknown): void;
  /** Returns the current policy, as the content of a policy file. */
  toPolicy(): object;
}
