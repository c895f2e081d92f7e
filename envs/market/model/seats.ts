import { formatValue } from "../../../src/errors.ts";
import { UnsupportedRoleError } from "../../../src/negotiators/negotiator.ts";
import { NegotiatorView } from "./negotiator-view.ts";
import type { MarketView, PartnerView } from "./partner-view.ts";

// The two seats have different view types, so an agent written for one seat cannot play the other.

/** Narrows `view` to the negotiator's. @throws {UnsupportedRoleError} If `view` is the partners'. */
export function requireNegotiatorView(view: MarketView, agentDescription: string): NegotiatorView {
  if (view instanceof NegotiatorView) return view;
  throw new UnsupportedRoleError(`${agentDescription} plays the negotiator, so it cannot be an opponent`);
}

/** Narrows `view` to the partners'. @throws {UnsupportedRoleError} If `view` is the negotiator's. */
export function requirePartnerView(view: MarketView, name: string): PartnerView {
  if (!(view instanceof NegotiatorView)) return view;
  throw new UnsupportedRoleError(`${formatValue(name)} plays the partners, so it can only be an opponent`);
}
