import type { DebateMessage } from "../../../envs/debate/model/frame.ts";
import { type DebateTactic, TACTICS } from "../../../envs/debate/model/tactics.ts";
import type { DebateView } from "../../../envs/debate/model/view.ts";
import { createStatelessHeuristic, type HeuristicSet } from "../heuristic-set.ts";

/** Creates a strategy that always follows `tactic`, and concedes only when no move is legal. */
function createTacticStrategy(tactic: DebateTactic): (view: DebateView) => DebateMessage {
  return (view) => {
    const moves = view.getLegalMoves();
    return moves.length === 0 ? view.concession : tactic(view, moves);
  };
}

export const HEURISTICS: HeuristicSet<DebateView, DebateMessage> = {
  entries: [
    createStatelessHeuristic(
      "exhaustive",
      "tries every defeater in order, depth first",
      createTacticStrategy((_, moves) => moves[0]),
    ),
    createStatelessHeuristic(
      "specific",
      "always plays its most specific defeater",
      createTacticStrategy(TACTICS["most specific"]),
    ),
    createStatelessHeuristic(
      "discreet",
      "always plays the defeater that reveals least",
      createTacticStrategy(TACTICS["least revealing"]),
    ),
    createStatelessHeuristic(
      "borrower",
      "always builds most on the other side's rules",
      createTacticStrategy(TACTICS["most borrowed"]),
    ),
    createStatelessHeuristic("random", "sends any legal message, giving up included", (view) =>
      view.random.pick([...view.getLegalMoves(), view.concession]),
    ),
  ],
  groups: {
    debaters: ["exhaustive", "specific", "discreet", "borrower"],
    baselines: ["exhaustive", "random"],
  },
};
