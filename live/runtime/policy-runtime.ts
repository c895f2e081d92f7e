import type { ActionController } from "../../envs/core/codec.ts";
import type { AnyScenario } from "../../envs/core/definition.ts";
import type { Observation } from "../../envs/core/env.ts";
import type { Seat } from "../../envs/core/game.ts";
import type { LiveAdapter, LiveGame } from "../../envs/core/live-adapter.ts";
import { DIALOGUE_VERSIONS } from "../../envs/versions.ts";
import {
  assertDeadlineCompatible,
  assertPolicyCompatible,
  type LoadedPolicy,
  loadPolicyModel,
} from "../../policies/file/load.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { validatePolicy } from "../../policies/file/schema.ts";
import type { Model } from "../../policies/model.ts";
import { observeUndominated } from "../../policies/policy-decision.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Explanation } from "../contract.ts";
import { explainTurn } from "./explainer.ts";
import type { OnlineLearner } from "./online-learning.ts";
import { encodeDecision, type SessionLog } from "./session-replayer.ts";
import { SessionRuntime, type SessionRuntimeOptions } from "./session-runtime.ts";

const AGENT_CLASS_BY_ENTRY: Readonly<Record<string, string>> = {
  market: "MarketAgent",
  persuasion: "PersuasionAgent",
  dialogue: "DialogueAgent",
};

export interface RuntimeOptions extends SessionRuntimeOptions {
  /** The scenario, with the agent's preferences only. */
  readonly scenario: AnyScenario;
  /** The agent's party index. */
  readonly side: number;
  /** See `LiveAdapter.createGame`. */
  readonly parties?: readonly string[];
  /** @defaultValue the policy's deadline */
  readonly rounds: number | undefined;
  /** Returns why the operator forbids the action `label` in `game`. Past decisions still replay. */
  getVetoReason?(label: string, game: LiveGame): string | undefined;
}

/** Runs one policy for one side of one scenario, in any environment. All sessions of an agent share it. */
export class PolicyRuntime<AdapterGame extends LiveGame = LiveGame> extends SessionRuntime<AdapterGame> {
  readonly policy: Policy;
  readonly adapter: LiveAdapter<AdapterGame>;
  readonly codec: LoadedPolicy<unknown, Message>["codec"];
  readonly rewardHasTimeCost: boolean;
  /** The seats of the agent's side that the policy was trained in. */
  readonly seats: readonly Seat[];
  private readonly getOperatorVetoReason: RuntimeOptions["getVetoReason"];
  model: Model;
  learning: OnlineLearner | undefined = undefined;

  /** @throws InputError if `policy` is incompatible with the adapter's codec, the deadline or the side. */
  constructor(policy: Policy, adapter: LiveAdapter<AdapterGame>, options: RuntimeOptions) {
    const { scenario, side, rounds } = options;
    const { codec, model, rewardHasTimeCost } = withPolicyContext(() => loadPolicyModel(policy, adapter));
    const game = adapter.createGame(scenario, side, rounds ?? policy.frame.rounds, options.parties);
    super(game, (sessionGame, conduct) => codec.attach(sessionGame.view(side), conduct), options);
    this.policy = policy;
    this.adapter = adapter;
    this.codec = codec;
    this.replayer.getActionIndex = (action) => codec.actionSpace.getIndex(action);
    this.model = model;
    this.getOperatorVetoReason = options.getVetoReason;
    this.rewardHasTimeCost = rewardHasTimeCost;
    this.seats = game.seats.filter(
      (seat) =>
        seat.side === side &&
        policy.seats.some((trained) => trained.side === side && trained.order === seat.order),
    );
    this.assertSeatCompatible(this.seats[0] ?? { side, order: 0 });
  }

  get fallbackName(): string {
    return this.replayer.controller.fallbackName ?? this.adapter.fallbackName;
  }

  /** Makes all later decisions with the table of `learning`. */
  enableLearning(learning: OnlineLearner): void {
    this.learning = learning;
    this.model = learning.learner.table;
  }

  override onSessionEnd(sessionLog: SessionLog, beforeLearning?: () => void): void {
    if (!this.learning?.isAutomatic) return;
    beforeLearning?.();
    this.learnFromSession(sessionLog);
  }

  explainTurn(sessionLog: SessionLog, turn: number): Explanation {
    return explainTurn(this, sessionLog, turn);
  }

  /** Returns the observation of the loaded session, with dominated and forbidden actions masked. */
  observeAllowed(controller: ActionController<Message>): Observation {
    const observation = observeUndominated(controller, this.rewardHasTimeCost);
    if (this.getOperatorVetoReason === undefined && !this.replayer.game.requiresCounterOffer)
      return observation;
    const mask = observation.mask.map(
      (isLegal, action) => isLegal && this.getVetoReason(action) === undefined,
    );
    return { features: observation.features, mask };
  }

  /** Returns why the live agent must not take `action` in the loaded session, although the environment allows it. */
  getVetoReason(action: number): string | undefined {
    const { game } = this.replayer;
    const label = this.codec.actionSpace.labels[action];
    return label === "reject" && game.requiresCounterOffer
      ? "the offer on the table is not binding, so it gets a counter-offer"
      : this.getOperatorVetoReason?.(label, game);
  }

  /** Learns from an ended session, if learning is enabled. */
  learnFromSession(sessionLog: SessionLog): void {
    this.replayer.invalidateSession();
    this.learning?.learnFromSession(sessionLog, this.mergeConduct(sessionLog.terms?.gameTerms.conduct));
    if (sessionLog.terms !== undefined) this.termsCache.evictTerms(sessionLog.terms);
  }

  protected override getSeat(order: number): Seat {
    return (
      this.seats.find((trained) => trained.order === order) ?? this.assertSeatCompatible(super.getSeat(order))
    );
  }

  protected override isRandomised(terms: SessionLog["terms"]): boolean {
    return this.policy.conduct !== undefined || super.isRandomised(terms);
  }

  protected override assertDeadline(rounds: number): void {
    assertDeadlineCompatible(this.policy, { rounds });
  }

  private assertSeatCompatible(seat: Seat): Seat {
    const { frame, multilateralPartyCount: partyCount } = this.game;
    withPolicyContext(() => assertPolicyCompatible(this.policy, { ...frame, partyCount }, seat));
    return seat;
  }

  protected makeDecision(controller: ActionController<Message>): number {
    const observation = this.observeAllowed(controller);
    const greedyAction = this.model.selectAction(observation);
    this.decisionCount++;
    if (greedyAction < 0) {
      this.fallbackCount++;
      return encodeDecision(controller.fallback(), "fallback");
    }
    const exploratoryAction = this.learning?.sampleExploratoryAction(observation) ?? -1;
    return exploratoryAction < 0 || exploratoryAction === greedyAction
      ? encodeDecision(greedyAction, "policy")
      : encodeDecision(exploratoryAction, "exploration");
  }
}

/** Runs `operation`, and attributes any `InputError` to the policy. */
export function withPolicyContext<Result>(operation: () => Result): Result {
  return withErrorContext("the policy", operation);
}

/** Returns a validated copy of a policy. @throws InputError if it is malformed, or `adapter` cannot run it. */
export function parsePolicy(input: unknown, adapter: LiveAdapter): Policy {
  return withPolicyContext(() => {
    const policy = validatePolicy(input);
    if (policy.environment !== adapter.environmentId)
      throw createEnvironmentError(policy, adapter.environmentId);
    return policy;
  });
}

/** Creates the error for a policy that was not trained in the environment `expectedId`. */
export function createEnvironmentError({ environment }: Policy, expectedId: string): InputError {
  const name = environment.replace(/-v\d+$/, "");
  const entry = Object.hasOwn(DIALOGUE_VERSIONS, name) ? "dialogue" : name;
  const hint =
    Object.hasOwn(AGENT_CLASS_BY_ENTRY, entry) && !expectedId.startsWith(`${name}-v`)
      ? `which needs a ${AGENT_CLASS_BY_ENTRY[entry]}, from negotiation-gym/live/${entry}`
      : `but this live agent plays ${formatValue(expectedId)}`;
  return new InputError(`environment is ${formatValue(environment)}, ${hint}`);
}
