/** How people behave in one corpus. A utility is on the scale from a person's worst outcome (0) to their best (1). */
export interface FittedBehaviour {
  /** The utility of a person's first offer, as a normal distribution. */
  readonly openingMean: number;
  readonly openingDeviation: number;
  /** The probabilities that a later offer is worse or better for its sender than their previous one. */
  readonly concessionProbability: number;
  readonly retractionProbability: number;
  /** The mean of the exponentially distributed size of a concession. */
  readonly meanConcession: number;
  /** The probabilities that a changed offer changes 1, 2, 3, or more terms. */
  readonly changedTermProbabilities: readonly number[];
  /** How far below their own last offer a person accepts, as a logistic distribution. */
  readonly toleranceLocation: number;
  readonly toleranceScale: number;
  /** The probability that an offer that is not accepted ends the negotiation. */
  readonly exitProbability: number;
}

/**
 * Fitted to half of 1,500 negotiations from the JobInterview corpus: Atsuki Yamaguchi, Kosui Iwasa and Katsuhide Fujita,
 * "Dialogue Act-based Breakdown Detection in Negotiation Dialogues", EACL 2021. test/conformance/people.test.ts repeats the fit.
 */
export const FITTED_BEHAVIOUR: FittedBehaviour = {
  openingMean: 0.749,
  openingDeviation: 0.121,
  concessionProbability: 0.73,
  retractionProbability: 0.194,
  meanConcession: 0.062,
  changedTermProbabilities: [0.385, 0.365, 0.185, 0.065],
  toleranceLocation: 0.083,
  toleranceScale: 0.164,
  exitProbability: 0.075,
};
