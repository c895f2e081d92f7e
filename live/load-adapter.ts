import { resolveNetworkCodec } from "../envs/core/definition.ts";
import type { LiveAdapter } from "../envs/core/live-adapter.ts";
import { formatEnvironmentId, listEnvironments } from "../envs/registry.ts";
import { OFFERS_ID } from "../envs/versions.ts";
import type { Policy } from "../policies/file/policy.ts";
import { createEnvironmentError } from "./runtime/policy-runtime.ts";

/**
 * Loads the adapter with which `LiveAgent` runs `policy`, using the codecs of its registered environment.
 * @throws InputError if that environment is not registered, or has no adapter for `LiveAgent`.
 */
export async function loadLiveAdapter(policy: Policy): Promise<LiveAdapter> {
  const environmentId = policy.environment;
  const definition = await listEnvironments()
    .find((entry) => formatEnvironmentId(entry) === environmentId)
    ?.load();
  const adapter = await definition?.live?.();
  if (definition === undefined || adapter?.agentClass !== "LiveAgent")
    throw createEnvironmentError(policy, OFFERS_ID);
  return {
    ...adapter,
    environmentId,
    createCodec: (settings) => definition.createCodec(settings),
    createNetworkCodec: (settings) => resolveNetworkCodec(definition, settings),
    assertComponents: definition.assertComponents,
  };
}
