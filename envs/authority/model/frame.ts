import { formatValue, InputError } from "../../../src/errors.ts";
import { compileFrame, type Frame } from "../../../src/protocol/frame.ts";
import type { Grammar } from "../../../src/protocol/grammar.ts";
import { type Illocution, PARTICLES, validateIllocution } from "./illocutions.ts";
import type { Issues } from "./issues.ts";
import type { Society } from "./society.ts";
import { Thread } from "./thread.ts";

/** Passes the turn without adding an illocution to any thread, so the other side can speak twice in a row. */
export const WAIT = Object.freeze({ primitive: "wait" } as const);

export type AuthorityMove = Illocution | typeof WAIT;

/** The frame's object is the list of threads: one between the first party and each other party, in party order. */
export type AuthorityFrame = Frame<AuthorityMove, readonly Thread[]>;

/** The paper's Figure 3. A withdrawal closes one thread, and ends the negotiation if no thread remains active. */
const PROTOCOL: Grammar = {
  opening: "offer exchange | request exchange | wait opening",
  exchange: `offer exchange | request exchange | reject exchange | wait exchange
    | appeal exchange | threaten exchange | reward exchange
    | accept deal | withdraw exchange`,
};

/** Creates the frame in which the first party negotiates with each of the others. The first deal ends all threads. */
export function createAuthorityFrame(
  society: Society,
  issues: Issues,
  parties: readonly string[],
  roundCount: number,
): AuthorityFrame {
  const threads = parties.slice(1).map((other) => new Thread(issues, parties[0], other));
  const getThread = (sender: number, to: string): Thread => {
    const hearerIndex = parties.indexOf(to);
    if (hearerIndex < 0 || (sender > 0 && hearerIndex > 0))
      throw new InputError(`${formatValue(parties[sender])} has no thread with ${formatValue(to)}`);
    return threads[sender + hearerIndex - 1];
  };
  return compileFrame<AuthorityMove, readonly Thread[]>({
    name: "persuasive-negotiation",
    primitives: [...PARTICLES, WAIT.primitive],
    protocol: PROTOCOL,
    object: threads,
    parties,
    rounds: roundCount,
    guard(move, { toMove }) {
      if (move.primitive === "wait") return WAIT;
      validateIllocution(move, society);
      if (move.from !== parties[toMove])
        throw new InputError(`${formatValue(parties[toMove])} cannot speak for ${formatValue(move.from)}`);
      getThread(toMove, move.to).validateIllocution(move);
      return { ...move };
    },
    apply(move, sender, { turns: turnCount }) {
      if (move.primitive === "wait") return undefined;
      getThread(sender, move.to).appendIllocution(move, turnCount);
      return move.primitive === "withdraw" && !threads.some(({ active }) => active) ? "walkaway" : undefined;
    },
  });
}
