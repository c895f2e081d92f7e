import type { Outcome } from "../outcomes/outcome.ts";
import type { Utility } from "../utilities/utility.ts";
import { type AgentAction, type AgentTraits, ANYONE, type BdiAgentSpec } from "./agent.ts";
import { type ArgumentKind, createArgument, isThreat, type PersuasionArgument } from "./arguments.ts";
import type { ArgumentContext } from "./context.ts";

const EMPTY_TRAITS: AgentTraits = { desires: [], abilities: [] };
/** Scales the utility of a promise when the receiver can perform the action itself. */
const SELF_SUFFICIENCY_FACTOR = 0.5;

/** Sums the utilities of the desires in `names` that an agent has on `day`. */
export function sumDesireUtility(day: number, { desires }: AgentTraits, names: readonly string[]): number {
  let totalUtility = 0;
  for (const desire of desires) {
    if (desire.from <= day && day <= desire.until && names.includes(desire.name))
      totalUtility += desire.worth;
  }
  return totalUtility;
}

/**
 * Computes the utility at stake for `receiver` in a Promise, CompareD or threat. With believed traits,
 * a positive result satisfies the precondition. With the true traits, the result is the argument's strength.
 */
export function computeStake(
  { primitive, about, due }: PersuasionArgument,
  receiver: AgentTraits,
  context: ArgumentContext,
): number {
  const { day } = context;
  if (primitive === "CompareD") return sumDesireUtility(day, receiver, [about as string]);
  const { name, satisfies, thwarts } = context.actions.get(about as string) as AgentAction;
  if (primitive !== "Promise")
    return sumDesireUtility(day, receiver, primitive === "ThreatDo" ? thwarts : satisfies);
  return (
    sumDesireUtility(due as number, receiver, satisfies) *
    (receiver.abilities.includes(name) ? SELF_SUFFICIENCY_FACTOR : 1)
  );
}

/** Returns whether the receiver is believed to prefer `offer` to `other`, assuming the opposite of the sender's `utility`. */
export function isBelievedBetter(offer: Outcome, other: Outcome, utility: Utility): boolean {
  return offer.getUtility(utility) < other.getUtility(utility);
}

/** An agent's beliefs, desires and intentions (BDI). */
export class BdiState {
  readonly agent: BdiAgentSpec;
  /** If set, the only abilities that the agent may promise, and the only ones that it may threaten with. */
  allowedPromises: ReadonlySet<string> | undefined = undefined;
  allowedThreats: ReadonlySet<string> | undefined = undefined;
  private readonly party: number;
  private readonly context: ArgumentContext;
  private readonly beliefs: ReadonlyMap<string, AgentTraits>;
  /** The actions that the agent can perform. */
  private readonly actions: readonly AgentAction[];

  constructor(agent: BdiAgentSpec, party: number, context: ArgumentContext) {
    this.agent = agent;
    this.party = party;
    this.context = context;
    this.beliefs = new Map(agent.beliefs.map((belief) => [belief.about, belief]));
    this.actions = agent.abilities.map((name) => context.actions.get(name) as AgentAction);
  }

  getBeliefs(name: string): AgentTraits {
    return this.beliefs.get(name) ?? this.beliefs.get(ANYONE) ?? EMPTY_TRAITS;
  }

  /** Returns the action scheduled for `day` or, if that is not desired on `day`, the next one that is. */
  getIntention(day: number): string | undefined {
    const { intentions } = this.agent;
    for (let i = 0; i < intentions.length; i++) {
      const action = this.context.actions.get(intentions[(day - 1 + i) % intentions.length]) as AgentAction;
      if (sumDesireUtility(day, this.agent, action.satisfies) > 0) return action.name;
    }
    return undefined;
  }

  /** Computes the stake of a Promise, a CompareD or a threat from beliefs; 0 if the precondition fails. */
  computeBelievedStake(argument: PersuasionArgument, receiver: AgentTraits): number {
    const { account } = this.context;
    const about = argument.about as string;
    const allowedActions = isThreat(argument.primitive) ? this.allowedThreats : this.allowedPromises;
    const isPossible =
      argument.primitive === "CompareD"
        ? !account?.deniedDesires[this.party].includes(about)
        : this.agent.abilities.includes(about) && (allowedActions?.has(about) ?? true);
    return isPossible ? computeStake(argument, receiver, this.context) : 0;
  }

  /** Returns the CompareO that cites the terms believed worst for the receiver, if `offer` is believed better. */
  findComparison(offer: Outcome, utility: Utility): PersuasionArgument | undefined {
    const { comparableOffers } = this.context;
    let other = offer;
    for (let i = 0; i < comparableOffers.length; i++)
      if (isBelievedBetter(other, comparableOffers[i], utility)) other = comparableOffers[i];
    return other === offer ? undefined : createArgument("CompareO", undefined, undefined, other);
  }

  /** Returns the Promise, CompareD or threat with the highest positive believed stake, if any. */
  findStrongestArgument(primitive: ArgumentKind, receiver: AgentTraits): PersuasionArgument | undefined {
    const { ledger, account, day, subject } = this.context;
    let best: PersuasionArgument | undefined;
    let maxStake = 0;
    const updateBest = (about: string, due: number | undefined): void => {
      const argument = createArgument(primitive, about, due);
      const stake = this.computeBelievedStake(argument, receiver);
      if (stake <= maxStake) return;
      best = argument;
      maxStake = stake;
    };
    if (primitive === "CompareD") {
      for (const desire of subject.satisfies) updateBest(desire, undefined);
      return best;
    }
    for (const action of this.actions) {
      if (primitive !== "Promise") {
        if ((primitive === "ThreatDo" ? action.thwarts : action.satisfies).length > 0)
          updateBest(action.name, undefined);
        continue;
      }
      for (const { name, from, until } of receiver.desires) {
        if (
          until > day &&
          action.satisfies.includes(name) &&
          !ledger.findDebt(account, this.party, action.name)
        )
          updateBest(action.name, Math.max(from, day + 1));
      }
    }
    return best;
  }
}
