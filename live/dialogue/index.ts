// negotiation-gym/live/dialogue: runs a policy of `authority`, `barter`, `debate`, `mediation` or `split` in Node or a browser.

export { InputError } from "../../src/errors.ts";
export { IllegalMove } from "../../src/protocol/engine.ts";
export { DialogueAgent } from "./agent.ts";
export type * from "./contract.ts";
export { extractSide, type SideScenario } from "./side.ts";
