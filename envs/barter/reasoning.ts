// The reasoning of `barter`, on plain data.
import * as z from "zod/mini";
import { InputError, withErrorContext } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { computeKernelSet, contractBase, createEntrenchmentIncision } from "./model/belief-change.ts";
import { DecisionMaker } from "./model/decision-maker.ts";
import { type BeliefBase, createBase, type Items, listItems } from "./model/items.ts";
import { Language } from "./model/language.ts";
import { MentalState, REVISIONS, type Revision } from "./model/mental-state.ts";
import { compileAgentState, compileParty } from "./model/party.ts";
import { findProposalViolation, formatProposal, type Proposal, reverseExchange } from "./model/proposal.ts";
import type { AgentStateDefinition, BarterScenario } from "./model/scenario.ts";
import { BALANCED_WEIGHTS, computeScore, type ScoreWeights } from "./model/score.ts";
import { believesDeal, computeExchangePayoff, isSolution } from "./model/solutions.ts";
import {
  type BarterProposal,
  getItemNames,
  LANGUAGE_FIELDS,
  PROPOSAL_FIELDS,
  parseProposal,
  STATE_FIELDS,
  serializeProposal,
} from "./plain-data.ts";

/** The cost of every object and goal, and the plans. A `barter` scenario is a domain too. */
export type BarterDomain = Pick<BarterScenario, "costs" | "plans">;

export interface BarterAgent extends AgentStateDefinition {
  /** What the agent believes about the other. @defaultValue nothing */
  readonly believes?: AgentStateDefinition;
}

export interface GenerationOptions {
  /** The weights of the selection function. @defaultValue 0.5 each */
  readonly weights?: ScoreWeights;
  /** The maximum number of proposals, up to 10,000. @defaultValue 1 */
  readonly count?: number;
  /** Whether to exclude proposals that pay less than no deal. @defaultValue true */
  readonly prudent?: boolean;
}

export interface GeneratedProposal extends Required<BarterProposal> {
  /** Whether the agent believes that the exchange lets both sides achieve their goals. */
  readonly isBelievedDeal: boolean;
  /** The value of the selection function, given the proposals before this one. */
  readonly score: number;
  /** The agent's payoff if the proposal is accepted. */
  readonly payoff: number;
  readonly sentence: string;
}

const MAX_PROPOSAL_COUNT = 10_000;

const DOMAIN_SCHEMA = z.object(LANGUAGE_FIELDS);
const STATE_SCHEMA = z.object(STATE_FIELDS);
const AGENT_SCHEMA = z.object({
  ...STATE_FIELDS,
  believes: z._default(STATE_SCHEMA, { resources: [], goals: [] }),
});
const PROPOSAL_SCHEMA = z.object(PROPOSAL_FIELDS);
const GENERATION_SCHEMA = z.strictObject({
  weights: z._default(z.strictObject({ utility: z.number(), information: z.number() }), BALANCED_WEIGHTS),
  count: z._default(z.int().check(z.gte(1), z.lte(MAX_PROPOSAL_COUNT)), 1),
  prudent: z._default(z.boolean(), true),
});

/**
 * Finds the kernels of `goals`: the minimal sets of objects and plans that achieve them all, smallest first.
 * @param resources Limits the result to subsets of these items. @defaultValue every item, including the goals
 * @throws InputError If a name is unknown, or there are more than 1,000 kernels.
 */
export function findKernels(
  domain: BarterDomain,
  goals: readonly string[],
  resources?: readonly string[],
): string[][] {
  const language = createLanguage(domain);
  const base = parseBase(language, resources ?? language.names);
  return computeKernelSet(language, base, parseGoals(language, goals)).map((kernel) =>
    getItemNames(language, kernel),
  );
}

/**
 * Contracts `resources` so that they no longer achieve all of `goals`, by removing one item of each kernel.
 * @param entrenched Items to keep wherever a kernel has another.
 * @returns The remaining resources.
 */
export function contractBeliefs(
  domain: BarterDomain,
  resources: readonly string[],
  goals: readonly string[],
  entrenched: readonly string[] = [],
): string[] {
  const language = createLanguage(domain);
  const base = parseBase(language, resources);
  const incision = createEntrenchmentIncision(parseBase(language, entrenched, "entrenched"));
  contractBase(language, base, parseGoals(language, goals), incision);
  return getItemNames(language, listItems(base));
}

/**
 * Revises `believes`, an agent's beliefs about another, by that other agent's `proposals`, oldest first.
 * @param revision What to learn from each proposal. "full" takes its resources, its needs and its goals.
 * @throws InputError If a name is unknown, or a proposal is not a valid argument.
 */
export function reviseBeliefs(
  domain: BarterDomain,
  believes: AgentStateDefinition,
  proposals: readonly BarterProposal[],
  revision: Revision = "full",
): { resources: string[]; goals: string[] } {
  const language = createLanguage(domain);
  parseWithSchema(z.enum(REVISIONS), revision, ["revision"]);
  const initial = withErrorContext("believes", () =>
    compileAgentState(language, parseWithSchema(STATE_SCHEMA, believes)),
  );
  const state = new MentalState(language, {
    resources: createBase([], language.size),
    goals: [],
    believes: initial,
  });
  for (const [index, proposal] of parseWithSchema(z.array(z.unknown()), proposals, ["proposals"]).entries())
    state.interpretProposal(parseValidProposal(language, proposal, `proposals[${index}]`), revision);
  const { resources, goals } = state.believes;
  return { resources: getItemNames(language, listItems(resources)), goals: getItemNames(language, goals) };
}

/**
 * Generates the proposals that `agent` would make, in order, while its beliefs stay the same. Believed deals come first.
 * @throws InputError If a name is unknown, or the agent can achieve its goals alone.
 */
export function generateProposals(
  domain: BarterDomain,
  agent: BarterAgent,
  options: GenerationOptions = {},
): GeneratedProposal[] {
  const language = createLanguage(domain);
  const { weights, count, prudent } = parseWithSchema(GENERATION_SCHEMA, options);
  const party = withErrorContext("agent", () => compileParty(language, parseWithSchema(AGENT_SCHEMA, agent)));
  const state = new MentalState(language, party);
  const decisionMaker = new DecisionMaker(state, prudent);
  const proposals: GeneratedProposal[] = [];
  while (proposals.length < count) {
    const candidate = decisionMaker.selectCandidate(decisionMaker.generateOptions(), weights);
    if (candidate === undefined) break;
    const score = computeScore(state, candidate, weights);
    const proposal = decisionMaker.recordProposal(candidate) as Proposal;
    proposals.push({
      ...serializeProposal(language, proposal),
      isBelievedDeal: party.believes.goals.length > 0 && believesDeal(language, party, proposal),
      score,
      payoff: computeExchangePayoff(language, party, proposal),
      sentence: formatProposal(language, proposal),
    });
  }
  return proposals;
}

/**
 * Evaluates a `proposal` for the agent that receives it.
 * @returns Whether `receiver` can give what is asked and then achieves its goals; and its payoff, or null if it cannot give.
 */
export function evaluateProposal(
  domain: BarterDomain,
  receiver: AgentStateDefinition,
  proposal: BarterProposal,
): { isSolution: boolean; payoff: number | null } {
  const language = createLanguage(domain);
  const state = withErrorContext("receiver", () =>
    compileAgentState(language, parseWithSchema(STATE_SCHEMA, receiver)),
  );
  const exchange = reverseExchange(parseValidProposal(language, proposal, "proposal"));
  const canGive = exchange.offers.every((item) => state.resources[item] === 1);
  return {
    isSolution: isSolution(language, state, exchange),
    payoff: canGive ? computeExchangePayoff(language, state, exchange) : null,
  };
}

function createLanguage(domain: BarterDomain): Language {
  return withErrorContext("domain", () => new Language(parseWithSchema(DOMAIN_SCHEMA, domain)));
}

function parseGoals(language: Language, goals: unknown): Items {
  return withErrorContext("goals", () => language.getAtomIndices(parseWithSchema(NAMES_SCHEMA, goals)));
}

function parseBase(language: Language, names: unknown, context = "resources"): BeliefBase {
  const items = withErrorContext(context, () =>
    language.getItemIndices(parseWithSchema(NAMES_SCHEMA, names)),
  );
  return createBase(items, language.size);
}

function parseValidProposal(language: Language, input: unknown, context: string): Proposal {
  return withErrorContext(context, () => {
    const proposal = parseProposal(language, parseWithSchema(PROPOSAL_SCHEMA, input));
    const violation = findProposalViolation(language, proposal);
    if (violation !== undefined) throw new InputError(violation);
    return proposal;
  });
}
