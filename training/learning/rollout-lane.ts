// A lane of a network's rollout: a few environments that step together, so that one matrix product selects their actions.
import type { Observation, StepResult } from "../../envs/core/env.ts";
import type { ForwardPass } from "../../policies/neural/backend.ts";
import type { NeuralLearner } from "../../policies/neural/learner.ts";
import { OBSERVATION_LOG_CAPACITY } from "../../policies/neural/observation-log.ts";
import { Random } from "../../src/random.ts";
import type { EpisodeResult } from "../statistics/learning-curve.ts";
import { type EpisodeProgress, recordStep, startEpisode, type TrainingEnv } from "./episode-runner.ts";
import { createLaneEnvs, type LaneEnvs } from "./rollout-envs.ts";
import type { TrainingContext } from "./training-context.ts";

/** A product of 4 rows is twice as fast as single forward passes. More environments lose the gain to cache misses. */
export const ENVS_PER_LANE = 4;

/** What the learning curve and the baselines need of an episode. */
export interface EpisodeSummary extends EpisodeResult {
  readonly pairingId: number;
  readonly episodeReturn: number;
  readonly negotiationCount: number;
  readonly stepCount: number;
}

/** One environment, its current episode, and its part of a rollout. */
interface Slot {
  readonly env: TrainingEnv;
  /** The range of the rollout's decisions. */
  readonly firstDecision: number;
  readonly decisionCount: number;
  /** The slot's rows hold its decisions, and then the state at which the rollout ended. */
  readonly firstRow: number;
  observation: Observation;
  episode: EpisodeProgress;
}

/** Its episodes continue from one rollout to the next, so it stays on one thread. */
export class RolloutLane {
  private readonly context: TrainingContext;
  private readonly learner: NeuralLearner;
  private readonly random: Random;
  private readonly getPairingId: LaneEnvs["getPairingId"];
  private readonly slots: readonly Slot[];
  private readonly inputs: Float32Array;
  /** The offset of the row that `observe` completes. */
  private rowOffset = 0;

  /** Starts an episode in each environment. */
  constructor(
    context: TrainingContext,
    learner: NeuralLearner,
    index: number,
    laneCount: number,
    seed: string,
  ) {
    const { envs, getPairingId } = createLaneEnvs(context, index, laneCount, ENVS_PER_LANE);
    const getFirstDecision = (slotIndex: number): number =>
      Math.floor((slotIndex * learner.settings.rollout) / (laneCount * ENVS_PER_LANE));
    this.context = context;
    this.learner = learner;
    this.random = new Random(seed, "learner");
    this.getPairingId = getPairingId;
    this.inputs = new Float32Array(ENVS_PER_LANE * learner.recorder.transitions.inputSize);
    this.slots = envs.map((env, i) => {
      const slotIndex = index * ENVS_PER_LANE + i;
      const firstDecision = getFirstDecision(slotIndex);
      const decisionCount = getFirstDecision(slotIndex + 1) - firstDecision;
      const { observation, info } = env.reset({ seed: `${seed}/${i}` });
      const episode = startEpisode(context, getPairingId(info.pairing.id));
      return { env, firstDecision, decisionCount, firstRow: firstDecision + slotIndex, observation, episode };
    });
  }

  /** Fills the lane's rows of the next rollout, and returns the episodes that ended. */
  runRollout(runActor: ForwardPass): EpisodeSummary[] {
    const { slots, learner } = this;
    const summaries: EpisodeSummary[] = [];
    const stepCount = Math.max(...slots.map(({ decisionCount }) => decisionCount));
    for (let step = 0; step < stepCount; step++) this.runStep(step, runActor, summaries);
    for (const { firstRow, decisionCount, observation } of slots)
      learner.recorder.writeTruncation(firstRow + decisionCount, observation);
    const lastSlot = slots[slots.length - 1];
    learner.evaluateRows?.(slots[0].firstRow, lastSlot.firstRow + lastSlot.decisionCount + 1);
    return summaries;
  }

  observe(step: StepResult<unknown>, baseline: number, discount = 1): void {
    this.learner.recorder.writeResult(this.rowOffset, step, baseline, discount);
  }

  private runStep(step: number, runActor: ForwardPass, summaries: EpisodeSummary[]): void {
    const { slots, learner, inputs } = this;
    const { recorder } = learner;
    const { transitions } = recorder;
    // A slot that has made all its decisions only rewrites its last row.
    const rows = slots.map(({ firstRow, observation }, i) => {
      const row = recorder.writeObservation(firstRow + step, observation);
      inputs.set(transitions.getInputs(row, row + 1), i * transitions.inputSize);
      return row;
    });
    const outputs = runActor(inputs);
    const outputCount = outputs.length / slots.length;
    for (const [i, slot] of slots.entries()) {
      if (step === slot.decisionCount) continue;
      const { observation } = slot;
      const decision = slot.firstDecision + step;
      // Earlier decisions would be overwritten, in an order that depends on the threads.
      if (learner.settings.rollout - decision <= OBSERVATION_LOG_CAPACITY)
        recorder.observationLog.write(recorder.decisionCount + decision, observation);
      const slotOutputs = outputs.subarray(i * outputCount, (i + 1) * outputCount);
      this.rowOffset = slot.firstRow + step;
      this.applyAction(
        slot,
        learner.selectAction(rows[i], slotOutputs, observation.mask, this.random),
        summaries,
      );
    }
  }

  private applyAction(slot: Slot, action: number, summaries: EpisodeSummary[]): void {
    const step = slot.env.step(action);
    recordStep(slot.episode, step, this);
    slot.observation = step.observation;
    if (step.info.result === undefined) return;
    const { pairingId, episodeReturn, negotiationCount, stepCount } = slot.episode;
    const { turns, utility, opponentUtility, ending } = step.info.result;
    summaries.push({
      pairingId,
      episodeReturn,
      negotiationCount,
      stepCount,
      turns,
      utility,
      opponentUtility,
      ending,
    });
    const { observation, info } = slot.env.reset();
    slot.observation = observation;
    slot.episode = startEpisode(this.context, this.getPairingId(info.pairing.id));
  }
}
