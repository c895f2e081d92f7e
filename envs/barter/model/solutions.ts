import { areAllInBase, type Items } from "./items.ts";
import type { Language } from "./language.ts";
import type { AgentState, CompiledBarterParty } from "./party.ts";
import { type Exchange, reverseExchange } from "./proposal.ts";

/** Tests whether an agent owns `offers` and achieves its goals after the exchange (Definition 7). Plans are copied. */
export function isSolution(
  language: Language,
  { resources, goals }: AgentState,
  { offers, asks }: Exchange,
): boolean {
  const isRetained = (item: number): boolean =>
    resources[item] === 1 && (language.isPlan(item) || !offers.includes(item));
  return (
    areAllInBase(offers, resources) &&
    language.entailsGoals((item) => isRetained(item) || asks.includes(item), goals)
  );
}

/** Tests whether `exchange` is a solution for both parties (Definition 8). */
export function isDeal(
  language: Language,
  sender: AgentState,
  receiver: AgentState,
  exchange: Exchange,
): boolean {
  return isSolution(language, sender, exchange) && isSolution(language, receiver, reverseExchange(exchange));
}

/** Tests whether `sender` believes that `exchange` is a deal (Definition 14). */
export function believesDeal(language: Language, sender: CompiledBarterParty, exchange: Exchange): boolean {
  return isDeal(language, sender, sender.believes, exchange);
}

/** Computes the payoff to `agent`: the cost of its goals if achieved, plus the gain from `asks`, minus the cost of `offers`. */
export function computeExchangePayoff(language: Language, agent: AgentState, exchange: Exchange): number {
  const goalPayoff = isSolution(language, agent, exchange) ? language.sumCosts(agent.goals) : 0;
  return (
    goalPayoff + computeReceivedGain(language, agent, exchange.asks) - language.sumCosts(exchange.offers)
  );
}

/** Sums the costs of the received `items`, excluding those already owned, and goals, which count when achieved. */
export function computeReceivedGain(
  language: Language,
  { resources, goals }: AgentState,
  items: Items,
): number {
  let gain = 0;
  for (const item of items) if (resources[item] === 0 && !goals.includes(item)) gain += language.costs[item];
  return gain;
}
