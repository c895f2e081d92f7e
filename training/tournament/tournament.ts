import { MetricAccumulator } from "../evaluation/metric-accumulator.ts";
import { listPairings, type Pairing, type PairingScore } from "../evaluation/scoring.ts";
import { assertRecordable } from "../evaluation/transcript-format.ts";
import { isExternalName } from "../external/external-agent.ts";
import type { Dispatcher } from "../jobs/dispatcher.ts";
import { serializeAgent } from "../setup/negotiator-spec.ts";
import { DEFAULTS } from "../setup/options.ts";
import type { AgentFactory, AnyGame, Task } from "../setup/task.ts";
import { serializeTask } from "../setup/task-data.ts";
import { computeSum } from "../statistics/scores.ts";
import { OpponentForfeits } from "./opponent-forfeits.ts";

/** A tournament participant, which gets one leaderboard row. */
export interface Entrant {
  readonly name: string;
  /**
   * `fixed`: the same agent under every seed. `specialist`: trained for each scenario and seed.
   * `generalist`: trained once for each seed, so its scores on different scenarios are correlated.
   */
  readonly kind: "fixed" | "specialist" | "generalist";
  /** Returns or trains the agent for `seeds[runIndex]`. Only a specialist's agent depends on `game`. */
  getAgent(game: AnyGame, runIndex: number, dispatcher: Dispatcher): AgentFactory | Promise<AgentFactory>;
}

/** Creates an entrant that uses `agent` for every game and seed. */
export function createFixedEntrant(agent: AgentFactory): Entrant {
  return { name: agent.name, kind: "fixed", getAgent: () => agent };
}

/** The sessions of one entrant under one seed, in one pairing. */
export interface TournamentCell extends Pairing, PairingScore {}

/** The results of one entrant under one seed, on one game. */
export interface TournamentSlot {
  readonly game: AnyGame;
  readonly entrant: Entrant;
  readonly runIndex: number;
  /** Ordered by opponent and seat. */
  readonly cells: readonly TournamentCell[];
  /** Whether every job on `game` has finished, and this is the last of its slots. */
  readonly isLastOfGame: boolean;
}

export interface Tournament {
  readonly task: Task;
  readonly entrants: readonly Entrant[];
  readonly seeds: readonly number[];
  readonly sessionsPerPairing: number;
  /** CPU time of the scored sessions and of the analysis of their scenarios. */
  readonly cpuSeconds: number;
  /** The lines of transcripts.jsonl for the sessions, in the order of the slots. Requires `transcripts`. */
  readonly transcripts?: readonly string[];
  /** Returns the agent that played. A `runIndex` other than 0 requires `retainAllAgents`. */
  getPlayedAgent(entrant: Entrant, game: AnyGame, runIndex?: number): AgentFactory;
}

export interface TournamentOptions {
  readonly seeds: readonly number[];
  readonly sessions?: number;
  /** Retains the agents of every seed, not only the first. Specialists' agents use much memory. */
  readonly retainAllAgents?: boolean;
  /** Records every session. */
  readonly transcripts?: boolean;
  /** Receives each slot, ordered by game, seed and entrant. The tournament keeps none, as there can be millions. */
  onSlot(slot: TournamentSlot): void;
}

/** The games, entrants and seed that one job evaluates. */
interface EvaluationBatch {
  readonly games: readonly AnyGame[];
  readonly entrants: readonly Entrant[];
  readonly runIndex: number;
}

/** The approximate default session count per entrant and seed, over all pairings. */
const TARGET_SESSION_COUNT = 12_000;
/** Large enough to amortise a job's dispatch, and small enough to balance the load across workers. */
const SESSIONS_PER_JOB = 30_000;
/** In place of both, if an external agent plays: its sessions take thousands of times as long. */
const EXTERNAL_TARGET_SESSION_COUNT = 500;
const EXTERNAL_SESSIONS_PER_JOB = 50;

/** Returns `requestedCount`, or a default that gives about `TARGET_SESSION_COUNT` sessions over all pairings. */
export function resolveSessionsPerPairing(
  task: Task,
  requestedCount: number | undefined,
  entrants: readonly Entrant[],
): number {
  const targetCount = hasExternalAgent(task, entrants) ? EXTERNAL_TARGET_SESSION_COUNT : TARGET_SESSION_COUNT;
  const pairingCount = task.games.length * listPairings(task, task.games[0]).length;
  return requestedCount ?? Math.max(2, Math.min(DEFAULTS.sessions, Math.ceil(targetCount / pairingCount)));
}

/** Tests whether an opponent or an entrant runs in another process. */
export function hasExternalAgent(task: Task, entrants: readonly Entrant[]): boolean {
  return [...task.opponents, ...entrants].some(({ name }) => isExternalName(name));
}

/** Plays every entrant against every opponent, on every scenario, in every seat and under every seed. */
export async function playTournament(
  task: Task,
  entrants: readonly Entrant[],
  {
    seeds,
    sessions: requestedCount,
    retainAllAgents = false,
    transcripts = false,
    onSlot,
  }: TournamentOptions,
  dispatcher: Dispatcher,
): Promise<Tournament> {
  const sessionsPerPairing = resolveSessionsPerPairing(task, requestedCount, entrants);
  if (transcripts) {
    const pairingCount = computeSum(task.games.map((game) => listPairings(task, game).length));
    assertRecordable(task, pairingCount * sessionsPerPairing * entrants.length * seeds.length);
  }
  const gameIndices = new Map(task.games.map((game, index) => [game, index]));
  const slotsPerGame = seeds.length * entrants.length;
  const getSlotIndex = (entrant: Entrant, game: AnyGame, runIndex: number): number =>
    ((gameIndices.get(game) as number) * seeds.length + runIndex) * entrants.length +
    entrants.indexOf(entrant);
  /** The slots that wait for an earlier one, by slot index. */
  const pendingSlots = new Map<number, TournamentSlot>();
  let nextSlotIndex = 0;
  const opponentForfeits = new OpponentForfeits();
  const flushSlots = (): void => {
    for (let slot = pendingSlots.get(nextSlotIndex); slot; slot = pendingSlots.get(nextSlotIndex)) {
      pendingSlots.delete(nextSlotIndex++);
      opponentForfeits.addCells(slot.cells);
      onSlot(slot);
    }
  };
  const sessionRecords: string[][] = [];
  const retainedAgents: AgentFactory[] = [];

  const evaluateBatch = async (
    { games, entrants, runIndex }: EvaluationBatch,
    dispatcher: Dispatcher,
  ): Promise<number> => {
    const agents = await Promise.all(
      entrants.map((entrant) => entrant.getAgent(games[0], runIndex, dispatcher)),
    );
    const { scores, cpuSeconds } = await dispatcher.run({
      kind: "score",
      arena: serializeTask(task.with({ games })),
      agents: agents.map((agent) => serializeAgent(agent, task.environment)),
      sessions: sessionsPerPairing,
      seed: seeds[runIndex],
      ...(transcripts && { transcripts }),
    });
    for (const [gameIndex, game] of games.entries()) {
      const pairings = listPairings(task, game);
      for (const [entrantIndex, entrant] of entrants.entries()) {
        const slotIndex = getSlotIndex(entrant, game, runIndex);
        if (runIndex === 0 || retainAllAgents) retainedAgents[slotIndex] = agents[entrantIndex];
        if (transcripts)
          sessionRecords[slotIndex] = scores[gameIndex][entrantIndex].flatMap(
            (score) => score.transcripts ?? [],
          );
        pendingSlots.set(slotIndex, {
          game,
          entrant,
          runIndex,
          cells: scores[gameIndex][entrantIndex].map((score, i) => createCell(pairings[i], score)),
          isLastOfGame: (slotIndex + 1) % slotsPerGame === 0,
        });
        flushSlots();
      }
    }
    return cpuSeconds;
  };

  const getFirstSlotIndex = ({ entrants, games, runIndex }: EvaluationBatch): number =>
    getSlotIndex(entrants[0], games[0], runIndex);
  const progressLabel = entrants.some(({ kind }) => kind === "specialist")
    ? "training and scoring"
    : "scoring";
  const cpuSeconds = computeSum(
    await dispatcher.mapConcurrently(
      progressLabel,
      // In this order, few slots wait for an earlier one.
      createBatches(task, entrants, seeds.length, sessionsPerPairing).sort(
        (a, b) => getFirstSlotIndex(a) - getFirstSlotIndex(b),
      ),
      evaluateBatch,
    ),
  );
  const getPlayedAgent = (entrant: Entrant, game: AnyGame, runIndex = 0): AgentFactory =>
    retainedAgents[getSlotIndex(entrant, game, runIndex)];
  opponentForfeits.assertOpponentsPlayed();
  return {
    task,
    entrants,
    seeds,
    sessionsPerPairing,
    cpuSeconds,
    getPlayedAgent,
    transcripts: transcripts ? sessionRecords.flat() : undefined,
  };
}

/** Lists fields explicitly, because spread syntax makes each cell several times larger. */
function createCell({ game, opponent, seat }: Pairing, score: PairingScore): TournamentCell {
  const { decisions, fallbacks, fault, opponentFault } = score;
  // A score from another thread or from a checkpoint has no methods.
  const tally =
    score.tally instanceof MetricAccumulator ? score.tally : MetricAccumulator.merge([score.tally]);
  return { game, opponent, seat, tally, decisions, fallbacks, fault, opponentFault };
}

/** Splits a tournament into batches independently of the worker count, so a run can resume with any count. */
function createBatches(
  task: Task,
  entrants: readonly Entrant[],
  runCount: number,
  sessionsPerPairing: number,
): EvaluationBatch[] {
  const specialists = entrants.filter(({ kind }) => kind === "specialist");
  const others = entrants.filter(({ kind }) => kind !== "specialist");
  const sessionsPerJob = hasExternalAgent(task, entrants) ? EXTERNAL_SESSIONS_PER_JOB : SESSIONS_PER_JOB;
  const jobCapacity = sessionsPerJob / (sessionsPerPairing * listPairings(task, task.games[0]).length);
  const repeatForEachSeed = (games: readonly AnyGame[], entrants: readonly Entrant[]): EvaluationBatch[] =>
    Array.from({ length: runCount }, (_, runIndex) => ({ games, entrants, runIndex }));
  return [
    ...task.games.flatMap((game) => specialists.flatMap((entrant) => repeatForEachSeed([game], [entrant]))),
    ...splitIntoChunks(task.games, jobCapacity / others.length).flatMap((games) =>
      splitIntoChunks(others, jobCapacity).flatMap((entrantChunk) => repeatForEachSeed(games, entrantChunk)),
    ),
  ];
}

function splitIntoChunks<Item>(items: readonly Item[], maxSize: number): Item[][] {
  const size = Math.max(1, Math.min(items.length, Math.floor(maxSize)));
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}
