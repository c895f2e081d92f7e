import type { Attribute } from "../../../src/outcomes/attribute.ts";
import type { AdditiveDefinition } from "../../../src/utilities/additive.ts";
import type { SocietyDefinition } from "./society.ts";

/** The default cost that a party pays for each of its illocutions. */
export const DEFAULT_MESSAGE_COST = 0.005;

/** An act that a party can threaten or promise. */
export interface SanctionDefinition {
  /** An illocution, optionally negated. `you` denotes the hearer of the threat or reward. */
  readonly act: string;
  /** The speaker's cost if the sanction binds. */
  readonly cost: number;
  /** The hearer's loss (threat) or gain (reward) if the sanction binds. */
  readonly effect: number;
}

export interface AuthorityPartyDefinition {
  /** One of the society's agents. */
  readonly name: string;
  readonly utility: AdditiveDefinition;
  readonly reservation: number;
  /** Optional issues that are outside the party's Ω until another agent mentions them. */
  readonly unawareOf: readonly string[];
  /** The party's theory: formulas, each with the agent that stated the formula. */
  readonly knows: readonly { readonly formula: string; readonly source: string }[];
  /** Earlier offers and acceptances, each an argument for its own deal. */
  readonly precedents: readonly string[];
  readonly threats: readonly SanctionDefinition[];
  readonly rewards: readonly SanctionDefinition[];
}

/** An organisation and one negotiation within it, as plain JSON: formulas and illocutions are text. */
export interface AuthorityScenario {
  readonly name: string;
  readonly society: SocietyDefinition;
  readonly issues: readonly Attribute[];
  /** The inference rules that all agents share. */
  readonly rules: readonly string[];
  /** The first party negotiates with each of the others. */
  readonly parties: readonly AuthorityPartyDefinition[];
  readonly messageCost: number;
}
