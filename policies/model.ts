import type { Observation } from "../envs/core/env.ts";

/** A model's estimate for one action. */
export interface ActionEstimate {
  /** The expected return or the action's probability. Null if a table never tried the action in this state. */
  readonly value: number | null;
  /** Null for a network, which counts no visits. */
  readonly visits: number | null;
}

/** What a trained policy selects its actions with: a table or a network. */
export interface Model {
  readonly kind: "table" | "network";
  /** Whether its estimates are probabilities (`logits`) or expected returns (`values`). */
  readonly outputs: "logits" | "values";
  /** Returns the best legal action, or -1 to leave the decision to the controller's fallback. */
  selectAction(observation: Observation): number;
  /** Returns an estimate for each action, legal or not. */
  getActionValues(observation: Observation): ActionEstimate[];
}
