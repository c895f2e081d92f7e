import { basename } from "node:path";
import type { Seat } from "../../envs/core/game.ts";
import { computeResult } from "../../envs/core/result.ts";
import { createDistanceEvaluator } from "../../envs/offers/analysis.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { type Coroutine, waitForPromise } from "../../src/maybe-promise.ts";
import { isolateAgent } from "../setup/isolate-agent.ts";
import { type AgentFactory, type AnyGame, assertAgentCompatible, type Task } from "../setup/task.ts";
import { MetricAccumulator } from "./metric-accumulator.ts";
import { formatSessionRecord } from "./transcript-format.ts";
import { VariantRunner } from "./variant-runner.ts";

export interface Pairing {
  readonly game: AnyGame;
  readonly opponent: AgentFactory;
  readonly seat: Seat;
}

/** The sessions of one agent in one pairing, as plain data. */
export interface PairingScore {
  /** Has no methods after deserialisation. `MetricAccumulator.merge` restores them. */
  readonly tally: MetricAccumulator;
  /** A policy's decision count. `fallbacks` counts the decisions in states not visited in training. */
  readonly decisions: number;
  readonly fallbacks: number;
  /** The cause of the agent's first forfeit. `opponentFault` is that of the opponent's. */
  readonly fault?: string;
  readonly opponentFault?: string;
  /** One line of transcripts.jsonl for each session, if the job records them. */
  readonly transcripts?: string[];
}

/** The scores of one agent on one game, in the order of `listPairings`. */
export type PairingScores = readonly PairingScore[];

/** Sessions between two yields, at which the job can be cancelled. */
const BATCH_SIZE = 1000;

/** Lists every combination of opponent and seat for `game`. */
export function listPairings(task: Task, game: AnyGame): Pairing[] {
  const seats = task.getSeats(game);
  return task.opponents.flatMap((opponent) => seats.map((seat) => ({ game, opponent, seat })));
}

/**
 * Plays each agent in each pairing of `task`. Yields progress from 0 to 1, and returns scores by game and agent.
 * A session's seed depends on the pairing and not on the agent, so all agents get common random numbers.
 */
export function* scoreAgents(
  task: Task,
  agents: readonly AgentFactory[],
  seed: number,
  sessionCount: number,
  recordsTranscripts = false,
): Coroutine<PairingScores[][]> {
  const byGame: PairingScores[][] = [];
  let progress = 0;
  for (const game of task.games) {
    const runner = new VariantRunner(task, game, seed);
    const pairings = listPairings(task, game);
    const progressPerSession = 1 / (task.games.length * agents.length * pairings.length * sessionCount);
    const byAgent: PairingScores[] = [];
    for (const agent of agents) {
      assertAgentCompatible(agent, game, task.getSeats(game));
      const scores: PairingScore[] = [];
      for (const pairing of pairings) {
        const evaluator = new PairingEvaluator(pairing, agent, runner, seed, task);
        if (recordsTranscripts) evaluator.score.transcripts = [];
        for (let remainingCount = sessionCount; remainingCount > 0; remainingCount -= BATCH_SIZE) {
          yield* evaluator.playSessions(Math.min(remainingCount, BATCH_SIZE));
          progress += progressPerSession * Math.min(remainingCount, BATCH_SIZE);
          if (remainingCount > BATCH_SIZE) yield progress;
        }
        scores.push(evaluator.score);
      }
      byAgent.push(scores);
      yield progress;
    }
    byGame.push(byAgent);
  }
  return byGame;
}

/** Creates the prefix of a pairing's session seeds. Training uses other streams, so no evaluation seed is trained on. */
export function createPairingSeedPrefix(seed: number, { game, opponent, seat }: Pairing): string {
  // Seeding time is linear in the seed's length, so the pairing is hashed once to keep session seeds short.
  let hash = 0;
  for (const character of `${game.name}/${basename(opponent.name)}/${seat.side}/${seat.order}`) {
    hash = (hash * 257 + (character.codePointAt(0) ?? 0)) % 2_821_109_907_413;
  }
  return `${seed}/${hash.toString(36)}/`;
}

/** Plays the sessions of one agent in one pairing, and accumulates `score`. */
class PairingEvaluator {
  readonly score: { -readonly [Key in keyof PairingScore]: PairingScore[Key] } = {
    tally: new MetricAccumulator(),
    decisions: 0,
    fallbacks: 0,
  };
  private readonly pairing: Pairing;
  private readonly agent: AgentFactory;
  private readonly runner: VariantRunner;
  private readonly seedPrefix: string;

  constructor(pairing: Pairing, agent: AgentFactory, runner: VariantRunner, seed: number, task: Task) {
    this.pairing = { ...pairing, opponent: isolateAgent(pairing.opponent, task) };
    this.agent = isolateAgent(agent, task);
    this.runner = runner;
    this.seedPrefix = createPairingSeedPrefix(seed, pairing);
  }

  *playSessions(sessionCount: number): Coroutine<void> {
    const { score, agent, runner, seedPrefix } = this;
    const { opponent, seat } = this.pairing;
    const { tally: metrics } = score;
    const policy = agent instanceof PolicyAgent ? agent : undefined;
    const { decisionCount: decisions = 0, fallbackCount: fallbacks = 0 } = policy ?? {};
    for (const end = metrics.sessions + sessionCount; metrics.sessions < end;) {
      let forfeit = runner.runSession(seat, agent, opponent, seedPrefix, metrics.sessions);
      if (forfeit instanceof Promise) forfeit = yield* waitForPromise(forfeit);
      const { game } = runner;
      const measureDistances = createDistanceEvaluator(game);
      score.transcripts?.push(
        formatSessionRecord(
          game,
          (runner.lineup ?? [opponent].toSpliced(seat.side, 0, agent)).map(({ name }) => name),
          forfeit !== undefined,
        ),
      );
      if (forfeit === undefined) {
        metrics.addSession(computeResult(game, seat.side), measureDistances?.());
        continue;
      }
      const isAgentForfeit = forfeit.party === seat.side;
      score[isAgentForfeit ? "fault" : "opponentFault"] ??= forfeit.cause;
      const result = createForfeitResult(game, seat.side, forfeit.party);
      metrics[isAgentForfeit ? "forfeits" : "opponentForfeits"]++;
      if (!isAgentForfeit) metrics.opponentForfeitUtility += result.utility;
      metrics.addSession(result, measureDistances?.());
    }
    score.decisions += (policy?.decisionCount ?? 0) - decisions;
    score.fallbacks += (policy?.fallbackCount ?? 0) - fallbacks;
  }
}

/** Pays `forfeitingParty` the minimum of 0 and its no-deal payoff, and the other parties their no-deal payoffs. */
function createForfeitResult(
  game: AnyGame,
  side: number,
  forfeitingParty: number,
): Parameters<MetricAccumulator["addSession"]>[0] {
  const payoffs = game.frame.parties.map((_, party) =>
    Math.min(game.noDealPayoff(party), party === forfeitingParty ? 0 : Infinity),
  );
  const welfare = payoffs.reduce((sum, payoff) => sum + payoff);
  const opponentUtility = (welfare - payoffs[side]) / (payoffs.length - 1);
  return { ending: "walkaway", utility: payoffs[side], opponentUtility, welfare, turns: game.session.turns };
}
