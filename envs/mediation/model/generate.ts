import { Random } from "../../../src/random.ts";
import { DEFAULT_COSTS, type MediationScenario, type StatedArgument } from "./scenario.ts";

const PARTIES = ["council", "builder", "residents"];
const ISSUES = [
  { name: "site", options: ["north", "centre", "south"] },
  { name: "start", options: ["spring", "summer", "autumn"] },
];
const ARGUMENT_COUNT = 20;
/** The fraction of arguments that conclude a term. The others attack an earlier argument. */
const CLAIM_FRACTION = 0.6;
/** The probability that a claim is for its party's first choice rather than the second. */
const FIRST_CHOICE_PROBABILITY = 0.6;
/** The probability that an attack on an attacker is a rebuttal rather than an undercut. */
const REBUTTAL_PROBABILITY = 0.3;

/** Generates three parties that each prefer a different site, with `20 * scale` arguments in total. */
export function generateMediation(seed: number, scale: number): Omit<MediationScenario, "name"> {
  const random = new Random(seed, "mediation");
  const sites = random.shuffle([0, 1, 2]);
  const parties = PARTIES.map((name, party) => {
    const otherSites = random.shuffle(sites.filter((site) => site !== sites[party]));
    const rankings = [[sites[party], ...otherSites], random.shuffle([0, 1, 2])];
    const weight = random.nextUniform(0.55, 0.75);
    const values = rankings.map((ranking, issue) => {
      const utilityByRank = [1, random.nextUniform(0.4, 0.7), random.nextUniform(0, 0.3)];
      return ranking.map((_, option) =>
        roundToHundredths(utilityByRank[ranking.indexOf(option)] * (issue === 0 ? weight : 1 - weight)),
      );
    });
    const reservation = roundToHundredths(random.nextUniform(0.15, 0.35));
    return { name, reservation, values, rankings, arguments: [] as StatedArgument[] };
  });

  const argumentCount = Math.round(ARGUMENT_COUNT * scale);
  const claimCount = Math.ceil(CLAIM_FRACTION * argumentCount);
  const generated: { owner: number; conclusion: string }[] = [];
  for (let id = 0; id < argumentCount; id++) {
    let owner = id % PARTIES.length;
    let conclusion: string;
    if (id < claimCount) {
      const issue = Math.floor(id / PARTIES.length) % ISSUES.length;
      const option = parties[owner].rankings[issue][random.next() < FIRST_CHOICE_PROBABILITY ? 0 : 1];
      conclusion = `${ISSUES[issue].name}(${ISSUES[issue].options[option]})`;
    } else {
      const target = random.nextInt(id);
      owner = (generated[target].owner + 1 + random.nextInt(PARTIES.length - 1)) % PARTIES.length;
      const rebuts = target >= claimCount && random.next() < REBUTTAL_PROBABILITY;
      conclusion = negateLiteral(rebuts ? generated[target].conclusion : formatPremise(target));
    }
    generated.push({ owner, conclusion });
    parties[owner].arguments.push({
      name: `a${id + 1}`,
      ...sampleJustification(conclusion, id, random),
      conclusions: [conclusion],
    });
  }
  return {
    issues: ISSUES,
    contraries: [],
    semantics: "preferred",
    costs: DEFAULT_COSTS,
    parties: parties.map(({ rankings, ...party }) => party),
  };
}

function sampleJustification(
  conclusion: string,
  id: number,
  random: Random,
): Pick<StatedArgument, "beliefs" | "inference"> {
  const premise = formatPremise(id);
  const secondPremise = `survey(${id + 1})`;
  return random.pick([
    { inference: "MP", beliefs: [premise, `${conclusion} <- ${premise}`] },
    { inference: "MMP", beliefs: [premise, secondPremise, `${conclusion} <- ${premise}, ${secondPremise}`] },
    { inference: "MT", beliefs: [premise, `${negateLiteral(premise)} <- ${negateLiteral(conclusion)}`] },
    { inference: "abduction", beliefs: [premise, `${premise} <- ${conclusion}`] },
  ] as const);
}

const formatPremise = (id: number): string => `report(${id + 1})`;
const negateLiteral = (literal: string): string => (literal[0] === "~" ? literal.slice(1) : `~${literal}`);
const roundToHundredths = (value: number): number => Math.round(100 * value) / 100;
