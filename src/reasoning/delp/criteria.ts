import { createSpecificityPreference } from "./specificity.ts";
import type { Argument, StrictKnowledge } from "./strict-knowledge.ts";

/** Returns whether `first` is strictly preferred to `second`. Must be asymmetric. */
export type Preference = (first: Argument, second: Argument) => boolean;

/** Creates a preference relation. Called once per program, so the relation can cache results. */
export type Criterion = (knowledge: StrictKnowledge) => Preference;

/** Prefers the argument with fewer defeasible rules. */
const createBrevityPreference: Criterion = ({ program }) => {
  const countDefeasibleRules = ({ rules }: Argument) =>
    rules.filter((rule) => program.isDefeasible(rule)).length;
  return (first, second) => countDefeasibleRules(first) < countDefeasibleRules(second);
};

/** Prefers nothing, so that every counter-argument blocks. */
const createEmptyPreference: Criterion = () => () => false;

export const CRITERIA: Readonly<Record<string, Criterion>> = {
  specificity: createSpecificityPreference,
  brevity: createBrevityPreference,
  none: createEmptyPreference,
};

export const DEFAULT_CRITERION = "specificity";
