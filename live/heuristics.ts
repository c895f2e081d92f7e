// negotiation-gym/live/heuristics: runs a league agent live. A separate entry point keeps the league out of the bundle.

export { InputError } from "../src/errors.ts";
export { IllegalMove } from "../src/protocol/engine.ts";
export type { Profile, Scenario } from "../src/scenarios/scenario.ts";
export type * from "./contract.ts";
export { HeuristicAgent, type HeuristicAgentOptions } from "./heuristic-agent.ts";
