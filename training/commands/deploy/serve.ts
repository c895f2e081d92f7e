import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { OFFERS_ID } from "../../../envs/versions.ts";
import { ownSide } from "../../../live/scenario-side.ts";
import { SERVER_DEFAULTS } from "../../../live/server/defaults.ts";
import { type ServeOptions, type Server, serve } from "../../../live/server/index.ts";
import { getDeadlineWarnings } from "../../../policies/file/load.ts";
import { InputError } from "../../../src/errors.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";
import { createSlug } from "../../records/output-directory.ts";
import { isPretrainedName } from "../../setup/pretrained.ts";
import {
  loadPolicyAdapter,
  loadScenarioOrDefault,
  type NamedPolicy,
  resolvePolicy,
  type SideOptions,
} from "./inputs.ts";
import { getOwnFormatDefault } from "./own-format.ts";
import type { DeployedSide } from "./runtimes.ts";
import { checkDeployedScenario, getDefaultScenario } from "./training-scenario.ts";

export interface ServeFileOptions extends Omit<ServeOptions, "policy" | "scenario">, SideOptions {
  /** A policy file, a pretrained policy's name or a heuristic's name. */
  readonly policy: string;
}

/**
 * Serves a policy file or a heuristic. The default scenario is the bundled scenario that the policy was trained on, and the default
 * `data` is a directory for the scenario and side, which other servers may share.
 */
export async function serveFiles(
  options: ServeFileOptions,
): Promise<Server & { scenario: string; notes: string[] }> {
  const { getNotes, ...inputs } = await (isHeuristicName(options.policy)
    ? loadServedHeuristic(options)
    : loadServedPolicy(options));
  const { policy, scenario, side } = inputs;
  const storage = options.data === undefined && {
    data: getDefaultData(scenario.name, inputs.sideName),
    sharedData: true,
  };
  const server = await serve({ ...options, ...storage, policy, scenario, side });
  return { ...server, scenario: scenario.name, notes: getNotes(server) };
}

interface ServedInputs extends Pick<ServeOptions, "policy" | "scenario" | "side"> {
  readonly sideName: string;
  getNotes(server: Server): string[];
}

function isHeuristicName(source: string): boolean {
  return !(isPretrainedName(source) || /[\\/.]/.test(source) || existsSync(source));
}

async function loadServedHeuristic(options: ServeFileOptions): Promise<ServedInputs> {
  const { name } = (await import("../../../policies/heuristic/offers/index.ts")).heuristic(options.policy);
  const { scenario, notes } = await loadScenarioOrDefault(options, () => {
    throw new InputError(`${name} is a heuristic, so it has no default scenario; specify --scenario`);
  });
  return { policy: name, ...selectSide(scenario, options), getNotes: () => [...notes] };
}

async function loadServedPolicy(options: ServeFileOptions): Promise<ServedInputs> {
  const { name, policy } = await resolvePolicy(options.policy);
  const runtime =
    policy.environment === OFFERS_ID ? undefined : (await import("./runtimes.ts")).getRuntime(policy);
  const agentClass = runtime?.adapter.agentClass ?? "LiveAgent";
  if (agentClass === "LiveAgent") await loadPolicyAdapter({ name, policy });
  else if (agentClass !== "PersuasionAgent") {
    const scenario = options.scenario ?? getOwnFormatDefault(name, policy);
    const deployed = (await runtime?.loadSide({ name, policy }, { ...options, scenario })) as DeployedSide;
    return {
      policy,
      scenario: deployed.sideScenario,
      sideName: deployed.side,
      getNotes: () => [...deployed.notes],
    };
  }
  const { scenario, notes } = await loadServedScenario({ name, policy }, options);
  const warnings = await checkDeployedScenario(name, policy, scenario);
  return {
    policy,
    ...selectSide(scenario, options),
    getNotes: (server) => [...notes, ...warnings, ...getDeadlineWarnings(name, policy, server)],
  };
}

function selectSide(scenario: Scenario, { side }: SideOptions): Omit<ServedInputs, "policy" | "getNotes"> {
  return { scenario, side, sideName: ownSide(scenario, side).profiles[0].name };
}

/** Servers for other scenarios or sides in the same working directory must not see each other's sessions. */
function getDefaultData(...names: string[]): string {
  // Different names can have the same slug.
  const suffix = hash("sha256", JSON.stringify(names)).slice(0, 6);
  return join(SERVER_DEFAULTS.dataRoot, [...names.map(createSlug), suffix].filter(Boolean).join("-"));
}

/** Loads the scenario of `options`, or else the bundled scenario that the policy was trained on. */
export function loadServedScenario(
  { name, policy }: NamedPolicy,
  options: SideOptions,
): Promise<{ scenario: Scenario; notes: readonly string[] }> {
  return loadScenarioOrDefault(options, async () => {
    const bundled = await getDefaultScenario(name, policy);
    if (bundled !== undefined) return bundled;
    throw new InputError(`${name}: the policy was trained on no bundled scenario; specify --scenario`);
  });
}
