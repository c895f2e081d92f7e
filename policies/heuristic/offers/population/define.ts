import { formatValue, InputError } from "../../../../src/errors.ts";
import type { OffersFactory, OffersNegotiator, OffersView } from "../../../../src/negotiators/offers-view.ts";
import type { Random } from "../../../../src/random.ts";

export interface PopulationMember {
  /** The relative probability of this member in a session. @defaultValue 1 */
  readonly weight?: number;
  /** An agent, or a function that creates one with random parameters for each session. */
  readonly agent: OffersFactory | ((random: Random) => OffersFactory);
}

/**
 * Creates one opponent that is a new draw from `members` in each session. The session's seed decides the draw.
 * @throws InputError If `members` is empty, or a weight is not a positive number.
 */
export function definePopulation(name: string, members: readonly PopulationMember[]): OffersFactory {
  const context = `population ${formatValue(name)}`;
  if (members.length === 0) throw new InputError(`${context}: expected at least 1 member, got 0`);
  let totalWeight = 0;
  const cumulativeWeights = members.map(({ weight = 1 }, index) => {
    if (!(Number.isFinite(weight) && weight > 0))
      throw new InputError(
        `${context}: members[${index}].weight must be above 0, got ${formatValue(weight)}`,
      );
    totalWeight += weight;
    return totalWeight;
  });
  const createNegotiator = (view: OffersView): OffersNegotiator => {
    const threshold = view.random.next() * totalWeight;
    const { agent } = members[cumulativeWeights.findIndex((sum) => sum > threshold)];
    const negotiator = (typeof agent === "function" ? agent(view.random) : agent).create(view);
    negotiator.reset?.();
    return negotiator;
  };
  return {
    name,
    create(view) {
      let negotiator: OffersNegotiator;
      return {
        reset() {
          negotiator = createNegotiator(view);
        },
        respond: () => negotiator.respond(),
      };
    },
  };
}
