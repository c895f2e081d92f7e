// How a trained policy decides, in scoring and in live sessions alike.
import type { ActionController } from "../envs/core/codec.ts";
import type { Observation } from "../envs/core/env.ts";
import { SCHEMES } from "../envs/core/reward-schemes.ts";
import type { Message } from "../src/protocol/frame.ts";
import type { Policy } from "./file/policy.ts";

/** Returns whether the policy's reward itself charges for time, apart from any discount. */
export function hasTimeCost({
  training: { reward },
  components,
}: Pick<Policy, "components"> & { readonly training: { readonly reward: string } }): boolean {
  const component = components?.find(({ kind }) => kind === "reward");
  if (component !== undefined) return component.hasTimeCost === true;
  const scheme = SCHEMES.find(({ name }) => name === reward);
  return scheme === undefined ? /\b(time|turns|rounds)\b/.test(reward) : scheme.perMessage !== undefined;
}

/**
 * Returns the observation with dominated actions masked. Estimates are noisy, so a dominated action can rank first.
 * The environment's own mask is wider, because stored sessions that contain such an action must still replay.
 */
export function observeUndominated(
  controller: ActionController<Message>,
  rewardHasTimeCost: boolean,
): Observation {
  const observation = controller.observe();
  if (controller.getDominanceReason === undefined) return observation;
  const mask = observation.mask.map(
    (isLegal, action) => isLegal && controller.getDominanceReason?.(action, rewardHasTimeCost) === undefined,
  );
  return { features: observation.features, mask };
}
