// The records of transcripts.jsonl, as docs/fit.md describes them.

import { OffersGame } from "../../envs/offers/game.ts";
import { InputError } from "../../src/errors.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { TRANSCRIPTS_FORMAT, TRANSCRIPTS_VERSION } from "../../src/parsing/transcripts-header.ts";
import { getTranscript } from "../../src/protocol/session.ts";
import { hasUnknownCounterpart } from "../setup/session-terms.ts";
import type { AnyGame, Task } from "../setup/task.ts";

/** The maximum of sessions times rounds in one run, which holds its transcripts in memory. */
const MAX_RECORDED_ROUNDS = 3_000_000;

/** Throws an `InputError` unless `sessionCount` sessions of `task` can be recorded. */
export function assertRecordable(task: Task, sessionCount: number): void {
  const { environment } = task;
  const rounds = task.roundRange?.[1] ?? task.rounds;
  if (task.games.some(hasUnknownCounterpart))
    throw new InputError("transcripts needs both profiles of each scenario, got 1");
  if (environment.name !== "offers")
    throw new InputError(`transcripts needs the environment offers, got ${environment.name}`);
  const maxSessionCount = Math.floor(MAX_RECORDED_ROUNDS / rounds);
  if (sessionCount > maxSessionCount)
    throw new InputError(
      `transcripts holds at most ${maxSessionCount.toLocaleString("en")} sessions of ${rounds} rounds, got ${sessionCount.toLocaleString("en")}; use fewer sessions, agents or scenarios`,
    );
}

/** Formats the session that `game` has just played as one line. `agents` has the agent names by party. */
export function formatSessionRecord(game: AnyGame, agents: readonly string[], hasForfeit: boolean): string {
  const { name, session, frame, preferences } = requireOffersGame(game);
  const offers = session.log.slice(0, session.turns).flatMap(({ object }) => (object as Outcome) ?? []);
  return `${JSON.stringify({
    type: "session",
    scenario: name,
    agents,
    rounds: frame.rounds,
    opener: session.opener,
    reservationValues: preferences.map(({ reservation }) => reservation),
    discounts: preferences.map(({ discount }) => discount),
    ending: hasForfeit ? "forfeit" : session.ending,
    ...(game.isMultilateral && {
      senders: getTranscript(session).flatMap(({ party, message }) => (message.object ? party : [])),
    }),
    offers: offers.map(({ codes }) => frame.object.axes.map((axis, i) => axis.decode(codes[i]) ?? null)),
    utilities: offers.map((offer) =>
      preferences.map(({ utility }) => Number(offer.getUtility(utility).toPrecision(6))),
    ),
  })}\n`;
}

/** Yields the lines of a transcripts file: the header, the scenarios of `games`, and `sessionRecords`. */
export function* generateTranscriptLines(
  games: readonly AnyGame[],
  sessionRecords: readonly string[],
): Generator<string> {
  const header = {
    format: TRANSCRIPTS_FORMAT,
    version: TRANSCRIPTS_VERSION,
    sessions: sessionRecords.length,
  };
  yield `${JSON.stringify(header)}\n`;
  for (const game of games)
    yield `${JSON.stringify({ type: "scenario", scenario: requireOffersGame(game).scenario })}\n`;
  yield* sessionRecords;
}

function requireOffersGame(game: AnyGame): OffersGame {
  if (game instanceof OffersGame) return game;
  throw new InputError(`transcripts needs the frame alternating-offers, got ${game.frame.name}`);
}
