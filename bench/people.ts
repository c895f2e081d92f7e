// Measures `--preset human` against scripted suppliers that no training meets. docs/people.md describes the method.
import { LiveAgent, type Offer } from "../live/index.ts";
import { analyse } from "../src/analysis/analysis.ts";
import type { Outcome } from "../src/outcomes/outcome.ts";
import { OutcomeSpace } from "../src/outcomes/outcome-space.ts";
import { Random } from "../src/random.ts";
import { Preferences } from "../src/scenarios/preferences.ts";
import type { Scenario } from "../src/scenarios/scenario.ts";
import { train } from "../training/commands/train.ts";
import { loadScenariosFor } from "../training/setup/input-resolver.ts";
import type { TrainOptions } from "../training/setup/options.ts";
import { PACKAGE_ROOT } from "../training/support/package.ts";
import type { Row } from "./subprocess.ts";

export const RENEWAL_PATH = `${PACKAGE_ROOT}/bench/renewal.yaml`;
const SUPPLIER_COUNT = 1000;
const WALK_AWAY_PRICE = 11_500;
const THRESHOLD_STEP = 25;

const [scenario] = (await loadScenariosFor("offers", RENEWAL_PATH)) as Scenario[];
const space = new OutcomeSpace(scenario.attributes);
const [buyer, supplier] = scenario.profiles.map((profile) => new Preferences(space, profile));
const outcomeCache = new WeakMap<Offer, Outcome>();
const FRONT_OFFERS: Offer[] = analyse(buyer, supplier).front.map(({ outcome }) => outcome.toJSON());

/** Returns the buyer's answer to a supplier's offer or, for `undefined`, its opening. */
type Respond = (offer: Offer | undefined) => Offer | "accept" | "reject";

export interface SupplierVariant {
  /** Whether a supplier compares offers by price alone, against the scenario's profile. */
  readonly isPriceOnly?: boolean;
  readonly buyerOpens?: boolean;
}

function createOffer(price: number): Offer {
  return { price, volume: 3000, "payment days": 30, months: 12, support: "basic", "free shipping": false };
}

function computeUtility({ utility }: Preferences, offer: Offer): number {
  return outcomeCache.getOrInsertComputed(offer, () => space.parseOutcome(offer)).getUtility(utility);
}

const UTILITY_PER_CENT = computeUtility(buyer, createOffer(WALK_AWAY_PRICE - 1)) - buyer.reservation;

/** Computes the buyer's gain over walking away, as the price cut that is worth as much. */
function computeGain(offer: Offer): number {
  return (computeUtility(buyer, offer) - buyer.reservation) / UTILITY_PER_CENT;
}

/** Each supplier starts at 11500 to 13500, and concedes evenly to 9000 to 11300 in 3 to 10 offers. */
const SUPPLIER_SCRIPTS = Array.from({ length: SUPPLIER_COUNT }, (_, seed) => {
  const random = new Random(seed, "supplier");
  const [first, last] = [random.nextUniform(11_500, 13_500), random.nextUniform(9000, 11_300)];
  const length = 3 + random.nextInt(8);
  return Array.from({ length }, (_, i) =>
    createOffer(Math.round(first + ((last - first) * i) / (length - 1))),
  );
});

/** A supplier takes any offer as good as its own next one, and does not answer once it has no next one. */
function playSupplier(script: Offer[], respond: Respond, variant: SupplierVariant): Offer | undefined {
  const evaluateOffer = (offer: Offer): number =>
    variant.isPriceOnly ? Number(offer.price) : computeUtility(supplier, offer);
  let answer = variant.buyerOpens ? respond(undefined) : undefined;
  for (const offer of script) {
    if (typeof answer === "object" && evaluateOffer(answer) >= evaluateOffer(offer)) return answer;
    answer = respond(offer);
    if (typeof answer === "string") return answer === "accept" ? offer : undefined;
  }
  return undefined;
}

function measureBuyer(
  createBuyer: (seed: number) => Respond,
  variant: SupplierVariant,
): { deals: number; gain: number } {
  const gains = SUPPLIER_SCRIPTS.flatMap((script, seed) => {
    const deal = playSupplier(script, createBuyer(seed), variant);
    return deal === undefined ? [] : [computeGain(deal)];
  });
  return {
    deals: gains.length / SUPPLIER_COUNT,
    gain: gains.reduce((sum, gain) => sum + gain, 0) / SUPPLIER_COUNT,
  };
}

/** Returns the deal rate and mean gain of a policy that plays the buyer through `LiveAgent`. */
export function measurePolicy(
  policy: unknown,
  variant: SupplierVariant = {},
): { deals: number; gain: number } {
  const agent = new LiveAgent(policy, scenario, { side: "buyer" });
  return measureBuyer((seed) => {
    const session = agent.open({ opens: variant.buyerOpens ?? false, seed });
    return (object) => {
      const primitive = session.turns === 0 ? "Propose" : "ModifReq";
      const move = object === undefined ? session.opening : session.receive({ primitive, object }).move;
      return move?.primitive === "Accept" ? "accept" : (move?.object ?? "reject");
    };
  }, variant);
}

/** Tries every acceptance threshold on the same suppliers, and returns the best. Below it, the buyer counters. */
export function measureBestThreshold(
  createCounterOffer: (minGain: number) => Offer,
  variant: SupplierVariant = {},
): { deals: number; gain: number } {
  const results = Array.from({ length: 3500 / THRESHOLD_STEP }, (_, step) => {
    const minGain = step * THRESHOLD_STEP;
    const counterOffer = createCounterOffer(minGain);
    return measureBuyer(
      () => (offer) => (offer && computeGain(offer) >= minGain ? "accept" : counterOffer),
      variant,
    );
  });
  return results.reduce((best, result) => (result.gain > best.gain ? result : best));
}

/** The counter-offers of the threshold baselines. */
export const COUNTER_OFFERS: Record<string, (minGain: number) => Offer> = {
  "threshold, asks for its best": () => buyer.index.outcomeAt(0).toJSON(),
  "threshold, asks for that price": (minGain) => createOffer(WALK_AWAY_PRICE - minGain),
  "threshold, knows the supplier's utility": (minGain) => {
    const offers = FRONT_OFFERS.filter((offer) => computeGain(offer) >= minGain);
    return offers.reduce((best, offer) => (computeGain(offer) < computeGain(best) ? offer : best));
  },
};

/** Trains three seeds, and compares them with the baselines. */
export async function measurePeoplePreset(options: TrainOptions = {}): Promise<Row[]> {
  const { policies } = await train({
    scenario: RENEWAL_PATH,
    side: "buyer",
    preset: "human",
    seeds: 3,
    save: false,
    ...options,
  });
  const variants = {
    "supplier opens": {},
    "buyer opens": { buyerOpens: true },
    "price only": { isPriceOnly: true },
  };
  return Object.entries(variants).flatMap(([suppliers, variant]) => [
    ...policies.map((policy, seed) => ({
      suppliers,
      buyer: `seed ${seed}`,
      ...measurePolicy(policy, variant),
    })),
    ...Object.entries(COUNTER_OFFERS).map(([name, createCounterOffer]) => ({
      suppliers,
      buyer: name,
      ...measureBestThreshold(createCounterOffer, variant),
    })),
  ]);
}
