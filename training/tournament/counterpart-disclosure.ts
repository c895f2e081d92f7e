// States whether trained agents met the true counterparts that they are scored against.
import { listTrainingStages } from "../../policies/file/policy.ts";
import { TunedRule } from "../../policies/heuristic/offers/tuned-rule.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { isTrainingScenario } from "../setup/scenario-match.ts";
import { hasUnknownCounterpart } from "../setup/session-terms.ts";
import { getGameScenario } from "../setup/task.ts";
import type { Entrant, Tournament } from "./tournament.ts";

/** Tests whether `entrant` trained against the true counterpart of any scored scenario. Null if it is not trained. */
export function checkTrueCounterpartSeen(
  { task, getPlayedAgent }: Tournament,
  entrant: Entrant,
): boolean | null {
  const firstAgent = getPlayedAgent(entrant, task.games[0]);
  if (!(firstAgent instanceof PolicyAgent || firstAgent instanceof TunedRule)) return null;
  return task.games.some((game) => {
    const agent = getPlayedAgent(entrant, game);
    if (!(agent instanceof PolicyAgent))
      return task.with({ games: [game] }).terms.provenance.counterpart === undefined;
    return listTrainingStages(agent.policy).some((training) => {
      const metTrueCounterpart =
        training.counterpart === undefined ||
        (training.counterpart === "partly known" && !hasUnknownCounterpart(game));
      return metTrueCounterpart && isTrainingScenario(training, getGameScenario(game));
    });
  });
}
