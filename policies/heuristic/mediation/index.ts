import { createActionMessages } from "../../../envs/mediation/actions.ts";
import {
  attackArgument,
  challengeProposal,
  confideArgument,
  findUnrevealedArgument,
  supportProposal,
} from "../../../envs/mediation/model/argument-tactics.ts";
import {
  computeAspiration,
  createAcceptMessage,
  createEntryMessage,
  createProposeMessage,
  findBestArguableDeal,
  findBestClosingDeal,
  findBestCompromise,
  findBestOffer,
  type MediationTactic,
  rejectUnacceptableDeal,
  WAIT,
} from "../../../envs/mediation/model/deal-tactics.ts";
import type { MediationMessage } from "../../../envs/mediation/model/locutions.ts";
import type { MediationView } from "../../../envs/mediation/model/view.ts";
import { createStatelessHeuristic, type HeuristicEntry, type HeuristicSet } from "../heuristic-set.ts";

/** Without an argument, the paper's participants concede at most half of their maximum gain. */
const MIN_GAIN_FRACTION = 0.5;

const createAcceptTactic =
  (minGainFraction: number): MediationTactic =>
  (view) => {
    const minGain = computeAspiration(view, minGainFraction);
    return createAcceptMessage(findBestClosingDeal(view, minGain) ?? findBestOffer(view, minGain));
  };

const createConcedeTactic =
  (minGainFraction: number): MediationTactic =>
  (view) =>
    createProposeMessage(findBestCompromise(view, computeAspiration(view, minGainFraction)));

/** Accepts any deal with a non-negative gain in the last two turns. */
const acceptNearDeadline: MediationTactic = (view) =>
  view.dialogue.roundsLeft <= 1
    ? createAcceptMessage(findBestClosingDeal(view, 0) ?? findBestOffer(view, 0))
    : undefined;

/** Accepts a deal that the public arguments warrant, or the mediator's deal after a round without a new argument. */
const acceptWarrantedDeal: MediationTactic = (view) => {
  const { dialogue } = view;
  const isIdle = dialogue.parties.every((_, party) => dialogue.getLastStoreRound(party) < dialogue.round - 1);
  const inferred = isIdle || dialogue.roundsLeft <= 1 ? dialogue.getInferredDeal() : undefined;
  return createAcceptMessage(
    findBestOffer(view, 0, (deal) => deal === inferred || dialogue.isWarranted(deal.terms)),
  );
};

/** Retracts the party's latest proposal if that was challenged and is not warranted. */
function retractDefeatedProposal({ dialogue }: MediationView): MediationMessage | undefined {
  const deal = dialogue.getProposals(dialogue.party).at(-1);
  const isDefeated =
    deal !== undefined && dialogue.wasChallenged(dialogue.party, deal) && !dialogue.isWarranted(deal.terms);
  return isDefeated ? { primitive: "retract-deal", deal } : undefined;
}

const proposeArguableDeal: MediationTactic = (view) =>
  view.dialogue.getProposals(view.dialogue.party).length === 0 || retractDefeatedProposal(view)
    ? createProposeMessage(findBestArguableDeal(view))
    : undefined;

const storeUnrevealedArgument: MediationTactic = (view) => {
  const argument = findUnrevealedArgument(view);
  return argument && { primitive: "store-argument", argument };
};

/** Creates an agent that plays the first applicable of `tactics`, and otherwise waits. */
function createTacticHeuristic(
  name: string,
  summary: string,
  tactics: readonly MediationTactic[],
): HeuristicEntry<MediationView, MediationMessage> {
  return createStatelessHeuristic(name, summary, (view) => {
    const entryMessage = createEntryMessage(view);
    if (entryMessage !== undefined) return entryMessage;
    if (!view.dialogue.isOpen) return WAIT;
    for (const tactic of tactics) {
      const message = tactic(view);
      if (message !== undefined) return message;
    }
    return WAIT;
  });
}

export const HEURISTICS: HeuristicSet<MediationView, MediationMessage> = {
  entries: [
    createTacticHeuristic("competitive", "argues in public, and accepts a deal that wins the argument", [
      createAcceptTactic(MIN_GAIN_FRACTION),
      supportProposal,
      attackArgument,
      acceptWarrantedDeal,
      proposeArguableDeal,
      challengeProposal,
      retractDefeatedProposal,
      createConcedeTactic(MIN_GAIN_FRACTION),
      rejectUnacceptableDeal,
    ]),
    createTacticHeuristic(
      "collaborative",
      "hands the mediator its favourable arguments, and accepts the mediator's deal",
      [
        createAcceptTactic(MIN_GAIN_FRACTION),
        confideArgument,
        acceptWarrantedDeal,
        challengeProposal,
        createConcedeTactic(MIN_GAIN_FRACTION),
        rejectUnacceptableDeal,
      ],
    ),
    createTacticHeuristic(
      "reveal-everything",
      "makes every useful argument in public, and hands all the rest to the mediator",
      [
        acceptNearDeadline,
        createAcceptTactic(0),
        supportProposal,
        attackArgument,
        proposeArguableDeal,
        storeUnrevealedArgument,
        acceptWarrantedDeal,
        challengeProposal,
        createConcedeTactic(0),
        rejectUnacceptableDeal,
      ],
    ),
    createTacticHeuristic("reveal-nothing", "never argues, and concedes as the deadline nears", [
      acceptNearDeadline,
      createAcceptTactic(0),
      createConcedeTactic(0),
      challengeProposal,
      rejectUnacceptableDeal,
    ]),
    createStatelessHeuristic("random", "draws one of the learner's legal actions", (view) =>
      view.random.pick(createActionMessages(view).filter((move) => move !== undefined)),
    ),
  ],
  groups: {
    participants: ["competitive", "collaborative", "reveal-everything", "reveal-nothing"],
    baselines: ["reveal-everything", "reveal-nothing", "random"],
  },
};
