import type { Pairing } from "../../envs/core/single-agent-env.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import type { Coroutine } from "../../src/maybe-promise.ts";
import type { EpisodeTotals } from "../statistics/learning-curve.ts";
import {
  createEnvCache,
  type EpisodeListener,
  type EpisodeRunner,
  type Iteration,
  playEpisodes,
  type TrainingEnv,
} from "./episode-runner.ts";
import type { TrainingContext } from "./training-context.ts";

/** The episodes that one opponent forfeited, with the first cause. */
export interface ForfeitRecord {
  readonly opponent: string;
  count: number;
  readonly cause: string;
}

/** An opponent that forfeits this many of its episodes in a row teaches nothing, so training stops. */
const MAX_CONSECUTIVE_FORFEITS = 10;

/** Plays one episode at a time on the current thread, so that each learns from all earlier ones. */
export class SequentialRunner implements EpisodeRunner, EpisodeListener {
  /** The number of episodes played, including those of an iteration that threw. */
  episodeCount = 0;
  readonly getEnv: () => TrainingEnv;
  private firstEpisode = 0;
  private readonly context: TrainingContext;
  private readonly log: { forfeits?: ForfeitRecord[] };
  /** By opponent name. */
  private readonly consecutiveForfeits = new Map<string, number>();

  /** @param log Receives the forfeits. */
  constructor(context: TrainingContext, log: { forfeits?: ForfeitRecord[] }) {
    this.context = context;
    this.log = log;
    this.getEnv = createEnvCache(context);
  }

  *runEpisodes({ index, firstEpisode, episodeCount }: Iteration): Coroutine<EpisodeTotals> {
    const { context } = this;
    const { config, adapter, opponents } = context;
    const { learner } = adapter;
    const env = this.getEnv();
    // The stream of a best response's target continues from iteration to iteration.
    if (opponents.target === undefined) opponents.reseed(`${config.seed}/${index}`);
    learner.reseed(`${config.seed}/${index}`);
    const start = env.reset({ seed: `${config.seed}/training/${index}` });
    if (start instanceof Promise) yield start;
    this.firstEpisode = firstEpisode;
    const totals = yield* playEpisodes(context, env, learner, episodeCount, this);
    this.episodeCount = firstEpisode + episodeCount;
    return totals;
  }

  onStart(index: number): void {
    const { adapter, totalEpisodeCount } = this.context;
    this.episodeCount = this.firstEpisode + index;
    adapter.learner.progress = Math.min(1, this.episodeCount / totalEpisodeCount);
  }

  onReturn({ id, opponent }: Pairing, meanReturn: number): void {
    if (this.consecutiveForfeits.size > 0) this.consecutiveForfeits.delete(opponent);
    this.context.baselines.recordReturn(id, meanReturn);
  }

  onForfeit({ opponent }: Pairing, cause: string): void {
    const count = (this.consecutiveForfeits.get(opponent) ?? 0) + 1;
    if (count === MAX_CONSECUTIVE_FORFEITS)
      throw new InputError(
        `opponent ${formatValue(opponent)} forfeited ${count} training episodes in a row: ${cause}`,
      );
    this.consecutiveForfeits.set(opponent, count);
    this.log.forfeits ??= [];
    const entry = this.log.forfeits.find((candidate) => candidate.opponent === opponent);
    if (entry === undefined) this.log.forfeits.push({ opponent, count: 1, cause });
    else entry.count++;
  }
}
