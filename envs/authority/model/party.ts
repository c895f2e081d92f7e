import { formatValue, InputError } from "../../../src/errors.ts";
import { CandidateOfferCache } from "../../../src/offer-search/candidate-offer-cache.ts";
import { OfferIndex } from "../../../src/offer-search/offer-index.ts";
import { WeightedFrequencyModel } from "../../../src/opponent-models/weighted-frequency-model.ts";
import { AdditiveUtility } from "../../../src/utilities/additive.ts";
import type { Beliefs } from "./beliefs.ts";
import type { Act } from "./illocutions.ts";
import type { IssueConstraint, Issues } from "./issues.ts";
import type { AuthorityPartyDefinition } from "./scenario.ts";
import { parseKnownName } from "./society.ts";

export interface Sanction {
  /** The act as the scenario states it. */
  readonly act: string;
  readonly consequence: Act;
  readonly cost: number;
  readonly effect: number;
}

/** The threats and rewards that a party can address to one hearer. */
export interface Sanctions {
  readonly threaten: readonly Sanction[];
  readonly reward: readonly Sanction[];
}

/** One party's private information at the start of a negotiation. */
export class AuthorityParty {
  readonly name: string;
  readonly utility: AdditiveUtility;
  readonly reservation: number;
  /** By issue index, 1 if the issue is in the party's Ω. */
  readonly awareness: Uint8Array;
  readonly beliefs: Beliefs;
  /** By thread, in the order of `AuthorityView.threads`. */
  sanctions: readonly Sanctions[];
  private readonly allSanctions: readonly Sanctions[];
  private cachedOfferIndex: OfferIndex | undefined = undefined;
  private cachedCandidates: CandidateOfferCache | undefined = undefined;
  private readonly bestLevelCache = new WeakMap<IssueConstraint, number>();

  constructor(
    definition: AuthorityPartyDefinition,
    issues: Issues,
    beliefs: Beliefs,
    sanctions: readonly Sanctions[],
  ) {
    this.name = definition.name;
    this.utility = new AdditiveUtility(issues.space, definition.utility);
    this.reservation = definition.reservation;
    this.awareness = new Uint8Array(issues.names.length).fill(1);
    for (const name of definition.unawareOf) this.awareness[getOptionalIssueIndex(name, issues)] = 0;
    this.beliefs = beliefs;
    this.sanctions = this.allSanctions = sanctions;
  }

  /** Limits `sanctions` to the threats whose `act` is in `allowedActs`. */
  restrictThreats(allowedActs: readonly string[]): void {
    this.sanctions = this.allSanctions.map(({ threaten, reward }) => ({
      threaten: threaten.filter(({ act }) => allowedActs.includes(act)),
      reward,
    }));
  }

  get offerIndex(): OfferIndex {
    this.cachedOfferIndex ??= new OfferIndex(this.utility);
    return this.cachedOfferIndex;
  }

  /** The lower bound of the party's target utility. */
  get minUtility(): number {
    return Math.max(this.reservation, this.offerIndex.worst);
  }

  get candidateCache(): CandidateOfferCache {
    this.cachedCandidates ??= new CandidateOfferCache(
      this.offerIndex,
      this.minUtility,
      new WeightedFrequencyModel(this.utility, this.offerIndex).prior,
    );
    return this.cachedCandidates;
  }

  /** Finds the issue level of highest utility that satisfies `constraint`, or -1 if no level does. */
  findBestLevel(constraint: IssueConstraint): number {
    let bestLevel = this.bestLevelCache.get(constraint);
    if (bestLevel !== undefined) return bestLevel;
    const axis = this.utility.space.axes[constraint.issue];
    const getLevelUtility = (level: number): number =>
      this.utility.computeContribution(constraint.issue, axis.getCode(level));
    bestLevel = -1;
    for (let level = 0; level < axis.levelCount; level++) {
      if (
        constraint.isSatisfiedBy(axis.getCode(level)) &&
        (bestLevel < 0 || getLevelUtility(level) > getLevelUtility(bestLevel))
      )
        bestLevel = level;
    }
    this.bestLevelCache.set(constraint, bestLevel);
    return bestLevel;
  }
}

/** Returns the index of the optional issue `name`. Throws an `InputError` if the issue is unknown or mandatory. */
export function getOptionalIssueIndex(name: string, { names, space }: Issues): number {
  const issue = names.indexOf(parseKnownName("issue", name.normalize(), names));
  if (space.axes[issue].attribute.optional) return issue;
  throw new InputError(
    `issue ${formatValue(name)} is mandatory; a party can be unaware only of an optional issue`,
  );
}
