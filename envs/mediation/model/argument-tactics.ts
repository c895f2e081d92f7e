import { isUndefeated, type MediationTactic } from "./deal-tactics.ts";
import type { MediationArgument } from "./dispute.ts";
import type { MediationView } from "./view.ts";

/** Requests an argument for another party's latest proposal, if that is neither warranted nor challenged. */
export const challengeProposal: MediationTactic = ({ dialogue }) => {
  const partyCount = dialogue.parties.length;
  for (let offset = 1; offset < partyCount; offset++) {
    const proposer = (dialogue.party + partyCount - offset) % partyCount;
    const deal = dialogue.getProposals(proposer).at(-1);
    if (deal === undefined || !dialogue.isPresent(proposer) || dialogue.wasChallenged(proposer, deal))
      continue;
    if (!dialogue.isWarranted(deal.terms)) return { primitive: "request-argument", proposer, deal };
  }
  return undefined;
};

/** Argues for an unwarranted term of the party's challenged proposal, or defends such an argument. */
export const supportProposal: MediationTactic = (view) => {
  const { dialogue } = view;
  const deal = dialogue.getProposals(dialogue.party).at(-1);
  if (deal === undefined || !dialogue.wasChallenged(dialogue.party, deal) || dialogue.isWarranted(deal.terms))
    return undefined;
  const supportsMissingTerm = ({ terms }: MediationArgument): boolean =>
    terms.some((term) => deal.terms.includes(term) && !dialogue.isWarranted([term]));
  const argument = view.arguments.find(
    (candidate) =>
      supportsMissingTerm(candidate) &&
      !dialogue.publicArguments.includes(candidate) &&
      isUndefeated(view, candidate),
  );
  if (argument !== undefined) return { primitive: "provide-argument", argument };
  return createCounterargument(view, (target) =>
    dialogue.publicArguments.some(
      (candidate) => supportsMissingTerm(candidate) && dialogue.defeats(target, candidate),
    ),
  );
};

/** Defeats another party's accepted argument that is unfavourable to this party. */
export const attackArgument: MediationTactic = (view) =>
  createCounterargument(view, (target) => computeStance(view, target) < 0);

/** Sends the mediator the most favourable unrevealed argument, unless that argument is unfavourable. */
export const confideArgument: MediationTactic = (view) => {
  const argument = findUnrevealedArgument(view);
  return argument && view.preferences.scoreArgument(argument) >= 0
    ? { primitive: "store-argument", argument }
    : undefined;
};

/** Finds the party's most favourable argument that is neither public nor stored with the mediator. */
export function findUnrevealedArgument(view: MediationView): MediationArgument | undefined {
  const stored = view.getStoredArguments();
  return view.arguments.find(
    (candidate) => !stored.includes(candidate) && !view.dialogue.publicArguments.includes(candidate),
  );
}

function createCounterargument(
  view: MediationView,
  isTarget: (target: MediationArgument) => boolean,
): ReturnType<MediationTactic> {
  const { dialogue, preferences } = view;
  const { publicArguments, party } = dialogue;
  for (let index = publicArguments.length - 1; index >= 0; index--) {
    const target = publicArguments[index];
    if (target.owner === party) continue;
    const argument = view.arguments.find(
      (candidate) =>
        dialogue.defeats(candidate, target) &&
        !publicArguments.includes(candidate) &&
        preferences.scoreArgument(candidate) >= 0 &&
        isUndefeated(view, candidate),
    );
    if (argument && dialogue.isAccepted(target) && isTarget(target))
      return { primitive: "provide-argument", argument };
  }
  return undefined;
}

/** Scores a public argument by its terms or, if it has none, as the negated score of its latest target. */
function computeStance(view: MediationView, argument: MediationArgument): number {
  const { dialogue, preferences } = view;
  if (argument.terms.length > 0) return preferences.scoreArgument(argument);
  const target = dialogue.publicArguments.findLast(
    (other, index) => index < dialogue.publicArguments.indexOf(argument) && dialogue.attacks(argument, other),
  );
  return target === undefined ? 0 : -computeStance(view, target);
}
