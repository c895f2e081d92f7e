import type { MarketMessage } from "../../../envs/market/model/messages.ts";
import type { MarketView } from "../../../envs/market/model/partner-view.ts";
import { OfferSearch } from "../../../src/negotiators/offer-search.ts";
import { ARGUMENTS, type ArgumentKind } from "../../../src/persuasion/arguments.ts";
import { RECEIVER_TYPES, type ReceiverType } from "../../../src/persuasion/receiver-weights.ts";
import type { HeuristicSet } from "../heuristic-set.ts";
import { TimeSchedule } from "../offers/clock.ts";
import { compose } from "../offers/compose.ts";
import { polynomial } from "../offers/time-dependent.ts";
import { formatBaselineName } from "../persuasion/fixed-rules.ts";
import { type ArguingNegotiatorOptions, createArguingFactory } from "./arguing-negotiator.ts";
import { createReceiverFactory } from "./receivers.ts";

/** The learner's `OfferSearch`, with approximately the concession curve that is best for the baselines. */
const OFFERS_FACTORY = compose("searching", {
  offers(view) {
    const curve = polynomial(0.35);
    const target = new TimeSchedule(view, (time) => curve(time, view));
    const search = new OfferSearch(view);
    return { plan: () => search.setTarget(target.currentValue), reset: () => search.reset() };
  },
});

const TYPE_SUMMARIES: Readonly<Record<ReceiverType, string>> = {
  deaf: "partners that ignore every argument",
  rational: "partners that value an argument at its expected utility",
  timid: "partners that fear threats",
  spiteful: "partners that resent every argument, and threats most",
  reciprocal: "partners that repay promises, and resent threats",
};

const OPPONENTS = [
  { summary: "partners of the types that the scenario gives them", factory: createReceiverFactory("mixed") },
  ...RECEIVER_TYPES.map((type) => ({
    summary: TYPE_SUMMARIES[type],
    factory: createReceiverFactory(type, { type }),
  })),
];

const createBaseline = (
  name: string,
  summary: string,
  kinds: readonly ArgumentKind[],
  selectArgument?: ArguingNegotiatorOptions["selectArgument"],
) => ({
  summary,
  factory: createArguingFactory(name, { offersFactory: OFFERS_FACTORY, kinds, selectArgument }),
});

const BASELINES = [
  createBaseline("silent", "never argues", []),
  ...ARGUMENTS.map((kind) =>
    createBaseline(formatBaselineName(kind), `uses ${kind} whenever it may`, [kind]),
  ),
  createBaseline(
    "random",
    "draws a legal argument, or none, in each turn",
    ARGUMENTS,
    (legalArguments, { random }) => legalArguments.at(random.nextInt(legalArguments.length + 1)),
  ),
  createBaseline(
    "escalation",
    "goes from the weakest argument to the strongest as the deadline nears",
    ARGUMENTS,
    (legalArguments, { offers }) =>
      legalArguments.find(({ primitive }) => ARGUMENTS.indexOf(primitive) < offers.time * ARGUMENTS.length),
  ),
];

/** The heuristics of the `market` environment. */
export const HEURISTICS: HeuristicSet<MarketView, MarketMessage> = {
  entries: [...OPPONENTS, ...BASELINES],
  groups: {
    receivers: OPPONENTS.map(({ factory }) => factory.name),
    baselines: BASELINES.map(({ factory }) => factory.name),
  },
};
