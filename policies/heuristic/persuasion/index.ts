import { createPersuasionCodec } from "../../../envs/persuasion/codec.ts";
import type { PersuasionMessage } from "../../../envs/persuasion/model/messages.ts";
import type { PersuasionView } from "../../../envs/persuasion/model/view.ts";
import { RECEIVER_TYPES, type ReceiverType } from "../../../src/persuasion/receiver-weights.ts";
import { createControlledNegotiator } from "../../policy-negotiator.ts";
import { type HeuristicEntry, type HeuristicSet, resolveHeuristics } from "../heuristic-set.ts";
import { LEAGUE } from "../offers/index.ts";
import { FIXED_RULES, selectFixedAction } from "./fixed-rules.ts";
import { createPersuadableFactory, type PersuadableOptions } from "./persuadable-negotiator.ts";

type Entry = HeuristicEntry<PersuasionView, PersuasionMessage>;

const TYPE_SUMMARIES: Readonly<Record<ReceiverType, string>> = {
  deaf: "ignores every argument",
  rational: "values an argument at its expected utility",
  timid: "fears threats",
  spiteful: "resents every argument, and threats most",
  reciprocal: "repays promises, and resents threats",
};

/** Creates a receiver of each type and, last, the bluffer. They bargain as the agents of the `offers` group `group`. */
function createOpponents(group: string, suffix: string): Entry[] {
  const strategies = resolveHeuristics(LEAGUE, group);
  const createEntry = (name: string, summary: string, options: Partial<PersuadableOptions>): Entry => ({
    summary: `${summary}; bargains as a random agent of ${group}`,
    isRandomised: true,
    factory: createPersuadableFactory(name + suffix, { strategies, ...options }),
  });
  return [
    ...RECEIVER_TYPES.map((type) => createEntry(type, TYPE_SUMMARIES[type], { type })),
    createEntry("bluffer", "sends every argument, and means only some", { argumentProbability: 1 }),
  ];
}

const TRAINING_OPPONENTS = createOpponents("population", "");
const BASIC_OPPONENTS = createOpponents("basic", "-basic");
const HELD_OUT_OPPONENTS = createOpponents("competition", "-competition");

/** Where its rule does not apply, a baseline takes the fallback action: Boulware offers, silence and doubt. */
const BASELINES = Object.entries(FIXED_RULES).map(([name, entry]): Entry => {
  const codec = createPersuasionCodec({ schedule: "dense" });
  const { labels } = codec.actionSpace;
  const create = (view: PersuasionView) =>
    createControlledNegotiator(codec.attach(view), false, (observation) =>
      selectFixedAction(entry, observation, labels, view),
    );
  return { summary: entry.summary, factory: { name, create } };
});

/** The agents of `offers` ignore arguments. A best response to one depends on the arguments, so none is `timeOnly`. */
const OFFERS_AGENTS = LEAGUE.entries.map((entry): Entry => ({ ...entry, timeOnly: false }));

const listNames = (entries: readonly Entry[]): string[] => entries.map(({ factory }) => factory.name);

/** The heuristics of the `persuasion` environment. */
export const HEURISTICS: HeuristicSet<PersuasionView, PersuasionMessage> = {
  entries: [...TRAINING_OPPONENTS, ...BASIC_OPPONENTS, ...HELD_OUT_OPPONENTS, ...BASELINES, ...OFFERS_AGENTS],
  groups: {
    persuadable: listNames(TRAINING_OPPONENTS),
    "persuadable-basic": listNames(BASIC_OPPONENTS),
    "persuadable-competition": listNames(HELD_OUT_OPPONENTS),
    receivers: listNames(TRAINING_OPPONENTS.slice(0, -1)),
    "receivers-competition": listNames(HELD_OUT_OPPONENTS.slice(0, -1)),
    baselines: listNames(BASELINES),
    ...LEAGUE.groups,
  },
  heldOutGroups: ["persuadable-competition"],
};
