// A job is plain JSON that holds all of its inputs, so any thread or machine computes the same result for it.

import type { ComponentRecord } from "../../envs/core/plugins/registry.ts";
import { listCodecComponents } from "../../policies/file/policy.ts";
import type { Tuning } from "../../policies/heuristic/offers/tuned-rule.ts";
import type { PairingScores } from "../evaluation/scoring.ts";
import type { TrainingOutput, TrainingSnapshot } from "../learning/trainer.ts";
import type { TrainingConfig } from "../learning/training.ts";
import type { NegotiatorSpec } from "../setup/negotiator-spec.ts";
import type { TaskData } from "../setup/task-data.ts";

/** Trains one policy on the task. The keys `arena` and `course` are digested into checkpoint file names. */
export interface LearnJob {
  readonly kind: "learn";
  readonly arena: TaskData;
  readonly course: TrainingConfig;
  /** Adds greedy evaluations to the curve. Absent unless true, so that the digests of other jobs do not change. */
  readonly evaluatesGreedily?: true;
}

/** Finds the best time-dependent rule for the task's single game. */
export interface TuneJob {
  readonly kind: "tune";
  readonly arena: TaskData;
  readonly episodes: number;
  readonly seed: number;
}

/** Plays each agent against each opponent, on each game and in each seat. */
export interface ScoreJob {
  readonly kind: "score";
  readonly arena: TaskData;
  readonly agents: readonly NegotiatorSpec[];
  readonly sessions: number;
  readonly seed: number;
  /** Absent unless true, so that the digests of other jobs do not change. */
  readonly transcripts?: true;
}

export type Job = LearnJob | TuneJob | ScoreJob;

export interface JobOutputs {
  readonly learn: TrainingOutput;
  readonly tune: { readonly tuning: Tuning };
  /** Indexed by game, then by agent. */
  readonly score: { readonly scores: readonly (readonly PairingScores[])[] };
}

export type JobResult<Kind extends Job["kind"] = Job["kind"]> = JobOutputs[Kind] & {
  readonly cpuSeconds: number;
};

/** The state of a running job. Only training jobs are long enough to need one. */
export interface Checkpoint {
  /** The completed fraction of the job. */
  readonly share: number;
  readonly cpuSeconds: number;
  readonly snapshot: TrainingSnapshot;
}

/** Lists the agents that play in `job`. */
export function listJobAgents(job: Job): NegotiatorSpec[] {
  return [...job.arena.opponents, ...(job.kind === "score" ? job.agents : [])];
}

/** Lists the components that `job` trains or plays with. A job names them, and never says where their code is. */
export function listJobComponents(job: Job): ComponentRecord[] {
  return [
    ...((job.kind === "learn" && job.course.components) || []),
    ...listJobAgents(job).flatMap((agent) =>
      agent.kind === "policy" ? listCodecComponents(agent.policy) : [],
    ),
  ];
}
