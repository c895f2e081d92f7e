/** Maximum input sizes. Larger input is rejected; each limit is far above typical use. */
export const LIMITS = {
  /** Bytes in one scenario or experiment file. */
  fileBytes: 2_000_000,
  /** Lexer tokens in one YAML or JSON file. Parsing time depends on tokens more than on bytes. */
  tokens: 500_000,
  /** Bytes in a policy file. */
  policyBytes: 200_000_000,
  /** Scenarios from one directory or seed range, and files in one directory. */
  scenarios: 10_000,
  /** Size multiplier of a generated scenario. */
  scale: 100,
  /** Parties described in one scenario file. */
  profiles: 100,
  /** Attributes of one negotiation object. */
  attributes: 200,
  /** Choices of one attribute. */
  choices: 5_000,
  /** Hyper-rectangles in one utility function. */
  rectangles: 2_000,
  /** Levels of nesting in a file or a formula. */
  nesting: 50,
  /** Characters in a reward formula. */
  formulaLength: 1_000,
  /** Characters in a utility's formula. */
  utilityFormulaLength: 5_000,
  /** Characters in the name of a utility's unit. */
  unitLength: 30,
  /** Parties to one negotiation. */
  parties: 10_000,
  /** Parties that exchange offers. There is a seat for each side and order. */
  offersParties: 12,
  /** Rounds before the deadline. */
  rounds: 100_000,
  /** Worker threads of one process. */
  threads: 1_024,
  /** Points in the grid of a sweep. */
  sweepPoints: 10_000,
  /** Numbers in a Q-table, counting values and visit counts. */
  tableCells: 10_000_000,
} as const;
