import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import type { Belief, Desire } from "../../../src/persuasion/agent.ts";
import { ARGUMENTS } from "../../../src/persuasion/arguments.ts";
import { RECEIVER_TYPES } from "../../../src/persuasion/receiver-weights.ts";
import {
  ACTION_DESIRES,
  ACTIONS,
  DESIRE_PROBABILITY,
  roundToHundredths,
  sampleActions,
  sampleBelievedDesires,
  sampleCitableTerms,
  sampleDesires,
  sampleWorth,
} from "../../../src/persuasion/sampling.ts";
import { Random } from "../../../src/random.ts";
import { generateScenario } from "../../../src/scenarios/generate.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import { MARKET_LIMITS, type MarketScenario, type PartnerSpec, type Service } from "./scenario.ts";

const PARTNER_COUNT = 10;
const DAY_RANGE = { min: 6, max: 14 };
const STRATEGIES = ["boulware", "linear", "conceder", "hardliner", "tit-for-tat", "micro"];
const PROFILES = ["hungry", "steady", "busy"];
const NEGOTIATOR_NAME = "buyer";
/** `need` is the negotiator's desire for the service; `benefit` is a provider's gain outside its profile. */
const SERVICES = [
  { name: "haulage", need: "goods moved", benefit: "a full fleet" },
  { name: "storage", need: "goods kept", benefit: "a full warehouse" },
];
const BENEFITS = SERVICES.map(({ benefit }) => benefit);
const PARTNER_DESIRES = [...BENEFITS, ...ACTION_DESIRES];

/** Generates a society of one negotiator and `10 * scale` partners, determined by `seed`. */
export function generateMarket(seed: number, scale = 1): Omit<MarketScenario, "name"> {
  const random = new Random(seed, "market");
  const services = SERVICES.map((service) => sampleService(random, `${seed}/${service.name}`, service));
  const actions = sampleActions(random);
  const needs = SERVICES.map(({ need }) => ({ name: need, worth: 1, from: 1, until: MARKET_LIMITS.days }));
  const partners = Array.from({ length: PARTNER_COUNT * scale }, (_, i) =>
    samplePartner(random, `agent ${i + 1}`, needs),
  );
  const intentions = Array.from({ length: 4 }, () => random.pick(SERVICES).name);
  return {
    days: DAY_RANGE,
    turnover: 0.03,
    constants: {},
    desires: [...needs.map(({ name }) => name), ...PARTNER_DESIRES],
    frames: [{ name: "three quotes", parties: 3, arguments: ARGUMENTS }],
    actions,
    services,
    negotiator: {
      name: NEGOTIATOR_NAME,
      desires: needs,
      abilities: ACTIONS.map(({ name }) => name),
      beliefs: partners.map((partner) => sampleBelief(random, partner)),
      intentions,
      acquaintances: [],
    },
    partners,
    debts: [],
  };
}

function sampleService(
  random: Random,
  seed: string,
  { name, need, benefit }: (typeof SERVICES)[number],
): Service {
  const opposition = random.nextUniform(0.8, 1);
  const { attributes, profiles } = generateScenario({
    seed,
    attributes: 3,
    values: 6,
    opposition,
    discount: 1,
  });
  const customer = {
    ...profiles[0],
    name: "customer",
    reservation: roundToHundredths(random.nextUniform(0.1, 0.35)),
  };
  const providers = PROFILES.map((profile, i) => ({
    ...profiles[1],
    name: profile,
    reservation: roundToHundredths(0.45 + 0.1 * (i + random.next())),
  }));
  const { index } = new Preferences(new OutcomeSpace(attributes), customer);
  const offered = [sampleCitableTerms(random, index)];
  const frame = random.pick(["single-party", "three quotes"]);
  return {
    name,
    cost: 0,
    satisfies: [need, benefit],
    thwarts: [],
    frame,
    attributes,
    customer,
    providers,
    offered,
  };
}

function samplePartner(random: Random, name: string, needs: readonly Desire[]): PartnerSpec {
  const services = SERVICES.map((service) => service.name);
  const provided = random.next() < 0.5 ? services : [random.pick(services)];
  const joins = random.next() < 0.2 ? 2 + random.nextInt(DAY_RANGE.min) : 1;
  const leaves = { day: joins + 1 + random.nextInt(DAY_RANGE.max), round: random.nextInt(6) };
  return {
    name,
    desires: sampleDesires(random, PARTNER_DESIRES, sampleDesire),
    abilities: [...provided, ...(random.next() < 0.2 ? [random.pick(ACTIONS).name] : [])],
    beliefs: [
      {
        about: NEGOTIATOR_NAME,
        desires: needs.filter(() => random.next() < DESIRE_PROBABILITY),
        abilities: [],
      },
    ],
    intentions: [],
    type: random.pick(RECEIVER_TYPES),
    strategy: random.pick(STRATEGIES),
    profile: random.pick(PROFILES),
    joins,
    ...(random.next() < 0.2 && { leaves }),
  };
}

function sampleDesire(random: Random, name: string): Desire {
  const worth = sampleWorth(random, name);
  const from = random.next() < 0.7 ? 1 : 2 + random.nextInt(4);
  return { name, worth, from, until: from + DAY_RANGE.min + random.nextInt(DAY_RANGE.max) };
}

function sampleBelief(random: Random, { name, desires, abilities }: PartnerSpec): Belief {
  return {
    about: name,
    desires: sampleBelievedDesires(random, PARTNER_DESIRES, desires, sampleDesire),
    abilities,
  };
}
