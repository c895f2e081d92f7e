/** Strengths of the argument effects, not calibrated on people. With all at 0, arguments have no effect. */
export const DEFAULT_CONSTANTS = {
  /** Scales the utility of a promised action. */
  promise: 1,
  /** Scales the utility that a CompareD or a CompareO points out. */
  appeal: 1,
  /** Scales the utility loss that is threatened. */
  threat: 1,
  /** Utility that a Remember adds to a deal for the partner that made the promise. */
  favour: 0.1,
  /** Scales the cost of keeping a promise or enforcing a threat. */
  cost: 1,
  /** Goodwill gained per promise kept. */
  gratitude: 0.03,
  /** Goodwill lost per broken promise or false appeal. */
  grudge: 0.08,
  /** Goodwill lost per threat in the first round. The loss falls to half at the deadline. */
  offence: 0.08,
  /** Goodwill lost per argument of any kind. */
  irritation: 0.03,
};

export type ArgumentConstants = Readonly<typeof DEFAULT_CONSTANTS>;

export const CONSTANT_NAMES = Object.keys(DEFAULT_CONSTANTS) as (keyof ArgumentConstants)[];
