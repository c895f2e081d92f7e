import { lookUpByName } from "../../src/errors.ts";
import { mergeConductRules } from "../../src/negotiators/conduct-rules.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { ActionController, Codec, CodecSettings } from "./codec.ts";
import { Discrete, type LabelledSpace, type MultiDiscrete } from "./spaces.ts";

/** An observation: its space, and how to compute a member of it from a view and the controller's `Inputs`. */
export interface ObservationKind<
  View,
  Inputs extends unknown[],
  Space extends LabelledSpace = MultiDiscrete,
> {
  readonly space: Space;
  createObserver(view: View): (...inputs: Inputs) => number[];
}

/** An environment's observations by name. A policy file stores the name, so never change what one computes. */
export type ObservationTable<Kind> = Readonly<Record<string, (settings: CodecSettings) => Kind>>;

/** The named parts of an environment's codecs. */
export interface CodecComponents<View, Move extends Message, Kind, Schedule> {
  /** Includes `default`. */
  readonly observations: ObservationTable<Kind>;
  /** Returns an observation whose name holds a parameter, such as `openspiel:10`. */
  parseObservation?(name: string): Kind | undefined;
  /** Includes `every-round`. A schedule says when the learner decides, and may select its action set. */
  readonly schedules: Readonly<Record<string, Schedule>>;
  /** Whether an observation can distinguish the sides of a single scenario. */
  readonly distinguishesSides: boolean;
  getActionLabels(schedule: Schedule, settings: CodecSettings): readonly string[];
  createController(
    view: View,
    observation: Kind,
    schedule: Schedule,
    settings: CodecSettings,
  ): ActionController<Move>;
}

/** The schedules of an environment whose learner decides in every round. */
export const EVERY_ROUND = { "every-round": undefined };

/** Returns an environment's `createCodec`, which throws an `InputError` for an unknown component name. */
export function defineCodec<
  View,
  Move extends Message,
  Kind extends { readonly space: LabelledSpace },
  Schedule,
>(
  components: CodecComponents<View, Move, Kind, Schedule>,
): (settings?: Partial<CodecSettings>) => Codec<View, Move, Kind["space"]> {
  return ({
    observation = "default",
    schedule = "every-round",
    sides = [],
    partyCount,
    hiddenDeadline,
    conduct,
  } = {}) => {
    const settings = {
      observation,
      schedule,
      sides: components.distinguishesSides ? sides : [],
      ...(partyCount && { partyCount }),
      ...(hiddenDeadline && { hiddenDeadline }),
      ...(conduct && { conduct }),
    };
    const kind =
      components.parseObservation?.(observation) ??
      lookUpByName("observation", observation, components.observations)(settings);
    const decisionSchedule = lookUpByName("decision schedule", schedule, components.schedules);
    return {
      settings,
      observationSpace: kind.space,
      actionSpace: new Discrete("action", components.getActionLabels(decisionSchedule, settings)),
      attach: (view, overrides) =>
        components.createController(
          view,
          kind,
          decisionSchedule,
          overrides ? { ...settings, conduct: mergeConductRules(conduct, overrides) } : settings,
        ),
    };
  };
}
