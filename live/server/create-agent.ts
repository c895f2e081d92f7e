import type { AnyScenario } from "../../envs/core/definition.ts";
import { rewardScheme } from "../../envs/rewards/resolve.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { validatePolicy } from "../../policies/file/schema.ts";
import { InputError } from "../../src/errors.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import type { ArguingAgentOptions } from "../arguing/contract.ts";
import type { Agent, AgentOptions } from "../contract.ts";
import { createPolicyAgent } from "../create-policy-agent.ts";
import { withPolicyContext } from "../runtime/policy-runtime.ts";
import { SESSION_FORMAT } from "../session.ts";
import { parseAllowedThreats } from "../threats.ts";

export interface AgentSettings extends ArguingAgentOptions {
  /** A policy, a policy file's parsed JSON, or the name of a heuristic. */
  readonly policy: unknown;
  /** A scenario with the agent's profile, or with both profiles; or a scenario of the policy's environment. */
  readonly scenario: Scenario | AnyScenario;
}

/** Creates an agent. If it learns, it does so only in `learnFromSession`, which is called after a session is stored. */
export async function createAgent(settings: AgentSettings): Promise<Agent> {
  const { policy: input, scenario, side, rounds, conduct, learn, allowThreats } = settings;
  const options = { side, rounds, conduct, learn, allowThreats };
  if (typeof input === "string") {
    parseAllowedThreats(allowThreats, []);
    return new (await import("../heuristic-agent.ts")).HeuristicAgent(input, scenario as Scenario, options);
  }
  const policy = withPolicyContext(() => validatePolicy(input));
  assertTwoParties(policy.parties);
  const agent = await createPolicyAgent(policy, scenario, {
    ...options,
    learn: learn && (await resolveLearnOptions(policy, learn === true ? {} : learn)),
  });
  assertTwoParties(agent.parties.length);
  return agent;
}

/** Returns whether `agent` exchanges plain offers, without arguments or another environment's messages. */
export function isOffersAgent(agent: Agent): boolean {
  return agent.sessionHeader.format === SESSION_FORMAT.id;
}

function assertTwoParties(partyCount = 2): void {
  if (partyCount > 2)
    throw new InputError(
      `a served session has one counterpart, so the policy must be for 2 parties, got ${partyCount}`,
    );
}

async function resolveLearnOptions(
  { training }: Policy,
  options: Exclude<AgentOptions["learn"], boolean | undefined>,
): Promise<AgentOptions["learn"]> {
  const reward =
    options.reward?.name === training.reward ? options.reward : await rewardScheme(training.reward);
  return { ...options, reward, automatic: false };
}
