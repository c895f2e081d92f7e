import { ARGUMENTS } from "../../../src/persuasion/arguments.ts";
import { compileFrame, type Frame } from "../../../src/protocol/frame.ts";
import { validateMessage } from "./guard.ts";
import type { MarketState } from "./market-state.ts";
import { type MarketMessage, PRIMITIVES } from "./messages.ts";

export type MarketFrame = Frame<MarketMessage, MarketState>;

const formatOfferRules = (nextState: string): string =>
  ["ModifReq", ...ARGUMENTS].map((kind) => `${kind} ${nextState}`).join(" | ");

/** The negotiator and the market strictly alternate. `Acknowledge` is the paper's "ok". */
const PROTOCOL = {
  between: "Ask asked | Keep told | Default told | Enforce told | Relent told | Close deal",
  told: "Acknowledge between",
  asked: "Introduce introduced | Nobody between | Close deal",
  introduced: "Propose answer",
  answer: `${formatOfferRules("reply")} | Accept between | Reject between | Leave between`,
  reply: `${formatOfferRules("answer")} | Accept told | Reject told`,
};

/** State indices by rule name. */
export const STATES = Object.fromEntries(
  Object.keys(PROTOCOL).map((rule, state) => [rule, state]),
) as Readonly<Record<keyof typeof PROTOCOL, number>>;

/** Creates the frame of a run of negotiations, each with a deadline of `roundCount` rounds. */
export function createMarketFrame(
  marketState: MarketState,
  negotiator: string,
  roundCount: number,
): MarketFrame {
  return compileFrame<MarketMessage, MarketState>({
    name: "market",
    primitives: PRIMITIVES,
    protocol: PROTOCOL,
    object: marketState,
    parties: [negotiator, "the market"],
    rounds: roundCount,
    guard: (message, session) => validateMessage(marketState, message, session),
    apply: (message, sender, session) => marketState.applyMessage(message, sender, session),
    getCurrentRound: () => marketState.round,
  });
}
