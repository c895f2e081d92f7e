import { assertIntegerInRange, formatValue, InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { ChoiceAttribute } from "../outcomes/attribute.ts";
import { Random, type Seed } from "../random.ts";
import type { AdditiveDefinition, Term } from "../utilities/additive.ts";
import type { Profile, Scenario } from "./scenario.ts";

/** Omitted options are sampled from `seed`, with distributions that resemble the ANAC scenarios. */
export interface GeneratorOptions {
  readonly seed: Seed;
  /** The number of attributes. */
  readonly attributes?: number;
  /** The number of choices per attribute. */
  readonly values?: number;
  /** From 0 (both sides rank each attribute's choices identically) to 1 (in reverse order). */
  readonly opposition?: number;
  /** Both sides' reservation value, from 0 to 1. */
  readonly reservation?: number;
  /** Both sides' discount, above 0 and at most 1. */
  readonly discount?: number;
}

/** The bounds of the outcome count, which is sampled log-uniformly. */
const MIN_OUTCOME_COUNT = 20;
const MAX_OUTCOME_COUNT = 100_000;
const MAX_SAMPLED_CHOICE_COUNT = 12;

/** Generates a two-party additive scenario, deterministic in `options`. Each side's maximum utility is 1. */
export function generateScenario(options: GeneratorOptions): Scenario {
  const { seed } = options;
  // One random stream per option, so that setting one option does not change the other samples.
  const createStream = (name: string) => new Random(seed, `scenario/${name}`);
  const {
    opposition = createStream("opposition").nextUniform(0.35, 1),
    reservation = createStream("reservation").pick([0, 0, 0, 0.1, 0.25, 0.25, 0.5]),
    discount = createStream("discount").pick([1, 1, 1, 1, 0.9, 0.75, 0.5, 0.4]),
  } = options;
  assertFraction("opposition", opposition);
  assertFraction("reservation", reservation);
  if (!(discount > 0 && discount <= 1)) {
    throw new InputError(`discount must be above 0 and at most 1, got ${formatValue(discount)}`);
  }

  const choiceCounts = sampleChoiceCounts(createStream("sizes"), options);
  const random = createStream("scores");
  const scores = choiceCounts.map((choiceCount) => sampleScores(random, choiceCount, opposition));
  const profiles = ["a", "b"].map((name, side): Profile => {
    const weights = sampleWeights(createStream(`weights/${name}`), choiceCounts.length);
    const terms = scores.map((pair, i): Term => ({ weight: weights[i], scores: [...pair[side].entries()] }));
    return { name, utility: { type: "additive", terms }, reservation, discount };
  });
  return { name: `generated:${seed}`, attributes: choiceCounts.map(createAttribute), profiles };
}

/**
 * Generates a scenario from a wider distribution than `generateScenario`'s, for training general policies. Half are
 * variations of that generator's. The others have independent preferences and scores skewed toward 0, as ANL's domains do.
 */
export function generateVariedScenario(seed: Seed): Scenario {
  const random = new Random(seed, "scenario/variety");
  const name = `varied:${seed}`;
  if (random.next() < 0.5) return { ...varyScenario(random, name), name };
  const choiceCounts = sampleUnevenChoiceCounts(random);
  const sampleExponentials = (length: number): number[] =>
    Array.from({ length }, () => -Math.log(1 - random.next()));
  const reservation = random.pick([0, 0, 0, 0, 0, 0, 0.2, 0.4]);
  const discount = random.pick([1, 1, 1, 1, 1, 1, 0.9, 0.6]);
  const profiles = ["a", "b"].map((side): Profile => {
    const terms = normalizeWeights(sampleExponentials(choiceCounts.length)).map(
      (weight, i): Term => ({
        weight,
        scores: [...normalizeScores(sampleExponentials(choiceCounts[i])).entries()],
      }),
    );
    return { name: side, utility: { type: "additive", terms }, reservation, discount };
  });
  return { name, attributes: choiceCounts.map(createAttribute), profiles };
}

/**
 * Adds profiles to a generated `scenario`, up to `partyCount`. Each has the weights and scores of an earlier profile
 * in shuffled order, so it is distributed like the first two and independent of them.
 */
export function addGeneratedParties(scenario: Scenario, partyCount: number): Scenario {
  const profiles = [...scenario.profiles];
  for (let party = profiles.length; party < Math.min(partyCount, LIMITS.offersParties); party++) {
    const name = String.fromCharCode("a".charCodeAt(0) + party);
    const random = new Random(scenario.name, `scenario/party/${name}`);
    const template = random.pick(profiles);
    const templateTerms = (template.utility as AdditiveDefinition).terms;
    const weights = random.shuffle(templateTerms.map(({ weight }) => weight));
    const terms = templateTerms.map(
      ({ scores }, i): Term => ({
        weight: weights[i],
        scores: [...random.shuffle(scores.map(([, score]) => score)).entries()],
      }),
    );
    profiles.push({ ...template, name, utility: { type: "additive", terms } });
  }
  return { ...scenario, profiles };
}

/** Generates a scenario that may be tiny, or have no outcome worth little, as some of ANAC's are. */
function varyScenario(random: Random, seed: Seed): Scenario {
  const size =
    random.next() < 0.12 ? { attributes: 1 + random.nextInt(2), values: 3 + random.nextInt(3) } : {};
  const scenario = generateScenario({
    seed,
    ...size,
    ...(random.next() < 0.3 && { discount: 1, reservation: 0 }),
  });
  if (random.next() < 0.7) return scenario;
  const profiles = scenario.profiles.map((profile): Profile => {
    const minScore = random.nextUniform(0.1, 0.55);
    const terms = (profile.utility as AdditiveDefinition).terms.map(
      ({ weight, scores }): Term => ({
        weight,
        scores: scores.map(([value, score]) => [value, 1 - (1 - minScore) * (1 - score)]),
      }),
    );
    return { ...profile, utility: { type: "additive", terms } };
  });
  return { ...scenario, profiles };
}

/** Samples 3 to 8 attributes of uneven sizes, with 200 to 15,000 outcomes in all. */
function sampleUnevenChoiceCounts(random: Random): number[] {
  for (;;) {
    const choiceCounts = Array.from({ length: 3 + random.nextInt(6) }, () =>
      Math.floor(2 * 10 ** (random.next() ** 2)),
    );
    const outcomeCount = choiceCounts.reduce((product, choiceCount) => product * choiceCount);
    if (outcomeCount >= 200 && outcomeCount <= 15_000) return choiceCounts;
  }
}

function assertFraction(name: string, value: number): void {
  if (!(value >= 0 && value <= 1))
    throw new InputError(`${name} must be from 0 to 1, got ${formatValue(value)}`);
}

/** Samples the number of choices of each attribute. */
function sampleChoiceCounts(random: Random, { attributes, values }: GeneratorOptions): number[] {
  if (attributes !== undefined) assertIntegerInRange("attributes", attributes, 1, LIMITS.attributes);
  if (values !== undefined) assertIntegerInRange("values", values, 2, LIMITS.choices);
  let remainingLogSize = random.nextUniform(Math.log(MIN_OUTCOME_COUNT), Math.log(MAX_OUTCOME_COUNT));
  const attributeCount =
    attributes ?? Math.max(2, Math.round(remainingLogSize / Math.log(values ?? random.nextUniform(3.5, 6))));
  return Array.from({ length: attributeCount }, (_, index) => {
    const remainingCount = attributeCount - index;
    const targetChoiceCount =
      Math.exp(remainingLogSize / remainingCount) * (remainingCount > 1 ? random.nextUniform(0.6, 1.4) : 1);
    const choiceCount =
      values ?? Math.min(MAX_SAMPLED_CHOICE_COUNT, Math.max(2, Math.round(targetChoiceCount)));
    remainingLogSize -= Math.log(choiceCount);
    return choiceCount;
  });
}

/** Samples both sides' scores for one attribute. The second mixes noise with the first or its complement. */
function sampleScores(random: Random, choiceCount: number, opposition: number): [number[], number[]] {
  const first = normalizeScores(Array.from({ length: choiceCount }, () => random.next()));
  const mixWeight = Math.abs(2 * opposition - 1);
  const second = first.map(
    (score) => mixWeight * (opposition > 0.5 ? 1 - score : score) + (1 - mixWeight) * random.next(),
  );
  // In real scenarios the worst choice rarely scores 0.
  const raiseMinimum = (scores: number[], minScore = random.nextUniform(0, 0.35)) =>
    scores.map((score) => 1 - (1 - minScore) * (1 - score));
  return [raiseMinimum(first), raiseMinimum(normalizeScores(second))];
}

/** Rescales `scores` linearly to [0, 1]. */
function normalizeScores(scores: readonly number[]): number[] {
  const min = Math.min(...scores);
  const span = Math.max(...scores) - min;
  return scores.map((score) => (span > 0 ? (score - min) / span : 1));
}

/** Samples unequal weights, to create trade-offs. */
function sampleWeights(random: Random, attributeCount: number): number[] {
  return normalizeWeights(Array.from({ length: attributeCount }, () => 0.15 + random.next() ** 2));
}

/** Scales `rawWeights` to multiples of 2^-20, so that their sum is exactly 1. */
function normalizeWeights(rawWeights: readonly number[]): number[] {
  const total = rawWeights.reduce((sum, rawWeight) => sum + rawWeight);
  const weights = rawWeights.slice(1).map((rawWeight) => Math.floor((rawWeight / total) * 2 ** 20) / 2 ** 20);
  return [weights.reduce((remainder, weight) => remainder - weight, 1), ...weights];
}

function createAttribute(choiceCount: number, index: number): ChoiceAttribute {
  const choices = Array.from({ length: choiceCount }, (_, choice) => `v${choice + 1}`);
  return { name: `issue${index + 1}`, type: "choice", choices };
}
