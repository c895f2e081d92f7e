import { z } from "zod";
import type { LiveAdapter } from "../../../envs/core/live-adapter.ts";
import { OFFERS_ID } from "../../../envs/versions.ts";
import { LiveAgent } from "../../../live/agent.ts";
import type { AgentOptions } from "../../../live/contract.ts";
import { loadLiveAdapter } from "../../../live/load-adapter.ts";
import { ownSide } from "../../../live/scenario-side.ts";
import { assertDeadlineCompatible } from "../../../policies/file/load.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { validatePolicy } from "../../../policies/file/schema.ts";
import { InputError, withErrorContext } from "../../../src/errors.ts";
import { parseConductOption } from "../../../src/negotiators/conduct-option.ts";
import { mergeConductRules } from "../../../src/negotiators/conduct-rules.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";
import { loadPolicy } from "../../setup/input-resolver.ts";
import { type LoadedScenario, loadScenario } from "../../setup/scenario-loader.ts";
import { parseList } from "../../support/lists.ts";
import { checkDeployedScenario } from "./training-scenario.ts";

/** Selects the scenario and side that a policy plays. */
export interface SideOptions {
  /** A bundled name, a file, a directory or a scenario object. */
  readonly scenario?: string | Scenario;
  /** The two profiles to use, if the scenario has more. */
  readonly profiles?: string | readonly string[];
  /** By name, or as 1 or 2. @defaultValue the first */
  readonly side?: string | number;
}

export const SIDE_OPTIONS = {
  scenario: z.union([z.string().min(1, "expected a scenario"), z.looseObject({})]),
  profiles: z.union([z.string(), z.array(z.string())]),
  side: z.union([z.string(), z.number()]),
};

export interface NamedPolicy {
  /** The policy's name in messages. */
  readonly name: string;
  readonly policy: Policy;
}

/** Loads a policy file, or validates a policy object. */
export async function resolvePolicy(source: string | Policy): Promise<NamedPolicy> {
  if (typeof source === "string") return { name: source, policy: await loadPolicy(source) };
  return { name: "policy", policy: withErrorContext("policy", () => validatePolicy(source)) };
}

/** Returns the policy with `rounds` as its default deadline. @throws InputError If it was trained for one other. */
export function setDefaultRounds({ name, policy }: NamedPolicy, rounds = policy.frame.rounds): NamedPolicy {
  withErrorContext(name, () => assertDeadlineCompatible(policy, { rounds }));
  return { name, policy: { ...policy, frame: { ...policy.frame, rounds } } };
}

/** Returns the policy with the rules of the option `conduct` stored over its own. */
export function addConductRules({ name, policy }: NamedPolicy, option: unknown): NamedPolicy {
  const rules = parseConductOption(option);
  if (rules === undefined) return { name, policy };
  if (policy.environment !== OFFERS_ID || policy.parties !== undefined)
    throw new InputError(
      `${name}: conduct rules need a policy of ${OFFERS_ID} with 2 parties, got ${policy.environment} with ${policy.parties ?? 2}`,
    );
  return { name, policy: { ...policy, conduct: mergeConductRules(policy.conduct, rules) } };
}

/** Loads the adapter that runs a policy in a `LiveAgent`. An `InputError` names the policy. */
export function loadPolicyAdapter({ name, policy }: NamedPolicy): Promise<LiveAdapter> {
  return loadLiveAdapter(policy).catch((error) => {
    throw error instanceof InputError ? error.addContext(name) : error;
  });
}

/** Loads the scenario that `source` names. A scenario object is returned unchanged. */
export async function resolveScenario(
  source: string | Scenario,
  profiles: SideOptions["profiles"],
  parties?: number,
): Promise<Omit<LoadedScenario, "available">> {
  if (typeof source !== "string") return { scenario: source, notes: [] };
  if (profiles !== undefined) return loadScenario(source, { profiles: parseList<never>(profiles), parties });
  const loaded = await loadScenario(source);
  // A scenario with only the agent's profile serves any number of parties.
  return parties === undefined || loaded.scenario.profiles.length === 1
    ? loaded
    : loadScenario(source, { parties });
}

/** Loads `scenario`, or else the bundled scenario from `getDefault`, which `profiles` may reorder. */
export async function loadScenarioOrDefault(
  { scenario, profiles }: SideOptions,
  getDefault: () => Promise<Scenario | string>,
): Promise<Omit<LoadedScenario, "available">> {
  if (scenario !== undefined) return resolveScenario(scenario, profiles);
  const source = await getDefault();
  return resolveScenario(
    typeof source === "string" || profiles === undefined ? source : source.name,
    profiles,
  );
}

/**
 * Creates the agent and its one-sided scenario. Returns `undefined` if no `scenario` is set.
 * @throws InputError If the policy is incompatible with the scenario or side.
 */
export async function createLiveAgent(
  { name, policy }: NamedPolicy,
  { scenario: source, profiles, side, conduct }: SideOptions & Pick<AgentOptions, "conduct">,
): Promise<{ agent: LiveAgent; sideScenario: Scenario; notes: readonly string[] } | undefined> {
  if (source === undefined) {
    if (side === undefined && profiles === undefined) return undefined;
    throw new InputError(`${side === undefined ? "--profiles" : "--side"} needs --scenario`);
  }
  const adapter = await loadPolicyAdapter({ name, policy });
  const { scenario, notes } = await resolveScenario(source, profiles, policy.parties);
  const sideScenario = withErrorContext(typeof source === "string" ? source : "scenario", () =>
    ownSide(scenario, side),
  );
  const agent = withErrorContext(name, () => new LiveAgent(policy, scenario, { side, conduct, adapter }));
  return { agent, sideScenario, notes: [...notes, ...(await checkDeployedScenario(name, policy, scenario))] };
}
