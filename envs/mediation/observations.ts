import type { ObservationKind } from "../core/components.ts";
import { Discrete, MultiDiscrete } from "../core/spaces.ts";
import type { Deal } from "./model/agenda.ts";
import { findBestClosingDeal, findBestOffer } from "./model/deal-tactics.ts";
import type { MediationView } from "./model/view.ts";

const GAIN_LABELS = ["none", "up to 0.3", "up to 0.55", "up to 0.8", "over 0.8"];

const OBSERVATION_SPACE = new MultiDiscrete([
  new Discrete("rounds left", ["0", "1 or 2", "3 to 7", "8 or more"]),
  new Discrete("deal it can close", GAIN_LABELS),
  new Discrete("best offer", GAIN_LABELS),
  new Discrete("own proposal", ["none", "unchallenged", "challenged", "warranted"]),
  new Discrete("others", ["silent", "argue", "confide", "argue and confide"]),
  new Discrete("confided", ["0", "1", "2 or more"]),
]);

/** Encodes `view` as one index per dimension of `OBSERVATION_SPACE`. */
function computeFeatures(view: MediationView): number[] {
  const { dialogue } = view;
  const { party, roundsLeft, publicArguments, parties } = dialogue;
  const latestProposal = dialogue.getProposals(party).at(-1);
  const haveOthersArgued = publicArguments.some(({ owner }) => owner !== party);
  const haveOthersConfided = parties.some(
    (_, other) => other !== party && dialogue.getLastStoreRound(other) > 0,
  );
  return [
    roundsLeft === 0 ? 0 : roundsLeft <= 2 ? 1 : roundsLeft <= 7 ? 2 : 3,
    getGainBin(view, findBestClosingDeal(view, 0)),
    getGainBin(view, findBestOffer(view, 0)),
    latestProposal === undefined
      ? 0
      : dialogue.isWarranted(latestProposal.terms)
        ? 3
        : dialogue.wasChallenged(party, latestProposal)
          ? 2
          : 1,
    Number(haveOthersArgued) + 2 * Number(haveOthersConfided),
    Math.min(2, view.getStoredArguments().length),
  ];
}

function getGainBin({ preferences }: MediationView, deal: Deal | undefined): number {
  if (deal === undefined) return 0;
  const gain = preferences.computeNormalizedGain(deal);
  return gain <= 0.3 ? 1 : gain <= 0.55 ? 2 : gain <= 0.8 ? 3 : 4;
}

/** Creates the `default` observation. */
export function createDefaultObservation(): ObservationKind<MediationView, []> {
  return { space: OBSERVATION_SPACE, createObserver: (view) => () => computeFeatures(view) };
}
