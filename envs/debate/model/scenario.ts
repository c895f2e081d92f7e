import type { DebateProtocol } from "./protocols.ts";

export const PROPONENT = 0;
export const OPPONENT = 1;

/** Returns the role that argues against `role`. */
export function getAdversary(role: number): number {
  return role === PROPONENT ? OPPONENT : PROPONENT;
}

/** The default cost of revealing one private rule. The winner's payoff is 1. */
export const DEFAULT_REVEAL_COST = 0.05;

export interface Debater {
  readonly name: string;
  /** The names of the comparison criteria that the debater knows, most preferred first. */
  readonly criteria: readonly string[];
  /** The debater's private facts and rules. */
  readonly rules: readonly string[];
}

/** A debate on whether a proposal stands, as plain JSON. Literals and rules are in the syntax of .delp files. */
export interface DebateScenario {
  readonly name: string;
  /** The proposal: a literal without variables. */
  readonly claim: string;
  readonly protocol: DebateProtocol;
  /** The criterion of the judge, for protocols in which a judge compares arguments. */
  readonly judge: string;
  readonly cost: number;
  /** The facts and rules that both sides have. */
  readonly shared: readonly string[];
  readonly debaters: readonly [proponent: Debater, opponent: Debater];
}
