// negotiation-gym/live/components: negotiation-gym/live, for policies that have components.
import type { LiveAdapter } from "../envs/core/live-adapter.ts";
import { OFFERS_ADAPTER } from "../envs/offers/live.ts";
import { COMPONENT_CODECS } from "../envs/offers/plugins/codec.ts";
import type { Scenario } from "../src/scenarios/scenario.ts";
import { type LiveAgentOptions, LiveAgent as StockLiveAgent } from "./agent.ts";

export { type Component, registerComponents } from "../policies/components.ts";
export * from "./index.ts";

export const COMPONENTS_ADAPTER: LiveAdapter = { ...OFFERS_ADAPTER, ...COMPONENT_CODECS };

/** A `LiveAgent` that has the built-in components, and those that were passed to `registerComponents`. */
export class LiveAgent extends StockLiveAgent {
  constructor(policyInput: unknown, scenario: Scenario, options: LiveAgentOptions = {}) {
    super(policyInput, scenario, { adapter: COMPONENTS_ADAPTER, ...options });
  }
}
