import * as z from "zod/mini";
import { type LivePersuasionGame, PERSUASION_ADAPTER } from "../../envs/persuasion/live.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { ArguingAgent } from "../arguing/agent.ts";
import type { ArguingAgentOptions } from "../arguing/contract.ts";
import { computeDigest } from "../runtime/checksum.ts";
import { parsePolicy } from "../runtime/policy-runtime.ts";
import { type SessionFormat, STATE_FIELDS } from "../runtime/session-serializer.ts";
import { resolvePolicySide } from "../scenario-side.ts";
import { extractPersuasionSide, getAgentIndex } from "./side.ts";

const SESSION_FORMAT: SessionFormat = {
  id: "negotiation-gym/persuasion-session",
  schema: z.object(STATE_FIELDS),
  computeChecksum: (moves, { seat, decisions }, configDigest) =>
    computeDigest([configDigest, seat.order, decisions, moves]),
};

/** Runs a trained `persuasion` policy for one side of one scenario. One agent serves any number of sessions. */
export class PersuasionAgent extends ArguingAgent<LivePersuasionGame> {
  /**
   * @param policyInput A policy, or a policy file's parsed JSON. The agent copies it.
   * @param scenario A whole scenario, or one side. Only the agent's profile is kept.
   * @throws InputError if an argument is malformed, or if the policy is incompatible with `scenario`.
   */
  constructor(policyInput: unknown, scenario: Scenario, options: ArguingAgentOptions = {}) {
    const { side, rounds } = options;
    const policy = parsePolicy(policyInput, PERSUASION_ADAPTER);
    const ownScenario = extractPersuasionSide(policy, scenario, side);
    const getConfiguration = (profile: unknown): unknown => [
      ownScenario.attributes,
      profile,
      policy.environment,
      policy.observation,
      policy.actions,
    ];
    const runtimeOptions = {
      scenario: ownScenario,
      side: getAgentIndex(policy, resolvePolicySide(policy, scenario, side)),
      rounds,
      sessionFormat: SESSION_FORMAT,
      configuration: getConfiguration(ownScenario.profiles[0]),
      getTermsConfiguration: getConfiguration,
    };
    super(policy, PERSUASION_ADAPTER, runtimeOptions, options);
  }
}
