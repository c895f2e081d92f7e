import type { Message } from "../../src/protocol/frame.ts";
import type { Session } from "../../src/protocol/session.ts";
import type { NegotiationResult } from "./result.ts";

/** A learner's reward function. The true utility is logged under every scheme. */
export interface RewardScheme {
  readonly name: string;
  atEnd(result: NegotiationResult): number;
  /** Returns the reward for one message from any party. `deadline` is in rounds. */
  perMessage?(message: Message, deadline: number, phase: MessagePhase): number;
}

/** A `closing` message is one that itself ends the negotiation; reaching the deadline does not count. */
export type MessagePhase = "opening" | "middle" | "closing";

/** Classifies the message at `turn`, a zero-based index within the negotiation. */
export function getMessagePhase(
  turn: number,
  { turns, ending }: Pick<Session, "turns" | "ending">,
): MessagePhase {
  if (turn === 0) return "opening";
  return turn === turns - 1 && ending !== undefined && ending !== "deadline" ? "closing" : "middle";
}

/** The paper charges 1/k per ModifReq, for a deadline of k rounds. Here any message that continues counts. */
function computeModificationCost({ primitive }: Message, deadline: number, phase: MessagePhase): number {
  return phase !== "middle" || primitive === "Accept" ? 0 : -1 / deadline;
}

export const SCHEMES: readonly (RewardScheme & { readonly summary: string })[] = [
  {
    name: "utility",
    summary: "the deal's discounted utility, or the reservation value",
    atEnd: (result) => result.utility,
  },
  {
    name: "paper",
    summary: "Florea and Kalisz: +1 for any deal, -1 for none, and -1/k for each ModifReq",
    atEnd: (result) => (result.ending === "deal" ? 1 : -1),
    perMessage: computeModificationCost,
  },
  {
    name: "advantage",
    summary: "the gain over what no deal would pay at that moment",
    atEnd: (result) => result.utility - result.reservation,
  },
  {
    name: "utility-with-cost",
    summary: "utility, and -0.1/k for each ModifReq",
    atEnd: (result) => result.utility,
    perMessage: (message, deadline, phase) => 0.1 * computeModificationCost(message, deadline, phase),
  },
  {
    name: "welfare",
    summary: "the sum of all parties' utilities",
    atEnd: (result) => result.welfare,
  },
  {
    name: "nash",
    summary: "the product of all parties' gains over no deal",
    atEnd: (result) => result.nash,
  },
];
