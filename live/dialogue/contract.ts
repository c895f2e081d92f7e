// Public types of the dialogue agent. An exported module's types are ../contract.ts followed by this file.
import type { Agent, AgentOptions, Move, Reply, Session } from "../contract.ts";

/** An argument of `mediation`. Facts and rules are written as in `p(X) <- q(X), ~r(X)`. */
export interface DialogueArgument {
  readonly name: string;
  readonly beliefs?: readonly string[];
  /** @defaultValue "MMP" */
  readonly inference?: "MP" | "MMP" | "MT" | "abduction" | "induction";
  readonly conclusions?: readonly string[];
}

/** A message. docs/dialogues.md says which fields go with which primitive. */
export interface DialogueMove extends Move {
  // authority
  readonly from?: string;
  readonly to?: string;
  readonly claim?: string;
  readonly grounds?: string;
  readonly sources?: readonly string[];
  readonly condition?: string;
  readonly act?: string;
  /** A formula in `authority`, and a list of terms in `mediation`. */
  readonly deal?: string | readonly string[];
  // barter
  readonly asks?: readonly string[];
  readonly offers?: readonly string[];
  readonly uses?: readonly string[];
  readonly goals?: readonly string[];
  // debate
  readonly target?: number;
  readonly conclusion?: string;
  readonly rules?: readonly string[];
  readonly instances?: readonly string[];
  readonly indices?: readonly number[];
  // mediation
  readonly proposer?: string;
  readonly argument?: DialogueArgument;
  readonly inferred?: readonly string[] | null;
  // split
  readonly keep?: readonly number[];
}

export interface DialogueReply extends Reply {
  /** The agent's answer, unless the message ended the session or another party moves next. */
  readonly move?: DialogueMove;
}

export interface DialogueSession extends Session {
  readonly opening: DialogueMove | undefined;
  readonly moves: DialogueMove[];
  /** The moves as readable text. */
  readonly transcript: { readonly speaker: string; readonly primitive: string; readonly text: string }[];
  /** In `mediation`, the arguments that the agent has stored. For the mediator alone. */
  readonly confided: DialogueArgument[];
  receive(message: DialogueMove): DialogueReply;
}

export interface DialogueOpenOptions {
  /** Whether the agent sends the first message. @defaultValue false, unless the agent can only open */
  readonly opens?: boolean;
  /** The party that sends the first message, by name. An alternative to `opens`. */
  readonly opener?: string;
  /** In `split`: `{ pool, values }`, each with a number for books, hats and balls. */
  readonly terms?: object;
  readonly seed?: number | string;
}

export interface DialogueAgentOptions extends AgentOptions {
  /** In `authority`, the threats that the agent may make, each by its `act`. @defaultValue none */
  readonly allowThreats?: readonly string[];
}

/** Runs a trained policy of `authority`, `barter`, `debate`, `mediation` or `split` for one party of one scenario. */
export interface DialogueAgentApi extends Agent {
  open(options?: DialogueOpenOptions): DialogueSession;
  resume(state: unknown): DialogueSession;
}
