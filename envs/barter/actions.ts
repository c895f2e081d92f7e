import { Discrete } from "../core/spaces.ts";
import { BALANCED_WEIGHTS, type ScoreWeights } from "./model/score.ts";

/** Each tactic selects among the proposals of the paper's Init, by its own `weights`. */
export const PROPOSAL_TACTICS: readonly { readonly label: string; readonly weights: ScoreWeights }[] = [
  { label: "most useful", weights: { utility: 1, information: 0 } },
  { label: "most informative", weights: { utility: 0, information: 1 } },
  { label: "balanced", weights: BALANCED_WEIGHTS },
  { label: "most generous", weights: { utility: -1, information: 0 } },
];

export const ACTIONS = new Discrete("action", [
  ...PROPOSAL_TACTICS.map(({ label }) => label),
  "accept",
  "withdraw",
]);

export const BALANCED_ACTION = ACTIONS.labels.indexOf("balanced");
export const ACCEPT_ACTION = ACTIONS.labels.indexOf("accept");
export const WITHDRAW_ACTION = ACTIONS.labels.indexOf("withdraw");
