import { createAuthorityCodec } from "../../../envs/authority/codec.ts";
import type { Interpretation } from "../../../envs/authority/model/beliefs.ts";
import type { AuthorityMove } from "../../../envs/authority/model/frame.ts";
import type { AuthorityFactory, AuthorityView } from "../../../envs/authority/model/view.ts";
import type { HeuristicEntry, HeuristicSet } from "../heuristic-set.ts";
import { type Attitude, AttitudeNegotiator } from "./attitude-negotiator.ts";
import { AUTHORITARIAN, CONCILIATORY, OBEDIENT } from "./attitudes.ts";

/** Creates one entry per interpretation. The non-default interpretation is a prefix of the entry's name. */
function createAttitudeEntries(
  name: string,
  attitude: Attitude,
  defaultInterpretation: Interpretation,
  summary: string,
): HeuristicEntry<AuthorityView, AuthorityMove>[] {
  const otherInterpretation = defaultInterpretation === "conservative" ? "open-minded" : "conservative";
  return ([defaultInterpretation, otherInterpretation] as const).map((interpretation) => ({
    summary: `${interpretation}; ${summary}`,
    factory: {
      name: interpretation === defaultInterpretation ? name : `${interpretation}-${name}`,
      create: (view) => new AttitudeNegotiator(view, attitude, interpretation),
    },
  }));
}

const RANDOM: AuthorityFactory = {
  name: "random",
  create(view) {
    const codec = createAuthorityCodec();
    const controller = codec.attach(view);
    return {
      reset: () => controller.reset(),
      respond() {
        if (!controller.holds())
          controller.choose(codec.actionSpace.sample(view.random, controller.observe().mask));
        return controller.message();
      },
    };
  },
};

const ENTRIES = [
  ...createAttitudeEntries(
    "authoritarian",
    AUTHORITARIAN,
    "conservative",
    "concedes late, and threatens those under it",
  ),
  ...createAttitudeEntries(
    "conciliatory",
    CONCILIATORY,
    "open-minded",
    "concedes steadily, explains itself and promises rewards",
  ),
  ...createAttitudeEntries(
    "obedient",
    OBEDIENT,
    "open-minded",
    "gives in to a superior's threat, and denies false grounds",
  ),
  { summary: "takes any of the learner's legal actions, with equal probability", factory: RANDOM },
];

export const HEURISTICS: HeuristicSet<AuthorityView, AuthorityMove> = {
  entries: ENTRIES,
  groups: {
    attitudes: ["authoritarian", "conciliatory", "obedient"],
    baselines: ENTRIES.map(({ factory }) => factory.name),
  },
};
