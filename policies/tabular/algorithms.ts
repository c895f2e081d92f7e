import {
  createCompoundQRule,
  createDoubleQRule,
  createQLearningRule,
  createSarsaRule,
  type UpdateRule,
} from "./update-rules.ts";

export interface TabularAlgorithm {
  readonly summary: string;
  /** The default weight of a sampled return against the table's own estimate. */
  readonly lambda: number;
  /** Creates the update rule. @param replyCount The number of distinct replies in the environment. */
  createRule(replyCount: number): UpdateRule;
}

export const ALGORITHMS: Readonly<Record<string, TabularAlgorithm>> = {
  "q-learning": { summary: "Q-learning with lambda-returns", lambda: 0.9, createRule: createQLearningRule },
  sarsa: { summary: "SARSA with lambda-returns", lambda: 0.9, createRule: createSarsaRule },
  "double-q": {
    summary: "double Q-learning with lambda-returns",
    lambda: 0.9,
    createRule: createDoubleQRule,
  },
  "compound-q": {
    summary: "Florea and Kalisz's compound actions, by the expectation over replies",
    lambda: 0.9,
    createRule: (replyCount) => createCompoundQRule(replyCount, "expectation"),
  },
  "compound-q-optimistic": {
    summary: "their equation 4 as printed, which maximises over replies too",
    lambda: 0,
    createRule: (replyCount) => createCompoundQRule(replyCount, "maximum"),
  },
};
