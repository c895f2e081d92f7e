import { getDeadlineWarnings } from "../policies/file/load.ts";
import type { Policy } from "../policies/file/policy.ts";
import { validatePolicy } from "../policies/file/schema.ts";
import { InputError, withErrorContext } from "../src/errors.ts";
import { BaseAgent } from "./base-agent.ts";
import type { Agent, AgentOptions } from "./contract.ts";
import { OnlineLearner } from "./runtime/online-learning.ts";
import type { PolicyRuntime } from "./runtime/policy-runtime.ts";

/** The members common to the agents that run a trained policy, and can update it on-line. */
export abstract class LearningAgent<
  Runtime extends PolicyRuntime = PolicyRuntime,
> extends BaseAgent<Runtime> {
  readonly notes: readonly string[];
  readonly orders: Agent["orders"];
  readonly hiddenDeadline: boolean;
  readonly fallback: string;

  constructor(runtime: Runtime, learn: AgentOptions["learn"]) {
    super(runtime);
    const { policy, game, adapter, seats } = runtime;
    if (learn) {
      withErrorContext("the policy cannot learn on-line", () =>
        runtime.enableLearning(new OnlineLearner(policy, game, adapter, learn === true ? {} : learn)),
      );
    }
    this.notes = getDeadlineWarnings("the policy", policy, game.frame);
    this.orders = [...new Set(seats.map(({ order }) => (order === 0 ? "opening" : "answering")))];
    this.hiddenDeadline = policy.hiddenDeadline === true;
    this.fallback = runtime.fallbackName;
  }

  get learned(): number {
    return this.runtime.learning?.sessionCount ?? 0;
  }

  learnFromSession(state: unknown): void {
    const { runtime } = this;
    if (runtime.learning === undefined)
      throw new InputError("cannot learn from a session: the agent was created without the option learn");
    const sessionLog = runtime.resumeSession(state);
    if (runtime.replayer.game.session.ending === undefined && !sessionLog.isExpired)
      throw new InputError('cannot learn from a session with status "running"; expected an ended session');
    runtime.learnFromSession(sessionLog);
  }

  /** Returns a copy of the policy, including all on-line updates so far. */
  toPolicy(): Policy {
    const { learning, policy } = this.runtime;
    return validatePolicy(learning?.sessionCount ? learning.createUpdatedPolicy() : policy);
  }
}

/** Throws an `InputError` if `conduct` is given to an agent that would ignore it. */
export function assertNoConduct(conduct: unknown, { environment }: Policy): void {
  if (conduct !== undefined)
    throw new InputError(`conduct applies only to the environment offers, got ${environment}`);
}
