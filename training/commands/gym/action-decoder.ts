import type { ActionController } from "../../../envs/core/codec.ts";
import type { EnvCore } from "../../../envs/core/env-core.ts";
import { Box, type Discrete, type LabelledSpace } from "../../../envs/core/spaces.ts";
import type { OffersController } from "../../../envs/offers/controller.ts";
import { InputError } from "../../../src/errors.ts";
import type { Message } from "../../../src/protocol/frame.ts";
import type { OpenRequest } from "./requests.ts";

export type CoreEnv = EnvCore<unknown, Message, LabelledSpace>;

/** Converts a client's action, which may be continuous or masked, to the discrete action that is applied. */
export class ActionDecoder {
  /** The client's action space. */
  readonly space: Discrete | Box;
  readonly isContinuous: boolean;
  private readonly discreteSpace: Discrete;
  private readonly allowsIllegalActions: boolean;

  constructor({ env, action, illegalAction }: OpenRequest, discreteSpace: Discrete) {
    this.isContinuous = action === "continuous";
    if (this.isContinuous && !/^offers(-v\d+)?$/.test(env))
      throw new InputError(`action "continuous" applies only to offers, not to ${env}`);
    this.space = this.isContinuous ? new Box(1, 0, 1) : discreteSpace;
    this.discreteSpace = discreteSpace;
    this.allowsIllegalActions = illegalAction === "fallback";
  }

  /** Returns why `action` is rejected, or `undefined`. @param isLegal Whether the mask allows `action`. */
  getRejectionReason(action: number, isLegal: boolean): string | undefined {
    const { discreteSpace } = this;
    if (this.isContinuous)
      return Number.isFinite(action) ? undefined : `action must be a finite number, got ${action}`;
    if (isLegal) return undefined;
    if (!discreteSpace.contains(action))
      return `action must be an integer from 0 to ${discreteSpace.size - 1}, got ${action}`;
    return this.allowsIllegalActions
      ? undefined
      : `the mask forbids action ${action} (${discreteSpace.labels[action]})`;
  }

  /** Returns whether `decodeAction` replaces an action with the controller's fallback. */
  isReplaced(isLegal: boolean): boolean {
    return !isLegal && !this.isContinuous;
  }

  /** Returns the discrete action for the current party of `env`. Call `getRejectionReason` first. */
  decodeAction(env: CoreEnv, action: number, isLegal: boolean): number {
    if (isLegal && !this.isContinuous) return action;
    const party = env.currentParty;
    if (party === undefined) throw new InputError("no episode is running; call reset first");
    const controller = env.getPartyState(party).controller as ActionController<Message>;
    return this.isContinuous
      ? (controller as OffersController).prepareTargetAction(action)
      : controller.fallback();
  }
}
