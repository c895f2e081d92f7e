import type { EnvironmentDefinition } from "../../envs/core/definition.ts";
import { findEnvironment, formatEnvironmentId } from "../../envs/registry.ts";
import type { HeuristicSet } from "../../policies/heuristic/heuristic-set.ts";
import { loadHeuristics } from "../../policies/heuristic/registry.ts";
import type { Message } from "../../src/protocol/frame.ts";

/** An environment with its versioned id and its heuristics. */
export interface LoadedEnvironment {
  readonly name: string;
  readonly id: string;
  readonly definition: EnvironmentDefinition;
  readonly heuristics: HeuristicSet<unknown, Message>;
}

/** Loads an environment by its name or versioned id. */
export async function loadEnvironment(env: string): Promise<LoadedEnvironment> {
  const registration = findEnvironment(env);
  const { name } = registration;
  const definition = await registration.load();
  return {
    name,
    id: formatEnvironmentId(registration),
    definition,
    heuristics: await loadHeuristics(definition.opponentSet ?? name),
  };
}
