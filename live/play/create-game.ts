import { OffersGame } from "../../envs/offers/game.ts";
import { PersuasionGame } from "../../envs/persuasion/game.ts";
import { MARKET_ID, PERSUASION_ID } from "../../envs/versions.ts";
import type { Policy } from "../../policies/file/policy.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";

/** Returns whether a match against `policy` has arguments. */
export function hasArguments(policy: Policy | undefined): boolean {
  return policy?.environment === PERSUASION_ID || policy?.environment === MARKET_ID;
}

/** Creates the game of a match against `policy`, or against a heuristic. */
export function createPlayGame(scenario: Scenario, rounds: number, policy: Policy | undefined): OffersGame {
  return new (hasArguments(policy) ? PersuasionGame : OffersGame)(scenario, rounds);
}
