// negotiation-gym/live: runs a trained policy in Node or a browser.

export type { LiveAdapter } from "../envs/core/live-adapter.ts";
export { OFFERS_ADAPTER } from "../envs/offers/live.ts";
export type { Policy } from "../policies/file/policy.ts";
export { InputError } from "../src/errors.ts";
export { IllegalMove } from "../src/protocol/engine.ts";
export type { Profile, Scenario } from "../src/scenarios/scenario.ts";
export { LiveAgent, type LiveAgentOptions } from "./agent.ts";
export type * from "./contract.ts";
export { ownSide } from "./scenario-side.ts";
export type { LiveSession } from "./session.ts";
