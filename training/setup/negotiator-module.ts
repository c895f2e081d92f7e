import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { AsyncNegotiator } from "../../envs/core/async-negotiator.ts";
import { getErrorMessage, InputError } from "../../src/errors.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { trackImports } from "./module-imports.ts";
import type { UserAgent } from "./options.ts";
import type { AgentFactory } from "./task.ts";

/** A module's default export. With `threads`, each worker thread imports its own copy of the module. */
type ModuleExport = Partial<UserAgent<unknown>> & { readonly threads?: boolean };

const threadSafePaths = new WeakMap<AgentFactory, string>();

/** Returns the absolute path of the module that `agent` came from, if that module may run on worker threads. */
export function getThreadSafePath(agent: AgentFactory): string | undefined {
  return threadSafePaths.get(agent);
}

/**
 * Imports a module whose default export is a negotiator factory. The module runs with the user's permissions.
 * @throws InputError If the module is invalid or throws. `cause` is the thrown value.
 */
export async function importNegotiator(path: string, name = path): Promise<AgentFactory> {
  const moduleExports: { default?: ModuleExport } = await trackImports(
    () => import(pathToFileURL(resolve(path)).href),
  ).catch((cause: unknown) => {
    throw new InputError(`${path}: the module failed to load: ${getErrorMessage(cause)}`, { cause });
  });
  const factory = moduleExports.default;
  if (typeof factory?.create !== "function") {
    throw new InputError(
      `${path}: the default export must be a negotiator factory, an object with create(view)`,
    );
  }
  const agent: UserAgent<unknown> = {
    name,
    weight: factory.weight,
    create: (view, context) =>
      wrapNegotiator(
        path,
        callModuleCode(path, () => factory.create?.(view, context)),
      ),
    close: () => factory.close?.(),
  };
  const converted = toAgentFactory(agent);
  if (factory.threads === true) threadSafePaths.set(converted, resolve(path));
  return converted;
}

/** Types a user's factory as a task's. Only `isolateAgent` calls it, with an `AgentContext` in place of the game. */
export function toAgentFactory(agent: UserAgent): AgentFactory {
  return agent as unknown as AgentFactory;
}

function wrapNegotiator(
  path: string,
  negotiator: AsyncNegotiator<Message> | undefined,
): AsyncNegotiator<Message> {
  if (typeof negotiator?.respond !== "function")
    throw new InputError(`${path}: create(view) must return an object with respond(), and cannot be async`);
  return {
    reset:
      negotiator.reset && ((opponentName) => callModuleCode(path, () => negotiator.reset?.(opponentName))),
    respond: () => callModuleCode(path, () => negotiator.respond()),
    onSessionEnd:
      negotiator.onSessionEnd && ((end) => callModuleCode(path, () => negotiator.onSessionEnd?.(end))),
  };
}

function callModuleCode<Result>(path: string, call: () => Result): Result {
  const rethrow = (cause: unknown): never => {
    throw new InputError(`${path}: the module threw: ${getErrorMessage(cause)}`, { cause });
  };
  try {
    const result = call();
    if (!(result instanceof Promise)) return result;
    const wrapped = result.catch(rethrow);
    // The caller may discard the promise, and an unhandled rejection would terminate the process.
    wrapped.catch(() => {});
    return wrapped as Result;
  } catch (cause) {
    return rethrow(cause);
  }
}
