import { type ActionController, getNextMessage } from "../envs/core/codec.ts";
import type { EnvironmentDefinition } from "../envs/core/definition.ts";
import type { Observation } from "../envs/core/env.ts";
import type { Seat } from "../envs/core/game.ts";
import type { ConductRules } from "../src/negotiators/conduct-rules.ts";
import type { Negotiator, NegotiatorFactory } from "../src/negotiators/negotiator.ts";
import type { Message } from "../src/protocol/frame.ts";
import { assertPolicyCompatible, type FrameScope, type LoadedPolicy, loadPolicyModel } from "./file/load.ts";
import type { Policy } from "./file/policy.ts";
import { observeUndominated } from "./policy-decision.ts";

/** Runs a trained policy without learning: always selects the best known legal action. */
export class PolicyAgent<View = unknown, Move extends Message = Message>
  implements NegotiatorFactory<View, Move>
{
  readonly name: string;
  readonly policy: Policy;
  /** The number of decisions by all negotiators of this agent. */
  decisionCount = 0;
  /** The number of those decisions left to the controller's fallback, because the state had too few visits. */
  fallbackCount = 0;
  private readonly loaded: LoadedPolicy<View, Move>;

  constructor(name: string, policy: Policy, environment: EnvironmentDefinition<View, Move>) {
    this.name = name;
    this.policy = policy;
    this.loaded = loadPolicyModel(policy, environment);
  }

  /** Throws an `InputError` unless the policy was trained for this frame, deadline and seat. */
  assertCompatible(frame: FrameScope, seat: Seat): void {
    assertPolicyCompatible(this.policy, frame, seat);
  }

  create(view: View): Negotiator<Move> {
    return this.createWithConduct(view, undefined);
  }

  /** Creates a negotiator. @param conduct Enables the conduct rules, and overrides the policy's own. */
  createWithConduct(view: View, conduct: ConductRules | undefined): Negotiator<Move> {
    return createControlledNegotiator(
      this.loaded.codec.attach(view, conduct),
      this.loaded.rewardHasTimeCost,
      (observation) => {
        const action = this.loaded.model.selectAction(observation);
        this.decisionCount++;
        if (action < 0) this.fallbackCount++;
        return action;
      },
    );
  }
}

/** Wraps `controller` as a negotiator. @param selectAction Returns an action, or -1 to use the fallback action. */
export function createControlledNegotiator<Move extends Message>(
  controller: ActionController<Move>,
  rewardHasTimeCost: boolean,
  selectAction: (observation: Observation) => number,
): Required<Negotiator<Move>> {
  const selectActionOrFallback = (): number => {
    const action = selectAction(observeUndominated(controller, rewardHasTimeCost));
    return action < 0 ? controller.fallback() : action;
  };
  return {
    reset: () => controller.reset(),
    respond: () => getNextMessage(controller, selectActionOrFallback),
  };
}
