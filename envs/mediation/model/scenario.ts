/** Modus ponens, multi-modus ponens, modus tollens, abduction, and induction by θ-subsumption. */
export const INFERENCES = ["MP", "MMP", "MT", "abduction", "induction"] as const;
export type Inference = (typeof INFERENCES)[number];

/** The semantics that parties can agree on. An argument is accepted if some extension contains it. */
export const AGREED_SEMANTICS = ["preferred", "grounded", "stable"] as const;
export type AgreedSemantics = (typeof AGREED_SEMANTICS)[number];

export const MAX_PARTIES = 30;
export const MAX_ARGUMENTS = 2_000;
export const MAX_BELIEFS = 50;
export const MAX_DEALS = 5_000;

/** The triple of Oliva et al.'s Definition 8.1. Facts and rules are written as in `p(X) <- q(X), ~r(X)`. */
export interface StatedArgument {
  readonly name: string;
  readonly beliefs: readonly string[];
  readonly inference: Inference;
  /** Ground literals or, by induction, rules. */
  readonly conclusions: readonly string[];
}

/** The option 900 of the issue salary is the term `salary(900)`. An issue's terms are contrary to each other. */
export interface Issue {
  readonly name: string;
  readonly options: readonly string[];
}

export interface MediationParty {
  readonly name: string;
  /** The payoff without a deal. */
  readonly reservation: number;
  /** By issue and option: the utility that the term adds to a deal. */
  readonly values: readonly (readonly number[])[];
  readonly arguments: readonly StatedArgument[];
}

/** The cost per argument revealed to the mediator or in public. A public argument costs only `public`. */
export interface RevelationCosts {
  readonly mediator: number;
  readonly public: number;
}

export const DEFAULT_COSTS: RevelationCosts = { mediator: 0.01, public: 0.03 };

export interface MediationScenario {
  readonly name: string;
  /** The first issue is the topic, on which every deal has a term. The other issues are optional. */
  readonly issues: readonly Issue[];
  /** Two different literals that match a pair are contrary, as a literal and its negation always are. */
  readonly contraries: readonly (readonly [string, string])[];
  readonly semantics: AgreedSemantics;
  readonly costs: RevelationCosts;
  readonly parties: readonly MediationParty[];
}
