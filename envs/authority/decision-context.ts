import type { Outcome } from "../../src/outcomes/outcome.ts";
import type { AuthorityTactic } from "./actions.ts";
import type { AuthorityArgument } from "./model/arguments.ts";
import type { AcceptableProposal } from "./model/party-move-generator.ts";
import type { ThreadMoveGenerator } from "./model/thread-move-generator.ts";
import type { AuthorityView } from "./model/view.ts";

/** The learner's inputs at a decision. Both the observation and the action mask are computed from them. */
export interface DecisionContext {
  /** The generator of the thread in which the learner moves next. */
  readonly threadGenerator: ThreadMoveGenerator;
  /** The total decrease of the target utility, in percent of its range. */
  readonly concededPercent: number;
  /** The learner's proposal at the current target. */
  readonly bid: Outcome | undefined;
  readonly bestAcceptable: AcceptableProposal | undefined;
  /** The learner's unused argument with the highest authority. */
  readonly strongestArgument: AuthorityArgument | undefined;
}

/** Returns why a tactic is masked (illegal, below the reservation value, or without effect), or `undefined`. */
export function getMaskReason(
  { kind, concessionPercent }: AuthorityTactic,
  context: DecisionContext,
  view: AuthorityView,
): string | undefined {
  const { threadGenerator, concededPercent, bid, bestAcceptable, strongestArgument } = context;
  const isThreadStarted = threadGenerator.thread.lastIllocution !== undefined;
  if (kind === "accept") return bestAcceptable ? undefined : "no open proposal reaches the reservation value";
  if (!isThreadStarted && kind !== "offer" && kind !== "request")
    return "a thread must start with an offer or a request";
  if (kind === "withdraw") return undefined;
  if (isThreadStarted && threadGenerator.isFinalMove)
    return "the other party has no turn left in which to reply";
  if (kind === "request") return undefined;
  if (bid === undefined) return "no deal on the thread's current issues reaches the reservation value";
  if (kind === "offer")
    return concessionPercent > 0 && concededPercent === 100
      ? "the target utility is already at its minimum"
      : undefined;
  if (kind === "highest" || kind === "lowest") {
    if (strongestArgument === undefined)
      return "no unused argument improves the other party's proposal or attacks an appeal";
    return kind === "lowest" && threadGenerator.findArgument(kind) === strongestArgument
      ? "the party has only one usable argument"
      : undefined;
  }
  const sanction = threadGenerator.getNextSanction(kind);
  if (sanction === undefined) return `the scenario gives the party no act to ${kind} with`;
  const { utility, reservation } = view.party;
  const isUnaffordable = kind === "reward" && bid.getUtility(utility) - sanction.cost < reservation;
  return isUnaffordable ? "the reward would take the deal below the reservation value" : undefined;
}
