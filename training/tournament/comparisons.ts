// Paired tests between a leaderboard's agents, and the family of tests that Holm's method corrects for.
import { createUnknownNameError, formatValue, InputError } from "../../src/errors.ts";
import { MEASURE_NAMES, type Measure, OTHER_MEASURES, type OtherMeasure } from "../evaluation/measures.ts";
import type { RunOptions } from "../setup/options.ts";
import { holm } from "../statistics/holm.ts";
import { probabilityOfImprovement } from "../statistics/improvement.ts";
import { type PairedTestResult, pairedTest } from "../statistics/paired.ts";
import type { Estimate } from "../statistics/sampling-distribution.ts";
import type { Scores } from "../statistics/scores.ts";
import { parseList } from "../support/lists.ts";

export type FamilyOptions = Pick<RunOptions, "compare" | "measures">;

export interface MeasureTest extends Pick<PairedTestResult, "p" | "difference"> {
  /** `p`, adjusted by Holm's method over the leaderboard's family. Null for a test outside the family. */
  readonly adjustedP: number | null;
}

export interface PairwiseComparison extends PairedTestResult, MeasureTest {
  readonly agent: string;
  readonly rival: string;
  readonly probabilityOfImprovement: Estimate;
  /** Set for a pair that only the option `compare` added. */
  readonly betweenBaselines?: boolean;
  /** The tests of the other measures that both agents have. Absent with one seed, and in 0.1.0. */
  readonly measures?: Readonly<Partial<Record<OtherMeasure, MeasureTest>>>;
}

export interface ComparedAgent {
  readonly name: string;
  readonly utility: number;
  readonly isHeuristic: boolean;
  /** Whether one policy per seed plays every scenario. */
  readonly isGeneralist: boolean;
  readonly scores: Readonly<{ utility: Scores } & Partial<Record<OtherMeasure, Scores>>>;
}

/** Throws unless the family's agents are among `agentNames`, its measures exist, and there are seeds to test over. */
export function validateFamily(
  options: FamilyOptions,
  agentNames: readonly string[],
  seedCount: number,
): void {
  parseMeasures(options);
  for (const pair of parsePairs(options)) {
    const unknownName = pair.find((name) => !agentNames.includes(name));
    if (unknownName !== undefined)
      throw createUnknownNameError("agent", unknownName, agentNames).addContext("compare");
    if (pair.length > 2 || pair[0] === pair[1])
      throw new InputError(
        `compare: expected "AGENT" or "AGENT vs RIVAL", got ${formatValue(pair.join(" vs "))}`,
      );
  }
  if (seedCount < 2 && (options.compare ?? options.measures) !== undefined)
    throw new InputError(`compare and measures need seeds of 2 or more, got ${seedCount}`);
}

/** Compares each subject with every other agent: those that are not heuristics, or else the leader. Chosen pairs follow. */
export function compareAgents(
  agents: readonly ComparedAgent[],
  options: FamilyOptions,
): PairwiseComparison[] {
  const pairs = parsePairs(options);
  const measures = parseMeasures(options);
  const ranked = agents.toSorted((a, b) => b.utility - a.utility);
  const ownAgents = ranked.filter(({ isHeuristic }) => !isHeuristic);
  const subjects = ownAgents.length > 0 ? ownAgents : ranked.slice(0, 1);
  const baselines = ranked.filter((agent) => !subjects.includes(agent));
  const isChosen = (...names: string[]): boolean =>
    pairs.some((pair) => pair.every((name) => names.includes(name)));
  const comparisons = [
    ...subjects.flatMap((a, i) =>
      ranked.filter((b) => !subjects.slice(0, i + 1).includes(b)).map((b) => comparePair(a, b)),
    ),
    ...baselines.flatMap((a, i) =>
      baselines
        .slice(i + 1)
        .filter((b) => isChosen(a.name, b.name))
        .map((b) => ({ ...comparePair(a, b), betweenBaselines: true })),
    ),
  ];
  const family = comparisons
    .filter(({ agent, rival }) => pairs.length === 0 || isChosen(agent, rival))
    .flatMap((comparison) => measures.map((measure) => getMeasureTest(comparison, measure)))
    .filter((test) => test !== undefined)
    .filter(({ p }) => p !== null);
  for (const [i, adjustedP] of holm(family.map(({ p }) => p ?? 1)).entries())
    Object.assign(family[i], { adjustedP });
  return comparisons;
}

/** Returns the test of `measure`, if the comparison has one. */
export function getMeasureTest(comparison: PairwiseComparison, measure: Measure): MeasureTest | undefined {
  return measure === "utility" ? comparison : comparison.measures?.[measure];
}

/** Lists the tests that Holm's method corrects for, by pair and then by measure. */
export function listFamilyTests(
  comparisons: readonly PairwiseComparison[],
): (MeasureTest & { agent: string; rival: string; measure: Measure })[] {
  return comparisons.flatMap((comparison) =>
    MEASURE_NAMES.flatMap((measure) => {
      const test = getMeasureTest(comparison, measure);
      return test?.adjustedP == null
        ? []
        : { ...test, agent: comparison.agent, rival: comparison.rival, measure };
    }),
  );
}

function comparePair(a: ComparedAgent, b: ComparedAgent): PairwiseComparison {
  const design = { correlated: a.isGeneralist || b.isGeneralist };
  const measures = OTHER_MEASURES.flatMap((measure) => {
    const [scores, rivalScores] = [a.scores[measure], b.scores[measure]];
    if (scores === undefined || rivalScores === undefined) return [];
    const { p, difference } = pairedTest(scores, rivalScores, design);
    return [[measure, { p, difference, adjustedP: null }]];
  });
  return {
    agent: a.name,
    rival: b.name,
    ...pairedTest(a.scores.utility, b.scores.utility, design),
    probabilityOfImprovement: probabilityOfImprovement(a.scores.utility, b.scores.utility, design),
    adjustedP: null,
    ...(a.scores.utility.length > 1 && { measures: Object.fromEntries(measures) }),
  };
}

/** Parses each entry of `compare` into one name, which stands for all of that agent's pairs, or two. */
function parsePairs({ compare = [] }: FamilyOptions): string[][] {
  return parseList<never>(compare).map((entry) => entry.split(/\s+vs\.?\s+/i));
}

function parseMeasures({ measures = "utility" }: FamilyOptions): Measure[] {
  const names = parseList<never>(measures).flatMap((name) => {
    // The CSV files spell the measures in snake case.
    const key = name.replace(/[-_]/g, "").toLowerCase();
    const measure =
      key === "all" ? MEASURE_NAMES : MEASURE_NAMES.find((known) => known.toLowerCase() === key);
    if (measure === undefined) throw createUnknownNameError("measure", name, [...MEASURE_NAMES, "all"]);
    return measure;
  });
  return [...new Set(names)];
}
