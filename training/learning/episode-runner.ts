import type { Observation, StepResult } from "../../envs/core/env.ts";
import type { SamplingOptions } from "../../envs/core/episode-sampler.ts";
import type { NegotiationEnv, NegotiationInfo, Pairing } from "../../envs/core/single-agent-env.ts";
import type { LabelledSpace } from "../../envs/core/spaces.ts";
import { type Coroutine, waitForPromise } from "../../src/maybe-promise.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { resolveScenarioStreak } from "../setup/scenario-streaks.ts";
import { EpisodeTotals } from "../statistics/learning-curve.ts";
import type { OpponentMixture } from "./opponent-pool.ts";
import type { TrainingContext } from "./training-context.ts";

export type TrainingEnv = NegotiationEnv<unknown, Message, LabelledSpace>;

/** The episodes between two points of the learning curve. */
export interface Iteration {
  readonly index: number;
  /** The number of episodes in earlier iterations. */
  readonly firstEpisode: number;
  readonly episodeCount: number;
}

/** Plays a trainer's episodes, and updates its learner. */
export interface EpisodeRunner {
  /** Seeds every random stream from `iteration.index`, so that a checkpoint needs no generator state. */
  runEpisodes(iteration: Iteration): Coroutine<EpisodeTotals>;
  /** Plays the current policy without exploration. If absent, the trainer plays it on its own thread. */
  runGreedyEpisodes?(episodeCount: number, seed: string): Coroutine<EpisodeTotals>;
  /** Releases what the runner holds on other threads. */
  close?(): void;
}

/** Selects an episode's actions, and receives their results. */
export interface Actor {
  /** Whether the actor keeps no reference to an observation's features, so that episodes can run `inPlace`. */
  readonly copiesFeatures?: boolean;
  act(observation: Observation): number;
  observe(step: StepResult<unknown>, baseline: number, discount?: number): void;
}

/** Receives the start and the end of each episode. */
export interface EpisodeListener {
  /** @param index The number of earlier episodes in the same call of `playEpisodes`. */
  onStart?(index: number): void;
  /** @param meanReturn The return per negotiation, for `ReturnBaselines.recordReturn`. */
  onReturn(pairing: Pairing, meanReturn: number): void;
  onForfeit?(pairing: Pairing, cause: string): void;
}

/** Creates a function that returns the environment of all the task's games against the current opponents. */
export function createEnvCache(
  { task, config, adapter, opponents, totalEpisodeCount }: TrainingContext,
  sampleGameIndex?: SamplingOptions["sampleGameIndex"],
): () => TrainingEnv {
  const envs = new WeakMap<OpponentMixture, TrainingEnv>();
  return () =>
    envs.getOrInsertComputed(opponents.mixture, (mixture) =>
      task.createEnv(adapter.codec, config.reward, {
        ...mixture,
        streak: adapter.streak,
        scenarioStreak: resolveScenarioStreak(task, totalEpisodeCount),
        sampleGameIndex,
      }),
    );
}

/** The sums of an episode so far. */
export interface EpisodeProgress {
  readonly pairingId: number;
  readonly baseline: number;
  /** Set if the episode has several negotiations. */
  readonly discount: number | undefined;
  episodeReturn: number;
  negotiationCount: number;
  stepCount: number;
}

/** Starts the sums of an episode, with the current baseline of its pairing. */
export function startEpisode(
  { task, adapter, baselines }: TrainingContext,
  pairingId: number,
): EpisodeProgress {
  const discount = task.environment.definition.negotiationDiscount;
  const baseline =
    discount === undefined
      ? baselines.getBaseline(pairingId, adapter.baselinePriorCount)
      : baselines.getExpectedReturn(pairingId);
  return { pairingId, baseline, discount, episodeReturn: 0, negotiationCount: 0, stepCount: 0 };
}

/** Passes `step` to `actor` with the episode's baseline, and adds it to `episode`. */
export function recordStep(
  episode: EpisodeProgress,
  step: StepResult<NegotiationInfo>,
  actor: Pick<Actor, "observe">,
): void {
  const { baseline, discount } = episode;
  const completedCount = step.info.completedNegotiationCount;
  if (discount === undefined) actor.observe(step, baseline);
  else if (completedCount === 0) actor.observe(step, 0);
  // Each negotiation has its own baseline, so that the return does not depend on the episode's length.
  else actor.observe({ ...step, reward: step.reward - completedCount * baseline }, 0, discount);
  episode.negotiationCount += completedCount;
  episode.episodeReturn += step.reward;
  episode.stepCount += step.info.steps;
}

/** Returns the return per negotiation, for `ReturnBaselines.recordReturn`. */
export function getMeanReturn(episode: Pick<EpisodeProgress, "episodeReturn" | "negotiationCount">): number {
  return episode.episodeReturn / Math.max(1, episode.negotiationCount);
}

/** Plays training episodes of `env`, and returns their totals. Of a forfeited episode, only the steps count. */
export function* playEpisodes(
  context: TrainingContext,
  env: TrainingEnv,
  actor: Actor,
  episodeCount: number,
  listener: EpisodeListener,
): Coroutine<EpisodeTotals> {
  const totals = new EpisodeTotals();
  const options = { inPlace: actor.copiesFeatures };
  for (let index = 0; index < episodeCount; index++) {
    listener.onStart?.(index);
    let start = env.reset(options);
    if (start instanceof Promise) start = yield* waitForPromise(start);
    let { observation, info } = start;
    const episode = startEpisode(context, info.pairing.id);
    while (info.result === undefined && info.forfeit === undefined) {
      let step = env.step(actor.act(observation));
      if (step instanceof Promise) step = yield* waitForPromise(step);
      ({ observation, info } = step);
      recordStep(episode, step, actor);
    }
    totals.stepCount += episode.stepCount;
    if (info.result === undefined) listener.onForfeit?.(info.pairing, info.forfeit as string);
    else {
      listener.onReturn(info.pairing, getMeanReturn(episode));
      totals.addEpisode(episode.episodeReturn, info.result);
    }
  }
  return totals;
}
