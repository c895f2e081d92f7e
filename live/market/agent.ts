import type { MarketScenario } from "../../envs/market/model/scenario.ts";
import type { Policy } from "../../policies/file/policy.ts";
import type { Account } from "../arguing/contract.ts";
import type { MarketAgentApi, MarketAgentOptions, MarketOpenOptions, MarketSession } from "./contract.ts";
import { LiveMarketSession } from "./session.ts";
import { MarketTurnAgent } from "./turn-agent.ts";

/** Runs a trained `market` policy for the negotiator of one scenario. One agent serves any number of runs. */
export class MarketAgent implements MarketAgentApi {
  readonly side: string;
  readonly rounds: number;
  readonly threats: readonly string[];
  readonly #agent: MarketTurnAgent;

  /**
   * @param policyInput A policy, or a policy file's parsed JSON.
   * @param scenario Only the negotiator's side is read.
   * @throws InputError if an argument is malformed, or if the policy is incompatible with `scenario`.
   */
  constructor(policyInput: unknown, scenario: MarketScenario, options: MarketAgentOptions = {}) {
    this.#agent = new MarketTurnAgent(policyInput, scenario, options);
    ({ side: this.side, rounds: this.rounds, threats: this.threats } = this.#agent);
  }

  get decisions(): number {
    return this.#agent.decisions;
  }

  get fallbacks(): number {
    return this.#agent.fallbacks;
  }

  get learned(): number {
    return this.#agent.learned;
  }

  open(options?: MarketOpenOptions): MarketSession {
    return new LiveMarketSession(this.#agent.open(options));
  }

  resume(state: unknown): MarketSession {
    return new LiveMarketSession(this.#agent.resume(state));
  }

  settleObligation(account: Account, index: number, isKept: boolean): Account {
    return this.#agent.settleObligation(account, index, isKept);
  }

  learnFromSession(state: unknown): void {
    this.#agent.learnFromSession(state);
  }

  toPolicy(): Policy {
    return this.#agent.toPolicy();
  }
}
