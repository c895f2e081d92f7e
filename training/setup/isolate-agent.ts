import type { AsyncNegotiator } from "../../envs/core/async-negotiator.ts";
import { FittedAgent } from "../../policies/fitted/fitted-agent.ts";
import { TunedRule } from "../../policies/heuristic/offers/tuned-rule.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { InputError } from "../../src/errors.ts";
import { type MaybePromise, withTimeout } from "../../src/maybe-promise.ts";
import { Membrane } from "../../src/negotiators/membrane.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { AgentScope } from "../external/agent-scope.ts";
import { ExternalAgent } from "../external/external-agent.ts";
import { TemporaryDirectory } from "../external/reaper.ts";
import { type AgentContext, DEFAULTS, type UserAgent } from "./options.ts";
import type { AgentFactory, Task } from "./task.ts";

/**
 * Returns a factory for `agent` that cannot modify the game, as its view is wrapped in a `Membrane`, and whose
 * promises time out. This package's own agents are returned unchanged, to avoid the overhead.
 */
export function isolateAgent(
  agent: AgentFactory,
  { environment, options }: Pick<Task, "environment" | "options">,
): AgentFactory {
  const isTrusted =
    [PolicyAgent, TunedRule, FittedAgent, ExternalAgent].some(
      ({ prototype }) => prototype.create === agent.create,
    ) || environment.heuristics.entries.some(({ factory }) => factory === agent);
  if (isTrusted) return agent;
  const timeoutSeconds = options.agentTimeout ?? DEFAULTS.agentTimeout;
  return AgentScope.getAgent(agent, () =>
    createIsolatedAgent(agent as unknown as UserAgent<unknown>, timeoutSeconds),
  );
}

function createIsolatedAgent(agent: UserAgent<unknown>, timeoutSeconds: number): AgentFactory {
  const storage = new TemporaryDirectory();
  const context: AgentContext = Object.freeze({
    get storageDirectory() {
      return storage.path;
    },
  });
  const limitWait = <Value>(value: MaybePromise<Value>): MaybePromise<Value> =>
    value instanceof Promise ? withTimeout(value, timeoutSeconds) : value;
  return {
    name: agent.name,
    create(view) {
      let membrane = new Membrane();
      let negotiator: AsyncNegotiator<Message> | undefined;
      const isolated: AsyncNegotiator<Message> = {
        reset(opponentName) {
          // A negotiator that wrote to its view is replaced together with that view.
          if (membrane.isModified) {
            membrane = new Membrane();
            negotiator = undefined;
          }
          if (negotiator?.reset === undefined)
            negotiator = assertSynchronous("create", agent.create(membrane.wrapValue(view), context));
          assertSynchronous("reset", negotiator.reset?.(opponentName));
          isolated.onSessionEnd =
            negotiator.onSessionEnd && ((end) => limitWait(negotiator?.onSessionEnd?.(end)));
        },
        respond() {
          const response = limitWait((negotiator as AsyncNegotiator<Message>).respond());
          return response instanceof Promise
            ? response.then((message) => membrane.unwrapValue(message))
            : membrane.unwrapValue(response);
        },
      };
      return isolated;
    },
    async close() {
      try {
        await limitWait(agent.close?.());
      } finally {
        storage.remove();
      }
    },
  };
}

function assertSynchronous<Value>(methodName: string, value: Value): Value {
  if (!(value instanceof Promise)) return value;
  // An unhandled rejection would terminate the process.
  value.catch(() => {});
  throw new InputError(`${methodName} returned a promise; only respond, onSessionEnd and close can be async`);
}
