import { lookUpByName } from "../../../src/errors.ts";
import type { OffersFactory, OffersView } from "../../../src/negotiators/offers-view.ts";
import type { OffersMessage } from "../../../src/protocol/alternating-offers.ts";
import type { HeuristicEntry, HeuristicSet } from "../heuristic-set.ts";
import { AGENT_K } from "./agentk.ts";
import { ATLAS3 } from "./atlas3.ts";
import { compose, type StrategyComponents } from "./compose.ts";
import { CUHK } from "./cuhk.ts";
import { CUHK_FAITHFUL } from "./cuhk-faithful.ts";
import { HARD_HEADED } from "./hardheaded.ts";
import { HYBRID } from "./hybrid.ts";
import { MICRO } from "./micro.ts";
import { NICE_TIT_FOR_TAT } from "./nice-tit-for-tat.ts";
import { PEOPLE_ENTRIES } from "./people/families.ts";
import { FAMILY_ENTRIES } from "./population/families.ts";
import { RANDOM } from "./random.ts";
import { bandedTimeDependent, bezier, type Curve, polynomial, timeDependent } from "./time-dependent.ts";
import { absoluteTitForTat, averagedTitForTat, relativeTitForTat } from "./tit-for-tat.ts";

const createEntry = (name: string, summary: string, components: StrategyComponents) => ({
  summary,
  factory: compose(name, components),
});
const createTimeDependentEntry = (name: string, summary: string, curve: Curve | number) => ({
  ...createEntry(name, summary, { offers: timeDependent(curve) }),
  timeOnly: true,
});
const createBandedComponents = (e: number): StrategyComponents => ({
  offers: bandedTimeDependent(polynomial(e)),
});

const BASIC_ENTRIES = [
  createTimeDependentEntry("boulware", "concedes late: 1 - t^5", 0.2),
  createTimeDependentEntry("linear", "concedes evenly: 1 - t", 1),
  createTimeDependentEntry("conceder", "concedes early: 1 - t^0.5", 2),
  createTimeDependentEntry("hardliner", "never concedes", 0),
  createEntry("tit-for-tat", "mirrors the other side's concession over two turns", {
    offers: averagedTitForTat(2),
  }),
  createEntry("micro", "concedes one rank for each new offer that it gets", MICRO),
];

const LEAGUE_ENTRIES = [
  ...BASIC_ENTRIES,
  createTimeDependentEntry("boulware-negmas", "concedes late: 1 - t^4", 0.25),
  createTimeDependentEntry("conceder-negmas", "concedes early: 1 - t^0.25", 4),
  createTimeDependentEntry(
    "boulware-negolog",
    "concedes late, on a Bézier curve to 0.4",
    bezier(1, 0.85, 0.4),
  ),
  createTimeDependentEntry(
    "conceder-negolog",
    "concedes early, on a Bézier curve to 0.4",
    bezier(1, 0.55, 0.4),
  ),
  createEntry("boulware-geniusweb", "draws from a narrow band under 1 - t^5", createBandedComponents(0.2)),
  createEntry("linear-geniusweb", "draws from a narrow band under 1 - t", createBandedComponents(1)),
  createEntry("conceder-geniusweb", "draws from a narrow band under 1 - t^0.5", createBandedComponents(2)),
  createEntry(
    "hardliner-geniusweb",
    "draws from a narrow band under its best outcome",
    createBandedComponents(0),
  ),
  createEntry("tit-for-tat-relative", "mirrors the latest concession in ratio", {
    offers: relativeTitForTat(1),
  }),
  createEntry("tit-for-tat-absolute", "mirrors the latest concession in size", {
    offers: absoluteTitForTat(1),
  }),
  createEntry(
    "nice-tit-for-tat",
    "matches the other side's progress toward the Nash point",
    NICE_TIT_FOR_TAT,
  ),
  createEntry("hardheaded", "steps down its ranking above a floor that falls late", HARD_HEADED),
  createEntry("agentk", "concedes toward the best offer that it expects", AGENT_K),
  createEntry("cuhk", "concedes only to the discount, then returns to the best offer received", CUHK),
  createEntry("atlas3", "concedes to the value of a last-moment game, then returns offers", ATLAS3),
  createEntry("hybrid", "blends mirroring with a time curve", HYBRID),
  createEntry("random", "offers at random, and accepts anything above 0.6", RANDOM),
];

/** Agents outside `league`, whose members are fixed because published figures depend on them. */
const EXTRA_ENTRIES: HeuristicEntry<OffersView, OffersMessage>[] = [
  createEntry("cuhk-faithful", "as cuhk, but with the original's endgame of one round", CUHK_FAITHFUL),
];

const ALL_ENTRIES = [...LEAGUE_ENTRIES, ...EXTRA_ENTRIES, ...FAMILY_ENTRIES, ...PEOPLE_ENTRIES];
const COMPETITION_NAMES = ["agentk", "cuhk", "atlas3", "hardheaded", "hybrid", "nice-tit-for-tat"];

const listNames = (entries: readonly HeuristicEntry<OffersView, OffersMessage>[]): string[] =>
  entries.map(({ factory }) => factory.name);

/** The heuristics of the `offers` environment. */
export const LEAGUE: HeuristicSet<OffersView, OffersMessage> = {
  entries: ALL_ENTRIES,
  groups: {
    basic: listNames(BASIC_ENTRIES),
    league: listNames(LEAGUE_ENTRIES),
    competition: COMPETITION_NAMES,
    population: listNames([...FAMILY_ENTRIES, ...BASIC_ENTRIES]),
    people: listNames(PEOPLE_ENTRIES),
  },
  trainingGroup: "population",
  heldOutGroups: ["competition", "population"],
};

/** Returns the league agent called `name`. @throws InputError for an unknown name. */
export function heuristic(name: string): OffersFactory {
  return lookUpByName(
    "agent",
    name,
    Object.fromEntries(ALL_ENTRIES.map(({ factory }) => [factory.name, factory])),
  );
}
