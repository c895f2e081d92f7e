// Reads the JobInterview corpus (Yamaguchi, Iwasa and Fujita, EACL 2021; MIT licence), and fits `FittedBehaviour` to it.
import { readFileSync } from "node:fs";
import type { FittedBehaviour } from "../../policies/heuristic/offers/people/fitted-behaviour.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import type { Profile, Scenario } from "../../src/scenarios/scenario.ts";
import { fitWeights, LOGISTIC_LOSS } from "../../training/fitting/regression.ts";
import { getDataPath } from "./data.ts";

/** The corpus keeps at most this many offers, so what followed the last of them is unknown. */
export const MAX_OFFER_COUNT = 6;
const POSITIONS = ["Engineer", "Manager", "Designer", "Sales"];
const COMPANIES = ["Google", "Amazon", "Facebook", "Apple"];
const WORKPLACES = ["Tokyo", "Seoul", "Beijing", "Sydney"];
/** A position's score depends on the company, so the two are one attribute. */
const JOBS = POSITIONS.flatMap((position) => COMPANIES.map((company) => [position, company]));
const ATTRIBUTES: Scenario["attributes"] = [
  { name: "Salary", type: "integer", min: 20, max: 50 },
  { name: "Weekly holiday", type: "integer", min: 2, max: 6 },
  { name: "Workplace", type: "choice", choices: WORKPLACES },
  { name: "Job", type: "choice", choices: JOBS.map((job) => job.join()) },
];
const SPACE = new OutcomeSpace(ATTRIBUTES);

interface Issue {
  name: string;
  weight: number;
  min: number;
  max: number;
  options: { name?: string; names?: Record<string, string>; weight: number }[];
}
interface CorpusRecord {
  users: { role: string; utilities: Issue[] }[];
  solutions: { role: string; body: Record<string, string | number>; accepted: boolean | null }[];
}

export interface Negotiation {
  scenario: Scenario;
  /** `utilities` is by side, from that side's worst outcome (0) to its best (1). */
  offers: {
    side: number;
    terms: Record<string, string | number>;
    utilities: number[];
    isAccepted: boolean;
  }[];
}

function createProfile({ role, utilities }: CorpusRecord["users"][number]): Profile {
  const issues = Object.fromEntries(utilities.map((issue) => [issue.name, issue]));
  const computeScore = (issue: string, terms: Record<string, string>) => {
    const option = issues[issue].options.find(({ name, names = { [issue]: name } }) =>
      Object.entries(names).every(([key, value]) => terms[key] === value),
    );
    return issues[issue].weight * (option?.weight ?? Number.NaN);
  };
  const createLinearTerm = ({ weight, min, max }: Issue) => ({
    weight,
    scores: [[min, Number(role !== "worker")] as const, [max, Number(role === "worker")] as const],
  });
  const createChoiceTerm = (scores: number[]) => ({ weight: 1, scores: [...scores.entries()] });
  const terms = [
    createLinearTerm(issues.Salary),
    createLinearTerm(issues["Weekly holiday"]),
    createChoiceTerm(WORKPLACES.map((Workplace) => computeScore("Workplace", { Workplace }))),
    createChoiceTerm(
      JOBS.map(
        ([Position, Company]) =>
          computeScore("Position", { Position, Company }) + computeScore("Company", { Company }),
      ),
    ),
  ];
  return { name: role, utility: { type: "additive", terms }, reservation: 0, discount: 1 };
}

/** Reads the negotiations up to their first accepted offer. Those on even lines are for fitting. Skips any with a missing or fractional number. */
export function readCorpus(): { fitting: Negotiation[]; heldOut: Negotiation[]; skippedCount: number } {
  const corpus = { fitting: [] as Negotiation[], heldOut: [] as Negotiation[], skippedCount: 0 };
  const lines = readFileSync(getDataPath("human", "job-interview.jsonl"), "utf8").trim().split("\n");
  for (const [lineIndex, line] of lines.entries()) {
    const { users, solutions }: CorpusRecord = JSON.parse(line);
    if (solutions.some(({ body }) => ![body.Salary, body["Weekly holiday"]].every(Number.isInteger))) {
      corpus.skippedCount++;
      continue;
    }
    const profiles = users.map(createProfile);
    const sides = profiles.map((profile) => new Preferences(SPACE, profile));
    const offerCount = solutions.findIndex(({ accepted }) => accepted) + 1 || solutions.length;
    const offers = solutions.slice(0, offerCount).map(({ role, body, accepted }) => {
      const { Position, Company, ...others } = body;
      const outcome = SPACE.parseOutcome({ ...others, Job: `${Position},${Company}` });
      return {
        side: users.findIndex((user) => user.role === role),
        terms: body,
        utilities: sides.map(
          ({ utility, index }) => (utility.of(outcome) - index.worst) / (index.best - index.worst),
        ),
        isAccepted: accepted === true,
      };
    });
    const scenario = { name: `line ${lineIndex + 1}`, attributes: ATTRIBUTES, profiles };
    corpus[lineIndex % 2 === 1 ? "fitting" : "heldOut"].push({ scenario, offers });
  }
  return corpus;
}

export function computeMean(values: readonly (number | boolean)[]): number {
  return values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;
}

/** Lists the observations behind each parameter. */
export function collectSamples(negotiations: readonly Negotiation[]) {
  const openings: number[] = [];
  const concessions: number[] = [];
  const changedCounts: number[] = [];
  const responses: { shortfall: number; isAccepted: boolean }[] = [];
  const exits: boolean[] = [];
  for (const { offers } of negotiations) {
    const lastOffers: Negotiation["offers"] = [];
    for (const [offerIndex, offer] of offers.entries()) {
      const { side, terms, utilities, isAccepted } = offer;
      const [previous, receiverOffer] = [lastOffers[side], lastOffers[1 - side]];
      lastOffers[side] = offer;
      if (previous === undefined) openings.push(utilities[side]);
      else {
        concessions.push(previous.utilities[side] - utilities[side]);
        changedCounts.push(Object.keys(terms).filter((name) => terms[name] !== previous.terms[name]).length);
      }
      if (receiverOffer !== undefined)
        responses.push({ shortfall: receiverOffer.utilities[1 - side] - utilities[1 - side], isAccepted });
      if (!isAccepted && offerIndex + 1 < MAX_OFFER_COUNT) exits.push(offerIndex + 1 === offers.length);
    }
  }
  return { openings, concessions, changedCounts, responses, exits };
}

/** Returns the maximum likelihood parameters. */
export function fitBehaviour(negotiations: readonly Negotiation[]): FittedBehaviour {
  const { openings, concessions, changedCounts, responses, exits } = collectSamples(negotiations);
  const openingMean = computeMean(openings);
  const changes = changedCounts.filter((count) => count > 0);
  const [intercept, slope] = fitWeights(
    responses.map(({ shortfall, isAccepted }) => ({ features: [1, -shortfall], label: Number(isAccepted) })),
    LOGISTIC_LOSS,
    { means: [0, 0], deviations: [1000, 1000] },
  );
  return {
    openingMean,
    openingDeviation: Math.sqrt(computeMean(openings.map((opening) => (opening - openingMean) ** 2))),
    concessionProbability: computeMean(concessions.map((size) => size > 0)),
    retractionProbability: computeMean(concessions.map((size) => size < 0)),
    meanConcession: computeMean(concessions.filter((size) => size > 0)),
    changedTermProbabilities: [1, 2, 3, 4].map((count) =>
      computeMean(changes.map((n) => Math.min(n, 4) === count)),
    ),
    toleranceLocation: intercept / slope,
    toleranceScale: 1 / slope,
    exitProbability: computeMean(exits),
  };
}
