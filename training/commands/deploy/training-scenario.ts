import type { AnyScenario } from "../../../envs/core/definition.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { formatValue, InputError } from "../../../src/errors.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";
import { getBundledPaths } from "../../setup/bundled-scenarios.ts";
import { loadScenario } from "../../setup/scenario-loader.ts";
import {
  checkScenarioMatch,
  createScenarioRecord,
  listProfileOrders,
  type ScenarioRecord,
} from "../../setup/scenario-match.ts";
import { computeScenarioDigest } from "../../support/digest.ts";

/**
 * Returns the policy's first bundled training scenario, with the profiles in training order.
 * @throws InputError If the policy was trained on an edited copy, whose limits may differ.
 */
export async function getDefaultScenario(name: string, policy: Policy): Promise<Scenario | undefined> {
  const scenario = await findBundledScenario(policy.training);
  const [bundledName] = listBundledNames(policy.training);
  if (scenario !== undefined || bundledName === undefined) return scenario;
  throw new InputError(
    `${name}: the training scenario ${formatValue(bundledName)} is not the bundled one; specify --scenario`,
  );
}

/** Returns a policy's scenario record. Missing digests are computed from the bundled scenario, if any. */
export async function loadScenarioRecord({ training }: Policy): Promise<ScenarioRecord> {
  if (training.scenarios.length !== 1 || training.spaceDigest !== undefined) return training;
  const scenario = await findBundledScenario(training);
  return scenario === undefined ? training : createScenarioRecord([scenario]);
}

/** Runs `checkScenarioMatch` for a policy that is to be deployed on one scenario. */
export async function checkDeployedScenario(
  name: string,
  policy: Policy,
  scenario: AnyScenario,
  isPartial = false,
): Promise<string[]> {
  return checkScenarioMatch(name, await loadScenarioRecord(policy), [scenario], isPartial);
}

async function findBundledScenario(record: ScenarioRecord): Promise<Scenario | undefined> {
  for (const name of listBundledNames(record)) {
    const profileOrders = listProfileOrders((await loadScenario(name)).scenario);
    const match = profileOrders.find((scenario) => record.digests?.includes(computeScenarioDigest(scenario)));
    if (match !== undefined) return match;
  }
  return undefined;
}

function listBundledNames({ scenarios }: ScenarioRecord): string[] {
  const bundled = getBundledPaths();
  return scenarios.filter((name) => bundled.has(name));
}
