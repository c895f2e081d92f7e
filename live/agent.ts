import type { LiveAdapter } from "../envs/core/live-adapter.ts";
import { OFFERS_ADAPTER } from "../envs/offers/live.ts";
import { withErrorContext } from "../src/errors.ts";
import { parseConductOption } from "../src/negotiators/conduct-option.ts";
import type { Scenario } from "../src/scenarios/scenario.ts";
import type { AgentOptions } from "./contract.ts";
import { LearningAgent } from "./learning-agent.ts";
import { PolicyRuntime, parsePolicy, withPolicyContext } from "./runtime/policy-runtime.ts";
import { addConduct } from "./runtime/session-runtime.ts";
import { listPartyNames, ownSide, resolvePolicySide } from "./scenario-side.ts";
import { SESSION_FORMAT } from "./session.ts";

export interface LiveAgentOptions extends AgentOptions {
  /** The adapter of the policy's environment. @defaultValue `OFFERS_ADAPTER` */
  readonly adapter?: LiveAdapter;
}

/** Runs a trained policy for one side of one scenario. One agent serves any number of sessions. */
export class LiveAgent extends LearningAgent {
  /**
   * @param policyInput A policy, or a policy file's parsed JSON. The agent copies it.
   * @param scenario A scenario with one or all profiles. Only the agent's profile is read.
   * @throws InputError if either argument is malformed, or if the policy is incompatible with `scenario`.
   */
  constructor(
    policyInput: unknown,
    scenario: Scenario,
    { side, rounds, learn, conduct, adapter = OFFERS_ADAPTER }: LiveAgentOptions = {},
  ) {
    const policy = parsePolicy(policyInput, adapter);
    const ownScenario = withErrorContext("the scenario", () => ownSide(scenario, side));
    const getConfiguration = (profile: unknown): unknown =>
      addConduct(
        [ownScenario.attributes, profile, policy.environment, policy.observation, policy.actions],
        policy.conduct,
      );
    const sideIndex = withPolicyContext(() => resolvePolicySide(policy, scenario, side));
    const runtime = new PolicyRuntime(policy, adapter, {
      scenario: ownScenario,
      side: sideIndex,
      parties: listPartyNames(policy, scenario, sideIndex),
      rounds,
      sessionFormat: SESSION_FORMAT,
      configuration: getConfiguration(ownScenario.profiles[0]),
      getTermsConfiguration: getConfiguration,
      conduct: parseConductOption(conduct),
    });
    super(runtime, learn);
  }
}
