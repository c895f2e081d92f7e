import type { Seat } from "../../envs/core/game.ts";
import type { MarketScenario } from "../../envs/market/model/scenario.ts";
import type { Policy } from "../../policies/file/policy.ts";
import type { Descriptions, Scenario } from "../../src/scenarios/scenario.ts";

export interface PagePolicy {
  readonly name: string;
  readonly summary: string;
  readonly policy: Policy;
}

/** The data that the page needs to run a match without a server. */
export interface PageData {
  readonly scenario: Scenario;
  readonly descriptions?: Descriptions;
  readonly rounds: number;
  readonly allowThreats?: readonly string[];
  /** For a `market` policy, the negotiator's side. `scenario` is then its first day. */
  readonly market?: MarketScenario;
  /** The human's initial seat. */
  readonly seat: Seat;
  readonly seed: number;
  /** The name of the initially selected policy or heuristic. */
  readonly agent: string;
  readonly policies: readonly PagePolicy[];
  /** Identifies the other fields, so that a saved match is restored only on the page that it was played on. */
  readonly digest: string;
}
