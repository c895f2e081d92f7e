import type { Illocution } from "../../../envs/authority/model/illocutions.ts";
import type { Attitude, TurnContext } from "./attitude-negotiator.ts";

/** Threatens subordinates, appeals to the highest authority otherwise, and rejects threats from non-superiors. */
export const AUTHORITARIAN: Attitude = {
  concessionExponent: 4,
  selectReaction({ view, threadGenerator, received }) {
    const openProposal = threadGenerator.thread.getOpenProposal(view.name);
    const isUnauthorisedThreat = received?.primitive === "threaten" && !threadGenerator.isSubordinate;
    return isUnauthorisedThreat && openProposal !== undefined && view.round < view.roundCount
      ? threadGenerator.createDealIllocution("reject", openProposal)
      : undefined;
  },
  selectPersuasion(context) {
    const { threadGenerator, bid } = context;
    const threat = threadGenerator.isSuperior ? threadGenerator.getNextSanction("threaten") : undefined;
    return threat === undefined
      ? createAppeal(context, "highest")
      : threadGenerator.createConditional("threaten", threat, bid);
  },
};

/** Appeals to the lowest authority first. In the second half, also offers a reward whose effect exceeds its cost. */
export const CONCILIATORY: Attitude = {
  concessionExponent: 1,
  selectPersuasion: (context) =>
    createAppeal(context, "lowest") ?? (context.time >= 0.5 ? createReward(context) : undefined),
};

/** The three rules of Example 4. If none applies, the agent appeals with its own arguments, as SD does in Example 2. */
export const OBEDIENT: Attitude = {
  concessionExponent: 2,
  selectReaction({ view, moveGenerator, threadGenerator, received, target, bid }) {
    if (received?.primitive === "threaten" && threadGenerator.isSubordinate) {
      const deal = threadGenerator.acceptableDeal;
      return deal === undefined
        ? threadGenerator.createDealIllocution("offer", bid)
        : threadGenerator.createDealIllocution("accept", deal);
    }
    if (received?.primitive !== "appeal") return undefined;
    const receivedArgument = view.argumentEvaluator.getArgument(
      received.grounds,
      received.claim,
      received.from,
    );
    const { beliefs } = moveGenerator.state;
    // The third rule ignores authority, so the search includes arguments that the appeal has just defeated.
    const undercutter = beliefs.allArguments.find(
      (argument) => argument.undercuts(receivedArgument) && threadGenerator.canUseArgument(argument),
    );
    return undercutter && threadGenerator.createAppeal(undercutter, target, beliefs.demands);
  },
  selectPersuasion: (context) => createAppeal(context, "highest"),
};

function createAppeal(
  { moveGenerator, threadGenerator, target }: TurnContext,
  authority: "highest" | "lowest",
): Illocution | undefined {
  const argument = threadGenerator.findArgument(authority);
  return argument && threadGenerator.createAppeal(argument, target, moveGenerator.state.beliefs.demands);
}

/** Creates a reward whose proposal has its target utility raised by the reward's cost. */
function createReward({ view, moveGenerator, threadGenerator, target }: TurnContext): Illocution | undefined {
  const sanction = threadGenerator.getNextSanction("reward");
  if (sanction === undefined || sanction.effect <= sanction.cost) return undefined;
  const { utility, reservation } = view.party;
  const deal = threadGenerator.createBid(target + sanction.cost, [], moveGenerator.state.beliefs.demands);
  const isAffordable = deal !== undefined && deal.getUtility(utility) - sanction.cost >= reservation;
  return isAffordable ? threadGenerator.createConditional("reward", sanction, deal) : undefined;
}
