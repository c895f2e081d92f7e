import { formatValue, InputError } from "../../src/errors.ts";
import type { ConductRules } from "../../src/negotiators/conduct-rules.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Observation } from "./env.ts";
import type { ComponentRecord } from "./plugins/registry.ts";
import type { Discrete, MultiDiscrete, ObservationSpace } from "./spaces.ts";

/** Selects an environment's observation and decision schedule. */
export interface CodecSettings {
  readonly observation: string;
  readonly schedule: string;
  /** The side names that observations distinguish. Empty for a policy that plays many scenarios. */
  readonly sides: readonly string[];
  /** The option `parties`, if it is above 2. */
  readonly partyCount?: number;
  /** In `offers`: whether the controller reads a clock that does not depend on the deadline. */
  readonly hiddenDeadline?: boolean;
  /** In `offers`: the conduct rules that the controller enforces. */
  readonly conduct?: ConductRules;
  /** In `offers`, the names of an action set and an opponent model that replace the stock ones. */
  readonly actions?: string;
  readonly opponentModel?: string;
  /** In `persuasion`: the kinds of argument that the learner may send. @defaultValue all */
  readonly arguments?: readonly string[];
}

/**
 * Encodes a view as observations, and decodes actions to messages.
 * Training and inference share the codec, so a policy acts the same in both.
 */
export interface Codec<View, Move extends Message, Space extends ObservationSpace = MultiDiscrete> {
  readonly settings: CodecSettings;
  readonly observationSpace: Space;
  readonly actionSpace: Discrete;
  /** Creates the controller for one party's view. @param conduct Enables the conduct rules, and overrides those of `settings`. */
  attach(view: View, conduct?: ConductRules): ActionController<Move>;
  /** The components that a policy needs in order to play with this codec. */
  readonly components?: readonly ComponentRecord[];
}

/** One party's codec state. An action selects a tactic, which may be held for several turns. */
export interface ActionController<Move extends Message> {
  /** Whether the controller takes only a few kilobytes, so that each of many live sessions can keep its own. */
  readonly isSmall?: boolean;
  /** Names the heuristic behind `fallback` in live explanations. @defaultValue that of the live adapter */
  readonly fallbackName?: string;
  /** Clears the state of the previous session. */
  reset(): void;
  /** Returns the observation. Valid in the party's turn and after termination. */
  observe(): Observation;
  /** Like `observe`, but may overwrite the previously returned object. Masks are never overwritten. */
  observeInPlace?(): Observation;
  /** Sets the current tactic. `action` must be allowed by the mask. */
  choose(action: number): void;
  /** Returns whether the turn needs another action before it has a message. `holds` is then false. */
  needsAction?(): boolean;
  /** Returns whether the current tactic covers this turn. If false, a new action is required. */
  holds(): boolean;
  /** Creates the current tactic's message for this turn. */
  message(): Move;
  /** Returns a reasonable legal action, for a state that the policy did not visit in training. */
  fallback(): number;
  /** Returns a readable reason why the mask forbids `action`, or `undefined` if `action` is legal. */
  getMaskReason?(action: number): string | undefined;
  /**
   * Returns why a trained policy must not take the legal `action`, or `undefined`. The fallback action is always allowed.
   * @param rewardHasTimeCost Whether the policy's reward charges for time, apart from any discount.
   */
  getDominanceReason?(action: number, rewardHasTimeCost: boolean): string | undefined;
}

/** Returns `codec`, typed for a table. @throws InputError If its observation is real-valued. */
export function assertDiscreteCodec<View, Move extends Message>(
  codec: Codec<View, Move, ObservationSpace>,
): Codec<View, Move> {
  if ("features" in codec.observationSpace) return codec as Codec<View, Move>;
  throw new InputError(
    `observation ${formatValue(codec.settings.observation)} is real-valued; expected a discrete one, or a network algorithm`,
  );
}

/** Returns the controller's message for this turn. Calls `selectAction` first, unless the last action is still held. */
export function getNextMessage<Move extends Message>(
  controller: ActionController<Move>,
  selectAction: () => number,
): Move {
  if (!controller.holds()) controller.choose(selectAction());
  while (controller.needsAction?.()) controller.choose(selectAction());
  return controller.message();
}

/** Returns the index of `name` in `sides`. Uses `partyIndex` if `name` is absent or is also at that index. */
export function getCodecSideIndex(sides: readonly string[], name: string, partyIndex: number): number {
  return sides[partyIndex] !== name && sides.includes(name) ? sides.indexOf(name) : partyIndex;
}
