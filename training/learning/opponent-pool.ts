import type { EnvironmentDefinition } from "../../envs/core/definition.ts";
import { type LoadedPolicy, loadPolicyModel } from "../../policies/file/load.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { createControlledNegotiator } from "../../policies/policy-negotiator.ts";
import type { Negotiator } from "../../src/negotiators/negotiator.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { Random, type Seed } from "../../src/random.ts";
import type { AgentFactory } from "../setup/task.ts";
import { computeSum } from "../statistics/scores.ts";

/** Opponents with their relative probabilities, which default to equal. */
export interface OpponentMixture {
  readonly opponents: readonly AgentFactory[];
  readonly opponentWeights?: readonly number[] | undefined;
}

/** Policies with the same codec, acting as one opponent that draws one of them for each session. */
export class OpponentPool implements AgentFactory {
  readonly name: string;
  readonly policies: Policy[] = [];
  readonly loadedPolicies: LoadedPolicy<unknown, Message>[] = [];
  /**
   * The probability of each policy. By default half of the sessions use the latest policy and half a random one,
   * because training against only the latest policy cycles.
   */
  weights: readonly number[] | undefined = undefined;
  private readonly environment: EnvironmentDefinition;
  private readonly random: Random;

  /** @param stream The name of the pool's random stream. */
  constructor(environment: EnvironmentDefinition, name: string, stream = name) {
    this.environment = environment;
    this.name = name;
    this.random = new Random(0, stream);
  }

  add(policy: Policy): void {
    this.policies.push(policy);
    this.loadedPolicies.push(loadPolicyModel(policy, this.environment));
  }

  reseed(seed: Seed): void {
    this.random.reseed(seed);
  }

  /** Returns a mixture in which this pool plays `fraction` of the episodes, and `others` share the rest by weight. */
  mixWithOpponents(others: OpponentMixture, fraction: number): OpponentMixture {
    if (fraction === 1) return { opponents: [this], opponentWeights: undefined };
    const { opponents, opponentWeights = opponents.map(() => 1) } = others;
    const total = computeSum(opponentWeights);
    return {
      opponents: [...opponents, this],
      opponentWeights: [...opponentWeights.map((weight) => ((1 - fraction) * weight) / total), fraction],
    };
  }

  create(view: unknown): Negotiator<Message> {
    let [activePolicy] = this.loadedPolicies;
    // All policies have the same codec, so they can share one action controller.
    const { reset, respond } = createControlledNegotiator(
      activePolicy.codec.attach(view),
      activePolicy.rewardHasTimeCost,
      (observation) => activePolicy.model.selectAction(observation),
    );
    return {
      respond,
      reset: () => {
        activePolicy = this.loadedPolicies[this.samplePolicyIndex()];
        reset();
      },
    };
  }

  private samplePolicyIndex(): number {
    const { random, weights, policies } = this;
    if (weights === undefined)
      return random.next() < 0.5 ? policies.length - 1 : random.nextInt(policies.length);
    let remainder = random.next();
    let index = 0;
    while (index < weights.length - 1 && remainder >= weights[index]) remainder -= weights[index++];
    return index;
  }
}
