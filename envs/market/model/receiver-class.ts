import { ARGUMENTS, isThreat, type Reaction } from "../../../src/persuasion/arguments.ts";

/** What reactions can reveal about a receiver's hidden type. A later class overrides an earlier one. */
export const RECEIVER_CLASSES = [
  "untried",
  "unmoved by arguments",
  "open to reasons",
  "resents threats",
  "yields to threats",
  "resents arguments",
];

/** Classifies a receiver as an index into `RECEIVER_CLASSES`. @param reactions By argument index. */
export function classifyReceiver(reactions: readonly (Reaction | undefined)[]): number {
  let receiverClass = 0;
  for (let argumentIndex = 0; argumentIndex < reactions.length; argumentIndex++) {
    const reaction = reactions[argumentIndex];
    if (reaction === undefined) continue;
    const isThreatKind = isThreat(ARGUMENTS[argumentIndex]);
    const reactionClass =
      reaction === "unmoved" ? 1 : reaction === "offended" ? (isThreatKind ? 3 : 5) : isThreatKind ? 4 : 2;
    if (reactionClass > receiverClass) receiverClass = reactionClass;
  }
  return receiverClass;
}
