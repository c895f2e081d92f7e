import { ACTIONS } from "../../../envs/barter/actions.ts";
import { BarterController } from "../../../envs/barter/controller.ts";
import type { Revision } from "../../../envs/barter/model/mental-state.ts";
import type { BarterMessage } from "../../../envs/barter/model/proposal.ts";
import type { ScoreWeights } from "../../../envs/barter/model/score.ts";
import type { BarterView } from "../../../envs/barter/model/view.ts";
import type { HeuristicEntry, HeuristicSet } from "../heuristic-set.ts";
import { BeliefRevisionNegotiator } from "./belief-revision-negotiator.ts";

type BarterHeuristic = HeuristicEntry<BarterView, BarterMessage>;

function createRevisionHeuristic(
  name: string,
  summary: string,
  revision: Revision,
  weights?: ScoreWeights,
): BarterHeuristic {
  return {
    summary,
    factory: { name, create: (view) => new BeliefRevisionNegotiator(view, revision, weights) },
  };
}

/** Creates a heuristic that selects among the learner's actions with the fixed rule `selectAction`. */
function createActionHeuristic(
  name: string,
  summary: string,
  selectAction: (controller: BarterController, mask: readonly boolean[], view: BarterView) => number,
): BarterHeuristic {
  const createNegotiator: BarterHeuristic["factory"]["create"] = (view) => {
    const controller = new BarterController(view, () => []);
    return {
      reset: () => controller.reset(),
      respond() {
        controller.choose(selectAction(controller, controller.observe().mask, view));
        return controller.message();
      },
    };
  };
  return { summary, factory: { name, create: createNegotiator } };
}

export const HEURISTICS: HeuristicSet<BarterView, BarterMessage> = {
  entries: [
    createRevisionHeuristic("no-revision", "keeps its first beliefs (the paper's NBR)", "none"),
    createRevisionHeuristic("partial-revision", "learns from what is asked for and offered (PBR)", "partial"),
    createRevisionHeuristic(
      "resource-revision",
      "as partial-revision, but never revises its belief about goals",
      "resources",
    ),
    createRevisionHeuristic("full-revision", "also learns from an argument's support (BR)", "full"),
    createRevisionHeuristic("informative", "full revision, weighted to inform (the example's Ag1)", "full", {
      utility: 0.25,
      information: 2,
    }),
    createRevisionHeuristic("acquisitive", "full revision, weighted to gain (the example's Ag2)", "full", {
      utility: 2,
      information: 0.25,
    }),
    createActionHeuristic("prudent", "full revision, but never settles for less than no deal", (controller) =>
      controller.fallback(),
    ),
    createActionHeuristic("random", "takes any legal action", (_, mask, { random }) =>
      ACTIONS.sample(random, mask),
    ),
  ],
  groups: {
    revisers: ["no-revision", "partial-revision", "full-revision"],
    baselines: ["full-revision", "prudent", "random"],
  },
};
