import { InputError } from "../../src/errors.ts";
import { parseArgumentKinds } from "../../src/persuasion/arguments.ts";
import type { Codec, CodecSettings } from "../core/codec.ts";
import { Discrete, type LabelledSpace } from "../core/spaces.ts";
import { createOffersCodec, createOffersNetworkCodec, type OffersCodec } from "../offers/codec.ts";
import { ActionLayout } from "./actions.ts";
import { PersuasionController } from "./controller.ts";
import type { PersuasionMessage } from "./model/messages.ts";
import type { PersuasionView } from "./model/view.ts";
import { createPersuasionObservation } from "./observations.ts";

export type PersuasionCodec = Codec<PersuasionView, PersuasionMessage, LabelledSpace>;

/** Creates a `persuasion` codec. It has the observations and schedules of `offers`. */
export function createPersuasionCodec(settings: Partial<CodecSettings> = {}): PersuasionCodec {
  return extendOffersCodec(createOffersCodec(settings), settings.arguments);
}

/** Creates a `persuasion` codec for networks, with a real-valued observation by default. */
export function createPersuasionNetworkCodec(settings: Partial<CodecSettings> = {}): PersuasionCodec {
  return extendOffersCodec(createOffersNetworkCodec(settings), settings.arguments);
}

function extendOffersCodec(
  offersCodec: OffersCodec,
  argumentNames: readonly string[] | undefined,
): PersuasionCodec {
  const { settings, observationSpace, actionSpace } = offersCodec;
  // Arguments are timed by the deadline, and promises move offers past the conduct rules.
  if (settings.hiddenDeadline || settings.conduct)
    throw new InputError("hiddenDeadline and conduct apply only to the environment offers, got persuasion");
  const actions = new ActionLayout(actionSpace.labels, parseArgumentKinds(argumentNames));
  const observation = createPersuasionObservation(settings.observation, observationSpace);
  return {
    settings: { ...settings, arguments: actions.argumentKinds },
    observationSpace: observation.space,
    actionSpace: new Discrete("action", actions.labels),
    attach: (view) => new PersuasionController(view, offersCodec.attach(view), actions, observation),
  };
}
