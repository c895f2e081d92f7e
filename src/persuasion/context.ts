import type { Outcome } from "../outcomes/outcome.ts";
import type { AgentAction } from "./agent.ts";
import type { Account, Ledger } from "./ledger.ts";

/** The public state on which the preconditions and effects of arguments depend. An environment implements it. */
export interface ArgumentContext {
  /** By name, including `subject`. */
  readonly actions: ReadonlyMap<string, AgentAction>;
  readonly ledger: Ledger;
  /** The account of the two negotiating agents; `undefined` until both are known. */
  readonly account: Account | undefined;
  /** The current time, in the unit of a desire's range and a promise's `due`. */
  readonly day: number;
  /** The action whose terms are negotiated. */
  readonly subject: AgentAction;
  /** The terms that a CompareO may cite. */
  readonly comparableOffers: readonly Outcome[];
}
