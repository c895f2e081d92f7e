import { formatValue } from "../../../src/errors.ts";
import type { RewardScheme } from "../reward-schemes.ts";
import { ComponentError, IsolatedInstance } from "./isolation.ts";
import type { BaseComponent, Registration } from "./registry.ts";

/** A reward scheme that `--reward` can name, in any environment. */
export interface RewardComponent extends BaseComponent<"reward">, RewardScheme {
  /** Whether the reward charges for time, so that walking away early can pay. @defaultValue whether it has `perMessage` */
  readonly hasTimeCost?: boolean;
}

/** Creates the scheme that calls a user's component and checks its results. */
export function createIsolatedReward(registration: Registration<RewardComponent>): RewardScheme {
  const { component } = registration;
  const isolated = new IsolatedInstance(registration, () => component);
  const assertFinite = (reward: unknown): number => {
    if (typeof reward === "number" && Number.isFinite(reward)) return reward;
    throw new ComponentError(component, `returned ${formatValue(reward)}; expected a finite number`);
  };
  return {
    name: component.name,
    atEnd: (result) => assertFinite(isolated.call((scheme, wrap) => scheme.atEnd(wrap(result)))),
    perMessage:
      component.perMessage &&
      ((message, deadline, phase) =>
        assertFinite(isolated.call((scheme, wrap) => scheme.perMessage?.(wrap(message), deadline, phase)))),
  };
}
