import type { ArgumentConstants } from "./constants.ts";

/** A receiver type's multiplier for each constant of the same name. */
export type ReceiverWeights = Omit<ArgumentConstants, "cost">;

const ZERO_WEIGHTS = {
  promise: 0,
  appeal: 0,
  threat: 0,
  favour: 0,
  gratitude: 0,
  grudge: 0,
  offence: 0,
  irritation: 0,
};

const WEIGHTS_BY_TYPE = {
  deaf: ZERO_WEIGHTS,
  rational: { ...ZERO_WEIGHTS, promise: 1, appeal: 1, threat: 1, favour: 0.5, grudge: 0.5, offence: 0.25 },
  timid: { ...ZERO_WEIGHTS, promise: 0.5, appeal: 0.5, threat: 2, favour: 1, grudge: 0.25, offence: 0.1 },
  spiteful: { ...ZERO_WEIGHTS, grudge: 2, offence: 2, irritation: 1 },
  reciprocal: {
    ...ZERO_WEIGHTS,
    promise: 1.5,
    appeal: 0.5,
    favour: 1.5,
    gratitude: 1,
    grudge: 1,
    offence: 1,
  },
} satisfies Record<string, ReceiverWeights>;

export type ReceiverType = keyof typeof WEIGHTS_BY_TYPE;

export const RECEIVER_TYPES = Object.keys(WEIGHTS_BY_TYPE) as ReceiverType[];

/** Returns the weights of `type` multiplied by `constants`, in units of utility. */
export function computeReceiverWeights(type: ReceiverType, constants: ArgumentConstants): ReceiverWeights {
  const scaled = { ...WEIGHTS_BY_TYPE[type] };
  for (const name of Object.keys(scaled) as (keyof ReceiverWeights)[]) scaled[name] *= constants[name];
  return scaled;
}
