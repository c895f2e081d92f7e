import type { Attribute, NegotiationObject } from "../../../src/outcomes/attribute.ts";
import type { AgentAction, BdiAgentSpec } from "../../../src/persuasion/agent.ts";
import { ARGUMENTS, type ArgumentKind } from "../../../src/persuasion/arguments.ts";
import type { ArgumentConstants } from "../../../src/persuasion/constants.ts";
import type { Plan } from "../../../src/persuasion/plans.ts";
import type { ReceiverType } from "../../../src/persuasion/receiver-weights.ts";
import type { Profile } from "../../../src/scenarios/scenario.ts";

/** Input that exceeds these sizes is rejected. */
export const MARKET_LIMITS = {
  /** Days in a run. There is one negotiation a day. */
  days: 1_000,
  agents: 10_000,
  /** Agents in one Introduce, and acquaintances that a policy can distinguish. */
  acquaintances: 10,
  services: 50,
  /** Desires, actions or frames in a scenario, and entries in any one list of an agent or a service. */
  entries: 200,
  /** Characters in an agent's name. */
  name: 200,
} as const;

export interface NegotiatorSpec extends BdiAgentSpec {
  /** The facilitator introduces these agents first. */
  readonly acquaintances: readonly string[];
  /** In order of priority. `intentions` fills the days on which no plan applies. */
  readonly plans?: readonly Plan[];
}

export interface PartnerSpec extends BdiAgentSpec {
  readonly type: ReceiverType;
  /** Name of the league agent that generates this partner's offers. */
  readonly strategy: string;
  /** Name of this partner's profile in `Service.providers`. @defaultValue the first profile */
  readonly profile?: string;
  /** The arguments that the partner understands. It negotiates only in frames that have no others. @defaultValue all */
  readonly understands?: readonly ArgumentKind[];
  /** The first day on which the partner is present. */
  readonly joins: number;
  /** The partner is absent from this day and round onward. Round 0 is before the day starts. */
  readonly leaves?: { readonly day: number; readonly round: number };
}

/** An action whose terms are negotiated. */
export interface Service extends AgentAction {
  /** Name of a `LibraryFrame`. */
  readonly frame: string;
  /** The frames that the facilitator tries next, in order, if no available provider understands `frame`. */
  readonly fallbackFrames?: readonly string[];
  readonly attributes: readonly Attribute[];
  readonly customer: Profile;
  readonly providers: readonly Profile[];
  /** Terms that were offered on the market before the run. */
  readonly offered: readonly NegotiationObject[];
}

/** An entry of the facilitator's library of frames. */
export interface LibraryFrame {
  readonly name: string;
  /** The maximum number of providers in an Introduce. */
  readonly parties: number;
  /** The arguments allowed in addition to the basic negotiation set. */
  readonly arguments: readonly ArgumentKind[];
}

/** Frames available in every scenario. */
export const STANDARD_FRAMES: readonly LibraryFrame[] = [
  { name: "multi-party", parties: MARKET_LIMITS.acquaintances, arguments: ARGUMENTS },
  { name: "single-party", parties: 1, arguments: ARGUMENTS },
  { name: "basic", parties: 1, arguments: [] },
];

/** A society as plain JSON. `extractNegotiatorSide` returns a copy without partners and provider profiles. */
export interface MarketScenario {
  readonly name: string;
  /** The number of days is sampled uniformly from this range, and hidden from all agents. */
  readonly days: { readonly min: number; readonly max: number };
  /** The probability that a partner leaves permanently during a negotiation. */
  readonly turnover: number;
  readonly constants: Partial<ArgumentConstants>;
  /** The names of all desires. */
  readonly desires: readonly string[];
  readonly frames: readonly LibraryFrame[];
  readonly actions: readonly AgentAction[];
  readonly services: readonly Service[];
  readonly negotiator: NegotiatorSpec;
  readonly partners: readonly PartnerSpec[];
  /** Promises that partners made to the negotiator before the run. */
  readonly debts: readonly { readonly debtor: string; readonly service: string }[];
}
