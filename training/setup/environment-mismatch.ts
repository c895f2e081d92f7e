import { listEnvironments } from "../../envs/registry.ts";
import { InputError } from "../../src/errors.ts";
import { loadScenarios, loadScenariosWithFormat } from "./scenario-loader.ts";

/** Returns a handler for load errors that names the environment to which `source` belongs, or else rethrows. */
export function diagnoseEnvironmentMismatch(
  source: string,
  hint: string,
): (error: unknown) => Promise<never> {
  return async (error) => {
    if (!(error instanceof InputError && (error.code === "unknown-key" || error.code === "unknown-scenario")))
      throw error;
    for (const { name, load } of listEnvironments()) {
      const { scenarios: format } = await load();
      const loading =
        format === undefined ? loadScenarios([source]) : loadScenariosWithFormat(source, name, format);
      if (await loading.catch(() => undefined))
        throw new InputError(`${source}: the scenario belongs to the environment ${name}; ${hint}`);
    }
    throw error;
  };
}
