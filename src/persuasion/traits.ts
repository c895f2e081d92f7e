import { formatValue, InputError, withErrorContext } from "../errors.ts";
import type { AgentAction } from "./agent.ts";
import type { PartyTraits } from "./profile.ts";

/** The limit on each list of a party. */
export const MAX_TRAIT_COUNT = 200;

export const NO_TRAITS: PartyTraits = { desires: [], promises: [], threats: [], appeals: [] };

/** Returns what another party knows of `traits`: the actions without their costs, and the believed `desires`. */
export function createBelievedTraits(traits: PartyTraits, desires: PartyTraits["desires"]): PartyTraits {
  const removeCost = (action: AgentAction): AgentAction => ({ ...action, cost: 0 });
  const { promises, threats, appeals } = traits;
  return { desires, promises: promises.map(removeCost), threats: threats.map(removeCost), appeals };
}

/** Throws an `InputError` for the first list that is too long, value out of range, or ambiguous action. */
export function checkTraits({ desires, promises, threats, appeals }: PartyTraits): void {
  for (const [key, { length }] of Object.entries({ desires, promises, threats, appeals })) {
    if (length > MAX_TRAIT_COUNT)
      throw new InputError(`${key}: expected at most ${MAX_TRAIT_COUNT} entries, got ${length}`);
  }
  for (const { name, worth } of desires)
    withErrorContext(`desire ${formatValue(name)}`, () => assertFraction("worth", worth));
  const actions = [...promises, ...threats];
  for (const action of actions) {
    withErrorContext(`action ${formatValue(action.name)}`, () => {
      assertFraction("cost", action.cost);
      if (JSON.stringify(actions.find(({ name }) => name === action.name)) !== JSON.stringify(action))
        throw new InputError("expected the same cost and desires in promises and in threats");
    });
  }
}

function assertFraction(name: string, value: number): void {
  if (!(value >= 0 && value <= 1))
    throw new InputError(`${name} must be a utility from 0 to 1, got ${formatValue(value)}`);
}
