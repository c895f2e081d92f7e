/** The three settings of Stankevicius and Garcia's section 2.2, each with its alternatives in the paper's order. */
export const PROTOCOL_SETTINGS = {
  criteria: ["default", "common", "judge", "setup"],
  knowledge: ["shared", "consistent-union", "conflict-free-subsets"],
  trust: ["total", "adversary", "judge", "own-knowledge"],
} as const;

export type DebateProtocol = {
  readonly [Setting in keyof typeof PROTOCOL_SETTINGS]: (typeof PROTOCOL_SETTINGS)[Setting][number];
};

/** The protocol that the paper's section 2.4 models. */
export const DEFAULT_PROTOCOL: DebateProtocol = { criteria: "common", knowledge: "shared", trust: "total" };

export const PROTOCOLS: readonly DebateProtocol[] = PROTOCOL_SETTINGS.criteria.flatMap((criteria) =>
  PROTOCOL_SETTINGS.knowledge.flatMap((knowledge) =>
    PROTOCOL_SETTINGS.trust.map((trust) => ({ criteria, knowledge, trust })),
  ),
);
