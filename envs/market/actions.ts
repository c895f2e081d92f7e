import { ARGUMENTS, type ArgumentKind } from "../../src/persuasion/arguments.ts";
import { TACTICS as OFFER_TACTICS } from "../offers/actions.ts";
import type { MarketPrimitive } from "./model/messages.ts";
import type { DecisionType, NegotiatorView } from "./model/negotiator-view.ts";
import { findBestPartner, findDebtor, findUntriedPartner } from "./model/partner-selection.ts";
import { MARKET_LIMITS } from "./model/scenario.ts";

/** An action. `maskReason` explains why it is masked in a turn of its own `decisionType`. */
export type MarketTactic = { readonly label: string; readonly decisionType: DecisionType } & (
  | { readonly kind: "offer" }
  | { readonly kind: "argue"; readonly primitive: ArgumentKind; readonly maskReason: string }
  | { readonly kind: "settle"; readonly primitive: MarketPrimitive }
  | {
      readonly kind: "propose";
      readonly selectPartner: (view: NegotiatorView) => string | undefined;
      readonly maskReason: string;
    }
);

const MASK_REASONS: Readonly<Record<ArgumentKind, string>> = {
  CompareO: "no terms on the market are believed to be worse for the partner than the current offer",
  CompareD: "this deal satisfies no believed desire of the partner",
  Remember: "the partner owes no promise of this service",
  Promise: "no action that is not already owed satisfies a believed future desire of the partner",
  ThreatForbid: "none of the negotiator's actions satisfies a believed desire of the partner",
  ThreatDo: "none of the negotiator's actions thwarts a believed desire of the partner",
};

const createSettlementTactic = (
  label: string,
  decisionType: DecisionType,
  primitive: MarketPrimitive,
): MarketTactic => ({
  label,
  decisionType,
  kind: "settle",
  primitive,
});

const createProposalTactic = (
  partnerLabel: string,
  selectPartner: (view: NegotiatorView) => string | undefined,
): MarketTactic => ({
  label: `propose to ${partnerLabel}`,
  decisionType: "choosing a partner",
  kind: "propose",
  selectPartner,
  maskReason: "no such agent was introduced",
});

/** The actions of `offers` come first, so their indices are the same in both environments. */
const COMMON_TACTICS: readonly MarketTactic[] = [
  ...OFFER_TACTICS.map(({ label }): MarketTactic => ({ label, decisionType: "bargaining", kind: "offer" })),
  ...ARGUMENTS.map(
    (primitive): MarketTactic => ({
      label: primitive,
      decisionType: "bargaining",
      kind: "argue",
      primitive,
      maskReason: MASK_REASONS[primitive],
    }),
  ),
  createSettlementTactic("keep the promise", "promise due", "Keep"),
  createSettlementTactic("break the promise", "promise due", "Default"),
  createSettlementTactic("carry out the threat", "threat defied", "Enforce"),
  createSettlementTactic("drop the threat", "threat defied", "Relent"),
  createProposalTactic("the best so far", (view) => findBestPartner(view)?.name),
  createProposalTactic("a stranger", findUntriedPartner),
  createProposalTactic("a debtor", findDebtor),
];

const ACQUAINTANCE_TACTICS = Array.from({ length: MARKET_LIMITS.acquaintances }, (_, acquaintanceIndex) =>
  createProposalTactic(`acquaintance ${acquaintanceIndex + 1}`, ({ agent, marketState }) => {
    const name = agent.acquaintances.at(acquaintanceIndex);
    return name !== undefined && marketState.candidates.includes(name) ? name : undefined;
  }),
);

/** Returns the actions. An acquaintance's index is meaningful only when training on a single society. */
export function getTactics(isSingleSociety: boolean): readonly MarketTactic[] {
  return isSingleSociety ? [...COMMON_TACTICS, ...ACQUAINTANCE_TACTICS] : COMMON_TACTICS;
}
