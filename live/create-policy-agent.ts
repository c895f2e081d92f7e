import type { AnyScenario } from "../envs/core/definition.ts";
import type { MarketScenario } from "../envs/market/model/scenario.ts";
import { formatEnvironmentId, listEnvironments } from "../envs/registry.ts";
import type { Policy } from "../policies/file/policy.ts";
import { formatValue, InputError } from "../src/errors.ts";
import type { Scenario } from "../src/scenarios/scenario.ts";
import { LiveAgent } from "./agent.ts";
import type { ArguingAgentOptions } from "./arguing/contract.ts";
import type { Agent } from "./contract.ts";
import { loadLiveAdapter } from "./load-adapter.ts";
import { parseAllowedThreats } from "./threats.ts";

/**
 * Creates the live agent of the class that the policy's registered environment names.
 * @throws InputError If the environment cannot run live, or as that class's constructor does.
 */
export async function createPolicyAgent(
  policy: Policy,
  scenario: AnyScenario,
  options: ArguingAgentOptions = {},
): Promise<Agent> {
  switch (await findAgentClass(policy)) {
    case "DialogueAgent":
      return new (await import("./dialogue/agent.ts")).DialogueAgent(policy, scenario, options);
    case "PersuasionAgent":
      return new (await import("./persuasion/agent.ts")).PersuasionAgent(
        policy,
        scenario as Scenario,
        options,
      );
    case "MarketAgent":
      if (options.side !== undefined)
        throw new InputError(`a market policy plays the negotiator, got side ${formatValue(options.side)}`);
      return new (await import("./market/turn-agent.ts")).MarketTurnAgent(
        policy,
        scenario as MarketScenario,
        options,
      );
    default:
      parseAllowedThreats(options.allowThreats, []);
      return new LiveAgent(policy, scenario as Scenario, {
        ...options,
        adapter: await loadLiveAdapter(policy),
      });
  }
}

async function findAgentClass({ environment }: Policy): Promise<string | undefined> {
  const definition = await listEnvironments()
    .find((entry) => formatEnvironmentId(entry) === environment)
    ?.load();
  return (await definition?.live?.())?.agentClass;
}
