import { Budget } from "../logic/budget.ts";
import { formatLiteral, isGround, type Literal, matchLiteral } from "../logic/terms.ts";
import { negateLiteralId } from "../logic/vocabulary.ts";
import type { Criterion } from "./criteria.ts";
import { Dialectic } from "./dialectic.ts";
import type { Program } from "./program.ts";
import { createSpecificityPreference } from "./specificity.ts";
import { StrictKnowledge } from "./strict-knowledge.ts";
import { type DialecticalTree, TreeMarker } from "./tree.ts";

/** In order: the literal is warranted, its complement is, neither is, the literal is not in the language. */
export type Answer = "YES" | "NO" | "UNDECIDED" | "UNKNOWN";

export interface InstanceAnswer {
  readonly literal: string;
  readonly answer: Answer;
  /** The trees for the literal, followed by those for its complement unless the literal is warranted. */
  readonly trees: readonly DialecticalTree[];
  /** The number of trees not included in `trees`. */
  readonly omitted: number;
}

export interface QueryResult {
  readonly query: string;
  /** With variables: YES if any instance is, NO if all are, and otherwise UNDECIDED. */
  readonly answer: Answer;
  /** The ground instances of the query that have an argument for or against them. */
  readonly instances: readonly InstanceAnswer[];
}

export interface QueryOptions {
  /** @defaultValue generalised specificity */
  readonly criterion?: Criterion;
  /** Maximum number of search steps. @defaultValue 50,000,000 */
  readonly steps?: number;
}

/** Answers `query`. Throws an `InputError` if the search exceeds `steps`. */
export function answerQuery(
  program: Program,
  query: Literal,
  { criterion = createSpecificityPreference, steps }: QueryOptions = {},
): QueryResult {
  const queryText = formatLiteral(query);
  if (!program.isInLanguage(query)) return { query: queryText, answer: "UNKNOWN", instances: [] };
  const knowledge = new StrictKnowledge(
    program,
    program.strictRules,
    new Budget("answering the query", steps),
  );
  const marker = new TreeMarker(new Dialectic(knowledge, program.instances.keys(), criterion));
  const instances = findQueryInstances(program, query)
    .map((literal) => answerInstance(program, literal, marker))
    .filter(({ trees, omitted }) => trees.length + omitted > 0);
  const answers = new Set(instances.map(({ answer }) => answer));
  const answer = answers.has("YES") ? "YES" : answers.has("NO") && answers.size === 1 ? "NO" : "UNDECIDED";
  return { query: queryText, answer, instances };
}

function findQueryInstances({ vocabulary }: Program, query: Literal): number[] {
  const candidates = isGround(query) ? [vocabulary.findId(query)] : Array(vocabulary.size).keys();
  return [...candidates].flatMap((literal) =>
    literal !== undefined && matchLiteral(query, vocabulary.getLiteral(literal)) ? literal : [],
  );
}

function answerInstance({ vocabulary }: Program, literalId: number, marker: TreeMarker): InstanceAnswer {
  const literal = vocabulary.formatLiteral(literalId);
  const { anyUndefeated, trees, omitted } = marker.buildTrees(literalId);
  if (anyUndefeated) return { literal, answer: "YES", trees, omitted };
  const complementForest = marker.buildTrees(negateLiteralId(literalId));
  const answer = complementForest.anyUndefeated ? "NO" : "UNDECIDED";
  return {
    literal,
    answer,
    trees: [...trees, ...complementForest.trees],
    omitted: omitted + complementForest.omitted,
  };
}
