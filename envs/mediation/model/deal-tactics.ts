import type { Deal, Term } from "./agenda.ts";
import type { MediationArgument } from "./dispute.ts";
import type { MediationMessage } from "./locutions.ts";
import type { MediationView } from "./view.ts";

/** Returns a participant's legal message or `undefined`. Never agrees below the reservation value. */
export type MediationTactic = (view: MediationView) => MediationMessage | undefined;

export const WAIT: MediationMessage = { primitive: "wait" };

/** Returns the forced message of a party outside the dialogue: open, join or, after departing, wait. */
export function createEntryMessage({ dialogue }: MediationView): MediationMessage | undefined {
  if (dialogue.isPresent(dialogue.party)) return undefined;
  if (dialogue.hasDeparted(dialogue.party)) return WAIT;
  return { primitive: dialogue.turnCount === 0 ? "open-dialog" : "join-dialog" };
}

/** Computes the normalized gain that a party demands, which falls quadratically from 1 to `floor`. */
export function computeAspiration({ dialogue }: MediationView, floor: number): number {
  return 1 - (1 - floor) * dialogue.time * dialogue.time;
}

/** Finds the best open deal that awaits this party, reaches `minGain` and satisfies `predicate`. */
export function findBestOffer(
  view: MediationView,
  minGain: number,
  predicate?: (deal: Deal) => boolean,
): Deal | undefined {
  const { dialogue, preferences } = view;
  let best: Deal | undefined;
  for (const deal of dialogue.getOpenDeals()) {
    const gain = preferences.computeNormalizedGain(deal);
    if (gain < minGain || (best !== undefined && gain <= preferences.computeNormalizedGain(best))) continue;
    if (
      (dialogue.getPendingPartyMask(deal) >> dialogue.party) & 1 &&
      (predicate === undefined || predicate(deal))
    )
      best = deal;
  }
  return best;
}

/** Finds the best open deal that reaches `minGain` and awaits only this party's agreement. */
export function findBestClosingDeal(view: MediationView, minGain: number): Deal | undefined {
  return findBestOffer(
    view,
    minGain,
    (deal) => view.dialogue.getPendingPartyMask(deal) === 1 << view.dialogue.party,
  );
}

/** Creates an accept-deal message, or returns `undefined` if `deal` is `undefined`. */
export function createAcceptMessage(deal: Deal | undefined): MediationMessage | undefined {
  return deal && { primitive: "accept-deal", deal };
}

/** Creates a propose-deal message, or returns `undefined` if `deal` is `undefined`. */
export function createProposeMessage(deal: Deal | undefined): MediationMessage | undefined {
  return deal && { primitive: "propose-deal", deal };
}

/** Returns whether `deal` is not open, not rejected, and not a challenged proposal of this party. */
function isNewDeal({ dialogue }: MediationView, deal: Deal): boolean {
  return (
    !dialogue.getOpenDeals().includes(deal) &&
    !dialogue.getRejections().some((answer) => answer.deal === deal) &&
    !dialogue.wasChallenged(dialogue.party, deal)
  );
}

/** Finds the party's best acceptable new deal. */
export function findBestNewDeal(view: MediationView): Deal | undefined {
  return view.preferences.acceptableDeals.find((deal) => isNewDeal(view, deal));
}

/** Finds the best new deal whose terms are each warranted or concluded by an undefeated own argument. */
export function findBestArguableDeal(view: MediationView): Deal | undefined {
  const { dialogue } = view;
  const supportedTerms: Term[] = [];
  for (const argument of view.arguments) {
    if (argument.terms.length > 0 && isUndefeated(view, argument)) supportedTerms.push(...argument.terms);
  }
  for (const argument of dialogue.publicArguments) {
    if (argument.terms.length > 0 && dialogue.isAccepted(argument)) supportedTerms.push(...argument.terms);
  }
  return view.preferences.acceptableDeals.find(
    (deal) => deal.terms.every((term) => supportedTerms.includes(term)) && isNewDeal(view, deal),
  );
}

/** Returns whether no accepted public argument defeats `argument`. */
export function isUndefeated({ dialogue }: MediationView, argument: MediationArgument): boolean {
  return !dialogue.publicArguments.some(
    (other) => dialogue.defeats(other, argument) && dialogue.isAccepted(other),
  );
}

/** Finds the new deal that reaches `minGain` and whose terms the others have most often agreed to. */
export function findBestCompromise(view: MediationView, minGain: number): Deal | undefined {
  const { dialogue, preferences } = view;
  let best: Deal | undefined;
  let maxScore = -1;
  for (const deal of preferences.acceptableDeals) {
    if (preferences.computeNormalizedGain(deal) < minGain) break;
    if (!isNewDeal(view, deal)) continue;
    let score = 0;
    for (let other = 0; other < dialogue.parties.length; other++) {
      if (other === dialogue.party) continue;
      for (const openDeal of dialogue.getOpenDeals()) {
        if ((dialogue.getPendingPartyMask(openDeal) >> other) & 1 || !dialogue.isPresent(other)) continue;
        for (const term of deal.terms) if (openDeal.terms.includes(term)) score += term.issue === 0 ? 2 : 1;
      }
    }
    if (score > maxScore) {
      best = deal;
      maxScore = score;
    }
  }
  return best;
}

/** Rejects an open deal whose utility is below the reservation value. */
export const rejectUnacceptableDeal: MediationTactic = ({ dialogue, preferences }) => {
  const deal = dialogue
    .getOpenDeals()
    .find(
      (openDeal) =>
        preferences.computeNormalizedGain(openDeal) < 0 &&
        !dialogue.getRejections().some((answer) => answer.deal === openDeal),
    );
  return deal && { primitive: "reject-deal", deal };
};
