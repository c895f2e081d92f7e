import type { Outcome } from "../outcomes/outcome.ts";
import type { Utility } from "../utilities/utility.ts";
import type { AgentTraits } from "./agent.ts";
import {
  ARGUMENTS,
  getArgumentIndex,
  isAppeal,
  isThreat,
  type PersuasionArgument,
  type Reaction,
} from "./arguments.ts";
import { computeStake } from "./bdi-state.ts";
import type { ArgumentContext } from "./context.ts";
import type { ReputationCounters } from "./ledger.ts";
import type { ReceiverWeights } from "./receiver-weights.ts";

/** Computes what is at stake for a receiver with `traits` and `utility`. A Remember has the stake 1, in favours. */
export function computeTrueStake(
  argument: PersuasionArgument,
  offer: Outcome,
  traits: AgentTraits,
  utility: Utility,
  context: ArgumentContext,
): number {
  if (argument.primitive === "Remember") return 1;
  if (argument.primitive !== "CompareO") return computeStake(argument, traits, context);
  return offer.getUtility(utility) - (argument.other as Outcome).getUtility(utility);
}

/** The effect of one sender's arguments and reputation on a receiver, during one negotiation. */
export class ArgumentReceiver {
  /** The utility that the arguments so far add to a deal. */
  argumentGain = 0;
  /** The utility that the sender's reputation adds to a deal. May be negative. */
  goodwill = 0;
  private traits!: AgentTraits;
  private utility!: Utility;
  private weights!: ReceiverWeights;
  private reputation!: ReputationCounters;
  /** By argument index: the largest utility that one argument of that kind has added to a deal. */
  private readonly gainByArgument = ARGUMENTS.map(() => 0);

  /** Starts a negotiation. `reputation` is the sender's, and the other parameters are the receiver's true values. */
  reset(
    traits: AgentTraits,
    utility: Utility,
    weights: ReceiverWeights,
    reputation: ReputationCounters,
  ): void {
    this.traits = traits;
    this.utility = utility;
    this.weights = weights;
    this.reputation = reputation;
    this.gainByArgument.fill(0);
    this.argumentGain = 0;
    this.goodwill = this.computeGoodwill();
  }

  /** Applies an `argument` that the ledger has recorded, and returns the truthful reaction. */
  applyArgument(argument: PersuasionArgument, offer: Outcome, context: ArgumentContext): Reaction {
    const { gainByArgument, goodwill: previousGoodwill } = this;
    const stake = computeTrueStake(argument, offer, this.traits, this.utility, context);
    const argumentIndex = getArgumentIndex(argument.primitive);
    const gain = Math.max(0, stake * this.computeArgumentWeight(argument) - gainByArgument[argumentIndex]);
    gainByArgument[argumentIndex] += gain;
    this.argumentGain += gain;
    this.goodwill = this.computeGoodwill();
    if (stake <= 0 && isAppeal(argument.primitive) && this.weights.grudge > 0) return "denies";
    const netGain = gain + this.goodwill - previousGoodwill;
    return netGain > 0 ? "persuaded" : netGain < 0 ? "offended" : "unmoved";
  }

  /** Recomputes `goodwill`, which a reaction may have changed. */
  updateGoodwill(): void {
    this.goodwill = this.computeGoodwill();
  }

  private computeArgumentWeight({ primitive }: PersuasionArgument): number {
    const { weights, reputation } = this;
    if (primitive === "Remember") return weights.favour;
    if (isThreat(primitive)) return weights.threat * reputation.threatCredibility;
    return (primitive === "Promise" ? weights.promise : weights.appeal) * reputation.promiseCredibility;
  }

  private computeGoodwill(): number {
    const { weights, reputation } = this;
    return (
      weights.gratitude * reputation.promisesKept -
      weights.grudge * (reputation.promisesBroken + reputation.falseAppeals) -
      weights.offence * reputation.weightedThreatCount -
      weights.irritation * reputation.argumentCount
    );
  }
}
