import { MARKET } from "./messages.ts";
import type { MarketAccount } from "./negotiation.ts";
import type { NegotiatorView } from "./negotiator-view.ts";

// Selection among the introduced providers. Each `find` function returns `undefined` if none qualifies.

/** Computes the mean normalized gain with a partner, from 0 for no deal to 1 for the best terms. */
export function computeMeanGain(view: NegotiatorView, { negotiations }: MarketAccount): number {
  let sum = 0;
  for (const { serviceContext, deal } of negotiations) {
    const { utility, reservation, index } = view.offersViews[serviceContext.serviceIndex];
    if (deal !== undefined) sum += (deal.getUtility(utility) - reservation) / (index.best - reservation || 1);
  }
  return sum / negotiations.length;
}

/** Finds the account with the highest mean gain among the candidates with a completed negotiation. */
export function findBestPartner(view: NegotiatorView): MarketAccount | undefined {
  const { candidates, ledger } = view.marketState;
  let best: MarketAccount | undefined;
  let maxGain = -Infinity;
  for (const name of candidates) {
    const account = ledger.accounts.get(name);
    if (account === undefined || account.negotiations.length === 0) continue;
    const gain = computeMeanGain(view, account);
    if (gain > maxGain) {
      best = account;
      maxGain = gain;
    }
  }
  return best;
}

/** Finds the first candidate with no completed negotiation in this run. */
export function findUntriedPartner({
  marketState: { candidates, ledger },
}: NegotiatorView): string | undefined {
  return candidates.find((name) => !ledger.accounts.get(name)?.negotiations.length);
}

/** Finds the first candidate that owes the negotiator the current service. */
export function findDebtor({
  marketState: { candidates, ledger, current },
}: NegotiatorView): string | undefined {
  return candidates.find((name) =>
    ledger.findDebt(ledger.accounts.get(name), MARKET, current.serviceContext.service.name),
  );
}

/** Below this mean gain, `selectDefaultPartner` prefers an untried candidate. */
const MIN_MEAN_GAIN = 0.4;

/** Selects the best known partner, unless its mean gain is too low and an untried candidate exists. */
export function selectDefaultPartner(view: NegotiatorView): string {
  const best = findBestPartner(view);
  if (best !== undefined && computeMeanGain(view, best) >= MIN_MEAN_GAIN) return best.name;
  return findUntriedPartner(view) ?? (best as MarketAccount).name;
}
