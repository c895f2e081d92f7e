// negotiation-gym/live/persuasion: runs a trained `persuasion` policy in Node or a browser.

export { InputError } from "../../src/errors.ts";
export { IllegalMove } from "../../src/protocol/engine.ts";
export type * from "../arguing/contract.ts";
export { PersuasionAgent } from "./agent.ts";
export { extractPersuasionSide } from "./side.ts";
