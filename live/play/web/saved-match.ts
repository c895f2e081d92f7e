// The match is kept in the tab's history entry, which survives a reload and needs no storage permission.
import type { Seat } from "../../../envs/core/game.ts";
import type { OffersMessage } from "../../../src/protocol/alternating-offers.ts";
import { getTranscript } from "../../../src/protocol/session.ts";
import type { Match } from "../match.ts";

export interface MatchSettings {
  readonly agentIndex: number;
  /** The human's seat. */
  readonly seat: Seat;
  readonly seed: number;
}

interface SavedMatch {
  readonly digest: string;
  readonly settings: MatchSettings;
  /** The human's messages, as plain JSON. */
  readonly messages: readonly OffersMessage[];
}

export function saveMatch(digest: string, settings: MatchSettings, { game, humanView }: Match): void {
  const messages = getTranscript(game.session)
    .filter(({ party }) => party === humanView.side)
    .map(({ message }) => message);
  history.replaceState(JSON.parse(JSON.stringify({ digest, settings, messages })), "");
}

/** Returns the match that was saved by the page with this `digest`, if any. */
export function loadMatch(digest: string): SavedMatch | undefined {
  const saved: SavedMatch | null = history.state;
  return saved?.digest === digest ? saved : undefined;
}
