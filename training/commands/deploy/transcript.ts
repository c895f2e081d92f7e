import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Agent, Move, Session } from "../../../live/contract.ts";
import { formatValue, InputError, withErrorContext } from "../../../src/errors.ts";
import { parseWithSchema } from "../../../src/parsing/schema-issue.ts";
import { IllegalMove } from "../../../src/protocol/engine.ts";

const MOVES_SCHEMA = z.object({
  moves: z.array(z.looseObject({ primitive: z.string(), object: z.unknown().optional() })),
  opens: z.boolean().optional(),
  opener: z.string().optional(),
  terms: z.looseObject({}).optional(),
});

/** Restores a session from a stored state, or by replaying a `{ moves, opens?, opener?, terms? }` document. */
export function restoreSession(agent: Agent, document: unknown): Session {
  if (Object(document).format !== undefined && Object(document).moves === undefined)
    return agent.resume(document);
  const { moves, opens, opener, terms } = withErrorContext(
    "expected a session state or a list of moves",
    () => parseWithSchema(MOVES_SCHEMA, document),
  );
  // Without `opens`, the opener is unknown, so each order is tried.
  const orders = opens === undefined ? agent.orders.map((order) => order === "opening") : [opens];
  const openOptions =
    opener === undefined ? orders.map((order) => ({ opens: order, terms })) : [{ opener, terms }];
  const attempts = openOptions.map((options) => replayMoves(agent.open(options), moves as Move[]));
  const furthest = attempts.reduce((best, attempt) => (attempt.turn > best.turn ? attempt : best));
  if (furthest.errorMessage !== undefined)
    throw new InputError(`moves[${furthest.turn}]: ${furthest.errorMessage}`);
  return furthest.session;
}

interface ReplayAttempt {
  readonly session: Session;
  /** The first turn that differs from the transcript; Infinity if none does. */
  readonly turn: number;
  readonly errorMessage?: string;
}

function replayMoves(session: Session, moves: readonly Move[]): ReplayAttempt {
  let agentMove = session.opening;
  for (const [turn, move] of moves.entries()) {
    if (agentMove === undefined) {
      try {
        agentMove = session.receive({ sender: session.nextParty, ...move }).move;
      } catch (error) {
        if (error instanceof IllegalMove) return { session, turn, errorMessage: error.detail };
        throw error;
      }
    } else if (isSameMove(agentMove, move)) {
      agentMove = undefined;
    } else {
      const errorMessage = `${formatMismatch(agentMove, move)}; check the side, or if the table has learned since, give the session's state`;
      return { session, turn, errorMessage };
    }
  }
  return agentMove === undefined
    ? { session, turn: Infinity }
    : { session, turn: moves.length, errorMessage: "the agent's move is missing" };
}

/** An Accept need not repeat its object. */
function isSameMove(agentMove: Move, move: Move): boolean {
  const isObjectImplied = move.primitive === "Accept" && move.object === undefined;
  return Object.entries(agentMove).every(
    ([key, value]) =>
      key === "text" ||
      (key === "object" && isObjectImplied) ||
      isDeepStrictEqual(value, move[key as keyof Move]),
  );
}

/** Names the first attribute that differs, because a whole move is too long to quote. */
function formatMismatch(expected: Move, actual: Move): string {
  const [expectedValues, actualValues] = [expected, actual].map(
    ({ object }): Record<string, unknown> => Object(object),
  );
  const name = Object.keys({ ...expectedValues, ...actualValues }).find(
    (key) => !isDeepStrictEqual(expectedValues[key], actualValues[key]),
  );
  if (expected.primitive !== actual.primitive || name === undefined)
    return `the policy sends ${formatValue(expected)} here`;
  return `the policy sends ${formatValue(expectedValues[name])} for ${formatValue(name)} here, got ${formatValue(actualValues[name])}`;
}
