import { createUnknownNameError, formatValue, InputError } from "../errors.ts";
import type { Frame, Message, Violation } from "./frame.ts";
import { listPrimitives, type Transition } from "./grammar.ts";
import type { Session } from "./session.ts";

/** Thrown where a violation cannot be returned, such as when a negotiator breaks the rules during training. */
export class IllegalMove extends InputError {
  override readonly name = "IllegalMove";
  readonly reason: Violation["reason"];
  readonly detail: string;

  constructor(sender: string, { reason, detail }: Violation) {
    super(`${sender} sent an illegal message: ${detail}`);
    this.reason = reason;
    this.detail = detail;
  }
}

/** Returns whether the protocol allows `primitive` for the party to move. Action masks derive from this. */
export function isPrimitiveAllowed(frame: Frame, session: Session, primitive: string): boolean {
  return session.ending === undefined && findTransition(frame, session, primitive) !== undefined;
}

/** Applies the `message` of `party` to `session`. An illegal message changes nothing and returns a violation. */
export function applyMessage<Move extends Message>(
  frame: Frame<Move>,
  session: Session<Move>,
  party: number,
  message: Move,
): Violation | undefined {
  // A negotiator written in JavaScript can return anything, hence the `?.`.
  const transition = findTransition(frame, session, message?.primitive);
  if (transition === undefined || party !== session.toMove || session.ending !== undefined) {
    return createProtocolViolation(frame, session, party, message?.primitive);
  }
  let logged = message;
  try {
    if (frame.guard !== undefined) logged = frame.guard(message, session);
  } catch (error) {
    return createContentViolation(error);
  }
  session.log[session.turns++] = logged;
  session.state = transition.next;
  const conclusion = frame.apply?.(logged, party, session) ?? transition.conclusion;
  session.toMove = party + 1 === session.partyCount ? 0 : party + 1;
  if (conclusion !== undefined) session.ending = conclusion;
  else if (session.toMove === session.opener) {
    if (frame.getCurrentRound !== undefined) session.round = frame.getCurrentRound();
    else if (session.round === frame.rounds) session.ending = "deadline";
    else session.round++;
  }
  return undefined;
}

function findTransition(frame: Frame, session: Session, primitive: string): Transition | undefined {
  let transition: Transition | undefined = frame.table[session.state];
  while (transition !== undefined && transition.primitive !== primitive) transition = transition.alternative;
  return transition;
}

/** Separate from `applyMessage`, which V8 inlines only while that function is short. */
function createContentViolation(error: unknown): Violation {
  if (error instanceof InputError) return { reason: "content", detail: error.message };
  throw error;
}

function createProtocolViolation(
  frame: Frame,
  session: Session,
  party: number,
  primitive: unknown,
): Violation {
  if (session.ending !== undefined) {
    return { reason: "ended", detail: `the negotiation has ended (${session.ending})` };
  }
  if (party !== session.toMove) {
    return {
      reason: "out-of-turn",
      detail: `it is the turn of ${formatValue(frame.parties[session.toMove])}`,
    };
  }
  if (typeof primitive !== "string")
    return { reason: "unknown-primitive", detail: "a message needs a primitive" };
  if (!frame.primitives.includes(primitive)) {
    return {
      reason: "unknown-primitive",
      detail: createUnknownNameError("primitive", primitive, frame.primitives).message,
    };
  }
  const legal = listPrimitives(frame.table[session.state]).join(", ");
  return { reason: "not-now", detail: `${primitive} is not legal now; legal: ${legal}` };
}
