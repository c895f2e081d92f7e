import { z } from "zod";

/** The maximum number of games in a vector: its size times the number of scenarios. */
export const MAX_VECTOR_GAME_COUNT = 65_536;

const seed = z.union([z.string(), z.number()]).nullish();
const numbers = z.array(z.number());

export const OPEN_REQUEST = z.strictObject({
  type: z.literal("open"),
  api: z.enum(["single", "vector", "turn"]),
  env: z.string(),
  /** The options of `makeEnv`, which validates them. */
  options: z.record(z.string(), z.unknown()).default({}),
  size: z.int().min(1).max(MAX_VECTOR_GAME_COUNT).default(1),
  /** The row of the first environment, if several servers hold one vector. */
  firstRow: z.int().min(0).default(0),
  action: z.enum(["discrete", "continuous"]).default("discrete"),
  illegalAction: z.enum(["fallback", "raise"]).default("fallback"),
});

export const RESET_REQUEST = z.strictObject({
  type: z.literal("reset"),
  seed,
  seeds: z.array(seed).optional(),
  opener: z.int().min(0).nullish(),
});

export const POLICY_REQUEST = z.strictObject({
  type: z.literal("policy"),
  layers: z.array(z.strictObject({ weights: numbers, biases: numbers })).min(1),
  activation: z.enum(["relu", "tanh"]).optional(),
  training: z.strictObject({
    algorithm: z.string(),
    episodes: z.int(),
    seed: z.int(),
    lambda: z.number().optional(),
    exploration: z.number().optional(),
    stepSize: z.number().optional(),
  }),
  observations: z.array(z.strictObject({ features: numbers, mask: z.array(z.boolean()) })),
});

export type OpenRequest = z.infer<typeof OPEN_REQUEST>;
export type ResetRequest = z.infer<typeof RESET_REQUEST>;
export type PolicyRequest = z.infer<typeof POLICY_REQUEST>;
