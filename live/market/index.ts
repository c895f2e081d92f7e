// negotiation-gym/live/market: runs a trained `market` policy in Node or a browser.

export type { MarketScenario } from "../../envs/market/model/scenario.ts";
export { InputError } from "../../src/errors.ts";
export { IllegalMove } from "../../src/protocol/engine.ts";
export type { Account, Accounts, Obligation } from "../arguing/contract.ts";
export { MarketAgent } from "./agent.ts";
export type * from "./contract.ts";
export { extractNegotiatorSide } from "./negotiator-side.ts";
