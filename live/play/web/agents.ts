import type { EnvironmentDefinition } from "../../../envs/core/definition.ts";
import type { Seat } from "../../../envs/core/game.ts";
import { OFFERS } from "../../../envs/offers/definition.ts";
import type { OffersGame } from "../../../envs/offers/game.ts";
import { PERSUASION } from "../../../envs/persuasion/definition.ts";
import { MARKET_ID } from "../../../envs/versions.ts";
import { assertPolicyCompatible, getDeadlineWarnings } from "../../../policies/file/load.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { LEAGUE } from "../../../policies/heuristic/offers/index.ts";
import { PolicyAgent } from "../../../policies/policy-negotiator.ts";
import { getErrorMessage } from "../../../src/errors.ts";
import type { OffersFactory } from "../../../src/negotiators/offers-view.ts";
import { hasArguments } from "../create-game.ts";
import { assertProviderSeat, createMarketDayAgent } from "../market-day.ts";
import { getOpposingSeat } from "../match.ts";
import type { PageData, PagePolicy } from "../page-data.ts";

/** An entry of the page's menu. */
export interface MenuAgent {
  readonly factory: OffersFactory;
  readonly summary: string;
  readonly policy?: Policy;
}

/** Lists the page's policies, followed by every bundled heuristic. A heuristic ignores arguments. */
export function listAgents({ policies, market, allowThreats = [] }: PageData, game: OffersGame): MenuAgent[] {
  const createFactory = ({ name, policy }: PagePolicy): OffersFactory => {
    if (market !== undefined) return createMarketDayAgent(name, policy, market, game, allowThreats);
    const definition: EnvironmentDefinition = hasArguments(policy) ? PERSUASION : OFFERS;
    return new PolicyAgent(name, policy, definition) as OffersFactory;
  };
  return [
    ...policies.map((entry) => ({
      factory: createFactory(entry),
      summary: entry.summary,
      policy: entry.policy,
    })),
    ...LEAGUE.entries,
  ];
}

/** Checks `agent` against a human in `seat`. An error rules the match out, and a warning does not. */
export function checkAgent(
  { factory, policy }: MenuAgent,
  game: OffersGame,
  seat: Seat,
): { error?: string; warning?: string } {
  if (policy === undefined) return {};
  try {
    if (policy.environment === MARKET_ID) assertProviderSeat(seat);
    else assertPolicyCompatible(policy, game.frame, getOpposingSeat(game, seat));
  } catch (error) {
    return { error: `${factory.name}: ${getErrorMessage(error)}` };
  }
  return { warning: getDeadlineWarnings(factory.name, policy, game.frame)[0] };
}
