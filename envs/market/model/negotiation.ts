import type { Outcome } from "../../../src/outcomes/outcome.ts";
import {
  type ArgumentKind,
  getArgumentIndex,
  type PersuasionArgument,
} from "../../../src/persuasion/arguments.ts";
import type { Account } from "../../../src/persuasion/ledger.ts";
import type { TerminationReason } from "../../../src/protocol/session.ts";
import type { MarketMessage } from "./messages.ts";
import type { LibraryFrame } from "./scenario.ts";
import type { ServiceContext } from "./service-context.ts";

export type MarketAccount = Account<MarketNegotiation>;

/** The public state of one day's negotiation. */
export class MarketNegotiation {
  readonly day: number;
  readonly serviceContext: ServiceContext;
  /** The service's frame, or the one that the facilitator supplied. */
  libraryFrame: LibraryFrame;
  /** `undefined` before the Propose, or if no provider was introduced. */
  account: MarketAccount | undefined = undefined;
  /** By party index: the distinct arguments sent. */
  readonly sentArguments: readonly [PersuasionArgument[], PersuasionArgument[]] = [[], []];
  /** Bit i is set if the negotiator has sent `ARGUMENTS[i]`. */
  sentArgumentMask = 0;
  /** Whether any of the negotiator's arguments has persuaded the partner. */
  persuaded = false;
  ending: TerminationReason | undefined = undefined;
  /** Index of the party that sent the final message. */
  endedBy = 0;
  deal: Outcome | undefined = undefined;
  /** Index of the Propose in the run's log. */
  firstTurn = 0;
  /** This field and the next two are set when the negotiation ends. */
  turns = 0;
  rounds = 0;
  time = 0;
  /** The Keep, Default, Enforce and Relent messages sent after the negotiation and before the next day. */
  readonly settlements: MarketMessage[] = [];

  constructor(day: number, serviceContext: ServiceContext) {
    this.day = day;
    this.serviceContext = serviceContext;
    this.libraryFrame = serviceContext.libraryFrame;
  }

  /** Returns whether the negotiator has sent an argument with this `primitive`. */
  hasSentArgument(primitive: ArgumentKind): boolean {
    return (this.sentArgumentMask & (1 << getArgumentIndex(primitive))) !== 0;
  }
}
