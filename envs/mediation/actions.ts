import {
  attackArgument,
  challengeProposal,
  confideArgument,
  supportProposal,
} from "./model/argument-tactics.ts";
import {
  computeAspiration,
  createAcceptMessage,
  createEntryMessage,
  createProposeMessage,
  findBestArguableDeal,
  findBestClosingDeal,
  findBestCompromise,
  findBestNewDeal,
  findBestOffer,
  type MediationTactic,
  WAIT,
} from "./model/deal-tactics.ts";
import type { MediationMessage } from "./model/locutions.ts";
import type { MediationView } from "./model/view.ts";

interface MediationAction {
  readonly label: string;
  readonly tactic: MediationTactic;
  /** Why the action is masked for a party that is in the dialogue. */
  readonly maskReason: string;
}

const createAction = (label: string, tactic: MediationTactic, maskReason: string): MediationAction => ({
  label,
  tactic,
  maskReason,
});

export const ACTIONS: readonly MediationAction[] = [
  createAction("enter", createEntryMessage, "the party is already in the dialogue"),
  createAction("wait", () => WAIT, ""),
  createAction(
    "propose best",
    (view) => createProposeMessage(findBestNewDeal(view)),
    "no new deal reaches the reservation value",
  ),
  createAction(
    "propose arguable",
    (view) => createProposeMessage(findBestArguableDeal(view)),
    "no acceptable new deal is supported by arguments",
  ),
  createAction(
    "propose compromise",
    (view) => createProposeMessage(findBestCompromise(view, computeAspiration(view, 0))),
    "no new deal reaches the current aspiration level",
  ),
  createAction(
    "challenge",
    challengeProposal,
    "the other parties' latest proposals are already challenged or warranted",
  ),
  createAction("support", supportProposal, "none of the party's arguments supports a challenged proposal"),
  createAction("attack", attackArgument, "none of the party's arguments defeats an unfavourable argument"),
  createAction("confide", confideArgument, "the party has no unrevealed favourable argument"),
  createAction(
    "endorse",
    (view) => createAcceptMessage(findBestOffer(view, 0)),
    "no deal that awaits the party's agreement reaches the reservation value",
  ),
  createAction(
    "accept",
    (view) => createAcceptMessage(findBestClosingDeal(view, 0)),
    "no deal that all other parties agree to reaches the reservation value",
  ),
  createAction("withdraw", () => ({ primitive: "depart-dialog" }), ""),
];

/** Returns each action's message for this turn, or `undefined` for a masked action. */
export function createActionMessages(view: MediationView): (MediationMessage | undefined)[] {
  const { dialogue } = view;
  if (dialogue.hasEnded) return ACTIONS.map(() => undefined);
  const isPresent = dialogue.isPresent(dialogue.party);
  // Until a second party joins, the opener can only wait.
  const isOpen = isPresent && dialogue.isOpen;
  return ACTIONS.map(({ label, tactic }) =>
    isOpen || label === (isPresent ? "wait" : "enter") ? tactic(view) : undefined,
  );
}
