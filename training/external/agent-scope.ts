import { AsyncLocalStorage } from "node:async_hooks";
import type { MaybePromise } from "../../src/maybe-promise.ts";

interface Closable {
  close?(): MaybePromise<void>;
}

const currentScope = new AsyncLocalStorage<AgentScope>();

/** The agents of one run or one worker thread, which share their processes until the scope is closed. */
export class AgentScope {
  private readonly agents = new Map<unknown, MaybePromise<Closable>>();

  /** Runs `callback` in a new scope, and then closes the scope's agents. */
  static async runAndClose<Result>(callback: () => Promise<Result>): Promise<Result> {
    const scope = new AgentScope();
    try {
      return await scope.run(callback);
    } finally {
      await Promise.allSettled(scope.agents.values().map(async (agent) => (await agent).close?.()));
    }
  }

  /** Returns the current scope's agent for `key`. Outside any scope, the caller owns a new one. */
  static getAgent<Agent extends MaybePromise<Closable>>(key: unknown, create: () => Agent): Agent {
    return (currentScope.getStore()?.agents.getOrInsertComputed(key, create) ?? create()) as Agent;
  }

  run<Result>(callback: () => Result): Result {
    return currentScope.run(this, callback);
  }
}
