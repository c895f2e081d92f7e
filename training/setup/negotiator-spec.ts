import type { Policy } from "../../policies/file/policy.ts";
import { validatePolicy } from "../../policies/file/schema.ts";
import { type FittedModel, validateFittedModel } from "../../policies/fitted/file.ts";
import { FittedAgent } from "../../policies/fitted/fitted-agent.ts";
import { resolveHeuristics } from "../../policies/heuristic/heuristic-set.ts";
import { TunedRule, type Tuning } from "../../policies/heuristic/offers/tuned-rule.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import { AgentScope } from "../external/agent-scope.ts";
import { ExternalAgent } from "../external/external-agent.ts";
import type { LoadedEnvironment } from "./loaded-environment.ts";
import { getThreadSafePath, importNegotiator } from "./negotiator-module.ts";
import { DEFAULTS, type TaskOptions } from "./options.ts";
import type { AgentFactory } from "./task.ts";

/** A negotiator as plain data. Its JSON is digested into checkpoint file names. */
export type NegotiatorSpec = { readonly name: string } & (
  | { readonly kind: "heuristic" }
  | { readonly kind: "policy"; readonly policy: Policy }
  | { readonly kind: "tuned"; readonly tuning: Tuning }
  | { readonly kind: "fitted"; readonly model: FittedModel }
  /** An agent in another process. `name` says which. */
  | { readonly kind: "external" }
  /** A module that allows worker threads. */
  | { readonly kind: "module"; readonly path: string }
  /** User code, which cannot leave the thread that loaded it. */
  | { readonly kind: "code" }
);

/** Tests whether the agent is the user's code or another process, which can keep state and respond asynchronously. */
export function isUserAgent({ kind }: NegotiatorSpec): boolean {
  return kind === "code" || kind === "module" || kind === "external";
}

const originalAgents = new WeakMap<NegotiatorSpec, AgentFactory>();

/** Converts an agent to plain data for a job. User code is represented only by its name. */
export function serializeAgent(agent: AgentFactory, { heuristics }: LoadedEnvironment): NegotiatorSpec {
  const { name } = agent;
  let data: NegotiatorSpec = {
    name,
    kind: heuristics.entries.some(({ factory }) => factory === agent) ? "heuristic" : "code",
  };
  if (agent instanceof PolicyAgent) data = { name, kind: "policy", policy: agent.policy };
  if (agent instanceof TunedRule) data = { name, kind: "tuned", tuning: agent.tuning };
  if (agent instanceof FittedAgent) data = { name, kind: "fitted", model: agent.model };
  if (agent instanceof ExternalAgent) data = { name, kind: "external" };
  const path = getThreadSafePath(agent);
  if (path !== undefined) data = { name, kind: "module", path };
  originalAgents.set(data, agent);
  return data;
}

/** Rebuilds an agent from `data`. This runs code for a `module` or `external` agent, so check where `data` came from. */
export async function deserializeAgent(
  data: NegotiatorSpec,
  { heuristics, definition: environment }: LoadedEnvironment,
  options: TaskOptions,
): Promise<AgentFactory> {
  const original = originalAgents.get(data);
  if (original !== undefined) return original;
  if (data.kind === "heuristic") return resolveHeuristics(heuristics, data.name)[0];
  if (data.kind === "policy") return new PolicyAgent(data.name, validatePolicy(data.policy), environment);
  if (data.kind === "tuned") return new TunedRule(data.tuning);
  if (data.kind === "fitted") return new FittedAgent(data.name, validateFittedModel(data.model));
  if (data.kind === "external") return getExternalAgent(data.name, options);
  if (data.kind === "module")
    return AgentScope.getAgent(`${data.path} ${data.name}`, () => importNegotiator(data.path, data.name));
  throw new InputError(`the negotiator ${formatValue(data.name)} is code, and workers take only data`);
}

/** Returns the current run's agent called `name`, such as `genius:CLASS`. */
export function getExternalAgent(
  name: string,
  { agentTimeout = DEFAULTS.agentTimeout }: TaskOptions,
): Promise<ExternalAgent> {
  return AgentScope.getAgent(name, () => ExternalAgent.create(name, agentTimeout));
}
