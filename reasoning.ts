// negotiation-gym/reasoning: the papers' reasoning, on plain data and without an environment. See docs/reasoning.md.

// biome-ignore-all assist/source/organizeImports: grouped by topic

export { InputError } from "./src/errors.ts";

// Illocutions and authority (Sierra, Jennings, Noriega and Parsons)
export {
  type AppealReceiver,
  type AppealVerdict,
  compareAuthority,
  type IllocutionDescription,
  interpretAppeals,
  describeIllocution,
  type PlainArgument,
  type PlainSociety,
} from "./envs/authority/reasoning.ts";
export type { StatedAppeal } from "./envs/authority/plain-data.ts";

// Belief revision and proposal generation (Pilotti, Casali and Chesñevar)
export {
  type BarterAgent,
  type BarterDomain,
  contractBeliefs,
  evaluateProposal,
  findKernels,
  type GeneratedProposal,
  type GenerationOptions,
  generateProposals,
  reviseBeliefs,
} from "./envs/barter/reasoning.ts";
export type { BarterProposal } from "./envs/barter/plain-data.ts";

// The mediator (Oliva, McBurney, Omicini and Viroli)
export { type Dispute, inferDeal, type MediatedDeal } from "./envs/mediation/reasoning.ts";

// Defeasible logic programs
export { type ProgramQueryOptions, queryProgram } from "./src/reasoning/delp/query-program.ts";
export type { Criterion } from "./src/reasoning/delp/criteria.ts";
export type { QueryResult } from "./src/reasoning/delp/query.ts";
export type { DialecticalTree } from "./src/reasoning/delp/tree.ts";

// Abstract argumentation
export { Framework } from "./src/reasoning/argumentation/framework.ts";
export {
  Acceptance,
  type Accepted,
  findAcceptedArguments,
} from "./src/reasoning/argumentation/acceptance.ts";
export { countExtensions, extensions } from "./src/reasoning/argumentation/extensions.ts";
export type { Semantics } from "./src/reasoning/argumentation/semantics.ts";
