// Serialises tasks for jobs. Within one thread, deserialising returns the original object.

import type { AnyScenario } from "../../envs/core/definition.ts";
import { computeDigest } from "../support/digest.ts";
import { loadEnvironment } from "./loaded-environment.ts";
import { deserializeAgent, type NegotiatorSpec, serializeAgent } from "./negotiator-spec.ts";
import type { TaskOptions } from "./options.ts";
import { type AnyGame, getGameScenario, Task } from "./task.ts";

export interface TaskData
  extends Pick<
    TaskOptions,
    "side" | "order" | "agentTimeout" | "counterpart" | "preset" | "hiddenDeadline" | "conduct"
  > {
  /** A versioned id. */
  readonly environment: string;
  readonly rounds: number | string;
  readonly scenarios: readonly AnyScenario[];
  readonly opponents: readonly NegotiatorSpec[];
}

const originalTasks = new WeakMap<TaskData, Task>();
/** The games of the last deserialised task. The next job often uses the same games, which are slow to set up. */
let gameCache = new Map<string, AnyGame>();

/** Converts a task to plain data for a job. */
export function serializeTask(task: Task): TaskData {
  const { environment, games, opponents, options } = task;
  const data = {
    environment: environment.id,
    rounds: task.roundRange?.join("-") ?? task.rounds,
    side: options.side,
    order: options.order,
    agentTimeout: options.agentTimeout,
    counterpart: options.counterpart,
    preset: options.preset,
    hiddenDeadline: options.hiddenDeadline,
    conduct: options.conduct,
    scenarios: games.map(getGameScenario),
    opponents: opponents.map((opponent) => serializeAgent(opponent, environment)),
  };
  originalTasks.set(data, task);
  return data;
}

/** Rebuilds a task from `data`, reusing the previous job's games where they match. */
export async function deserializeTask(data: TaskData): Promise<Task> {
  const original = originalTasks.get(data);
  if (original !== undefined) return original;
  const { environment: id, scenarios, opponents, ...options } = data;
  const environment = await loadEnvironment(id);
  const previousCache = gameCache;
  gameCache = new Map();
  const games = scenarios.map((scenario) => {
    const key = computeDigest([id, options.rounds, scenario]);
    const game = previousCache.get(key) ?? Task.create(environment, [scenario], [], options).games[0];
    gameCache.set(key, game);
    return game;
  });
  return new Task(
    environment,
    games,
    await Promise.all(opponents.map((opponent) => deserializeAgent(opponent, environment, options))),
    options,
  );
}
