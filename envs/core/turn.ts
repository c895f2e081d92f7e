import type { Observation, StepResult } from "./env.ts";
import type { NegotiationResult } from "./result.ts";

export interface TurnInfo {
  /** The primitive that answered the party's last message, or "ok" if none did. */
  readonly reply: string;
  /** Set at termination. */
  readonly result: NegotiationResult | undefined;
}

/** One party's observation, with the reward accumulated since that party's last action. */
export interface Turn extends StepResult<TurnInfo> {
  readonly party: number;
  /** Whether the party has not yet acted in this episode. If so, `reward` is 0 and is deferred to its next turn. */
  readonly first: boolean;
}

type Writable<Fields> = { -readonly [Key in keyof Fields]: Fields[Key] };
export type TurnBuffer = Writable<Omit<Turn, "info">> & { readonly info: Writable<TurnInfo> };

export const EMPTY_OBSERVATION: Observation = { features: [], mask: [] };

/** Creates a writable `Turn` of `party`. */
export function createTurnBuffer(party: number): TurnBuffer {
  const info = { reply: "ok", result: undefined };
  return {
    party,
    first: true,
    observation: EMPTY_OBSERVATION,
    reward: 0,
    terminated: false,
    truncated: false,
    info,
  };
}
