// The scenarios of `market` and of the dialogue environments, which are not multi-attribute scenarios.
import type { AnyScenario } from "../../../envs/core/definition.ts";
import { findEnvironment } from "../../../envs/registry.ts";
import { MARKET_ID } from "../../../envs/versions.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { InputError, withErrorContext } from "../../../src/errors.ts";
import { LIMITS } from "../../../src/limits.ts";
import { decodeText } from "../../../src/parsing/source-file.ts";
import { parseVersioned } from "../../../src/parsing/versioned.ts";
import { getBundledPaths } from "../../setup/bundled-scenarios.ts";
import { loadScenariosFor } from "../../setup/input-resolver.ts";
import { readSourceFile } from "../../support/read-file.ts";

const SIDE_VERSION = 1;

/** Serializes a one-sided scenario of the environment `environmentId`. */
export function formatSideFile(environmentId: string, sideScenario: AnyScenario): string {
  return `${JSON.stringify({ format: getSideFormat(environmentId), version: SIDE_VERSION, ...sideScenario })}\n`;
}

/** Loads a whole scenario of the policy's environment, or a file that `formatSideFile` wrote. */
export async function loadOwnFormatScenario(
  { environment }: Policy,
  source: string | AnyScenario,
): Promise<AnyScenario> {
  if (typeof source !== "string") return source;
  if (/\.json$/i.test(source)) {
    const format = getSideFormat(environment);
    const { bytes } = await readSourceFile(source, LIMITS.fileBytes);
    if (withErrorContext(source, () => decodeText(bytes)).includes(format))
      return withErrorContext(source, () => parseVersioned(bytes, format, SIDE_VERSION) as AnyScenario);
  }
  const scenarios = await loadScenariosFor(environment, source);
  if (scenarios.length > 1) throw new InputError(`${source}: expected 1 scenario, found ${scenarios.length}`);
  return scenarios[0];
}

/** Returns the name of the policy's first bundled training scenario. @throws InputError If there is none. */
export function getOwnFormatDefault(policyName: string, { environment, training }: Policy): string {
  const bundled = getBundledPaths(findEnvironment(environment).name);
  const name = training.scenarios.find((candidate) => bundled.has(candidate));
  if (name !== undefined) return name;
  throw new InputError(`${policyName}: the policy was trained on no bundled scenario; specify --scenario`);
}

function getSideFormat(environmentId: string): string {
  return environmentId === MARKET_ID ? "negotiation-gym/market-side" : "negotiation-gym/dialogue-side";
}
