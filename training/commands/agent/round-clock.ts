import type { TurnRequest } from "../../external/protocol.ts";

/** Under a time limit, every turn in this final fraction of the time counts as the last. */
const MIN_TIME_MARGIN = 0.005;

/** Maps the progress of a session, whose deadline is a round count or a duration, to the agent's own rounds. */
export class RoundClock {
  private readonly agentRounds: number;
  private readonly sessionRounds: number | undefined;
  private previousTime: number | undefined;

  constructor(agentRounds: number, sessionRounds: number | undefined) {
    this.agentRounds = agentRounds;
    this.sessionRounds = sessionRounds;
  }

  /** Returns the agent's round at a turn. The last round is reached only at the session's last turn. */
  advance({ round, time }: Pick<TurnRequest, "round" | "time">): number {
    const { agentRounds, sessionRounds = Infinity } = this;
    const turnDuration = time - (this.previousTime ?? time);
    this.previousTime = time;
    if (round >= sessionRounds) return agentRounds;
    const scaledRound = 1 + Math.floor(((round - 1) * (agentRounds - 1)) / (sessionRounds - 1));
    // `time` is round / (rounds + 1), unless a time limit runs out sooner than the rounds.
    if (time <= (round + 0.5) / (sessionRounds + 1)) return scaledRound;
    if (time + Math.max(MIN_TIME_MARGIN, 2 * turnDuration) >= 1) return agentRounds;
    return Math.max(scaledRound, 1 + Math.floor(time * (agentRounds - 1)));
  }
}
