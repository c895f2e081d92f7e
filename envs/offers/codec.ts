import { formatValue, InputError } from "../../src/errors.ts";
import { FrontSearch } from "../../src/negotiators/front-search.ts";
import { JointSearch } from "../../src/negotiators/joint-search.ts";
import { OfferSearch } from "../../src/negotiators/offer-search.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import type { OffersMessage } from "../../src/protocol/alternating-offers.ts";
import type { Codec, CodecSettings } from "../core/codec.ts";
import { defineCodec, type ObservationTable } from "../core/components.ts";
import type { LabelledSpace } from "../core/spaces.ts";
import { FRONT_TACTICS, type OffersTactic, OPEN_ENDED_TACTICS, TACTICS } from "./actions.ts";
import { createGuardedController, type GuardableController } from "./conduct/controller.ts";
import type { ConductGuard } from "./conduct/guard.ts";
import { OffersController } from "./controller.ts";
import { createDefaultObservation, createPaperObservation, type OffersObserver } from "./observations.ts";
import { createFrontObservation, type FrontObservation } from "./observations-front.ts";
import { createFrontBinsObservation } from "./observations-front-bins.ts";
import {
  createPartiesObservation,
  createPartiesWindowObservation,
  PARTIES_SCHEDULES,
  type PartiesObservation,
} from "./observations-parties.ts";
import { createWindowObservation } from "./observations-window.ts";
import { OpenEndedController } from "./open-ended/controller.ts";
import { createOpenEndedObservation, createOpenEndedWindowObservation } from "./open-ended/observations.ts";
import { SCHEDULES } from "./schedules.ts";

/** These observations come with `FRONT_TACTICS`, whose offers they describe. */
const FRONT_OBSERVATIONS = { front: createFrontObservation, "front-bins": createFrontBinsObservation };

/** These observations come with `OPEN_ENDED_TACTICS`, and decide in every round. */
const OPEN_ENDED_OBSERVATIONS = {
  "open-ended": createOpenEndedObservation,
  "open-ended-window": createOpenEndedWindowObservation,
};

const OBSERVATIONS: ObservationTable<FrontObservation<LabelledSpace>> = {
  default: createDefaultObservation,
  paper: createPaperObservation,
  window: ({ sides }) => createWindowObservation(sides),
  ...FRONT_OBSERVATIONS,
  ...OPEN_ENDED_OBSERVATIONS,
};

/** In place of `OBSERVATIONS`, among more than two parties. */
const PARTIES_OBSERVATIONS: ObservationTable<PartiesObservation<LabelledSpace>> = {
  default: createPartiesObservation,
  paper: createPaperObservation,
  window: createPartiesWindowObservation,
};

export const OBSERVATION_NAMES = Object.keys(OBSERVATIONS);

function getTactics(observation: string): readonly OffersTactic[] {
  if (Object.hasOwn(OPEN_ENDED_OBSERVATIONS, observation)) return OPEN_ENDED_TACTICS;
  return Object.hasOwn(FRONT_OBSERVATIONS, observation) ? FRONT_TACTICS : TACTICS;
}

/** Adds to the stock controller, beneath the conduct rules and a hidden deadline. */
export interface ControllerExtension {
  /** The kind of each action, if the extension replaces the stock actions. */
  readonly tactics?: readonly Pick<OffersTactic, "kind">[];
  extendController(stock: GuardableController, view: OffersView): GuardableController;
}

export type OffersCodec = Codec<OffersView, OffersMessage, LabelledSpace>;

function defineOffersCodec(
  extension?: ControllerExtension,
): (settings: Partial<CodecSettings>) => OffersCodec {
  return defineCodec({
    observations: OBSERVATIONS,
    schedules: SCHEDULES,
    distinguishesSides: true,
    getActionLabels: (_, { observation }) => getTactics(observation).map(({ label }) => label),
    createController(fullView: OffersView, observation, isDecisionRound, settings) {
      const tactics = extension?.tactics ?? getTactics(settings.observation);
      return createGuardedController(fullView, settings, tactics, (view, guard) => {
        const controller = createStockController(view, guard, observation, isDecisionRound, settings);
        return extension?.extendController(controller, view) ?? controller;
      });
    },
  });
}

function createPartiesCodec(settings: Partial<CodecSettings>, extension?: ControllerExtension): OffersCodec {
  const { observation = "default", partyCount } = settings;
  if (OBSERVATION_NAMES.includes(observation) && !Object.hasOwn(PARTIES_OBSERVATIONS, observation))
    throw new InputError(
      `observation ${formatValue(observation)} needs 2 parties, got ${partyCount}; use one of ${Object.keys(PARTIES_OBSERVATIONS).join(", ")}`,
    );
  return defineCodec({
    observations: PARTIES_OBSERVATIONS,
    schedules: PARTIES_SCHEDULES,
    distinguishesSides: true,
    getActionLabels: () => FRONT_TACTICS.map(({ label }) => label),
    createController(view: OffersView, kind, isDecisionRound, { conduct }) {
      if (conduct) throw new InputError(`conduct needs 2 parties, got ${partyCount}`);
      const search = new JointSearch(view);
      const observer = kind.createObserver(view);
      const observe: OffersObserver = (phase, conceded, received) =>
        observer(phase, conceded, received, search);
      const controller = new OffersController(view, observe, search, isDecisionRound, FRONT_TACTICS);
      return extension?.extendController(controller, view) ?? controller;
    },
  })(settings);
}

function createStockController(
  view: OffersView,
  guard: ConductGuard | undefined,
  observation: FrontObservation<LabelledSpace>,
  isDecisionRound: (typeof SCHEDULES)[string],
  settings: CodecSettings,
): GuardableController {
  const tactics = getTactics(settings.observation);
  const observer = observation.createObserver(view);
  if (tactics === OPEN_ENDED_TACTICS) return new OpenEndedController(view, observer as () => number[], guard);
  if (tactics === FRONT_TACTICS) {
    const front = new FrontSearch(view);
    const observeFront: OffersObserver = (phase, conceded, received) =>
      observer(phase, conceded, received, front);
    return new OffersController(view, observeFront, front, isDecisionRound, FRONT_TACTICS);
  }
  // A wider search helps on unknown scenarios, and only costs time on a known one.
  const search = new OfferSearch(view, settings.sides.length > 0 ? 16 : 32);
  return new OffersController(view, observer as OffersObserver, search, isDecisionRound);
}

/** Creates an `offers` codec. Under a hidden deadline, the default observation is `open-ended`. */
export function createOffersCodec(
  settings: Partial<CodecSettings> = {},
  extension?: ControllerExtension,
): OffersCodec {
  if (settings.partyCount !== undefined) return createPartiesCodec(settings, extension);
  const { observation = settings.hiddenDeadline ? "open-ended" : "default" } = settings;
  const schedule = getTactics(observation) === OPEN_ENDED_TACTICS ? "every-round" : settings.schedule;
  return defineOffersCodec(extension)({ ...settings, observation, schedule });
}

/** Creates an `offers` codec for networks, with a real-valued observation by default. */
export function createOffersNetworkCodec(settings: Partial<CodecSettings> = {}): OffersCodec {
  const { observation = settings.hiddenDeadline ? "open-ended-window" : "window" } = settings;
  return createOffersCodec({ ...settings, observation });
}
