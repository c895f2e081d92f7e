import { KIND_LABELS } from "../../envs/core/plugins/registry.ts";
import { listOffersComponents } from "../../envs/offers/plugins/built-in.ts";
import { findEnvironment, formatEnvironmentId, listEnvironments } from "../../envs/registry.ts";
import { listRewardSchemes } from "../../envs/rewards/resolve.ts";
import { loadHeuristics } from "../../policies/heuristic/registry.ts";
import { getAlgorithms } from "../learning/training.ts";
import { listBundledScenarios } from "../setup/bundled-scenarios.ts";
import { DEFAULTS } from "../setup/options.ts";
import { listPretrainedPolicies } from "../setup/pretrained.ts";

export interface RegistryEntry {
  readonly name: string;
  readonly summary: string;
}

export type RegistryListing = Record<
  "environments" | "scenarios" | "agents" | "groups" | "algorithms" | "rewards" | "components",
  RegistryEntry[]
>;

/** Lists every name that an option accepts. The scenarios, agents and groups are those of `env`. */
export async function list({ env = DEFAULTS.env }: { readonly env?: string } = {}): Promise<RegistryListing> {
  const registration = findEnvironment(env);
  const { scenarios } = await registration.load();
  const { entries: members, groups } = await loadHeuristics(registration.name);
  return {
    environments: await Promise.all(
      listEnvironments().map(async (environment) => ({
        name: formatEnvironmentId(environment),
        summary: (await environment.load()).summary,
      })),
    ),
    scenarios: listBundledScenarios(scenarios && registration.name).map(({ name, description }) => ({
      name,
      summary: description,
    })),
    agents: [
      ...members.map(({ factory, summary }) => ({ name: factory.name, summary })),
      ...listPretrainedPolicies(registration.name),
    ],
    groups: Object.entries(groups).map(([name, names]) => ({ name, summary: names.join(", ") })),
    algorithms: Object.entries(getAlgorithms()).map(([name, { summary = "" }]) => ({ name, summary })),
    rewards: listRewardSchemes().map(({ name, summary = "" }) => ({ name, summary })),
    components: (["observation", "actions", "opponentModel"] as const)
      .flatMap((kind) => (registration.name === "offers" ? listOffersComponents(kind) : []))
      .map(({ kind, name, summary }) => ({
        name,
        summary: [KIND_LABELS[kind], summary ?? []].flat().join(": "),
      })),
  };
}
