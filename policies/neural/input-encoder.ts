import { Box, type MultiDiscrete, type ObservationSpace } from "../../envs/core/spaces.ts";

/** Encodes observations as network inputs. */
export interface InputEncoder {
  /** The number of inputs. */
  readonly size: number;
  write(features: readonly number[], inputs: Float32Array, start: number): void;
}

/** Creates the encoder for `space`: scaled values for a `Box`, and one-hot vectors for a `MultiDiscrete`. */
export function createInputEncoder(space: ObservationSpace): InputEncoder {
  return space instanceof Box ? createBoxEncoder(space) : createOneHotEncoder(space);
}

/** Returns the map from bounded features to [-1, 1]. Unbounded features are left unchanged. */
export function getBoxScaling({ low, high }: Box): { midpoint: number; scale: number } {
  const isBounded = Number.isFinite(high - low) && high > low;
  return isBounded ? { midpoint: (low + high) / 2, scale: 2 / (high - low) } : { midpoint: 0, scale: 1 };
}

function createBoxEncoder(space: Box): InputEncoder {
  const { length } = space;
  const { midpoint, scale } = getBoxScaling(space);
  return {
    size: length,
    write(features, inputs, start) {
      for (let i = 0; i < length; i++) inputs[start + i] = (features[i] - midpoint) * scale;
    },
  };
}

function createOneHotEncoder({ features: discrete, valueCount: values }: MultiDiscrete): InputEncoder {
  return {
    size: values,
    write(features, inputs, start) {
      inputs.fill(0, start, start + values);
      for (let i = 0, offset = start; i < discrete.length; offset += discrete[i++].size)
        inputs[offset + features[i]] = 1;
    },
  };
}
