// Converts `opens`, the form of a seat in the API and in session states.
import type { LiveGame } from "../../envs/core/live-adapter.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { getSender } from "../../src/protocol/session.ts";
import { getSideIndex } from "../../src/scenarios/sides.ts";

/** Returns the agent's turn index within each round. */
export function getOrder(opens: boolean): number {
  return opens ? 0 : 1;
}

/** Returns whether the agent sends the move at index `turn` of a two-party session. */
export function isAgentTurn(opens: boolean, turn: number): boolean {
  return getSender({ opener: 0, partyCount: 2 }, turn) === getOrder(opens);
}

/** Returns the agent's turn index from the options `opens` and `opener`. @throws InputError If they do not determine it. */
export function resolveOrder(
  { frame: { parties }, side }: LiveGame,
  opens?: boolean,
  opener?: string,
): number {
  if (opens !== undefined && opener !== undefined) throw new InputError("give opens or opener, not both");
  if (opener !== undefined) {
    const openerIndex = withErrorContext("opener", () => getSideIndex(opener, parties));
    return (side - openerIndex + parties.length) % parties.length;
  }
  if (!opens && parties.length > 2)
    throw new InputError(`with ${parties.length} parties, give the opener: one of ${formatValue(parties)}`);
  return getOrder(opens ?? false);
}
